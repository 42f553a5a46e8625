/* What the series of a suite come to together. */
#pragma once

#include "compare/comparison.h"
#include "query/query.h"

/* The summary of a series that was not compared. */
struct summary summary_without_figures(const char *series, unsigned verdict, const char *why);

/* Sorts the comparisons of the series worst first, and joins them into an empty one. */
void summarize_suite(const struct query *whole, struct comparison *series, size_t count,
                     struct comparison *suite);
