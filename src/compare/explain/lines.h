/* Which lines of a function account for its change. One that only moved is no change. */
#pragma once

#include "query/query.h"

/*
 * Sets `lines` to file, line, base_value, new_value, delta and base_line, the largest change first.
 * A line that is gone has the number that it had. `functions` is a JSON array of ids, and the new
 * side's costs are divided by `scale`. There are no rows unless both sides know their lines.
 */
bool diff_lines(struct query *query, struct value functions, double scale, struct rows *lines);
