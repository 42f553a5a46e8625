/* The report's functions: which are listed, how they compare, and what they cost, call and go
 * through. */
#include "base/json.h"
#include "embedded.h"
#include "query/comparing.h"
#include "report/data.h"

#include <inttypes.h>

enum { MOST_NEIGHBOURS = 10 };

static void list_function(struct report_data *data, int64_t id)
{
    (void)table_intern(&data->functions, (struct listed_function){id});
}

/* Whatever a comparison names gets a page, however little it costs. */
static bool list_named(struct report_data *data, const struct rows *judged, size_t limit)
{
    AUTO(buffer) names = {0};
    AUTO(rows) found = {0};
    buffer_add(&names, "[null");
    for (size_t row = 0; row < rows_count(judged) && row < limit; row++) {
        buffer_add(&names, ",");
        json_add_value(&names, rows_get(judged, row, "function"));
        buffer_add(&names, ",");
        json_add_value(&names, rows_get(judged, row, "cause"));
    }
    buffer_add(&names, "]");
    if (!store_query(data->store, sql_report_named,
                     PARAMETERS({"names", value_text(buffer_string(&names))}, {"runs", data->runs},
                                {"metric", data->metric}),
                     &found, data->error))
        return false;
    for (size_t row = 0; row < rows_count(&found); row++)
        list_function(data, rows_integer(&found, row, "id"));
    return true;
}

bool data_add_comparison(struct report_data *data)
{
    struct query *query = data->query;
    AUTO(comparison) comparison = {0};
    size_t limit = data->room / 5;
    if (!query->base.list.count)
        return true;
    if (!query_compare(query, &query->base, &query->runs, &data->rules, &comparison))
        return false;
    data_key(data, "summary");
    json_add_row(&data->json, &comparison.summary, 0);
    data_key(data, "judged");
    data_rows(data, &comparison.functions,
              "function verdict cause counterpart base_value new_value delta_pct impact_pct edited "
              "reason accepted_at",
              limit);
    return list_named(data, &comparison.functions, limit);
}

static bool rank(struct report_data *data, struct value metric, bool inclusive, size_t limit,
                 struct rows *ranking)
{
    return store_query(data->store, query_top,
                       PARAMETERS({"runs", data->runs}, {"weights", data->weights},
                                  {"metric", metric}, {"inclusive", value_integer(inclusive)},
                                  {"limit", limit ? value_integer((int64_t)limit) : value_null()}),
                       ranking, data->error);
}

static bool list_costliest(struct report_data *data, struct value metric, bool inclusive,
                           size_t limit)
{
    AUTO(rows) ranking = {0};
    if (!rank(data, metric, inclusive, limit ?: 1, &ranking))
        return false;
    for (size_t row = 0; row < rows_count(&ranking); row++)
        if (!inclusive || rows_integer(&ranking, row, "inclusive"))
            list_function(data, rows_integer(&ranking, row, "function_id"));
    return true;
}

/* The listed functions' rows of `profdb top`, and how many functions there are in all. */
static bool add_costs(struct report_data *data, struct value metric)
{
    AUTO(rows) ranking = {0};

    if (!rank(data, metric, false, 0, &ranking))
        return false;
    AUTO(rows) listed = rows_like(&ranking);
    for (size_t row = 0; row < rows_count(&ranking); row++)
        if (table_find(&data->functions, rows_integer(&ranking, row, "function_id")))
            rows_add_row(&listed, rows_row(&ranking, row));
    json_add_value(&data->json, metric);
    buffer_printf(&data->json, ":{\"functions\":%zu,\"listed\":", rows_count(&ranking));
    data_rows(data, &listed, "id=function_id rank self inclusive", SIZE_MAX);
    buffer_add(&data->json, "}");
    return true;
}

