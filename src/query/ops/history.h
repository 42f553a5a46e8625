/* What `history` takes for one function through the runs of a query. */
#pragma once

#include "query/query.h"

/* Adds to a JSON array of function ids those that they were renamed from or to. */
bool history_follow_renames(struct query *query, struct value *ids);
