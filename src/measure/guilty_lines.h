/* The lines of a cause that rose between two commits, with their text. */
#pragma once

#include "measure/clue.h"

/* Sets `lines` to the few that rose most: function, file, line, base_value, new_value, delta and
 * source. There are none if the profiles have no lines. */
bool find_guilty_lines(struct lab *lab, const struct clue *clue, const char *base, const char *new,
                       struct rows *lines);
