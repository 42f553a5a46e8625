/* What the series of a suite come to together. `series` is the table of that name in diff. */
#pragma once

#include "query/query.h"

struct rows series_worst_first(const struct rows *series);
size_t count_verdict(const struct rows *series, const char *verdict);

/* The series must be worst first. `summaries` has a row for each that was compared. */
void summarize_suite(const struct query *whole, const struct rows *series,
                     const struct rows *summaries, struct rows *summary);
