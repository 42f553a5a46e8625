#include "compare/panel.h"

#include "base/buffer.h"
#include "embedded.h"
#include "store/archive.h"

struct known_function {
    struct known_function_key {
        uint64_t store;
        int64_t id;
    } key;
    uint32_t node;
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
    VECTOR(struct record) records;
    struct error *error;
};

static void reading_free(struct reading *self)
{
    free(self->records.items);
}

struct panel panel_new(const char *metric, const struct rows *renames, bool is_unscoped)
{
    return (struct panel){metric, renames, is_unscoped, graph_new()};
}

void panel_free(struct panel *panel)
{
    graph_free(&panel->graph);
    panel_keep_first(panel, 0);
    free(panel->snapshots.items);
    table_free(&panel->functions);
    free(panel->heirs.items);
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
                        (struct known_function){{(uintptr_t)self->snapshot->store, id}});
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

/* A function may have been renamed several times, and even back. In a circle, the least key counts.
 */
static int64_t last_key(const struct rows *renames, int64_t key)
{
    size_t count = rows_count(renames);
    int64_t least = INT64_MAX;
    for (size_t step = 0; step < 2 * count; step++) {
        size_t row = 0;
        while (row < count && rows_integer(renames, row, "old_key") != key)
            row++;
        if (row == count)
            return key;
        key = rows_integer(renames, row, "new_key");
        least = step >= count && key < least ? key : least;
    }
    return count ? least : key;
}

static void take_function(void *context, const struct value *row)
{
    struct reading *self = context;
    struct graph *graph = &self->panel->graph;
    int64_t key = last_key(self->panel->renames, row[1].integer);
    uint32_t node = known(self, row[0].integer)->node = graph_node(graph, key);
    struct node *own = &graph->nodes.items[node];
    own->was_renamed |= key != row[1].integer;
    own->is_unnamed = row[2].integer;
    if (!own->function.id)
        own->function = (struct function_row){self->snapshot->store, row[0].integer};
}

