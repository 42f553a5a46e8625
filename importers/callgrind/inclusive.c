/*
 * Inclusive costs from a graph of calls, in which each level of a recursion repeats the cost below.
 *
 * Where the file marks nested activations, a function costs what its outermost ones do. Where it
 * does not, only the cost of a cycle as a whole is known. That is also the cost of the function by
 * which the cycle is entered, if there is just one, and the others' are unknown.
 */
#include "importers/callgrind/graph.h"
#include "importers/common/record.h"

#include <sys/param.h>

/* A function in no cycle is one of its own. */
struct cycle {
    int64_t cost;   /* of its members themselves, and of the calls that leave it */
    uint32_t entry; /* a member that is called from outside */
    uint32_t size;
    bool has_other_entries, has_levels, repeats_cost;
};

struct tally {
    const struct cost_graph *graph;
    const uint32_t *cycle_ids;
    struct cycle *cycles;
    int64_t *outermost; /* by function: the cost of the activations that are not nested */
    int64_t total;
    bool has_levels;         /* the file marks some nested activation */
    bool hides_callee_level; /* it does so with rec=, which only speaks of the caller */
};

static void tally_free(struct tally *tally)
{
    free(tally->cycles);
    free(tally->outermost);
}

static struct cycle *cycle_of(const struct tally *tally, uint32_t function)
{
    return &tally->cycles[tally->cycle_ids[function]];
}

static void count(struct tally *tally, const struct activation *owner, int64_t cost, bool for_cycle)
{
    figure_add(&tally->outermost[owner->function], owner->is_nested ? 0 : cost);
    figure_add(&cycle_of(tally, owner->function)->cost, for_cycle ? cost : 0);
}

static void count_call(struct tally *tally, const struct call_cost *call)
{
    const struct call_site_key *site = &tally->graph->sites.items[call->key.site].key;
    const struct activation *caller = &tally->graph->activations.items[site->caller];
    uint32_t callee = tally->graph->activations.items[site->callee].function;
    struct cycle *entered = cycle_of(tally, callee);
    bool leaves = entered != cycle_of(tally, caller->function);
    count(tally, caller, call->cost, leaves);
    record_cost(tally->graph->import, caller->function,
                tally->graph->events.table.items[call->key.event].metric, 0, UNKNOWN);
    if (!leaves)
        return;
    entered->has_other_entries |= entered->entry && entered->entry != callee;
    entered->entry = callee;
}

static void count_costs(struct tally *tally, uint32_t event)
{
    const struct cost_graph *graph = tally->graph;
    FOR_EACH (own, &graph->own_costs)
        if (own->key.event == event) {
            count(tally, &graph->activations.items[own->key.activation], own->cost, true);
            figure_add(&tally->total, own->cost);
        }
    FOR_EACH (call, &graph->call_costs)
        if (call->key.event == event)
            count_call(tally, call);
}

static void judge_cycles(struct tally *tally)
{
    FOR_EACH (activation, &tally->graph->activations) {
        cycle_of(tally, activation->function)->has_levels |= activation->is_nested;
        tally->has_levels |= activation->is_nested;
        tally->hides_callee_level |= activation->key.level > 0;
    }
    for (uint32_t id = 1; id < tally->graph->import->profile->functions.count; id++) {
        struct cycle *cycle = cycle_of(tally, id);
        cycle->size++;
        cycle->repeats_cost |= tally->outermost[id] > cycle->cost;
    }
}

/* A cycle without levels, in a file that has some, never recurred: its members called each other at
 * different times. Unless it repeats cost, for Valgrind can turn levels off for some functions. */
static bool is_marked(const struct tally *tally, const struct cycle *cycle)
{
    return cycle->has_levels || (tally->has_levels && !cycle->repeats_cost);
}

static int64_t cost_of_function(const struct tally *tally, uint32_t function)
{
    const struct cycle *cycle = cycle_of(tally, function);
    if (is_marked(tally, cycle))
        return tally->outermost[function];
    return cycle->size == 1 || (cycle->entry == function && !cycle->has_other_entries) ? cycle->cost
                                                                                       : UNKNOWN;
}

static int64_t cost_of_call(const struct tally *tally, const struct call_cost *call)
{
    const struct call_site_key *site = &tally->graph->sites.items[call->key.site].key;
    const struct activation *callee = &tally->graph->activations.items[site->callee];
    uint32_t caller = tally->graph->activations.items[site->caller].function;
    const struct cycle *cycle = cycle_of(tally, caller);
    if (callee->is_nested || callee->function == caller)
        return 0;
    bool may_be_nested = cycle == cycle_of(tally, callee->function) &&
                         (!is_marked(tally, cycle) || tally->hides_callee_level);
    return may_be_nested ? UNKNOWN : call->cost;
}

/* Calls can add up to more than the total, if clocks were rounded or a callee is not listed. */
static void record_inclusive(const struct tally *tally, enum cost_owner table, struct cost_key key,
                             int64_t inclusive)
{
    struct cost *cost = table_intern(&tally->graph->import->profile->costs[table],
                                     (struct cost){key, UNKNOWN, UNKNOWN});
    figure_add(&cost->inclusive, inclusive);
    cost->inclusive = MIN(cost->inclusive, tally->total);
}

void graph_record_inclusive(const struct cost_graph *graph, const uint32_t *cycles, uint32_t event)
{
    const struct profile *profile = graph->import->profile;
    uint32_t metric = graph->events.table.items[event].metric;
    AUTO(tally) tally = {graph, cycles};
    tally.cycles = allocate(profile->functions.count, sizeof *tally.cycles);
    tally.outermost = allocate(profile->functions.count, sizeof *tally.outermost);
    count_costs(&tally, event);
    judge_cycles(&tally);
    for (uint32_t id = 1; id < profile->functions.count; id++)
        if (profile_cost(profile, OF_FUNCTION, id, metric).self != UNKNOWN)
            record_inclusive(&tally, OF_FUNCTION, (struct cost_key){id, metric},
                             cost_of_function(&tally, id));
    FOR_EACH (call, &graph->call_costs)
        if (call->key.event == event)
            record_inclusive(&tally, OF_EDGE,
                             (struct cost_key){graph->sites.items[call->key.site].edge, metric},
                             cost_of_call(&tally, call));
}
