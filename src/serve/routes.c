#include "serve/routes.h"

#include "base/json.h"
#include "embedded.h"
#include "query/ops/operations.h"
#include "report/notebook.h"
#include "report/report.h"
#include "sqlext/script.h"

enum { MOST_SECONDS = 120, MOST_SQL_MEGABYTES = 1024, MOST_SQL_RESULT_BYTES = 8 << 20 };

struct route {
    const char *path; /* one that ends in / is followed by a name */
    bool (*answer)(const struct question *question, struct context *context, struct buffer *json);
    bool is_users_sql;
};

static bool names_a_file(const struct option_spec *option)
{
    return same_string(option->argument, "FILE") || same_string(option->argument, "DIR");
}

static bool set_option(const struct options *options, struct argument given, struct error *error)
{
    const struct option_spec *option = options_find(options, given.name);
    if (!option)
        return fail(error, "unknown option '%.*s'", TEXT_BRIEF(text_of(given.name)));
    if (names_a_file(option))
        return fail(error, "a request cannot give '%s': the server reads no file that one names",
                    option->name);
    const char *value = given.value ?: "";
    if (option->flag && (!strcmp(value, "0") || !strcmp(value, "false")))
        return true;
    if (option->flag && *value && strcmp(value, "1") != 0 && strcmp(value, "true") != 0)
        return fail(error, "the option '%s' takes true or false", option->name);
    return option_set(option, !*value && option->implied ? option->implied : value, error);
}

static bool set_options(const struct options *options, const struct question *question,
                        struct error *error)
{
    FOR_EACH (argument, &question->arguments)
        if (!set_option(options, *argument, error))
            return false;
    return true;
}

/* `options` are those of the part or the operation. */
static bool fill_request(const struct question *question, struct context *context,
                         struct options *options, struct request *request)
{
    options_add(options, OPTIONS({"runs", .text = &request->runs}, {"base", .text = &request->base},
                                 {"function", .text = &request->function},
                                 {"series", .text = &context->series}));
    if (!set_options(options, question, &context->error))
        return false;
    request->source = question->settings->source;
    request->repository = question->settings->repository;
    return true;
}

static bool answer_part(const struct question *question, struct context *context,
                        struct buffer *json)
{
    AUTO(request) request = request_new();
    AUTO(options) options = {0};
    const char *baseline = NULL;
    report_add_options(&request, &options);
    options_add(&options, OPTIONS({"baseline", .text = &baseline}));
    return fill_request(question, context, &options, &request) &&
           report_add_part(context, &request, question->name, baseline, json);
}

static void add_answer(struct context *context, const struct answer *answer, struct buffer *json)
{
    json_open(json, NULL, '{');
    notebook_put(context, json);
    json_put(json, "metric", value_text(answer->metric));
    json_put(json, "unit", value_text(answer->unit));
    json_put(json, "refusal", value_text(answer->refusal));
    for (size_t i = 0; i < answer->table_count; i++)
        json_put_rows(json, answer->tables[i].name, &answer->tables[i].rows);
    json_close(json, '}');
}

static bool answer_operation(const struct operation *operation, const struct question *question,
                             struct context *context, struct buffer *json)
{
    AUTO(request) request = request_new();
    AUTO(options) options = {0};
    AUTO(answer) answer = {0};
    operation_add_options(operation, &request, &options);
    if (!fill_request(question, context, &options, &request))
        return false;
    if (request.base || request.function)
        return fail(&context->error, "%s takes neither a base nor a function", operation->name);
    if (!operation_answer(operation, context, &request, &answer))
        return false;
    add_answer(context, &answer, json);
    return true;
}

static bool answer_runs(const struct question *question, struct context *context,
                        struct buffer *json)
{
    return answer_operation(&runs_operation, question, context, json);
}

static bool answer_changes(const struct question *question, struct context *context,
                           struct buffer *json)
{
    return answer_operation(&changes_operation, question, context, json);
}

static bool add_selected(struct store *store, const char *key, const char *sql, struct buffer *json,
                         struct error *error)
{
    AUTO(rows) rows = {0};
    if (!store_query(store, sql, NULL, &rows, error))
        return false;
    json_put_rows(json, key, &rows);
    return true;
}

static bool answer_names(const struct question *question, struct context *context,
                         struct buffer *json)
{
    (void)question;
    AUTO_STORE *store = store_open(context, STORE_READ);
    json_open(json, NULL, '{');
    bool ok = store && add_selected(store, "names", sql_report_run_names, json, &context->error);
    json_close(json, '}');
    return ok;
}

