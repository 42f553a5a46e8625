/*
 * Moving a query to a temporary warehouse: to join files to its runs, or to narrow them to a scope.
 *
 * Each run keeps its id, so the same SQL gives the same answer there. Only the parts that the
 * operation reads are copied.
 */
#pragma once

#include "query/query.h"

bool query_join_files(struct query *query, struct needs needs, const struct words *base_paths,
                      const struct words *paths);
bool query_narrow(struct query *query, struct needs needs);
/* Narrows runs that are only there for comparison, as the named ones were. One that the scope
 * cannot be applied to is taken off the list. */
bool query_narrow_more(struct query *query, struct runs *runs);
