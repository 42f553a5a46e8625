#include "report/data.h"

#include "base/json.h"
#include "report/notebook.h"

#include <inttypes.h>
#include <math.h>

struct report_data report_data_new(struct query *query, size_t room)
{
    struct report_data data = {query, gate_rules(query), room, query->metric,
                               .error = query->error};
    data_clear(&data);
    return data;
}

void report_data_free(struct report_data *data)
{
    table_free(&data->functions);
    table_free(&data->mentioned);
    flame_free(&data->flame);
    FOR_EACH (memo, &data->memos) {
        rows_free(&memo->ranking);
        runs_free(&memo->search.series);
        judged_list_free(&memo->search.changes);
        buffer_free(&memo->search.notes);
        table_free(&memo->paired);
        rows_free(&memo->pairs);
    }
    table_free(&data->memos);
    buffer_free(&data->json);
}

void data_start_over(struct report_data *data, size_t room)
{
    data->query->metric = data->rules.metric = data->first_metric;
    data->room = room;
    table_clear(&data->functions);
    table_clear(&data->mentioned);
}

bool data_choose_metric(struct report_data *data, const char *metric)
{
    if (!metric)
        return true;
    data->query->metric = data->rules.metric = arena_string(data->query->arena, metric);
    return query_choose_metric(data->query);
}

struct metric_memo *data_memo(struct report_data *data)
{
    return table_intern(&data->memos,
                        (struct metric_memo){text_digest(text_of(data->query->metric))});
}

const char *data_id_key(struct report_data *data, int64_t id)
{
    return arena_printf(data->query->arena, "%" PRId64, id);
}

void data_put_rounded(struct report_data *data, struct value value)
{
    char digits[32];
    if (value.type == VALUE_REAL && isfinite(value.real)) {
        snprintf(digits, sizeof digits, "%.6g", value.real);
        value = value_json(digits);
    }
    json_put(&data->json, NULL, value);
}

void data_rows(struct report_data *data, const char *key, const struct rows *rows,
               const char *columns, size_t limit)
{
    struct buffer *json = &data->json;
    AUTO(arena) arena = {0};
    VECTOR(const char *) names = {0};
    json_open(json, key, '{');
    json_open(json, "columns", '[');
    for (struct text rest = text_of(columns); rest.size;) {
        struct text source = text_take_word(&rest), name = text_take_until(&source, "=");
        json_put(json, NULL, value_of_text(name));
        name = source.size ? source : name;
        vector_push(&names, arena_copy(&arena, name.data, name.size));
    }
    json_close(json, ']');
    json_open(json, "rows", '[');
    for (size_t row = 0; row < rows_count(rows) && row < limit; row++) {
        json_open(json, NULL, '[');
        FOR_EACH (name, &names)
            data_put_rounded(data, rows_get(rows, row, *name));
        json_close(json, ']');
    }
    json_close(json, ']');
    json_put(json, "count", value_count(rows_count(rows)));
    json_close(json, '}');
    free(names.items);
}

struct value data_listed_ids(const struct report_data *data, struct buffer *ids)
{
    FOR_EACH (function, &data->functions)
        json_push(ids, value_integer(function->key));
    return json_pushed(ids);
}

void data_clear(struct report_data *data)
{
    data->json.size = 0;
    json_open(&data->json, NULL, '{');
}

void data_finish(struct report_data *data, struct buffer *json, const char *key)
{
    notebook_put(data->query->context, &data->json);
    json_close(&data->json, '}');
    json_put(json, key, value_json(buffer_string(&data->json)));
    data_clear(data);
}

struct value data_id_alone(struct report_data *data, const struct listed_function *function)
{
    return value_text(arena_printf(data->query->arena, "[%" PRId64 "]", function->key));
}
