#include "profile/nesting.h"

#include "profile/tree.h"

#include <sys/param.h>

struct family {
    int64_t key;
    uint32_t size;
    bool is_tangled; /* one of them reaches another by way of other functions */
};

struct nesting {
    const struct profile *profile;
    TABLE(struct family) families;
    uint32_t *family_of; /* by function */
    int64_t *nested;     /* the result */
};

static void nesting_free(struct nesting *self)
{
    table_free(&self->families);
    free(self->family_of);
}

static struct family *family_of(const struct nesting *self, uint32_t function)
{
    return &self->families.items[self->family_of[function]];
}

static void add_nested(struct nesting *self, uint32_t function, const struct cost *part)
{
    const __auto_type costs = &self->profile->costs[OF_FUNCTION];
    const struct cost *own = table_find(costs, (struct cost_key){function, part->key.metric});
    if (own)
        figure_add(&self->nested[table_id(costs, own)], part->inclusive);
}

/* A frame that is the first of its function on a stack, but not of its family, is counted twice. */
static void follow_stacks(struct nesting *self)
{
    const struct profile *profile = self->profile;
    AUTO_FREE bool *of_function = tree_mark_outermost(profile, NULL);
    AUTO_FREE bool *of_family = tree_mark_outermost(profile, self->family_of);
    FOR_EACH (cost, &profile->costs[OF_FRAME])
        if (of_function[cost->key.owner] && !of_family[cost->key.owner])
            add_nested(self, profile->frames.items[cost->key.owner].key.function, cost);
}

/* The calls of each function, as a chain of edges numbered from 1. */
struct calls {
    uint32_t *first, *next;
    uint32_t *seen_from; /* by function: the last start that has reached it */
    VECTOR(uint32_t) pending;
};

static void calls_free(struct calls *calls)
{
    free(calls->first);
    free(calls->next);
    free(calls->seen_from);
    free(calls->pending.items);
}

static bool reaches_namesake_indirectly(const struct nesting *self, struct calls *calls,
                                        uint32_t start)
{
    calls->pending.count = 0;
    calls->seen_from[start] = start;
    for (vector_push(&calls->pending, start); calls->pending.count;) {
        uint32_t caller = calls->pending.items[--calls->pending.count];
        for (uint32_t edge = calls->first[caller]; edge; edge = calls->next[edge]) {
            uint32_t callee = self->profile->edges.items[edge - 1].key.to;
            bool is_namesake = callee != start && family_of(self, callee) == family_of(self, start);
            if (is_namesake && caller != start)
                return true;
            if (!is_namesake && calls->seen_from[callee] != start)
                vector_push(&calls->pending, callee);
            calls->seen_from[callee] = start;
        }
    }
    return false;
}

/* A call graph has the cost of a call from one namesake to another, but not of a longer way. */
static void follow_calls(struct nesting *self)
{
    const struct profile *profile = self->profile;
    size_t functions = profile->functions.count;
    AUTO(calls)
    calls = {allocate(functions, sizeof(uint32_t)),
             allocate(profile->edges.count + 1, sizeof(uint32_t)),
             allocate(functions, sizeof(uint32_t))};
    for (uint32_t edge = 1; edge <= profile->edges.count; edge++) {
        uint32_t caller = profile->edges.items[edge - 1].key.from;
        calls.next[edge] = calls.first[caller];
        calls.first[caller] = edge;
    }
    for (uint32_t function = 1; function < functions; function++) {
        struct family *family = family_of(self, function);
        if (family->size > 1 && !family->is_tangled)
            family->is_tangled = !profile->costs[OF_EDGE].count ||
                                 reaches_namesake_indirectly(self, &calls, function);
    }
    FOR_EACH (cost, &profile->costs[OF_EDGE]) {
        const struct edge_key *call = &profile->edges.items[cost->key.owner].key;
        if (call->from != call->to && family_of(self, call->from) == family_of(self, call->to))
            add_nested(self, call->to, cost);
    }
}

/* What a family costs in one metric. */
struct tally {
    struct cost_key key;
    double sum, most;
};

/* Calls in a circle, or figures that a tool has rounded, can give a sum that no family has. */
static void forget_the_impossible(struct nesting *self)
{
    const __auto_type costs = &self->profile->costs[OF_FUNCTION];
    TABLE(struct tally) tallies = {0};
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH (cost, costs) {
            const struct family *family = family_of(self, cost->key.owner);
            if (family->size == 1 || cost->inclusive == UNKNOWN)
                continue;
            int64_t *nested = &self->nested[table_id(costs, cost)];
            struct tally *tally = table_intern(
                &tallies, (struct tally){{self->family_of[cost->key.owner], cost->key.metric}});
            double total = (double)self->profile->metrics.items[cost->key.metric].total;
            if (pass == 0)
                *tally =
                    (struct tally){tally->key, tally->sum + (double)(cost->inclusive - *nested),
                                   MAX(tally->most, (double)cost->inclusive)};
            else if (family->is_tangled || tally->sum < tally->most ||
                     tally->sum > MAX(total, tally->most))
                *nested = UNKNOWN;
        }
    }
    table_free(&tallies);
}

int64_t *nested_costs(const struct profile *profile, const int64_t *keys)
{
    AUTO(nesting)
    self = {profile, .family_of = allocate(profile->functions.count, sizeof(uint32_t)),
            .nested = allocate(profile->costs[OF_FUNCTION].count, sizeof(int64_t))};
    for (uint32_t function = 0; function < profile->functions.count; function++) {
        self.family_of[function] = table_intern_id(&self.families, (struct family){keys[function]});
        family_of(&self, function)->size++;
    }
    if (self.families.count == profile->functions.count)
        return self.nested;
    (profile->frames.count > 1 ? follow_stacks : follow_calls)(&self);
    forget_the_impossible(&self);
    return self.nested;
}
