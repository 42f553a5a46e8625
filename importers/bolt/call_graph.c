/*
 * The call graph of llvm-bolt --dump-cg. Names are not escaped, so a label is read from its right
 * end.
 *
 *     f12 [label="step/1(*2)\nsamples=30\nsize=50"];
 *     f11 -> f12 [label="normWgt=0.000,weight=30,callOffset=1980.0"];
 */
#include "importers/common/text_report.h"

struct numbered {
    int64_t key;
    uint32_t function;
};

struct call_graph {
    TABLE(struct numbered) nodes;
    uint32_t calls; /* the metric */
};

static void call_graph_free(struct call_graph *graph)
{
    table_free(&graph->nodes);
}

static bool take_node(struct text *line, int64_t *number)
{
    return text_skip(line, "f") && text_to_count(text_take_while(line, DIGITS), number);
}

static bool malformed(struct import *import)
{
    return import_fail(import, "damaged call graph: this is neither a whole node nor a whole arc");
}

static bool read_node(struct import *import, struct call_graph *graph, int64_t number,
                      struct text label)
{
    struct function_key key = {.kind = SYMBOL_LINKER};
    int64_t entries;
    if (!text_drop_while(&label, DIGITS).size || !text_drop(&label, "\\nsize=") ||
        !text_to_count(text_drop_while(&label, DIGITS), &entries) ||
        !text_drop(&label, "\\nsamples=") || !label.size)
        return malformed(import);
    if (!import_name(import, label, &key.symbol))
        return false;
    uint32_t function =
        table_intern(&graph->nodes,
                     (struct numbered){number, profile_function(import->profile, key)})
            ->function;
    record_cost(import, function, graph->calls, entries, UNKNOWN);
    return true;
}

/* A function that was never entered has no node, and so no name. */
static bool read_arc(struct import *import, const struct call_graph *graph, int64_t from,
                     int64_t to, struct text label)
{
    const struct numbered *caller = table_find(&graph->nodes, from),
                          *callee = table_find(&graph->nodes, to);
    int64_t weight;
    text_take_until(&label, "weight=");
    if (!text_to_count(text_take_until(&label, ","), &weight))
        return malformed(import);
    if (caller)
        record_call(import, caller->function, callee ? callee->function : 0, weight);
    else
        profile_warn(import->profile, import->input->line,
                     "skipped an arc from a function that has no node");
    return true;
}

static bool read_call_graph(struct import *import)
{
    AUTO(call_graph) graph = {0};
    graph.calls = profile_metric(import->profile, "calls", "count", KIND_EXACT);
    bool is_open = false;
    record_begin(import, "calls");
    for (struct text line; report_line(import, &line);) {
        line = text_trim(line);
        if (text_starts(line, "digraph") && !report_check_line_end(import, line))
            return false;
        if (!is_open || text_is(line, "}")) {
            is_open = text_is(line, "digraph g {");
            call_graph_free(&graph);
            graph = (struct call_graph){.calls = graph.calls};
            continue;
        }
        int64_t from, to = UNKNOWN;
        if (!take_node(&line, &from) || (text_skip(&line, " -> ") && !take_node(&line, &to)) ||
            !text_skip(&line, " [label=\"") || !text_drop(&line, "\"];"))
            return malformed(import);
        if (!(to == UNKNOWN ? read_node(import, &graph, from, line)
                            : read_arc(import, &graph, from, to, line)) ||
            !import_check(import))
            return false;
    }
    return !is_open ||
           import_fail(import, "damaged call graph: it is cut short before its closing brace");
}

static bool sniff(struct text head)
{
    return text_find(head, "digraph g {") &&
           (text_find(head, "\\nsamples=") || !text_find(head, "["));
}

const struct importer call_graph_importer = {
    .name = "boltcg",
    .holds = "BOLT's call graph",
    .recorded_by = "llvm-bolt prog -data prog.fdata --reorder-functions=hfsort --dump-cg=prog.dot "
                   "-o /dev/null",
    .traits = {.has_calls = true},
    .sniff = sniff,
    .read = read_call_graph,
};
