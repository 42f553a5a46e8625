#include "report/data.h"

#include "base/json.h"

#include <inttypes.h>
#include <math.h>

struct report_data report_data_new(struct query *query, size_t room)
{
    return (struct report_data){query,
                                query->store,
                                gate_rules(query),
                                room,
                                runs_ids(&query->runs),
                                runs_weights(&query->runs),
                                value_text(query->metric),
                                .error = query->error};
}

void report_data_free(struct report_data *data)
{
    table_free(&data->functions);
    table_free(&data->mentioned);
    flame_free(&data->flame);
    FOR_EACH (memo, &data->memos) {
        baseline_free(&memo->baseline);
        rows_free(&memo->ranking);
    }
    table_free(&data->memos);
    buffer_free(&data->json);
}

bool data_choose_metric(struct report_data *data, const char *metric)
{
    data->query->metric = data->rules.metric = arena_string(data->query->arena, metric);
    data->metric = value_text(data->query->metric);
    return query_choose_metric(data->query);
}

struct metric_memo *data_memo(struct report_data *data)
{
    return table_intern(&data->memos, (struct metric_memo){text_digest(data->metric.text)});
}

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

void data_finish(struct report_data *data, struct buffer *json)
{
    buffer_add(&data->json, data->json.size ? "}" : "{}");
    buffer_add_text(json, buffer_text(&data->json));
    data->json.size = 0;
}

struct value data_id_alone(struct report_data *data, const struct listed_function *function)
{
    return value_text(arena_printf(data->query->arena, "[%" PRId64 "]", function->key));
}
