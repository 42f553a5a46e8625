/* Comparisons for people: the verdict in one line, then the causes, each above its symptoms. */
#pragma once

#include "print/print.h"

/* One function's row, as in the table of all. */
extern const struct column diff_layout[];

/* The runs of the side "base" or "new", and their build. */
void add_side(struct buffer *line, const struct rows *summary, const char *side);
/* A judged row's function, with an arrow to where its cost went or from where it came. */
void add_name_and_counterpart(struct buffer *name, const struct rows *functions, size_t row);
void print_diff_totals(const struct printer *printer, const struct rows *summary);
void print_diff(const struct printer *printer, struct answer *answer, size_t limit);
