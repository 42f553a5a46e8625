#include "profile/tree.h"

/* What does not depend on the metric. Each is by frame. */
struct frame_facts {
    uint32_t *edges;                            /* from its parent, numbered from 1 */
    bool *first_of_function, *first_along_edge; /* on the way down from the root */
};

static void frame_facts_free(struct frame_facts *facts)
{
    free(facts->edges);
    free(facts->first_of_function);
    free(facts->first_along_edge);
}

struct call {
    struct call_key {
        uint32_t from, to;
    } key;
    uint32_t edge; /* numbered from 1 */
};

/* A table of calls is far smaller than the profile's of edges, and stays in the cache. */
static uint32_t *link_frames(struct profile *profile)
{
    uint32_t *edges = allocate(profile->frames.count, sizeof *edges);
    TABLE(struct call) calls = {0};
    for (uint32_t id = 1; id < profile->frames.count; id++) {
        const struct frame_key *frame = &profile->frames.items[id].key;
        if (!frame->parent)
            continue;
        struct call_key ends = {profile->frames.items[frame->parent].key.function, frame->function};
        struct call *call = table_intern(&calls, (struct call){ends});
        struct edge edge = {{ends.from, ends.to, .kind = EDGE_CALL}, UNKNOWN, UNKNOWN};
        call->edge = edges[id] = call->edge ?: 1 + profile_add_edge(profile, edge);
    }
    table_free(&calls);
    return edges;
}

/* All that a walk needs of a frame, so that each step misses the cache at most once. */
struct step {
    uint32_t first_child, next_sibling, group, edge;
};

/* Walks the tree without recursion, counting how often each group and edge is on the path. `groups`
 * is by function, or NULL. Without edges in `facts`, it marks only the groups. */
static void mark_outermost(const struct profile *profile, const uint32_t *groups,
                           struct frame_facts *facts)
{
    size_t count = profile->frames.count;
    facts->first_of_function = allocate(count, sizeof(bool));
    facts->first_along_edge = allocate(count, sizeof(bool));
    AUTO_FREE uint32_t *groups_on_path = allocate(profile->functions.count, sizeof(uint32_t));
    AUTO_FREE uint32_t *edges_on_path = allocate(profile->edges.count + 1, sizeof(uint32_t));
    AUTO_FREE uint32_t *path = allocate(count, sizeof *path);
    AUTO_FREE struct step *steps = allocate(count, sizeof *steps);
    for (uint32_t id = 1; id < count; id++) {
        const struct frame_key *frame = &profile->frames.items[id].key;
        steps[id] = (struct step){0, steps[frame->parent].first_child,
                                  groups ? groups[frame->function] : frame->function,
                                  facts->edges ? facts->edges[id] : 0};
        steps[frame->parent].first_child = id;
    }
    for (uint32_t id = steps[0].first_child, depth = 0; id;) {
        __builtin_prefetch(&steps[steps[id].next_sibling]);
        facts->first_of_function[id] = !groups_on_path[steps[id].group]++;
        facts->first_along_edge[id] = !edges_on_path[steps[id].edge]++;
        path[depth++] = id;
        for (id = steps[id].first_child; depth && !id;) {
            const struct step *left = &steps[path[--depth]];
            groups_on_path[left->group]--;
            edges_on_path[left->edge]--;
            id = left->next_sibling;
        }
    }
}

bool *tree_mark_outermost(const struct profile *profile, const uint32_t *groups)
{
    struct frame_facts facts = {0};
    mark_outermost(profile, groups, &facts);
    free(facts.first_along_edge);
    return facts.first_of_function;
}

static void derive_calls(struct profile *profile, const struct frame_facts *facts, uint32_t metric)
{
    for (uint32_t id = 1; id < profile->frames.count; id++) {
        const struct frame_key *frame = &profile->frames.items[id].key;
        int64_t entries = profile_cost(profile, OF_FRAME, id, metric).self;
        profile_add_cost(profile, OF_FUNCTION,
                         (struct cost){{frame->function, metric}, entries, UNKNOWN});
        if (frame->parent)
            profile_count(profile, frame->function,
                          &profile->edges.items[facts->edges[id] - 1].count, entries);
    }
}

/* Gives the frame's cost. `below` is the inclusive cost of its children. */
static struct cost complete_frame(struct profile *profile, struct cost_key key, int64_t below)
{
    struct cost_key ahead = {key.owner - TABLE_LOOK_AHEAD, key.metric};
    table_prefetch(&profile->costs[OF_FRAME], &ahead);
    struct cost *own =
        table_intern(&profile->costs[OF_FRAME], (struct cost){key, UNKNOWN, UNKNOWN});
    own->self = own->self == UNKNOWN ? 0 : own->self;
    if (own->inclusive == UNKNOWN) {
        own->inclusive = below;
        profile_count(profile, profile->frames.items[key.owner].key.function, &own->inclusive,
                      own->self);
    }
    return *own;
}

/* The cost of a function or an edge, in a plain array: that is far faster than the profile's table.
 */
struct tally {
    int64_t self, inclusive;
    bool is_used;
};

static void add_to_tally(struct profile *profile, struct tally *tally, struct cost cost,
                         bool is_outermost)
{
    uint32_t function = profile->frames.items[cost.key.owner].key.function;
    int64_t inclusive = is_outermost ? cost.inclusive : 0;
    tally->is_used = true;
    profile_combine(profile, cost.key.metric, function, &tally->self, cost.self);
    profile_combine(profile, cost.key.metric, function, &tally->inclusive, inclusive);
}

static void record_tallies(struct profile *profile, enum cost_owner table, uint32_t metric,
                           const struct tally *tallies, size_t count)
{
    for (uint32_t owner = 0; owner < count; owner++)
        if (tallies[owner].is_used)
            profile_add_cost(
                profile, table,
                (struct cost){{owner, metric}, tallies[owner].self, tallies[owner].inclusive});
}

static void derive_metric(struct profile *profile, const struct frame_facts *facts, uint32_t metric)
{
    AUTO_FREE int64_t *below = allocate(profile->frames.count, sizeof *below);
    AUTO_FREE struct tally *functions = allocate(profile->functions.count, sizeof *functions);
    AUTO_FREE struct tally *edges = allocate(profile->edges.count, sizeof *edges);
    for (uint32_t id = (uint32_t)profile->frames.count - 1; id > 0; id--) { /* children first */
        const struct frame_key *frame = &profile->frames.items[id].key;
        struct cost cost = complete_frame(profile, (struct cost_key){id, metric}, below[id]);
        profile_count(profile, frame->function, &below[frame->parent], cost.inclusive);
        add_to_tally(profile, &functions[frame->function], cost, facts->first_of_function[id]);
        if (frame->parent)
            add_to_tally(profile, &edges[facts->edges[id] - 1], cost, facts->first_along_edge[id]);
    }
    record_tallies(profile, OF_FUNCTION, metric, functions, profile->functions.count);
    record_tallies(profile, OF_EDGE, metric, edges, profile->edges.count);
}

void tree_derive_costs(struct profile *profile)
{
    AUTO(frame_facts) facts = {link_frames(profile)};
    mark_outermost(profile, NULL, &facts);
    FOR_EACH (metric, &profile->metrics) {
        bool counts_entries = same_string(profile_string(profile, metric->key), "calls");
        (counts_entries ? derive_calls : derive_metric)(profile, &facts,
                                                        table_id(&profile->metrics, metric));
    }
}
