/* From the words of a command line to the targets of a table of options. */
#pragma once

#include "base/options.h"

/* Collects the other words in `operands`. `arguments[0]` is the command's name. */
bool arguments_parse(const struct options *options, int count, char **arguments,
                     struct words *operands, struct error *error);
