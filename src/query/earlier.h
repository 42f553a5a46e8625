/* The earlier runs of a series, from which a comparison learns its noise. */
#pragma once

#include "compare/compare.h"
#include "query/query.h"

/*
 * Compares two sides with the newest runs that come before the later of them. A file stands where
 * a run of the same bytes does, or else after all runs, so it is judged as if it had been ingested.
 */
bool query_compare(struct query *query, const struct runs *base, const struct runs *new,
                   const struct compare_options *options, struct comparison *comparison);
