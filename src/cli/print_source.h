/* A function's source, coloured by cost, for `show --source`. */
#pragma once

#include "cli/session.h"

/* With the rows of queries/heat.sql, prints the lines of the spans that are wanted. CSV and JSON
 * get those lines in `lines` instead: file, line, self_pct, text. */
void print_source(struct session *session, const char *directory, const struct rows *heat,
                  struct rows *lines);
