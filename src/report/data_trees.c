/* The page's flame graphs: from the roots, inverted, and around single functions. */
#include "base/json.h"
#include "base/sort.h"
#include "embedded.h"
#include "report/data.h"
#include "report/flame.h"

/* For each function that there is room for. */
enum { BOXES_DOWNWARD = 10, BOXES_INVERTED = 3, BOXES_AROUND = 5, NAMES_TO_SEARCH = 4 };
enum { MOST_CALLERS_OR_CALLEES = 200 };
/* Each function that has graphs around it takes more passes over the tree. */
enum { MOST_FRAMES_TO_PASS = 5 * 1000 * 1000 };

/* Leaves the flame empty if the runs have no call tree. */
static bool read_flame(struct report_data *data)
{
    static const struct baseline none;
    AUTO(rows) has_tree = {0};
    if (!query_rows(data->query, sql_report_has_tree, NULL, &has_tree))
        return false;
    if (!rows_count(&has_tree))
        return true;
    const struct baseline *baseline =
        baseline_has_detail(data->query) ? data_baseline(data) : &none;
    return baseline && flame_read(data->query, baseline, &data->flame);
}

static int by_self(const void *flame, uint32_t a, uint32_t b)
{
    return COMPARE(flame_cost(flame, b).self, flame_cost(flame, a).self) ?: COMPARE(a, b);
}

static int by_inclusive(const void *flame, uint32_t a, uint32_t b)
{
    return COMPARE(flame_cost(flame, b).inclusive, flame_cost(flame, a).inclusive) ?: COMPARE(a, b);
}

static uint32_t *rank_functions(const struct flame *flame,
                                int (*compare)(const void *, uint32_t, uint32_t))
{
    return sort_positions(
        (struct ordering){flame->shown.profile->functions.count, flame, .compare = compare});
}

static void mention(struct report_data *data, const struct flame *flame, uint32_t function)
{
    (void)table_intern(&data->mentioned, (struct listed_function){flame->ids.functions[function]});
}

static void add_graph(struct report_data *data, const struct flame *flame, const char *key,
                      const struct flame_graph *graph)
{
    FOR_EACH (node, &graph->view.nodes)
        mention(data, flame, node->function);
    json_open(&data->json, key, '{');
    json_put(&data->json, "whole", value_integer(graph->whole));
    json_put(&data->json, "too_cheap", value_integer(graph->too_cheap));
    data_rows(data, "boxes", &graph->boxes,
              flame->base.profile
                  ? "depth id self inclusive before after delta_pct change is_shared"
                  : "depth id self inclusive",
              SIZE_MAX);
    json_close(&data->json, '}');
}

/* By function: how much of its inclusive cost a view shows. It counts once on each path. */
static int64_t *measure_drawn(const struct profile *profile, const struct tree_view *view)
{
    int64_t *drawn = allocate(profile->functions.count, sizeof *drawn);
    AUTO_FREE uint32_t *times_on_path = allocate(profile->functions.count, sizeof *times_on_path);
    AUTO_FREE uint32_t *path = allocate(view->nodes.count, sizeof *path);
    size_t depth = 0;
    FOR_EACH (node, &view->nodes) {
        while (depth > node->depth)
            times_on_path[path[--depth]]--;
        path[depth++] = node->function;
        if (!times_on_path[node->function]++)
            figure_add(&drawn[node->function], node->inclusive);
    }
    return drawn;
}

