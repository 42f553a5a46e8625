/* Comparisons for people: the verdict in one line, then the causes, each above its symptoms. */
#pragma once

#include "compare/comparison.h"
#include "print/print.h"

/* One function's row, as in the table of all. */
extern const struct column diff_layout[];

/* "NEW against BASE", each with its build. */
void add_sides(struct buffer *line, const struct summary *summary);
/* A function, with an arrow to where its cost went or from where it came. */
void add_name_and_counterpart(struct buffer *name, const struct judged *judged);
void print_diff_totals(const struct printer *printer, const struct summary *summary);
void print_diff(const struct printer *printer, struct answer *answer, size_t limit);
/* Its metric or measure, unless that goes without saying. */
void add_what_changed(struct buffer *name, const struct judged *judged);
