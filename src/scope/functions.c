/* Applying a scope to a profile without stacks. The inclusive cost of a group is then unknown. */
#include "profile/place_costs.h"
#include "scope/excerpt.h"
#include "scope/scope.h"

static uint32_t function_of(const struct profile *profile, enum cost_owner table, uint32_t owner)
{
    return table == OF_BLOCK ? profile->blocks.items[owner].key.function : owner;
}

static void keep_costs(struct profile *profile, enum cost_owner table, const bool *kept)
{
    __auto_type all = profile->costs[table];
    memset(&profile->costs[table], 0, sizeof all);
    FOR_EACH (cost, &all)
        if (kept[function_of(profile, table, cost->key.owner)])
            profile_add_cost(profile, table, *cost);
    table_free(&all);
}

/* The calls stay, so that a function that is kept still has its callers. */
void scope_drop_functions(struct scoping *scoping, struct profile *profile)
{
    AUTO_FREE bool *kept = patterns_mark_functions(&scoping->focus, profile);
    AUTO_FREE bool *excluded = patterns_mark_functions(&scoping->exclude, profile);
    for (size_t function = 0; function < profile->functions.count; function++)
        kept[function] = (kept[function] || !scoping->focus.count) && !excluded[function];
    keep_costs(profile, OF_FUNCTION, kept);
    keep_costs(profile, OF_BLOCK, kept);
}

struct regrouping {
    const struct profile *whole;
    struct excerpt excerpt;
    TABLE(struct cost) unplaced; /* by function and metric: what no block has accounted for */
};

static void regrouping_free(struct regrouping *self)
{
    excerpt_free(&self->excerpt);
    table_free(&self->unplaced);
}

static void add_to_group(struct regrouping *self, struct origin origin, uint32_t metric,
                         int64_t amount)
{
    struct cost_key key = {excerpt_function(&self->excerpt, origin),
                           excerpt_metric(&self->excerpt, metric)};
    profile_add_cost(self->excerpt.part, OF_FUNCTION, (struct cost){key, amount, UNKNOWN});
}

static void add_at_line(struct regrouping *self, struct origin origin, uint32_t metric,
                        int64_t amount)
{
    struct cost *rest = table_find(&self->unplaced, (struct cost_key){origin.function, metric});
    if (!rest || !origin.span || amount <= 0)
        return;
    rest->self = rest->self > amount ? rest->self - amount : 0;
    add_to_group(self, origin, metric, amount);
}

static void add_block(struct regrouping *self, const struct block_key *block, uint32_t metric,
                      int64_t amount)
{
    add_at_line(self, (struct origin){block->function, (uint32_t)block->span}, metric, amount);
}

static void add_place(void *regrouping, struct place_key place, uint32_t metric, int64_t amount)
{
    struct regrouping *self = regrouping;
    add_at_line(self, (struct origin){place.function, profile_place_span(self->whole, place)},
                metric, amount);
}

/* Marks the metrics that have costs by line. The caller frees the marks. */
static bool *add_blocks(struct regrouping *self)
{
    const struct profile *whole = self->whole;
    bool *has_lines = allocate(whole->metrics.count, sizeof *has_lines);
    if (!grouping_is_by_place(self->excerpt.grouping))
        return has_lines;
    if (whole->place_spans.count) {
        profile_visit_place_costs(whole, add_place, self);
        return memset(has_lines, true, whole->metrics.count);
    }
    FOR_EACH (cost, &whole->costs[OF_BLOCK]) {
        const struct block_key *block = &whole->blocks.items[cost->key.owner].key;
        has_lines[cost->key.metric] |= block->span != 0;
        add_block(self, block, cost->key.metric, cost->self);
    }
    const struct metric *statements = profile_find_metric(whole, "statements");
    if (statements && whole->header.traits.counts_statements) {
        has_lines[table_id(&whole->metrics, statements)] = true;
        FOR_EACH (block, &whole->blocks)
            add_block(self, &block->key, table_id(&whole->metrics, statements), block->count);
    }
    return has_lines;
}

/* Only between groups that have a cost. One function's calls cannot be shared among its lines. */
static void add_calls(struct regrouping *self)
{
    const struct profile *whole = self->whole;
    AUTO_FREE uint32_t *groups = allocate(whole->functions.count, sizeof *groups);
    FOR_EACH (cost, &whole->costs[OF_FUNCTION])
        groups[cost->key.owner] =
            excerpt_function(&self->excerpt, (struct origin){cost->key.owner});
    FOR_EACH (edge, &whole->edges) {
        struct edge_key call = {groups[edge->key.from], groups[profile_edge_target(whole, edge)],
                                .kind = EDGE_CALL};
        if (edge->key.kind == EDGE_CALL && call.from && call.to && call.from != call.to)
            profile_add_edge(self->excerpt.part, (struct edge){call, edge->count, UNKNOWN});
    }
}

struct profile *scope_group_functions(struct scoping *scoping, const struct profile *whole)
{
    AUTO(regrouping) self = {whole, excerpt_begin(whole, scoping->grouping)};
    self.excerpt.part->header.traits.places = PLACES_IN_SOURCE; /* a group has no code of its own */
    FOR_EACH (metric, &whole->metrics)
        excerpt_metric(&self.excerpt, table_id(&whole->metrics, metric));
    FOR_EACH (cost, &whole->costs[OF_FUNCTION])
        (void)table_intern(&self.unplaced, *cost);
    AUTO_FREE bool *has_lines = add_blocks(&self);

    /* Where a metric has nothing finer, a function's cost stands at its first line. */
    bool any_has_lines = memchr(has_lines, true, whole->metrics.count);
    FOR_EACH (rest, &self.unplaced) {
        uint32_t function = rest->key.owner, span = whole->functions.items[function].key.span;
        if (has_lines[rest->key.metric] ? rest->self > 0 : rest->self > 0 || !any_has_lines)
            add_to_group(&self, (struct origin){function, has_lines[rest->key.metric] ? 0 : span},
                         rest->key.metric, rest->self);
    }
    profile_list_all_functions(self.excerpt.part);
    if (scoping->grouping.by != BY_LINE)
        add_calls(&self);
    scoping->grouped_any |= self.excerpt.grouped_any;
    return profile_take(&self.excerpt.part);
}
