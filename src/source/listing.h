/* The lines of source that a function spans, with what they cost. */
#pragma once

#include "query/query.h"

/*
 * From the rows of queries/heat.sql, adds two tables:
 *
 *     source   file, line, self_pct, text: the share is that of the spans that start on the line
 *     pieces   row, metric, heat_pct, text: each row of `source`, cut where its heat changes
 */
void answer_add_source(struct query *query, const struct rows *heat, struct answer *answer);
