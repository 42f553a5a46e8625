#include "compare/panel.h"

#include "base/json.h"
#include "embedded.h"

#include <math.h>

struct known_function {
    struct known_function_key {
        uint64_t store;
        int64_t id;
    } key;
    uint32_t node;
    int64_t stable_key;
};

/* A row about a function, or about one as called by another. */
struct record {
    int64_t caller, function; /* ids */
    double figures[2];
    bool are_known[2];
    struct arc_key ends;
};

struct reading {
    struct panel *panel;
    struct snapshot *snapshot;
    struct open_run run;
    struct store *store; /* that the ids of the records are of */
    VECTOR(struct record) records;
    struct error *error;
};

static void reading_free(struct reading *self)
{
    open_run_free(&self->run);
    free(self->records.items);
}

struct panel panel_new(struct query *query, const char *metric, bool is_whole)
{
    return (struct panel){query, metric, is_whole, graph_new()};
}

void panel_free(struct panel *panel)
{
    graph_free(&panel->graph);
    panel_keep_first(panel, 0);
    free(panel->snapshots.items);
    table_free(&panel->functions);
    arena_free(&panel->arena);
}

void panel_keep_first(struct panel *panel, size_t count)
{
    for (; panel->snapshots.count > count; panel->snapshots.count--)
        snapshot_free(vector_last(&panel->snapshots));
}

static struct known_function *known(struct reading *self, int64_t id)
{
    return table_intern(&self->panel->functions,
                        (struct known_function){{(uintptr_t)self->store, id}});
}

static void take_record(void *context, const struct value *row)
{
    struct reading *self = context;
    vector_push(&self->records,
                (struct record){row[0].integer,
                                row[1].integer,
                                {value_as_real(row[2]), value_as_real(row[3])},
                                {row[2].type != VALUE_NULL, row[3].type != VALUE_NULL}});
}

static void take_function(void *context, const struct value *row)
{
    struct reading *self = context;
    struct graph *graph = &self->panel->graph;
    const struct lineage *lineage = &self->panel->query->lineage;
    struct known_function *function = known(self, row[0].integer);
    function->stable_key = row[1].integer;
    function->node = graph_node(graph, lineage_key(lineage, function->stable_key));
    struct node *own = &graph->nodes.items[function->node];
    own->was_renamed = lineage_was_renamed(lineage, function->stable_key);
    own->is_unnamed = row[2].integer;
    if (!own->function.id)
        own->function = (struct function_row){self->store, row[0].integer};
}

/* A function that has no node yet gets 0, and its id is added to `strangers`. */
static uint32_t node_of(struct reading *self, int64_t id, struct buffer *strangers)
{
    if (!id)
        return 0;
    uint32_t node = known(self, id)->node;
    if (!node)
        json_push(strangers, value_integer(id));
    return node;
}

static void find_ends(struct reading *self, struct buffer *strangers)
{
    FOR_EACH (record, &self->records) {
        bool same_caller = record > self->records.items && record[-1].caller == record->caller;
        record->ends = (struct arc_key){same_caller ? record[-1].ends.caller
                                                    : node_of(self, record->caller, strangers),
                                        node_of(self, record->function, strangers)};
    }
}

static bool find_nodes(struct reading *self)
{
    AUTO(buffer) strangers = {0};
    find_ends(self, &strangers);
    if (!strangers.size)
        return true;
    if (!store_visit(self->store, sql_compare_functions,
                     PARAMETERS({"ids", json_pushed(&strangers)}),
                     (struct row_visitor){take_function, self}, self->error))
        return false;
    find_ends(self, &strangers);
    return true;
}

/* Sets the records to those figures of the run, with their nodes. */
static bool read_records(struct reading *self, enum figures figures, const char *metric)
{
    self->records.count = 0;
    self->store = self->run.store;
    return open_run_visit(&self->run, figures, metric, (struct row_visitor){take_record, self},
                          self->error) &&
           find_nodes(self);
}

static bool read_totals(struct reading *self)
{
    struct snapshot *snapshot = self->snapshot;
    AUTO(rows) rows = {0};
    if (!store_query(snapshot->run->store, sql_compare_totals,
                     PARAMETERS({"run", value_integer(snapshot->run->id)},
                                {"metric", value_text(self->panel->metric)}),
                     &rows, self->error))
        return false;
    snapshot->kind = metric_kind_named(rows_string(&rows, 0, "kind"));
    snapshot->unit = arena_string(&self->panel->arena, rows_string(&rows, 0, "unit"));
    snapshot->by_maximum = rows_integer(&rows, 0, "by_maximum");
    snapshot->is_heap = same_string(rows_string(&rows, 0, "ranked_by"), HEAP_PEAK_NAME);
    snapshot->total = rows_real(&rows, 0, "total");
    snapshot->samples_per_unit = rows_real(&rows, 0, "samples_per_unit");
    snapshot->has_lost_callers = rows_integer(&rows, 0, "has_lost_callers");
    snapshot->work = rows_real(&rows, 0, "work");
    snapshot->is_partial = rows_integer(&rows, 0, "is_partial");
    snapshot->hash_function = text_digest(text_of(rows_string(&rows, 0, "hash_func")));
    return true;
}

