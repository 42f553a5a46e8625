#include "compare/naming.h"

#include "base/json.h"
#include "embedded.h"

struct named_node {
    struct named_node_key {
        uint32_t node, side;
    } key;
    struct function_row function;
    size_t row;
    bool is_read;
};

int is_edited(const struct judgement *judgement, uint32_t node)
{
    const struct snapshot *base = members_last(judgement->members, BASE)->snapshot,
                          *new = members_last(judgement->members, NEW)->snapshot;
    int64_t before = snapshot_node(base, node).code, after = snapshot_node(new, node).code;
    return before && after && base->hash_function == new->hash_function ? before != after : UNKNOWN;
}

static struct function_row function_of(const struct judgement *judgement, uint32_t node,
                                       enum side side)
{
    struct function_row found = judgement->graph->nodes.items[node].function;
    FOR_EACH (member, &judgement->members->list) {
        int64_t id = snapshot_node(member->snapshot, node).function;
        if (member->side == (int)side && id)
            found = (struct function_row){member->snapshot->store, id};
    }
    return found;
}

static void want(struct naming *names, uint32_t node, enum side side)
{
    if (node)
        (void)table_intern(
            &names->nodes,
            (struct named_node){{node, side}, function_of(names->judgement, node, side)});
}

static void want_all_about(struct naming *names, uint32_t node)
{
    const struct finding *finding = &names->judgement->nodes[node];
    want(names, node, NEW);
    want(names, finding->cause, NEW);
    want(names, finding->counterpart, NEW);
    if (names->judgement->graph->nodes.items[node].was_renamed)
        want(names, node, BASE);
}

/* All that lie in that warehouse. */
static bool read_from(struct naming *names, struct store *store, const char *ignore,
                      struct error *error)
{
    AUTO(buffer) ids = {0};
    AUTO(rows) found = {0};
    size_t row = rows_count(&names->rows);
    FOR_EACH (named, &names->nodes) {
        if (named->function.store != store)
            continue;
        json_push(&ids, value_integer(named->function.id));
        named->row = row++;
        named->is_read = true;
    }
    if (!store_query(store, sql_compare_names,
                     PARAMETERS({"ids", json_pushed(&ids)}, {"ignore", value_text(ignore)}), &found,
                     error))
        return false;
    rows_append(&names->rows, &found);
    return true;
}

bool naming_read(struct naming *names, const struct judgement *judgement,
                 const struct compare_options *options, struct error *error)
{
    names->judgement = judgement;
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        const struct finding *finding = &judgement->nodes[node];
        if (options->all || finding->is_notable ||
            ((options->ignore_count || options->accepted) &&
             (own_change(finding) != 0 || finding->measured != 0)) ||
            judgement->graph->nodes.items[node].was_renamed || is_edited(judgement, node) == true)
            want_all_about(names, node);
    }
    AUTO(buffer) ignore = {0};
    json_put_strings(&ignore, NULL, options->ignore, options->ignore_count);
    FOR_EACH (named, &names->nodes)
        if (!named->is_read &&
            !read_from(names, named->function.store, buffer_string(&ignore), error))
            return false;
    return true;
}

void naming_free(struct naming *names)
{
    table_free(&names->nodes);
    rows_free(&names->rows);
}

struct value naming_get(const struct naming *names, uint32_t node, enum side side,
                        const char *column)
{
    const struct named_node *named = table_find(&names->nodes, (struct named_node_key){node, side});
    return named ? rows_get(&names->rows, named->row, column) : value_null();
}

/* Its new cost is on equal work where it has a verdict for that, and otherwise as measured. */
struct judged judged_of(const struct naming *names, uint32_t node, const struct finding *finding,
                        double total, struct arena *arena)
{
    const struct judgement *judgement = names->judgement;
    const struct measure *measure = judged_cost(judgement, finding);
    bool is_inclusive = measure == &finding->inclusive;
    double base = measure->cost[BASE], new = measure->cost[NEW];
    if (finding->is_notable && measure->change != 0)
        new = base + measure->change;
    if (is_inclusive && judgement->graph->nodes.items[node].is_tangled)
        base = new = NAN;
    double change =
        finding->beneath != 0 && !judgement->rules.inclusive ? own_change(finding) : new - base;
    double added = judgement->rules.inclusive ? change : change - copysign(finding->moved, change);
    return (struct judged){
        .function = node ? arena_string(arena, name_of(names, node)) : EVERYTHING,
        .symbol = arena_string(arena, value_as_string(naming_get(names, node, NEW, "symbol"))),
        .module = arena_string(arena, value_as_string(naming_get(names, node, NEW, "module"))),
        .verdict = finding->verdict,
        .base_value = round(base),
        .new_value = round(new),
        .delta = round(new) - round(base),
        .change = change,
        .delta_pct = 100 * (new - base) / base,
        .base_pct = percent_of(base, total),
        .impact_pct = percent_of(change, total),
        .added_pct = percent_of(added, total),
        .z = node ? measure->score : NAN,
        .is_beneath = is_inclusive && !judgement->rules.inclusive,
        .cost = is_inclusive ? "inclusive" : "self",
        .cause = finding->is_notable ? arena_string(arena, name_of(names, finding->cause)) : NULL,
        .counterpart = finding->is_notable && finding->verdict <= MOVED
                           ? arena_string(arena, name_of(names, finding->counterpart))
                           : NULL,
        .node = node};
}

bool is_ignored(const struct naming *names, uint32_t node)
{
    return naming_get(names, node, NEW, "is_ignored").integer ||
           naming_get(names, names->judgement->nodes[node].cause, NEW, "is_ignored").integer;
}

bool is_renamed(const struct naming *names, uint32_t node)
{
    struct value old = naming_get(names, node, BASE, "stable_key");
    return old.type != VALUE_NULL &&
           old.integer != naming_get(names, node, NEW, "stable_key").integer;
}
