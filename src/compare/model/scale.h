/*
 * Step 1: how much longer, or slower, each run is than the base as a whole.
 *
 * Dividing by totals would make every function look changed when one is. The median ratio of the
 * hot functions does not move when a few of them do.
 */
#pragma once

#include "compare/model/members.h"
#include "query/request.h"

struct scaling {
    enum normalization method; /* with too few hot functions for a median, it is none */
    bool has_calls;            /* both sides count them */
    bool is_deterministic;     /* most hot functions cost exactly the same on both sides */
    bool is_overruled;         /* most hot functions changed, so a few others gave the scale */
    double call_cost_error;    /* the standard error of the sides' difference in call_cost */
    double mix; /* how much the hot functions disagree about the size of the input: a deviation */
};

/* Sets the members' scales, so that the base's average 1. Where the sides are deterministic, steps
 * that are not are no longer taken for noise. */
struct scaling scale_members(const struct graph *graph, struct members *members,
                             enum normalization method);
