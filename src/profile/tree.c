#include "profile/tree.h"

/* What does not depend on the metric. */
struct frame_facts {
    uint32_t first_child, next_sibling;
    uint32_t edge;                            /* from its parent */
    bool first_of_function, first_along_edge; /* on the way down from the root */
};

static struct frame_facts *link_frames(struct profile *profile)
{
    struct frame_facts *facts = allocate(profile->frames.count, sizeof *facts);
    for (uint32_t id = 1; id < profile->frames.count; id++) {
        const struct frame_key *frame = &profile->frames.items[id].key;
        facts[id].next_sibling = facts[frame->parent].first_child;
        facts[frame->parent].first_child = id;
        struct edge_key call = {profile->frames.items[frame->parent].key.function, frame->function,
                                .kind = EDGE_CALL};
        if (frame->parent)
            facts[id].edge = profile_add_edge(profile, (struct edge){call, UNKNOWN, UNKNOWN});
    }
    return facts;
}

/* Walks the tree without recursion, counting how often each function and edge is on the path. */
static void mark_recursion(const struct profile *profile, struct frame_facts *facts)
{
    const struct frame *frames = profile->frames.items;
    AUTO_FREE uint32_t *functions = allocate(profile->functions.count, sizeof *functions);
    AUTO_FREE uint32_t *edges = allocate(profile->edges.count, sizeof *edges);
    for (uint32_t id = facts[0].first_child; id;) {
        facts[id].first_of_function = !functions[frames[id].key.function]++;
        facts[id].first_along_edge = frames[id].key.parent && !edges[facts[id].edge]++;
        uint32_t next = facts[id].first_child;
        for (; id && !next; id = frames[id].key.parent) {
            functions[frames[id].key.function]--;
            edges[facts[id].edge] -= frames[id].key.parent != 0;
            next = facts[id].next_sibling;
        }
        id = next;
    }
}

static void derive_calls(struct profile *profile, const struct frame_facts *facts, uint32_t metric)
{
    for (uint32_t id = 1; id < profile->frames.count; id++) {
        const struct frame_key *frame = &profile->frames.items[id].key;
        int64_t entries = profile_cost(profile, OF_FRAME, id, metric).self;
        profile_add_cost(profile, OF_FUNCTION,
                         (struct cost){{frame->function, metric}, entries, UNKNOWN});
        if (frame->parent)
            profile_count(profile, frame->function, &profile->edges.items[facts[id].edge].count,
                          entries);
    }
}

static void derive_metric(struct profile *profile, const struct frame_facts *facts, uint32_t metric)
{
    AUTO_FREE int64_t *below = allocate(profile->frames.count, sizeof *below);
    for (uint32_t id = (uint32_t)profile->frames.count - 1; id > 0; id--) { /* children first */
        const struct frame_key *frame = &profile->frames.items[id].key;
        struct cost_key ahead = {id - TABLE_LOOK_AHEAD, metric};
        table_prefetch(&profile->costs[OF_FRAME], &ahead);
        struct cost *own =
            table_intern(&profile->costs[OF_FRAME], (struct cost){{id, metric}, UNKNOWN, UNKNOWN});
        struct cost cost = *own;
        cost.self = cost.self == UNKNOWN ? 0 : cost.self;
        if (cost.inclusive == UNKNOWN) {
            cost.inclusive = below[id];
            profile_count(profile, frame->function, &cost.inclusive, cost.self);
        }
        *own = cost;
        profile_count(profile, frame->function, &below[frame->parent], cost.inclusive);
        profile_add_cost(profile, OF_FUNCTION,
                         (struct cost){{frame->function, metric},
                                       cost.self,
                                       facts[id].first_of_function ? cost.inclusive : 0});
        if (frame->parent)
            profile_add_cost(profile, OF_EDGE,
                             (struct cost){{facts[id].edge, metric},
                                           cost.self,
                                           facts[id].first_along_edge ? cost.inclusive : 0});
    }
}

void tree_derive_costs(struct profile *profile)
{
    AUTO_FREE struct frame_facts *facts = link_frames(profile);
    mark_recursion(profile, facts);
    FOR_EACH (metric, &profile->metrics) {
        bool counts_entries = same_string(profile_string(profile, metric->key), "calls");
        (counts_entries ? derive_calls : derive_metric)(profile, facts,
                                                        table_id(&profile->metrics, metric));
    }
}