static bool add_neighbours_and_names(struct report_data *data)
{
    AUTO(buffer) ids = {0};
    AUTO(rows) pairs = {0};
    AUTO(rows) names = {0};
    data_listed_ids(data, &ids);
    if (!store_query(data->store, query_call_pairs,
                     PARAMETERS({"runs", data->runs}, {"weights", data->weights},
                                {"metric", data->metric},
                                {"functions", value_text(buffer_string(&ids))},
                                {"limit", value_integer(MOST_NEIGHBOURS)}),
                     &pairs, data->error))
        return false;
    data_key(data, "neighbours");
    data_rows(data, &pairs, "function_id direction other_id calls calls_pct inclusive neighbours",
              SIZE_MAX);

    ids.size--; /* the neighbours need names too */
    for (size_t row = 0; row < rows_count(&pairs); row++)
        buffer_printf(&ids, ",%" PRId64, rows_integer(&pairs, row, "other_id"));
    buffer_add(&ids, "]");
    if (!store_query(data->store, sql_report_names,
                     PARAMETERS({"functions", value_text(buffer_string(&ids))}), &names,
                     data->error))
        return false;
    data_key(data, "names");
    data_rows(data, &names,
              "id name stable_name symbol module file line start_column end_line end_column",
              SIZE_MAX);
    return true;
}

bool data_add_functions(struct report_data *data)
{
    size_t metrics = rows_count(&data->metrics);
    bool ok = list_costliest(data, data->metric, false, data->room) &&
              list_costliest(data, data->metric, true, data->room / 4);
    for (size_t row = 0; ok && row < metrics; row++)
        ok = list_costliest(data, rows_get(&data->metrics, row, "metric"), false,
                            data->room / 2 / metrics);
    data_key(data, "costs");
    for (size_t row = 0; ok && row < metrics; row++) {
        buffer_add(&data->json, row ? "," : "{");
        ok = add_costs(data, rows_get(&data->metrics, row, "metric"));
    }
    buffer_add(&data->json, "}");
    return ok && add_neighbours_and_names(data);
}

static bool find_series(struct report_data *data, struct runs *series)
{
    AUTO(rows) ids = {0};
    AUTO(runs) all = {0};
    int64_t last = vector_last(&data->query->runs.list)->id;
    if (!store_query(data->store, sql_report_series,
                     PARAMETERS({"run", value_integer(last)}, {"metric", data->metric},
                                {"limit", value_integer(MOST_NIGHTS)}),
                     &ids, data->error) ||
        !store_list_runs(data->store, NULL, NULL, &all, data->error))
        return false;
    FOR_EACH (run, &all.list) {
        run->unscoped_store = data->query->narrowed ? query_unscoped(data->query) : NULL;
        if (run->id == rows_integer(&ids, series->list.count, "id"))
            runs_add(series, *run);
    }
    return true;
}

/* Runs one of the commands' queries for one function. */
static bool ask_about(struct report_data *data, const char *sql, struct value runs,
                      int64_t function, struct rows *rows)
{
    char functions[32];
    snprintf(functions, sizeof functions, "[%" PRId64 "]", function);
    return store_query(data->store, sql,
                       PARAMETERS({"runs", runs}, {"weights", data->weights},
                                  {"metric", data->metric}, {"functions", value_text(functions)}),
                       rows, data->error);
}

bool data_add_trends(struct report_data *data)
{
    AUTO(runs) series = {0};
    AUTO(rows) rows = {0};
    AUTO(rows) changes = {0};
    if (!find_series(data, &series))
        return false;
    if (series.list.count < 2)
        return true;
    struct value nights = runs_ids(&series);
    if (!query_find_changes(data->query, &series, &data->rules, &changes) ||
        !store_query(data->store, query_runs, PARAMETERS({"runs", nights}), &rows, data->error))
        return false;
    data_key(data, "nights");
    data_rows(data, &rows, "id=run_id name build taken_at", SIZE_MAX);
    rows_keep_last(&changes, data->room / 5);
    data_key(data, "changes");
    data_rows(
        data, &changes,
        "run build function verdict cause before after delta_pct impact_pct reason accepted_at",
        SIZE_MAX);

    data_key(data, "trends");
    buffer_add(&data->json, "{");
    FOR_EACH (function, &data->functions) {
        if (!ask_about(data, query_history, nights, function->key, &rows))
            return false;
        buffer_printf(&data->json, "%s\"%" PRId64 "\":[",
                      function == data->functions.items ? "" : ",", function->key);
        for (size_t row = 0; row < rows_count(&rows); row++) {
            buffer_add(&data->json, row ? "," : "");
            json_add_value(&data->json, rows_get(&rows, row, "self"));
        }
        buffer_add(&data->json, "]");
    }
    buffer_add(&data->json, "}");
    return true;
}
