/* What the series of a suite come to together. */
#pragma once

#include "compare/comparison.h"
#include "query/query.h"

/* Sorts the comparisons of the series worst first, and joins them into an empty one. */
void summarize_suite(const struct query *whole, struct comparison *series, size_t count,
                     struct comparison *suite);
