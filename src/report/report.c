/* Putting the page together, within its budget. */
#include "report/report.h"

#include "base/json.h"
#include "base/output.h"
#include "embedded.h"
#include "query/source_text.h"
#include "report/data.h"

#include <math.h>

enum { MOST_BYTES = 5 * 1000 * 1000, MOST_FUNCTIONS = 1500, FEWEST_FUNCTIONS = 20 };

void data_key(struct report_data *data, const char *key)
{
    buffer_printf(&data->json, "%s\n\"%s\":", data->json.size ? "," : "{", key);
}

void data_rows(struct report_data *data, const struct rows *rows, const char *columns, size_t limit)
{
    struct buffer *json = &data->json;
    AUTO(arena) arena = {0};
    VECTOR(const char *) names = {0};
    buffer_add(json, "{\"columns\":[");
    for (struct text rest = text_of(columns); rest.size;) {
        struct text source = text_take_word(&rest), name = text_take_until(&source, "=");
        json_add_string(json, name);
        name = source.size ? source : name;
        buffer_add(json, rest.size ? "," : "],\"rows\":[");
        vector_push(&names, arena_copy(&arena, name.data, name.size));
    }
    for (size_t row = 0; row < rows_count(rows) && row < limit; row++) {
        for (size_t i = 0; i < names.count; i++) {
            struct value value = rows_get(rows, row, names.items[i]);
            buffer_add(json, i ? "," : row ? ",[" : "[");
            if (value.type == VALUE_REAL && isfinite(value.real))
                buffer_printf(json, "%.6g", value.real);
            else
                json_add_value(json, value);
        }
        buffer_add(json, "]");
    }
    buffer_printf(json, "],\"count\":%zu}", rows_count(rows));
    free(names.items);
}

void data_listed_ids(const struct report_data *data, struct buffer *ids)
{
    buffer_add(ids, "[");
    FOR_EACH (function, &data->functions) {
        buffer_add(ids, function == data->functions.items ? "" : ",");
        buffer_add_decimal(ids, (uint64_t)function->key);
    }
    buffer_add(ids, "]");
}

static void report_data_free(struct report_data *data)
{
    rows_free(&data->metrics);
    table_free(&data->functions);
    buffer_free(&data->json);
}

static bool add_overview(struct report_data *data)
{
    AUTO(rows) runs = {0};
    const struct parameter *parameters =
        PARAMETERS({"runs", data->runs}, {"weights", data->weights}, {"metric", data->metric});
    if (!store_query(data->store, query_runs, parameters, &runs, data->error) ||
        !store_query(data->store, query_metrics, parameters, &data->metrics, data->error))
        return false;
    data_key(data, "title");
    json_add_string(&data->json, text_of(query_describe(data->query)));
    data_key(data, "metric");
    json_add_value(&data->json, data->metric);
    data_key(data, "places");
    json_add_string(&data->json, text_of(place_kind_names[data->query->runs.list.items[0].places]));
    data_key(data, "runs");
    data_rows(data, &runs, "id=run_id series name build taken_at format tags", SIZE_MAX);
    data_key(data, "metrics");
    data_rows(data, &data->metrics, "metric unit kind combine total", SIZE_MAX);
    return true;
}

static void fill_page(struct buffer *page, const char *json)
{
    static const char *const scripts[] = {report_common_js, report_summary_js, report_table_js,
                                          report_trend_js,  report_flow_js,    report_detail_js,
                                          report_flame_js,  report_source_js,  report_main_js};
    struct text template = text_of(report_page_html);
    page->size = 0;
    buffer_add_text(page, text_take_until(&template, "/* style */"));
    buffer_add(page, report_style_css);
    buffer_add_text(page, text_take_until(&template, "/* data */"));
    buffer_add(page, json);
    buffer_add_text(page, text_take_until(&template, "/* scripts */"));
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        buffer_add(page, scripts[i]);
    buffer_add_text(page, template);
}

static bool make_page(struct query *query, struct buffer *page)
{
    for (size_t room = MOST_FUNCTIONS;; room /= 2) {
        AUTO(report_data) data = {query, query->store, gate_rules(query), room};
        data.runs = runs_ids(&query->runs);
        data.weights = runs_weights(&query->runs);
        data.metric = value_text(query->metric);
        data.error = query->error;
        if (!add_overview(&data) || !data_add_comparison(&data) || !data_add_functions(&data) ||
            !data_add_trends(&data) || !data_add_flows(&data) || !data_add_trees(&data) ||
            !data_add_sources(&data))
            return false;
        buffer_add(&data.json, "}");
        fill_page(page, buffer_string(&data.json));
        if (page->size <= MOST_BYTES || room < FEWEST_FUNCTIONS)
            return true;
    }
}

bool report_write(struct context *context, const struct request *request, const char *path)
{
    struct error *error = &context->error;
    AUTO(query) query = query_new(context, request);
    AUTO(buffer) page = {0};
    AUTO(output) output = {0};
    if ((request->source && !source_check_directory(request->source, error)) ||
        !query_prepare(&query, (struct needs){"latest", ALL_PARTS, MOST_NIGHTS}) ||
        !make_page(&query, &page) || !context_check_output(context, path) ||
        !query_finish(&query) || !output_open(&output, path, error))
        return false;
    buffer_flush(&page, output.stream);
    if (!output_commit(&output, error))
        return false;
    if (output.path)
        note(context, "wrote %s", path);
    return true;
}
