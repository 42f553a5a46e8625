/* From a function whose cost changed to the function that is the cause. */
#pragma once

#include "compare/graph.h"

struct blame {
    const struct graph *graph;
    bool inclusive;          /* whether the costs are */
    double samples_per_unit; /* of cost */
};

/* A fall is traced as a rise with the sides swapped. Returns `node` itself unless it is a
 * symptom. */
uint32_t blame(struct blame rules, uint32_t node, const double cost[SIDES]);
