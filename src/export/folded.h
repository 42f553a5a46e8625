/* The whole stacks of a profile, for the format `folded` and for the operation `stacks`. */
#pragma once

#include "export/exporter.h"

/* For each stack that has a cost, adds its names to `export->text`, root first and joined by ';',
 * and calls `take`. */
bool fold_stacks(struct export *export,
                 void (*take)(struct export *export, int64_t self, void *context), void *context);
