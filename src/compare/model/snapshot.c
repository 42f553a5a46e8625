#include "compare/model/snapshot.h"

struct node_figures *snapshot_edit_node(struct snapshot *snapshot, uint32_t node)
{
    while (snapshot->nodes.count <= node)
        vector_push(&snapshot->nodes, (struct node_figures){0});
    return &snapshot->nodes.items[node];
}

struct arc_figures *snapshot_edit_arc(struct snapshot *snapshot, uint32_t arc)
{
    while (snapshot->arcs.count <= arc)
        vector_push(&snapshot->arcs, (struct arc_figures){0});
    return &snapshot->arcs.items[arc];
}

void snapshot_add_calls(struct snapshot *snapshot, struct graph *graph, struct arc_key ends,
                        double calls)
{
    if (!ends.callee || ends.caller == ends.callee || calls <= 0)
        return;
    snapshot_edit_arc(snapshot, graph_arc(graph, ends.caller, ends.callee))->calls += calls;
    snapshot_edit_node(snapshot, ends.callee)->calls += calls;
    snapshot->has_calls = true;
}

void snapshot_free(struct snapshot *snapshot)
{
    free(snapshot->nodes.items);
    free(snapshot->arcs.items);
    memset(&snapshot->nodes, 0, sizeof snapshot->nodes);
    memset(&snapshot->arcs, 0, sizeof snapshot->arcs);
}
