/* What one run says of the nodes and arcs of a graph, in one metric. It owns its arrays. */
#pragma once

#include "compare/model/graph.h"
#include "store/run.h"

struct node_figures {
    double self, inclusive;
    double calls;     /* from other functions */
    int64_t function; /* the id of one that it stands for, in the run's warehouse; 0 if none */
    int64_t code;     /* a hash of its code, if the format has one; else 0 */
};

struct arc_figures {
    double calls, self, inclusive;
};

struct snapshot {
    const struct run *run;
    struct store *store; /* that it was read from */
    enum metric_kind kind;
    const char *unit;
    double total;
    double work;             /* as the user gave it, or 0 */
    double samples_per_unit; /* noise follows the number of samples, never of nanoseconds */
    bool by_maximum, has_self, has_inclusive, has_calls;
    bool has_call_costs;
    bool is_heap;          /* the metric is one of a heap profile */
    bool is_partial;       /* some of its input was skipped */
    bool has_lost_callers; /* they were pruned by a profdb that did not keep them */
    uint64_t hash_function;
    /* Those that came to the graph later lie past the ends. */
    VECTOR(struct node_figures) nodes;
    VECTOR(struct arc_figures) arcs;
};

static inline struct node_figures snapshot_node(const struct snapshot *snapshot, uint32_t node)
{
    return node < snapshot->nodes.count ? snapshot->nodes.items[node] : (struct node_figures){0};
}

static inline struct arc_figures snapshot_arc(const struct snapshot *snapshot, uint32_t arc)
{
    return arc < snapshot->arcs.count ? snapshot->arcs.items[arc] : (struct arc_figures){0};
}

/* These make room for it. */
struct node_figures *snapshot_edit_node(struct snapshot *snapshot, uint32_t node);
struct arc_figures *snapshot_edit_arc(struct snapshot *snapshot, uint32_t arc);
/* Calls of a function to itself are left out. */
void snapshot_add_calls(struct snapshot *snapshot, struct graph *graph, struct arc_key ends,
                        double calls);
void snapshot_free(struct snapshot *snapshot);
