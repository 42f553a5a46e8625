/* The call graph of both sides of a comparison at once, by stable name. It owns its memory. */
#pragma once

#include "base/table.h"
#include "store/store.h"

enum side { BASE, NEW, SIDES };

/* The runs of one side, and what their costs are divided by. */
struct graph_side {
    const int64_t *runs;
    size_t count;
    double scale;
};

/* Figures are means over a side's runs, at the base's scale. Position 0 stands for "none". */
struct arc {
    struct arc_key {
        uint32_t caller, callee;
    } key;
    uint32_t next_in, next_out; /* with the same callee, and with the same caller */
    double calls[SIDES], self[SIDES], inclusive[SIDES];
};

struct node {
    int64_t key; /* functions.stable_key */
    uint32_t first_in, first_out;
    double calls[SIDES]; /* from other functions */
    double self[SIDES];  /* read only where there are no call counts */
};

/* Calls of a function to itself are left out. Prolog's redos count as calls. */
struct graph {
    TABLE(struct node) nodes;
    TABLE(struct arc) arcs;
    bool has_calls;
};

bool graph_load(struct graph *graph, struct store *store, const struct graph_side sides[SIDES],
                const char *metric, struct error *error);
/* Divides the new side's calls by the median ratio of the busiest functions, or else by
 * `otherwise`. */
void graph_scale_calls(struct graph *graph, bool by_median, double otherwise);
/* 0 if the graph lacks it. */
uint32_t graph_node(const struct graph *graph, int64_t stable_key);
void graph_free(struct graph *graph);

#define FOR_EACH_CALLER(item, graph, node)                                                         \
    for (const struct arc *item = &(graph)->arcs.items[(graph)->nodes.items[node].first_in];       \
         (item) != (graph)->arcs.items; (item) = &(graph)->arcs.items[(item)->next_in])

#define FOR_EACH_CALLEE(item, graph, node)                                                         \
    for (const struct arc *item = &(graph)->arcs.items[(graph)->nodes.items[node].first_out];      \
         (item) != (graph)->arcs.items; (item) = &(graph)->arcs.items[(item)->next_out])