/* A function that has no node yet gets 0, and its id is added to `strangers`. */
static uint32_t node_of(struct reading *self, int64_t id, struct buffer *strangers)
{
    if (!id)
        return 0;
    uint32_t node = known(self, id)->node;
    if (!node) {
        buffer_add(strangers, strangers->size ? "," : "[");
        buffer_add_decimal(strangers, (uint64_t)id);
    }
    const __auto_type heirs = &self->panel->heirs;
    return node < heirs->count && heirs->items[node] ? heirs->items[node] : node;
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

/* Sets the records to the rows of the query, with their nodes. */
static bool read_records(struct reading *self, const char *sql)
{
    struct store *store = self->snapshot->store;
    AUTO(buffer) strangers = {0};
    self->records.count = 0;
    if (!store_visit(store, sql,
                     PARAMETERS({"run", value_integer(self->snapshot->run->id)},
                                {"metric", value_text(self->panel->metric)}),
                     (struct row_visitor){take_record, self}, self->error))
        return false;
    find_ends(self, &strangers);
    if (!strangers.size)
        return true;
    buffer_add(&strangers, "]");
    if (!store_visit(store, sql_compare_functions,
                     PARAMETERS({"ids", value_text(buffer_string(&strangers))}),
                     (struct row_visitor){take_function, self}, self->error))
        return false;
    find_ends(self, &strangers);
    return true;
}

static bool read_totals(struct reading *self)
{
    struct snapshot *snapshot = self->snapshot;
    AUTO(rows) rows = {0};
    if (!store_query(snapshot->store, sql_compare_totals,
                     PARAMETERS({"run", value_integer(snapshot->run->id)},
                                {"metric", value_text(self->panel->metric)}),
                     &rows, self->error))
        return false;
    snapshot->kind = metric_kind_named(rows_string(&rows, 0, "kind"));
    snapshot->unit = arena_string(&self->panel->arena, rows_string(&rows, 0, "unit"));
    snapshot->total = rows_real(&rows, 0, "total");
    snapshot->samples_per_unit = rows_real(&rows, 0, "samples_per_unit");
    snapshot->has_lost_callers = rows_integer(&rows, 0, "has_lost_callers");
    snapshot->hash_function = text_digest(text_of(rows_string(&rows, 0, "hash_func")));
    return true;
}

/* The functions of one hash that went, and that came. */
struct same_code {
    int64_t key;
    uint32_t went, came, went_count, came_count;
};

/* Small functions often share a hash, so it must belong to one that went and one that came. */
static void follow_renames(struct panel *panel, const struct snapshot *before, struct snapshot *now)
{
    TABLE(struct same_code) codes = {0};
    for (uint32_t node = 1; node < panel->graph.nodes.count; node++) {
        int64_t old = snapshot_node(before, node).code, new = snapshot_node(now, node).code;
        if (!old == !new)
            continue;
        struct same_code *same = table_intern(&codes, (struct same_code){old ?: new});
        *(old ? &same->went : &same->came) = node;
        ++*(old ? &same->went_count : &same->came_count);
    }
    FOR_EACH (same, &codes) {
        if (same->went_count != 1 || same->came_count != 1)
            continue;
        while (panel->heirs.count <= same->came)
            vector_push(&panel->heirs, 0);
        panel->heirs.items[same->came] = same->went;
        panel->graph.nodes.items[same->went].was_renamed = true;
        snapshot_edit_node(now, same->went)->code = same->key;
        snapshot_edit_node(now, same->came)->code = 0;
    }
    table_free(&codes);
}

static bool read_code(struct reading *self)
{
    struct snapshot *snapshot = self->snapshot;
    if (!read_records(self, sql_compare_code))
        return false;
    FOR_EACH (record, &self->records)
        snapshot_edit_node(snapshot, record->ends.callee)->code += (int64_t)record->figures[0];
    if (self->records.count && snapshot > self->panel->snapshots.items &&
        snapshot[-1].hash_function == snapshot->hash_function)
        follow_renames(self->panel, &snapshot[-1], snapshot);
    return true;
}

static bool read_costs(struct reading *self)
{
    struct snapshot *snapshot = self->snapshot;
    if (!read_records(self, sql_compare_costs))
        return false;
    FOR_EACH (record, &self->records) {
        struct node_figures *figures = snapshot_edit_node(snapshot, record->ends.callee);
        figures->self += record->figures[0];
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
    if (!read_records(self, sql_compare_redos))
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

static bool read_calls(struct reading *self, const char *sql)
{
    if (!read_records(self, sql))
        return false;
    FOR_EACH (record, &self->records)
        snapshot_add_calls(self->snapshot, &self->panel->graph, record->ends, record->figures[0]);
    return true;
}

static bool read_call_costs(struct reading *self)
{
    if (!read_records(self, sql_compare_call_costs))
        return false;
    FOR_EACH (record, &self->records) {
        struct arc_key ends = record->ends;
        if (!ends.callee || ends.caller == ends.callee)
            continue;
        struct arc_figures *figures = snapshot_edit_arc(
            self->snapshot, graph_arc(&self->panel->graph, ends.caller, ends.callee));
        figures->self += record->figures[0];
        figures->inclusive += record->figures[1];
    }
    return true;
}

bool panel_add(struct panel *panel, const struct run *run, struct error *error)
{
    struct store *store = (panel->is_unscoped ? run->unscoped_store : NULL) ?: run->store;
    vector_push(&panel->snapshots, (struct snapshot){run, store});
    struct snapshot *snapshot = vector_last(&panel->snapshots);
    AUTO(reading) self = {panel, snapshot, .error = error};
    return store_expect_archived(store, value_integer(run->id), error) && read_totals(&self) &&
           read_code(&self) && read_costs(&self) && read_calls(&self, sql_compare_calls) &&
           (snapshot->has_calls || snapshot->has_lost_callers ||
            read_calls(&self, sql_compare_calls_without_callers)) &&
           read_redos(&self) && read_call_costs(&self);
}
