/* A comparison for people: the verdict in one line, then the causes, each above its symptoms. */
#pragma once

#include "cli/print.h"
#include "compare/compare.h"

/* One function's row, as in the table of all. */
extern const struct column diff_layout[];

void print_diff_totals(struct session *session, const struct rows *summary);
void print_diff(struct session *session, const struct comparison *comparison, size_t limit);

/* A judged row's function, with an arrow to where its cost went or from where it came. */
void add_name_and_counterpart(struct buffer *name, const struct rows *functions, size_t row);
