/* The control flow of one function of a BOLT profile, cut down to what a picture can hold. */
#pragma once

#include "report/baseline.h"

/* Both tables have the columns of queries/flow.sql. Counts are those of the whole function. */
struct flow {
    struct rows places, arcs;
    size_t places_left_out, arcs_left_out;
    size_t other_runs; /* that have other code, and are not in the counts */
    bool is_compared;
};

/* The query's lineage must be settled. */
bool flow_find(struct query *query, const struct baseline *baseline, int64_t function,
               struct flow *flow);
void flow_free(struct flow *flow);
