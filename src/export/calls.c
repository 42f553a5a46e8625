#include "export/calls.h"

#include "base/sort.h"

static struct call_key key_of(const struct profile *profile, const struct edge *edge)
{
    return (struct call_key){edge->key.from, profile_edge_target(profile, edge)};
}

struct calls calls_collect(const struct profile *profile)
{
    struct calls calls = {.metric_count = profile->metrics.count};
    FOR_EACH (edge, &profile->edges)
        if (edge->key.kind == EDGE_CALL && key_of(profile, edge).callee)
            figure_add(
                &table_intern(&calls.pairs, (struct call){key_of(profile, edge), UNKNOWN})->count,
                edge->count);
    calls.costs = allocate(calls.pairs.count * calls.metric_count, sizeof *calls.costs);
    FOR_EACH (cost, &profile->costs[OF_EDGE]) {
        const struct call *call =
            table_find(&calls.pairs, key_of(profile, &profile->edges.items[cost->key.owner]));
        if (call)
            figure_add(call_cost(&calls, call, cost->key.metric), cost->inclusive);
    }
    return calls;
}

void calls_free(struct calls *calls)
{
    table_free(&calls->pairs);
    free(calls->costs);
}

struct ranking {
    const struct profile *profile;
    const int64_t *costs;
};

static int costliest_first(const void *context, uint32_t a, uint32_t b)
{
    const struct ranking *ranking = context;
    return COMPARE(ranking->costs[b], ranking->costs[a])
               ?: strcmp(profile_symbol(ranking->profile, a).data,
                         profile_symbol(ranking->profile, b).data);
}

uint32_t *functions_by_cost(const struct profile *profile, uint32_t metric, bool inclusive)
{
    AUTO_FREE int64_t *costs = allocate(profile->functions.count, sizeof *costs);
    for (uint32_t function = 1; function < profile->functions.count; function++) {
        struct cost cost = profile_cost(profile, OF_FUNCTION, function, metric);
        costs[function] = inclusive && cost.inclusive > cost.self ? cost.inclusive : cost.self;
    }
    costs[0] = INT64_MIN;
    return sort_positions((struct ordering){
        profile->functions.count, &(struct ranking){profile, costs}, .compare = costliest_first});
}
