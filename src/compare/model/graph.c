#include "compare/model/graph.h"

struct graph graph_new(void)
{
    struct graph graph = {0};
    (void)table_intern(&graph.nodes, (struct node){.is_unnamed = true});
    (void)table_intern(&graph.arcs, (struct arc){0});
    return graph;
}

void graph_free(struct graph *graph)
{
    table_free(&graph->nodes);
    table_free(&graph->arcs);
}

uint32_t graph_node(struct graph *graph, int64_t stable_key)
{
    return table_intern_id(&graph->nodes, (struct node){stable_key});
}

uint32_t graph_arc(struct graph *graph, uint32_t caller, uint32_t callee)
{
    uint32_t known = (uint32_t)graph->arcs.count;
    uint32_t id = table_intern_id(&graph->arcs, (struct arc){{caller, callee}});
    if (id < known)
        return id;
    struct arc *arc = &graph->arcs.items[id];
    arc->next_in = graph->nodes.items[callee].first_in;
    arc->next_out = graph->nodes.items[caller].first_out;
    return graph->nodes.items[callee].first_in = graph->nodes.items[caller].first_out = id;
}
