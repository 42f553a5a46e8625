/* Who calls whom in any of some runs, by stable name. It holds no figures, and owns its memory. */
#pragma once

#include "base/table.h"

/* A row of `functions` in some warehouse. */
struct function_row {
    struct store *store;
    int64_t id;
};

/* Position 0 is the outside: it makes the calls whose caller a profile does not give. */
struct node {
    int64_t key; /* functions.stable_key */
    uint32_t first_in, first_out;
    struct function_row function; /* the first that it was seen as */
    bool was_renamed;
    bool is_tangled; /* some run cannot tell its inclusive cost, so that counts as 0 in all */
    bool is_unnamed; /* it stands for code without symbols, which nobody can go and look at */
};

/* Position 0 stands for "none". */
struct arc {
    struct arc_key {
        uint32_t caller, callee;
    } key;
    uint32_t next_in, next_out; /* with the same callee, and with the same caller */
};

struct graph {
    TABLE(struct node) nodes;
    TABLE(struct arc) arcs;
};

struct graph graph_new(void);
void graph_free(struct graph *graph);

/* Each is added if it is new. */
uint32_t graph_node(struct graph *graph, int64_t stable_key);
uint32_t graph_arc(struct graph *graph, uint32_t caller, uint32_t callee);

/* These set `arc` to a position. */
#define FOR_EACH_CALLER(arc, graph, node)                                                          \
    for (uint32_t arc = (graph)->nodes.items[node].first_in; arc;                                  \
         (arc) = (graph)->arcs.items[arc].next_in)

#define FOR_EACH_CALLEE(arc, graph, node)                                                          \
    for (uint32_t arc = (graph)->nodes.items[node].first_out; arc;                                 \
         (arc) = (graph)->arcs.items[arc].next_out)

static inline struct arc_key graph_ends(const struct graph *graph, uint32_t arc)
{
    return graph->arcs.items[arc].key;
}
