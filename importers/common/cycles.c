/* Tarjan's algorithm, with the path kept in the nodes so that nothing recurs. */
#include "importers/common/cycles.h"

#include <sys/param.h>

struct node {
    uint32_t edge;    /* the next to follow, plus 1 */
    uint32_t caller;  /* on the path of the search */
    uint32_t waiting; /* the node before it among those that have no cycle yet */
    uint32_t order;   /* in which it was reached, from 1 */
    uint32_t lowest;  /* the least order of a waiting node that it leads to */
};

struct search {
    const struct edge *edges;
    struct node *nodes;
    uint32_t *next_edges; /* from the same caller, plus 1 */
    uint32_t *cycles;
    uint32_t reached, waiting;
};

static uint32_t enter(struct search *search, uint32_t function, uint32_t caller)
{
    struct node *node = &search->nodes[function];
    node->caller = caller;
    node->order = node->lowest = ++search->reached;
    node->waiting = search->waiting;
    return search->waiting = function;
}

static uint32_t leave(struct search *search, uint32_t function)
{
    const struct node *node = &search->nodes[function];
    struct node *caller = &search->nodes[node->caller];
    while (node->lowest == node->order && !search->cycles[function]) {
        search->cycles[search->waiting] = function;
        search->waiting = search->nodes[search->waiting].waiting;
    }
    caller->lowest = MIN(caller->lowest, node->lowest);
    return node->caller;
}

/* Takes one step from a function, and returns where the search then stands. */
static uint32_t advance(struct search *search, uint32_t caller)
{
    struct node *node = &search->nodes[caller];
    if (!node->edge)
        return leave(search, caller);
    uint32_t callee = search->edges[node->edge - 1].key.to;
    node->edge = search->next_edges[node->edge - 1];
    if (!search->nodes[callee].order)
        return enter(search, callee, caller);
    if (!search->cycles[callee])
        node->lowest = MIN(node->lowest, search->nodes[callee].order);
    return caller;
}

uint32_t *find_cycles(const struct profile *profile)
{
    AUTO_FREE struct node *nodes = allocate(profile->functions.count, sizeof *nodes);
    AUTO_FREE uint32_t *next_edges = allocate(profile->edges.count, sizeof *next_edges);
    struct search search = {profile->edges.items, nodes, next_edges,
                            allocate(profile->functions.count, sizeof *search.cycles)};
    for (uint32_t edge = 0; edge < profile->edges.count; edge++) {
        struct node *caller = &nodes[search.edges[edge].key.from];
        next_edges[edge] = caller->edge;
        caller->edge = edge + 1;
    }
    for (uint32_t root = 1; root < profile->functions.count; root++)
        for (uint32_t at = nodes[root].order ? 0 : enter(&search, root, 0); at;)
            at = advance(&search, at);
    return search.cycles;
}
