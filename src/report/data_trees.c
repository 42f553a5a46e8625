/* The report's flame graphs: the nodes of `profdb tree`, one list for each metric. */
#include "base/json.h"
#include "embedded.h"
#include "profile/symbol.h"
#include "profile/tree.h"
#include "query/comparing.h"
#include "report/data.h"

#include <inttypes.h>

enum { NODES_A_FUNCTION = 10 };

/* The functions that the trees show, numbered in order of first use. */
struct shown {
    uint32_t key;
};

struct forest {
    const struct profile *profile;
    TABLE(struct shown) functions;
};

static void forest_free(struct forest *forest)
{
    table_free(&forest->functions);
}

static void add_tree(struct report_data *data, struct forest *forest, const struct metric *metric)
{
    const struct profile *profile = forest->profile;
    struct tree_options options = {
        .metric = table_id(&profile->metrics, metric), .depth = SIZE_MAX, .least_cost = 1};
    struct tree_view view = tree_view(profile, options);
    for (double share = 1e-5; view.nodes.count > data->room * NODES_A_FUNCTION && share < 2;
         share *= 3) {
        options.least_cost = share * (double)metric->total;
        tree_view_free(&view);
        view = tree_view(profile, options);
    }
    json_add_string(&data->json, text_of(profile_string(profile, metric->key)));
    buffer_printf(&data->json, ":{\"least\":%.0f,\"nodes\":[", options.least_cost);
    FOR_EACH (node, &view.nodes)
        buffer_printf(&data->json, "%s[%" PRIu32 ",%" PRIu32 ",%" PRId64 ",%" PRId64 "]",
                      node == view.nodes.items ? "" : ",", node->depth,
                      table_intern_id(&forest->functions, (struct shown){node->function}),
                      node->self, node->inclusive);
    buffer_add(&data->json, "]}");
    tree_view_free(&view);
}

/* A frame is [name, stable name or null, line, column, end column]. */
static void add_names(struct report_data *data, const struct forest *forest)
{
    const struct profile *profile = forest->profile;
    AUTO(buffer) name = {0};
    AUTO(buffer) stable_name = {0};
    data_key(data, "frames");
    buffer_add(&data->json, "[");
    FOR_EACH (function, &forest->functions) {
        function_names(profile, function->key, &name, &stable_name);
        buffer_add(&data->json, function == forest->functions.items ? "[" : ",[");
        json_add_string(&data->json, buffer_text(&name));
        buffer_add(&data->json, ",");
        if (text_equal(buffer_text(&name), buffer_text(&stable_name)))
            buffer_add(&data->json, "null");
        else
            json_add_string(&data->json, buffer_text(&stable_name));
        struct span_key span =
            profile->spans.items[profile->functions.items[function->key].key.span].key;
        buffer_printf(&data->json, ",%" PRIu32 ",%" PRIu32 ",%" PRIu32 "]", span.line, span.column,
                      span.end_column);
    }
    buffer_add(&data->json, "]");
}

/* A frame is also tinted if what it calls has changed, which shows the path down to a change. */
static bool add_inclusive_verdicts(struct report_data *data)
{
    struct query *query = data->query;
    struct compare_options options = data->rules;
    AUTO(comparison) comparison = {0};
    options.rules.inclusive = true;
    if (!query_compare(query, &query->base, &query->runs, &options, &comparison))
        return false;
    data_key(data, "judged_inclusive");
    data_rows(data, &comparison.functions, "function verdict delta_pct", data->room);
    return true;
}

bool data_add_trees(struct report_data *data)
{
    AUTO(rows) has_tree = {0};
    if (!store_query(data->store, sql_report_has_tree, PARAMETERS({"runs", data->runs}), &has_tree,
                     data->error))
        return false;
    if (!rows_count(&has_tree))
        return true;
    AUTO_PROFILE *profile =
        store_read_sum(data->store, &data->query->runs, CONFLICT_HOTTEST, data->error);
    if (!profile)
        return false;

    AUTO(forest) forest = {profile};
    size_t added = 0;
    data_key(data, "trees");
    buffer_add(&data->json, "{");
    FOR_EACH (metric, &profile->metrics) {
        const char *name = profile_string(profile, metric->key);
        if (!strcmp(name, "calls") || strcmp(name, data->query->metric) != 0)
            continue;
        buffer_add(&data->json, added++ ? "," : "");
        add_tree(data, &forest, metric);
    }
    buffer_add(&data->json, "}");
    add_names(data, &forest);
    return !data->query->base.list.count || !strcmp(data->query->metric, "calls") ||
           add_inclusive_verdicts(data);
}
