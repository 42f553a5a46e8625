/* The halves of the operation diff: one series, and a suite of them. */
#pragma once

#include "compare/compare.h"
#include "query/query.h"

/* Prepares the query and compares its sides. `fails` says whether they fail the request's gate. */
bool diff_series(struct query *query, struct comparison *comparison, bool *fails);
bool diff_suite(struct query *query, struct answer *answer);
/* Whether the total grew by more than --max-total. If so, the summary then says `regressed`. */
bool diff_total_fails(struct query *query, struct rows *summary);

/* Adds a row to the table `series`. One that was not compared has no `summary`. */
void diff_add_series(struct rows *series, const char *name, const struct rows *summary);
