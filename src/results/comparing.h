/* Comparing the results of a query's runs: between two sides, and over a series. */
#pragma once

#include "compare/comparison.h"
#include "query/query.h"

/* Results are of the whole, and so have no say about a function or a part. */
bool query_wants_results(const struct query *query);

/* With the earlier runs of the series to learn from. Gives none if the sides have none. */
bool results_compare(struct query *query, const struct runs *base, const struct runs *new,
                     struct judged_results *judged);

/* Whether a metric in that unit measures what the result does: time, or else memory. */
bool is_explained_in(const struct judged_result *result, const char *unit);

/* Marks the rises that were accepted, and that have not risen since: by their own name, or by those
 * of `functions` that account for them. */
bool results_accept(struct query *query, const struct runs *base, const struct runs *new,
                    const struct judged_list *functions, struct judged_results *judged);

/* An accepted rise that a metric in that unit would explain, unless another such is still open. The
 * functions that explain it are accepted with it. */
const struct judged_result *accepted_rise(const struct judged_results *judged, const char *unit);

/* Adds the lasting changes of the query's results to those of its functions. */
bool results_find_changes(struct query *query, struct judged_list *changes);
