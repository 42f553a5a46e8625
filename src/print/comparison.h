/* Comparisons for people: the verdict in one line, then the causes, each above its symptoms. */
#pragma once

#include "print/print.h"

/* One function's row, as in the table of all. */
extern const struct column diff_layout[];

/* The runs of the side "base" or "new", and their build. */
void add_side(struct buffer *line, const struct rows *summary, const char *side);
void print_diff_totals(const struct printer *printer, const struct rows *summary);
void print_diff(const struct printer *printer, struct answer *answer, size_t limit);
/* In any format. */
void print_changes(const struct printer *printer, struct answer *answer, size_t limit);