/* What the SQL screen offers in place of the manual. */
static bool answer_guide(const struct question *question, struct context *context,
                         struct buffer *json)
{
    (void)question;
    AUTO_STORE *store = store_open(context, STORE_READ);
    json_open(json, NULL, '{');
    json_put(json, "cookbook", value_text(docs_cookbook_md));
    bool ok = store && add_selected(store, "views", sql_report_views, json, &context->error) &&
              add_selected(store, "examples", sql_report_examples, json, &context->error);
    json_close(json, '}');
    return ok;
}

/* The result of the last statement, as far as it fits. */
struct sql_result {
    size_t most_rows, count;
    struct buffer columns, cells;
    bool is_whole, is_cut;
};

static void sql_result_free(struct sql_result *result)
{
    buffer_free(&result->columns);
    buffer_free(&result->cells);
}

/* As text, since a number in JavaScript cannot hold every integer of SQLite's. */
static void add_cell(struct buffer *json, struct value value)
{
    AUTO(buffer) plain = {0};
    value_add_plain(&plain, value);
    json_put(json, NULL, value.type == VALUE_NULL ? value : value_of_text(buffer_text(&plain)));
}

static bool add_sql_row(struct sql_result *result, const struct rows *batch, size_t row)
{
    struct buffer *cells = &result->cells;
    size_t size_before = cells->size;
    json_open(cells, NULL, '[');
    for (size_t column = 0; column < batch->columns.count; column++)
        add_cell(cells, rows_row(batch, row)[column]);
    json_close(cells, ']');
    if (++result->count <= result->most_rows && cells->size <= MOST_SQL_RESULT_BYTES)
        return true;
    cells->size = size_before;
    return false;
}

static bool receive_sql_rows(void *argument, struct rows *batch, bool is_last)
{
    struct sql_result *result = argument;
    if (result->is_whole || result->is_cut)
        result->count = result->cells.size = 0;
    result->columns.size = 0;
    json_put_strings(&result->columns, NULL, batch->columns.items, batch->columns.count);
    result->is_whole = is_last;
    result->is_cut = false;
    for (size_t row = 0; row < rows_count(batch) && !result->is_cut; row++)
        result->is_cut = !add_sql_row(result, batch, row);
    return !result->is_cut;
}

static bool answer_sql(const struct question *question, struct context *context,
                       struct buffer *json)
{
    AUTO(script_request) request = {.only_selects = true};
    AUTO(options) options = {0};
    AUTO(sql_result) result = {(size_t)question->settings->sql_rows};
    options_add(&options, OPTIONS({"query", .text = &request.sql}));
    if (!set_options(&options, question, &context->error) ||
        (request.sql &&
         !script_run(context, &request, (struct row_sink){receive_sql_rows, &result})))
        return false;
    if (!result.columns.size)
        return fail(&context->error, "there is no SELECT to run");
    json_open(json, NULL, '{');
    json_put(json, "columns", value_json(buffer_string(&result.columns)));
    json_open(json, "cells", '[');
    buffer_add_text(json, buffer_text(&result.cells));
    json_close(json, ']');
    json_put(json, "is_cut", value_json(result.is_cut ? "true" : "false"));
    json_close(json, '}');
    return true;
}

static const struct route routes[] = {
    {"/part/", answer_part},  {"/runs", answer_runs},   {"/changes", answer_changes},
    {"/names", answer_names}, {"/guide", answer_guide}, {"/sql", answer_sql, .is_users_sql = true},
};

/* The context is a new one, which takes no file for a run. Any directories are the server's own. */
static bool answer(void *argument, struct buffer *json, struct error *error)
{
    const struct question *question = argument;
    AUTO(context) context = {question->context->warehouse, .reads_directories = true};
    context.patience = question->context->patience;
    AUTO(notebook) notebook = notebook_new(&context);
    if (question->route->answer(question, &notebook.context, json))
        return true;
    AUTO(buffer) where = {0};
    buffer_add_location(&where, notebook.context.error.path, notebook.context.error.line);
    return fail(error, "%s%s", buffer_string(&where), notebook.context.error.cause);
}

bool route_question(struct question *question, const char *path, struct work *work)
{
    for (const struct route *route = routes; route < routes + COUNT_OF(routes); route++) {
        struct text name = text_of(path);
        if (!text_skip(&name, route->path) || (name.size && !text_ends(text_of(route->path), "/")))
            continue;
        question->route = route;
        question->name = name.data;
        *work = route->is_users_sql
                    ? (struct work){answer, question, question->settings->sql_seconds,
                                    MOST_SQL_MEGABYTES}
                    : (struct work){answer, question, MOST_SECONDS};
        return true;
    }
    return false;
}
