/* The ranking of `top`, for others to use. */
#pragma once

#include "query/query.h"

/* The rows of queries/top.sql for the query's runs: the first `limit`, or with 0 all. */
bool top_rank(struct query *query, const char *metric, bool inclusive, int64_t limit,
              struct rows *ranking);