/* A scope leaves the code of a function as it is, and a group has none. */
static bool read_code(struct reading *self)
{
    const struct run *run = self->snapshot->run;
    self->store = run->store;
    if (self->panel->query->scoping.grouping.by != BY_FUNCTION)
        return true;
    if (!store_visit(self->store, sql_compare_code, PARAMETERS({"run", value_integer(run->id)}),
                     (struct row_visitor){take_record, self}, self->error) ||
        !find_nodes(self))
        return false;
    FOR_EACH (record, &self->records)
        snapshot_edit_node(self->snapshot, record->ends.callee)->code +=
            (int64_t)record->figures[0];
    return true;
}

/* Where a rename has joined two functions of one run, nothing tells how their stacks overlap. */
static bool is_inclusive_known(struct reading *self, const struct record *record,
                               const struct node_figures *so_far)
{
    return record->figures[1] >= 0 &&
           (so_far->inclusive == 0 || record->figures[1] == 0 ||
            known(self, so_far->function)->stable_key == known(self, record->function)->stable_key);
}

static bool read_costs(struct reading *self)
{
    struct snapshot *snapshot = self->snapshot;
    if (!read_records(self, FIGURES_OF_FUNCTIONS, self->panel->metric))
        return false;
    FOR_EACH (record, &self->records) {
        struct node_figures *figures = snapshot_edit_node(snapshot, record->ends.callee);
        double own = record->figures[0];
        if (!is_inclusive_known(self, record, figures))
            self->panel->graph.nodes.items[record->ends.callee].is_tangled = true;
        figures->self = snapshot->by_maximum ? fmax(figures->self, own) : figures->self + own;
        figures->inclusive += record->figures[1];
        figures->function = record->function;
        snapshot->has_self |= record->are_known[0];
        snapshot->has_inclusive |= record->are_known[1];
    }
    return true;
}

/* Backtracking into a Prolog predicate enters it again, on behalf of its caller. Redos are known
 * only by predicate, so they are shared among its callers as its calls are. */
static bool read_redos(struct reading *self)
{
    struct graph *graph = &self->panel->graph;
    if (!read_records(self, FIGURES_OF_FUNCTIONS, "redos"))
        return false;
    FOR_EACH (record, &self->records) {
        double calls = snapshot_node(self->snapshot, record->ends.callee).calls;
        FOR_EACH_CALLER (arc, graph, calls > 0 ? record->ends.callee : 0)
            snapshot_add_calls(self->snapshot, graph, graph_ends(graph, arc),
                               record->figures[0] * snapshot_arc(self->snapshot, arc).calls /
                                   calls);
    }
    return true;
}

/* Without callers, calls are a cost of each function. */
static bool read_calls(struct reading *self, enum figures figures)
{
    if (!read_records(self, figures, "calls"))
        return false;
    FOR_EACH (record, &self->records)
        snapshot_add_calls(self->snapshot, &self->panel->graph, record->ends, record->figures[0]);
    return true;
}

static bool read_call_costs(struct reading *self)
{
    if (!read_records(self, FIGURES_OF_CALLS, self->panel->metric))
        return false;
    FOR_EACH (record, &self->records) {
        struct arc_key ends = record->ends;
        if (!ends.callee || ends.caller == ends.callee)
            continue;
        struct arc_figures *figures = snapshot_edit_arc(
            self->snapshot, graph_arc(&self->panel->graph, ends.caller, ends.callee));
        figures->self += record->figures[0];
        figures->inclusive += record->figures[1];
        self->snapshot->has_call_costs |= record->are_known[1];
    }
    return true;
}

static void forget_tangled_costs(struct panel *panel)
{
    for (uint32_t node = 1; node < panel->graph.nodes.count; node++)
        if (panel->graph.nodes.items[node].is_tangled)
            FOR_EACH (snapshot, &panel->snapshots)
                if (node < snapshot->nodes.count)
                    snapshot->nodes.items[node].inclusive = 0;
}

enum opening panel_add(struct panel *panel, const struct run *run)
{
    AUTO(reading) self = {panel, .error = panel->query->error};
    enum opening outcome = run_open(panel->query, run, panel->is_whole, &self.run);
    if (outcome != OPEN_DONE)
        return outcome;
    vector_push(&panel->snapshots, (struct snapshot){run, self.run.store});
    struct snapshot *snapshot = self.snapshot = vector_last(&panel->snapshots);
    bool ok = read_totals(&self) && read_code(&self) && read_costs(&self) &&
              read_calls(&self, COUNTS_OF_CALLS) &&
              (snapshot->has_calls || snapshot->has_lost_callers ||
               same_string(panel->metric, "calls") || read_calls(&self, FIGURES_OF_FUNCTIONS)) &&
              read_redos(&self) && read_call_costs(&self);
    forget_tangled_costs(panel);
    return ok ? OPEN_DONE : OPEN_FAILED;
}
