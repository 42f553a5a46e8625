#include "importers/callgrind/graph.h"

#include "importers/common/cycles.h"
#include "importers/common/record.h"

void cost_graph_free(struct cost_graph *graph)
{
    names_free(&graph->names);
    table_free(&graph->events.table);
    table_free(&graph->activations);
    table_free(&graph->own_costs);
    table_free(&graph->sites);
    table_free(&graph->call_costs);
}

static bool record_own_cost(const struct cost_graph *graph, const struct own_cost *own)
{
    const struct event *event = &graph->events.table.items[own->key.event];
    uint32_t function = graph->activations.items[own->key.activation].function, span = 0;
    if (!event_is_kept(event))
        return true;
    if (own->key.line && !record_span(graph->import, graph_path(graph, own->key.file),
                                      (struct span_key){.line = (uint32_t)own->key.line}, &span))
        return false;
    record_cost(graph->import, function, event->metric, own->cost, UNKNOWN);
    if (own->cost && (span || own->key.address))
        profile_add_place_cost(graph->import->profile,
                               (struct block_key){function, 0, own->key.address, span},
                               event->metric, own->cost);
    return true;
}

static void record_calls(struct cost_graph *graph)
{
    const struct activation *activations = graph->activations.items;
    FOR_EACH (activation, &graph->activations)
        record_cost(graph->import, activation->function, graph->events.calls_metric, 0, UNKNOWN);
    FOR_EACH (site, &graph->sites) {
        struct edge_key call = {activations[site->key.caller].function,
                                activations[site->key.callee].function, site->key.line,
                                .kind = EDGE_CALL};
        site->edge =
            profile_add_edge(graph->import->profile, (struct edge){call, site->count, UNKNOWN});
        if (!graph->events.counts_calls)
            record_cost(graph->import, call.to, graph->events.calls_metric, site->count, UNKNOWN);
    }
}

bool graph_record(struct cost_graph *graph)
{
    struct profile *profile = graph->import->profile;
    if (!events_record(&graph->events, graph->import) || !graph_find_functions(graph))
        return false;
    FOR_EACH (own, &graph->own_costs)
        if (!record_own_cost(graph, own))
            return false;
    /* Other writers, such as Cachegrind, may not have looked for calls at all. */
    if (graph->writer != WRITER_CALLGRIND && !graph->sites.count)
        return true;
    record_calls(graph);
    AUTO_FREE uint32_t *cycles = find_cycles(profile);
    FOR_EACH (event, &graph->events.table)
        if (event_is_kept(event) && event->metric != graph->events.calls_metric)
            graph_record_inclusive(graph, cycles, table_id(&graph->events.table, event));
    return true;
}
