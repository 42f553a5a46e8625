/* The parts of the operation diff: one series, a suite of them, and one function. */
#pragma once

#include "compare/compare.h"
#include "query/ops/operations.h"

/* Prepares the query and compares its sides. `fails` says whether they fail the request's gate. */
bool diff_series(struct query *query, struct comparison *comparison, bool *fails);
/* The same for a query that is narrowed already. If it has no metric, the runs' own is chosen. */
bool diff_narrowed(struct query *query, struct comparison *comparison, bool *fails);
bool diff_suite(struct query *query, struct answer *answer);
/* Narrows the answer's comparison to the request's function, and adds the tables about it. */
bool diff_function(struct query *query, struct answer *answer);

bool has_profile(const struct runs *runs);
/* The metrics that are gated besides the query's: those of the last run that --allow names, and
 * unless the query's was chosen, those that lead its other kinds of profile. */
bool list_other_metrics(struct query *query, const struct runs *runs, bool is_chosen,
                        struct words *metrics);