/* A search also finds functions that have no box, and tells how many it cannot look at. */
static void add_searchable(struct report_data *data, const struct flame *flame,
                           const struct flame_graph *downward, const struct flame_graph *inverted)
{
    static const char columns[] = "id self inclusive undrawn";
    const struct profile *profile = flame->shown.profile;
    AUTO_FREE uint32_t *order = rank_functions(flame, by_inclusive);
    AUTO_FREE int64_t *drawn = measure_drawn(profile, &downward->view);
    AUTO_FREE int64_t *drawn_inverted = measure_drawn(profile, &inverted->view);
    AUTO(rows) searchable = {0};
    size_t others = 0;
    int64_t costliest_other = 0;
    rows_add_columns(&searchable, columns);
    for (size_t rank = 0; rank < profile->functions.count; rank++) {
        uint32_t function = order[rank];
        struct cost cost = flame_cost(flame, function);
        if (cost.inclusive <= 0)
            break;
        if (rank >= data->room * NAMES_TO_SEARCH && !drawn[function] && !drawn_inverted[function]) {
            costliest_other = others++ ? costliest_other : cost.inclusive;
            continue;
        }
        mention(data, flame, function);
        rows_add_row(&searchable,
                     (struct value[]){value_integer(flame->ids.functions[function]),
                                      value_of_figure(cost.self), value_integer(cost.inclusive),
                                      value_integer(cost.inclusive - drawn[function])});
    }
    json_put(&data->json, "others", value_count(others));
    json_put(&data->json, "costliest_other", value_integer(costliest_other));
    data_rows(data, "searchable", &searchable, columns, SIZE_MAX);
}

static void add_sides(const struct flame *flame, struct buffer *json)
{
    struct flame_floors floors = flame_floors(flame);
    json_open(json, "sides", '{');
    json_put(json, "base_runs", value_count(flame->query->base.list.count));
    json_put(json, "new_runs", value_count(flame->query->runs.list.count));
    json_put(json, "scale",
             flame->base.profile ? value_real(flame->baseline->scale) : value_null());
    json_put(json, "threshold", value_real(floors.of_box));
    json_put(json, "min_impact", value_real(floors.of_total));
    json_close(json, '}');
}

bool data_add_trees(struct report_data *data)
{
    const struct flame *flame = &data->flame;
    if (!read_flame(data))
        return false;
    if (!flame->shown.profile)
        return true;
    AUTO(flame_graph)
    downward = flame_graph(flame, (struct flame_choice){0, false, data->room * BOXES_DOWNWARD});
    AUTO(flame_graph)
    inverted = flame_graph(flame, (struct flame_choice){0, true, data->room * BOXES_INVERTED});
    if (!downward.whole)
        return true;
    json_open(&data->json, "flame", '{');
    add_graph(data, flame, "downward", &downward);
    add_graph(data, flame, "inverted", &inverted);
    add_searchable(data, flame, &downward, &inverted);
    add_sides(flame, &data->json);
    json_close(&data->json, '}');
    return true;
}

/* Gives the number of boxes. */
static size_t add_graphs_around(struct report_data *data, const struct flame *flame,
                                uint32_t function)
{
    AUTO(flame_graph)
    callers = flame_graph(flame, (struct flame_choice){function, true, MOST_CALLERS_OR_CALLEES});
    AUTO(flame_graph)
    callees = flame_graph(flame, (struct flame_choice){function, false, MOST_CALLERS_OR_CALLEES});
    json_open(&data->json, data_id_key(data, flame->ids.functions[function]), '{');
    add_graph(data, flame, "callers", &callers);
    add_graph(data, flame, "callees", &callees);
    json_close(&data->json, '}');
    return callers.view.nodes.count + callees.view.nodes.count;
}

/* Of the listed functions, those that lead in self cost and in inclusive cost take turns. */
bool data_add_around(struct report_data *data)
{
    const struct flame *flame = &data->flame;
    if (!read_flame(data))
        return false;
    const struct profile *profile = flame->shown.profile;
    if (!profile)
        return true;
    AUTO_FREE uint32_t *self_order = rank_functions(flame, by_self);
    AUTO_FREE uint32_t *inclusive_order = rank_functions(flame, by_inclusive);
    AUTO_FREE bool *is_added = allocate(profile->functions.count, sizeof *is_added);
    size_t boxes = 0, frames = 0;
    json_open(&data->json, "around", '{');
    for (size_t turn = 0; turn < 2 * profile->functions.count; turn++) {
        uint32_t function = (turn % 2 ? inclusive_order : self_order)[turn / 2];
        if (is_added[function] || flame_cost(flame, function).inclusive <= 0 ||
            !table_find(&data->functions, flame->ids.functions[function]))
            continue;
        is_added[function] = true;
        boxes += add_graphs_around(data, flame, function);
        frames += profile->frames.count;
        if (boxes >= data->room * BOXES_AROUND || frames >= MOST_FRAMES_TO_PASS)
            break;
    }
    json_close(&data->json, '}');
    return true;
}
