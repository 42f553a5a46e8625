/* The report's source files, hottest first, as lines of segments. */
#include "base/json.h"
#include "base/sort.h"
#include "embedded.h"
#include "report/data.h"
#include "source/text.h"

enum { SOURCE_BYTES_A_FUNCTION = 1500 };

struct file_rows {
    size_t first, end;
    double share; /* of the view's metric */
};

static int hottest_first(const void *context, uint32_t a, uint32_t b)
{
    const struct file_rows *files = context;
    return COMPARE(files[b].share, files[a].share) ?: COMPARE(a, b);
}

/* A span's costs are, for each metric, [value, share, its chief function, how many it has]. */
static void add_spans(struct report_data *data, const struct source_file *file,
                      const struct rows *heat)
{
    struct buffer *json = &data->json;
    json_open(json, "spans", '[');
    json_put(json, NULL, value_null());
    for (size_t i = 1; i < file->spans.count; i++) {
        const struct hot_span *span = &file->spans.items[i];
        json_open(json, NULL, '{');
        json_put(json, "outer", value_integer(span->outer));
        json_open(json, "costs", '{');
        for (size_t row = span->first_row; row < span->end_row; row++) {
            json_open(json, rows_string(heat, row, "metric"), '[');
            json_put(json, NULL, value_integer(rows_integer(heat, row, "value")));
            data_put_rounded(data, value_real(rows_real(heat, row, "pct")));
            json_put(json, NULL, value_integer(rows_integer(heat, row, "function_id")));
            json_put(json, NULL, value_integer(rows_integer(heat, row, "functions")));
            json_close(json, ']');
        }
        json_close(json, '}');
        json_close(json, '}');
    }
    json_close(json, ']');
}

/* For each metric, the share of what starts on each line, and under line 0 that of the file. */
static void add_shares(struct report_data *data, const struct rows *heat, struct file_rows file,
                       bool by_line)
{
    AUTO(rows) shares = {0};
    TABLE(struct share {
        struct {
            uint64_t metric;
            int64_t line;
        } key;
        size_t row;
    }) seen = {0};
    rows_add_columns(&shares, "metric line pct");
    for (size_t row = file.first; row < file.end; row++) {
        struct value metric = rows_get(heat, row, "metric");
        const int64_t lines[] = {0, rows_integer(heat, row, "line")};
        for (size_t i = 0; i < (by_line ? COUNT_OF(lines) : 1); i++) {
            size_t at = table_intern(&seen, (struct share){{text_digest(metric.text), lines[i]},
                                                           rows_count(&shares)})
                            ->row;
            if (at == rows_count(&shares))
                rows_add_row(&shares,
                             (struct value[]){metric, value_integer(lines[i]), value_real(0)});
            rows_set(&shares, at, "pct",
                     value_real(rows_real(&shares, at, "pct") + rows_real(heat, row, "pct")));
        }
        if (by_line)
            (void)table_intern(&data->mentioned,
                               (struct listed_function){rows_integer(heat, row, "function_id")});
    }
    table_free(&seen);
    data_rows(data, "shares", &shares, "metric line pct", SIZE_MAX);
}

/* A line is a flat list: text, span, text, span... */
static void add_lines(struct buffer *json, const struct source_file *file)
{
    json_open(json, "lines", '[');
    for (size_t i = 0; i < file->segments.count;) {
        __auto_type segments = file->segments.items;
        json_open(json, NULL, '[');
        for (uint32_t line = segments[i].line; i < file->segments.count && segments[i].line == line;
             i++) {
            json_put(json, NULL, value_of_text(segments[i].text));
            json_put(json, NULL, value_integer(segments[i].span));
        }
        json_close(json, ']');
    }
    json_close(json, ']');
}

static void add_file(struct report_data *data, const struct source_tree *tree,
                     struct file_rows rows, size_t end_of_room)
{
    struct buffer *json = &data->json;
    AUTO(source_file) file = {0};
    const struct rows *heat = tree->heat;
    const char *path = source_tree_find(tree, rows.first, &file.note);
    if (path)
        context_add_input(data->query->context, path);
    if (json->size < end_of_room)
        source_file_load(&file, tree, rows.first, rows.end);
    if (path && json->size + file.content.size >= end_of_room) {
        file.note = "no room in the report";
        file.segments.count = 0;
    }
    json_open(json, NULL, '{');
    json_put(json, "file", rows_get(heat, rows.first, "file"));
    add_shares(data, heat, rows, file.segments.count);
    json_put(json, "note", value_text(file.note));
    if (file.segments.count) {
        add_spans(data, &file, heat);
        add_lines(json, &file);
    }
    json_close(json, '}');
}

bool data_add_sources(struct report_data *data)
{
    AUTO(rows) heat = {0};
    if (!data->query->request->source)
        return true;
    if (!query_sums(data->query, query_heat, value_null(), NULL, &heat))
        return false;
    VECTOR(struct file_rows) files = {0};
    for (size_t first = 0; first < rows_count(&heat); first = vector_last(&files)->end) {
        struct file_rows file = {first, heat_end_of_file(&heat, first), 0};
        for (size_t row = first; row < file.end; row++)
            if (same_string(rows_string(&heat, row, "metric"), data->query->metric))
                file.share += rows_real(&heat, row, "pct");
        vector_push(&files, file);
    }
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){files.count, files.items, .compare = hottest_first});
    AUTO(source_tree) tree = source_tree_new(data->query->request->source, &heat);
    json_open(&data->json, "sources", '[');
    size_t end_of_room = data->json.size + data->room * SOURCE_BYTES_A_FUNCTION;
    for (size_t i = 0; i < files.count; i++)
        add_file(data, &tree, files.items[order[i]], end_of_room);
    json_close(&data->json, ']');
    free(files.items);
    return true;
}
