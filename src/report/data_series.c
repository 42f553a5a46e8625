/* The runs themselves, and the series around them: its lasting changes and each function's trend.
 */
#include "base/json.h"
#include "compare/commits.h"
#include "compare/comparing.h"
#include "embedded.h"
#include "query/staging.h"
#include "report/data.h"
#include "report/notebook.h"
#include "store/names.h"

enum { LEADERS_OF_A_NIGHT = 6, MOST_HOLDERS = 8 };

/* Beside a sampled time, ticks and samples would only repeat it. */
static bool repeats_time(const struct rows *metrics, const char *metric)
{
    AUTO(rows) time = rows_where(metrics, "metric", "time");
    return same_string(rows_string(&time, 0, "kind"), "sampled") &&
           (same_string(metric, "ticks") || same_string(metric, "samples"));
}

bool data_find_metrics(struct report_data *data, struct rows *metrics)
{
    AUTO(rows) all = {0};
    if (!query_sums(data->query, query_metrics, value_null(), NULL, &all))
        return false;
    *metrics = rows_where(&all, "metric", data->query->metric);
    for (size_t row = 0; row < rows_count(&all); row++) {
        const char *metric = rows_string(&all, row, "metric");
        if (!same_string(metric, data->query->metric) && !repeats_time(&all, metric))
            rows_add_row(metrics, rows_row(&all, row));
    }
    return true;
}

void data_add_scope(struct report_data *data)
{
    const struct scope *scope = &data->query->request->scope;
    const struct words *ignore = &data->query->request->comparison.ignore;
    struct buffer *json = &data->json;
    json_open(json, "scope", '{');
    json_put_strings(json, "focus", scope->focus.list.items, scope->focus.list.count);
    json_put_strings(json, "exclude", scope->exclude.list.items, scope->exclude.list.count);
    json_put_strings(json, "hide", scope->hide.list.items, scope->hide.list.count);
    json_put_strings(json, "label", scope->labels.list.items, scope->labels.list.count);
    json_put_strings(json, "by", &scope->by, scope->by != NULL);
    json_put_strings(json, "ignore", ignore->list.items, ignore->list.count);
    json_close(json, '}');
}

/* A file is staged as of now, unless its name or a stored twin tells its time. */
static void undate_files(struct query *query, struct rows *runs)
{
    for (size_t row = 0; row < rows_count(runs); row++) {
        const struct run *run = runs_find(&query->runs, rows_integer(runs, row, "run_id"));
        if (run->is_file && !run->twin && !time_in_name(query->arena, run->name))
            rows_set(runs, row, "taken_at", value_null());
    }
}

bool data_add_overview(struct report_data *data)
{
    AUTO(rows) runs = {0};
    AUTO(rows) metrics = {0};
    if (!query_rows(data->query, query_runs, NULL, &runs) || !data_find_metrics(data, &metrics))
        return false;
    undate_files(data->query, &runs);
    json_put(&data->json, "title", value_text(query_describe(data->query)));
    json_put(&data->json, "metric", value_text(data->query->metric));
    json_put(&data->json, "places",
             value_text(place_kind_names[data->query->runs.list.items[0].places]));
    json_put(&data->json, "is_inclusive",
             value_json(data->query->request->inclusive ? "true" : "false"));
    data_rows(data, "runs", &runs, "id=run_id series name build taken_at format tags", SIZE_MAX);
    data_rows(data, "metrics", &metrics, "metric unit kind combine total", SIZE_MAX);
    data_add_scope(data);
    return data_add_results(data, "own_results", 1);
}

/* A file has no place in time, so with files the series is the base and then the runs. */
static bool find_series(struct report_data *data, struct runs *series)
{
    struct query *query = data->query;
    AUTO(rows) ids = {0};
    if (query_has_files(query)) {
        FOR_EACH (run, &query->base.list)
            if (!runs_find(&query->runs, run->id))
                runs_add(series, *run);
        runs_append(series, &query->runs);
        return true;
    }
    AUTO(runs) near = {0};
    struct run own = *vector_last(&query->runs.list);
    if (!store_query(query->warehouse, sql_report_series,
                     PARAMETERS({"run", value_integer(own.id)},
                                {"metric", value_text(query->metric)},
                                {"limit", value_integer(MOST_NIGHTS)}),
                     &ids, data->error) ||
        !store_list_neighbours(query->warehouse, own.id, INT32_MAX, INT32_MAX, &near, data->error))
        return false;
    own.weight = 1;
    for (size_t row = 0; row < rows_count(&ids); row++)
        runs_add(series, *(runs_find(&near, rows_integer(&ids, row, "id")) ?: &own));
    return stage_more(query, series);
}

/* The memo's, for which the series is searched at most once. NULL for an error. */
static const struct search *search_series(struct report_data *data)
{
    struct search *search = &data_memo(data)->search;
    if (search->series.list.count)
        return search;
    if (!find_series(data, &search->series) ||
        (search->series.list.count >= 2 &&
         !query_find_changes(data->query, &search->series, &data->rules, &search->changes))) {
        search->series.list.count = search->changes.list.count = 0;
        return NULL;
    }
    notebook_save(data->query->context, &search->notes);
    return search;
}

