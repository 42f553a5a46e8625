#include "profile/place_costs.h"

struct visitor {
    const struct profile *profile;
    void (*visit)(void *context, struct place_key place, uint32_t metric, int64_t amount);
    void *context;
};

/* `metric` is NULL if the profile lacks it. */
static void report(const struct visitor *self, struct place_key place, const struct metric *metric,
                   int64_t amount)
{
    if (metric && amount > 0)
        self->visit(self->context, place, table_id(&self->profile->metrics, metric), amount);
}

static void visit_blocks(const struct visitor *self)
{
    const struct metric *samples = profile_find_metric(self->profile, "samples"),
                        *instructions = profile_find_metric(self->profile, "instructions");
    FOR_EACH (block, &self->profile->blocks) {
        struct place_key place = {block->key.function, block->key.fid, block->key.place};
        int64_t executed;
        report(self, place, samples, block->count);
        if (!__builtin_mul_overflow(block->count, block->instructions, &executed))
            report(self, place, instructions, executed);
    }
}

/* An edge stands where it starts. YAML's calls are no branches. */
static void visit_edges(const struct visitor *self)
{
    const struct metric *branches = profile_find_metric(self->profile, "branches"),
                        *mispredicts = profile_find_metric(self->profile, "mispredicts"),
                        *accesses = profile_find_metric(self->profile, "accesses");
    FOR_EACH (edge, &self->profile->edges) {
        struct place_key place = {edge->key.from, edge->key.from_fid, edge->key.from_place};
        if (edge->key.kind == EDGE_MEMORY) {
            report(self, place, accesses, edge->count);
        } else if (edge->key.kind == EDGE_BRANCH || !self->profile->shapes.count) {
            report(self, place, branches, edge->count);
            report(self, place, mispredicts, edge->mispredicts);
        }
    }
}

/* The calls of a function stand at its first instruction. */
static void visit_entries(const struct visitor *self)
{
    const struct profile *profile = self->profile;
    const struct metric *calls = profile_find_metric(profile, "calls");
    FOR_EACH (shape, &profile->shapes)
        report(self, (struct place_key){shape->function, shape->key}, calls, shape->entries);
    FOR_EACH (cost, &profile->costs[OF_FUNCTION])
        if (!profile->shapes.count && &profile->metrics.items[cost->key.metric] == calls)
            report(self, (struct place_key){cost->key.owner}, calls, cost->self);
}

void profile_visit_place_costs(const struct profile *profile,
                               void (*visit)(void *context, struct place_key place, uint32_t metric,
                                             int64_t amount),
                               void *context)
{
    const struct visitor self = {profile, visit, context};
    visit_blocks(&self);
    visit_edges(&self);
    visit_entries(&self);
}
