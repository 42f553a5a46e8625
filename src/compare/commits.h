/* From the cause of a change to the commits that may be behind it. */
#pragma once

#include "compare/comparison.h"
#include "query/query.h"

/*
 * With --repo, sets the `commits` of each judged function: those between the two builds that
 * touched the cause's lines, else its file. It stays NULL where that cannot be told. The table gets
 * them all: build, cause, commit, subject, and what it touched: lines or file.
 */
bool find_commits(struct query *query, struct judged_list *judged, struct rows *table);