bool data_add_changes(struct report_data *data)
{
    AUTO(judged_list) changes = {0};
    AUTO(rows) commits = {0};
    const struct search *search = search_series(data);
    if (!search)
        return false;
    notebook_restore(data->query->context, &search->notes);
    if (search->series.list.count < 2)
        return true;
    judged_append(&changes, &search->changes);
    judged_keep_last(&changes, data->room / 5 + 1);
    struct query of_series = *data->query; /* it owns nothing */
    of_series.runs = search->series;
    if (!find_commits(&of_series, &changes, &commits))
        return false;
    json_open(&data->json, "searched", '{');
    json_put(&data->json, "runs", value_count(search->series.list.count));
    json_put(&data->json, "changes", value_count(search->changes.list.count));
    json_close(&data->json, '}');
    data_add_judged(data, "changes", &changes, "run build before after");
    return data_list_judged(data, &changes, SIZE_MAX);
}

static void add_nights(struct report_data *data, const struct runs *series)
{
    AUTO(rows) nights = {0};
    rows_add_columns(&nights, "id name build");
    FOR_EACH (run, &series->list)
        rows_add_row(&nights, (struct value[]){value_integer(run->id), value_text(run->name),
                                               value_text(run->build)});
    data_rows(data, "nights", &nights, "id name build", SIZE_MAX);
}

/* For each listed function, the JSON array of its stable keys. */
static bool list_families(struct report_data *data, struct runs *series, struct buffer *families)
{
    struct query *query = data->query;
    bool is_alone = data->functions.count == 1;
    if (!is_alone && !lineage_settle(query, series))
        return false;
    FOR_EACH (function, &data->functions) {
        AUTO(buffer) keys = {0};
        struct value ids = data_id_alone(data, function);
        if ((is_alone && !lineage_follow(query, series, &ids)) || !lineage_keys(query, ids, &keys))
            return false;
        json_push(families, value_json(json_pushed(&keys).text.data));
    }
    return true;
}

/* As in `history`, a function that a run lacks has a self cost of 0 there. */
static void add_trends(struct report_data *data, const struct rows *costs, size_t nights)
{
    bool inclusive = data->query->request->inclusive;
    struct value absent = inclusive ? value_null() : value_integer(0);
    json_open(&data->json, "trends", '{');
    for (size_t family = 0, row = 0; family < data->functions.count; family++) {
        json_open(&data->json, data_id_key(data, data->functions.items[family].key), '[');
        for (size_t night = 0; night < nights; night++) {
            bool is_there = row < rows_count(costs) &&
                            (size_t)rows_integer(costs, row, "family") == family &&
                            (size_t)rows_integer(costs, row, "night") == night;
            json_put(&data->json, NULL,
                     is_there ? rows_get(costs, row++, inclusive ? "inclusive" : "self") : absent);
        }
        json_close(&data->json, ']');
    }
    json_close(&data->json, '}');
}

/* `families` is a JSON array, with one for each listed function. */
static bool add_families(struct report_data *data, struct runs *series, struct value families)
{
    AUTO(buffer) ids = {0};
    AUTO(rows) costs = {0};
    AUTO(rows) aliases = {0};
    const struct parameter *parameters =
        PARAMETERS({"runs", runs_ids(series)}, {"families", families},
                   {"functions", data_listed_ids(data, &ids)});
    if (!query_rows(data->query, query_trends, parameters, &costs) ||
        !query_rows(data->query, sql_report_aliases, parameters, &aliases))
        return false;
    add_nights(data, series);
    add_trends(data, &costs, series->list.count);
    data_rows(data, "aliases", &aliases, "id name", SIZE_MAX);
    return true;
}

bool data_add_trends(struct report_data *data)
{
    AUTO(runs) series = {0};
    AUTO(buffer) families = {0};
    return find_series(data, &series) &&
           (series.list.count < 2 || (list_families(data, &series, &families) &&
                                      add_families(data, &series, json_pushed(&families))));
}

/* Lists those of a night's leaders that are not listed yet, by any of their names. */
static bool list_leaders(struct report_data *data, struct runs *series, const struct run *night,
                         struct buffer *families)
{
    struct query *query = data->query;
    AUTO(rows) leaders = {0};
    if (!query_rows(query, sql_report_leaders,
                    PARAMETERS({"run", value_integer(night->id)},
                               {"limit", value_integer(LEADERS_OF_A_NIGHT)}),
                    &leaders))
        return false;
    for (size_t row = 0; row < rows_count(&leaders) && data->functions.count < MOST_HOLDERS;
         row++) {
        struct listed_function function = {rows_integer(&leaders, row, "id")};
        AUTO(buffer) keys = {0};
        struct value ids = data_id_alone(data, &function);
        if (!lineage_follow(query, series, &ids) || !lineage_keys(query, ids, &keys))
            return false;
        const char *family = json_pushed(&keys).text.data;
        if (strstr(buffer_string(families), family))
            continue;
        (void)table_intern(&data->functions, function);
        json_push(families, value_json(family));
    }
    return true;
}

/* The trends of the functions that lead in the series' last night, or else in its first. */
static bool add_holders(struct report_data *data)
{
    AUTO(runs) series = {0};
    AUTO(buffer) families = {0};
    AUTO(buffer) ids = {0};
    if (!find_series(data, &series))
        return false;
    if (series.list.count < 2)
        return true;
    if (!list_leaders(data, &series, vector_last(&series.list), &families) ||
        !list_leaders(data, &series, series.list.items, &families))
        return false;
    json_put(&data->json, "metric", value_text(data->query->metric));
    json_put(&data->json, "holders", value_json(data_listed_ids(data, &ids).text.data));
    return add_families(data, &series, json_pushed(&families));
}

bool data_add_history(struct report_data *data)
{
    return data_add_results(data, "results", MOST_NIGHTS) &&
           (!data->query->metric || add_holders(data));
}
