#include "compare/graph.h"

#include "base/sort.h"
#include "embedded.h"

/* As in queries/scale.sql. */
enum { FEWEST_FOR_MEDIAN = 20, MOST_FOR_MEDIAN = 200, WELL_MEASURED = 25 };

struct function_node {
    int64_t key; /* functions.id */
    uint32_t node;
};

struct loading {
    struct graph *graph;
    TABLE(struct function_node) functions;
    void (*add)(struct loading *loading, const struct value *row);
    enum side side;
    double runs, scale;
};

static void loading_free(struct loading *loading)
{
    table_free(&loading->functions);
}

static void add_function(struct loading *loading, const struct value *row)
{
    uint32_t node = table_intern_id(&loading->graph->nodes, (struct node){.key = row[1].integer});
    (void)table_intern(&loading->functions, (struct function_node){row[0].integer, node});
}

static uint32_t node_of(const struct loading *loading, struct value id)
{
    const struct function_node *function = table_find(&loading->functions, id.integer);
    return function ? function->node : 0;
}

/* The arc between the row's first two columns, or NULL if it is none that the graph keeps. */
static struct arc *arc_of(struct loading *loading, const struct value *row)
{
    struct graph *graph = loading->graph;
    struct arc_key key = {node_of(loading, row[0]), node_of(loading, row[1])};
    if (!key.caller || !key.callee || key.caller == key.callee)
        return NULL;
    struct node *caller = &graph->nodes.items[key.caller],
                *callee = &graph->nodes.items[key.callee];
    size_t known = graph->arcs.count;
    struct arc *arc = table_intern(
        &graph->arcs,
        (struct arc){.key = key, .next_in = callee->first_in, .next_out = caller->first_out});
    if (graph->arcs.count > known)
        callee->first_in = caller->first_out = (uint32_t)known;
    return arc;
}

static void add_call(struct loading *loading, const struct value *row)
{
    struct arc *arc = arc_of(loading, row);
    if (!arc)
        return;
    double calls = value_as_real(row[2]) / loading->runs;
    arc->calls[loading->side] += calls;
    loading->graph->nodes.items[arc->key.callee].calls[loading->side] += calls;
    loading->graph->has_calls = true;
}

static void add_call_cost(struct loading *loading, const struct value *row)
{
    struct arc *arc = arc_of(loading, row);
    if (!arc)
        return;
    arc->self[loading->side] += value_as_real(row[2]) / loading->runs / loading->scale;
    arc->inclusive[loading->side] += value_as_real(row[3]) / loading->runs / loading->scale;
}

static void add_self_cost(struct loading *loading, const struct value *row)
{
    loading->graph->nodes.items[node_of(loading, row[0])].self[loading->side] +=
        value_as_real(row[1]) / loading->runs / loading->scale;
}

static bool receive(void *context, struct rows *batch, bool is_last)
{
    (void)is_last;
    struct loading *loading = context;
    for (size_t row = 0; row < rows_count(batch); row++)
        loading->add(loading, rows_row(batch, row));
    return true;
}

bool graph_load(struct graph *graph, struct store *store, const struct graph_side sides[SIDES],
                const char *metric, struct error *error)
{
    static const struct {
        const char *sql;
        void (*add)(struct loading *loading, const struct value *row);
    } parts[] = {{sql_compare_calls, add_call},
                 {sql_compare_redos, add_call},
                 {sql_compare_call_costs, add_call_cost},
                 {sql_compare_self_costs, add_self_cost}};

    AUTO(loading) loading = {graph, .add = add_function};
    const struct row_sink sink = {receive, &loading};
    (void)table_intern(&graph->nodes, (struct node){0});
    (void)table_intern(&graph->arcs, (struct arc){0});
    bool ok = store_stream(store, sql_compare_stable_keys, NULL, sink, error);
    for (size_t part = 0;
         part < COUNT_OF(parts) && !(parts[part].add == add_self_cost && graph->has_calls);
         part++) {
        loading.add = parts[part].add;
        for (loading.side = BASE; loading.side < SIDES; loading.side++) {
            const struct graph_side *side = &sides[loading.side];
            loading.runs = (double)side->count;
            loading.scale = side->scale;
            for (size_t i = 0; ok && i < side->count; i++)
                ok = store_stream(store, parts[part].sql,
                                  PARAMETERS({"run", value_integer(side->runs[i])},
                                             {"metric", value_text(metric)}),
                                  sink, error);
        }
    }
    return ok;
}

static int busiest_first(const void *context, uint32_t a, uint32_t b)
{
    const struct node *nodes = context;
    return COMPARE(nodes[b].calls[BASE], nodes[a].calls[BASE]);
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

static double median_call_ratio(const struct graph *graph, double otherwise)
{
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){graph->nodes.count, graph->nodes.items, .compare = busiest_first});
    double ratios[MOST_FOR_MEDIAN];
    size_t count = 0;
    for (size_t i = 0; i < graph->nodes.count && count < MOST_FOR_MEDIAN; i++) {
        const double *calls = graph->nodes.items[order[i]].calls;
        if (calls[BASE] >= WELL_MEASURED && calls[NEW] > 0)
            ratios[count++] = calls[NEW] / calls[BASE];
    }
    qsort(ratios, count, sizeof *ratios, compare_numbers);
    return count >= FEWEST_FOR_MEDIAN ? ratios[count / 2] : otherwise;
}

void graph_scale_calls(struct graph *graph, bool by_median, double otherwise)
{
    double scale = by_median ? median_call_ratio(graph, otherwise) : otherwise;
    FOR_EACH (node, &graph->nodes)
        node->calls[NEW] /= scale;
    FOR_EACH (arc, &graph->arcs)
        arc->calls[NEW] /= scale;
}

uint32_t graph_node(const struct graph *graph, int64_t stable_key)
{
    const struct node *node = table_find(&graph->nodes, stable_key);
    return node ? table_id(&graph->nodes, node) : 0;
}

void graph_free(struct graph *graph)
{
    table_free(&graph->nodes);
    table_free(&graph->arcs);
}
