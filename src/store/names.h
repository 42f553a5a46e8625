/* What a series, a run or a set may be called: whatever the RUNS grammar can spell. */
#pragma once

#include "base/memory.h"

/* `what` is "series", "run" or "set". */
bool name_check(const char *what, const char *name, struct error *error);
/* Makes a name acceptable, in place. It must have room for one more character. */
void name_repair(char *name);

/* What a run that is read from `path` is called, or NULL if the path says nothing. */
const char *default_run_name(struct arena *arena, const char *path);
/* The date that starts the name, or NULL. */
const char *time_in_name(struct arena *arena, const char *name);
