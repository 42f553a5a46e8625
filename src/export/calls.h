/* Who calls whom, with all call sites of a pair added up. Callees without a name are left out. */
#pragma once

#include "profile/profile.h"

struct call {
    struct call_key {
        uint32_t caller, callee;
    } key;
    int64_t count;
};

struct calls {
    TABLE(struct call) pairs;
    int64_t *costs; /* inclusive: for each pair, one for each of the profile's metrics */
    size_t metric_count;
};

struct calls calls_collect(const struct profile *profile);
void calls_free(struct calls *calls);

static inline int64_t *call_cost(const struct calls *calls, const struct call *call,
                                 uint32_t metric)
{
    return &calls->costs[table_id(&calls->pairs, call) * calls->metric_count + metric];
}

/* The functions, the costliest first, by the larger of self and inclusive cost if `inclusive`. The
 * stand-in at position 0 comes last. The caller frees them. */
uint32_t *functions_by_cost(const struct profile *profile, uint32_t metric, bool inclusive);
