/*
 * Comparing a query's runs with all that the warehouse knows of their series: the earlier runs,
 * from which noise is learned, the functions that were renamed, and the rises that were accepted.
 */
#pragma once

#include "compare/compare.h"
#include "query/query.h"

/* Both sides must be of one series each. */
bool query_compare(struct query *query, const struct runs *base, const struct runs *new,
                   const struct compare_options *options, struct comparison *comparison);
/* The lasting changes in the runs of one series. */
bool query_find_changes(struct query *query, struct runs *runs,
                        const struct compare_options *options, struct judged_list *changes);
