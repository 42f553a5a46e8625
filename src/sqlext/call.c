#include "sqlext/call.h"

#include "base/fatal.h"
#include "base/json.h"
#include "embedded.h"
#include "store/store.h"

/* A lock that is in the way may be the caller's own, and then no wait would end. */
enum { PATIENCE_SECONDS = 5 };

struct calling {
    struct context context; /* first, for pass_note */
    const struct call *call;
    struct rows *rows;
};

static void pass_note(struct context *context, const char *line)
{
    note(((struct calling *)context)->call->function->front, "%s", line);
}

static bool fail_with_options(const struct options *options, const char *name, struct error *error)
{
    fail(error, "unknown option '%s'; the options are", name);
    FOR_EACH (option, &options->list)
        fail_more(error, "%s %s", option == options->list.items ? "" : ",", option->name);
    return false;
}

/* A null leaves an option out, but within a list it would widen the scope unnoticed. */
static bool suits(const struct option_spec *option, const char *json_type, bool is_listed)
{
    if (!strcmp(json_type, "true") || !strcmp(json_type, "false"))
        return option->flag || option->implied;
    if (!strcmp(json_type, "null"))
        return !is_listed;
    return strcmp(json_type, "array") != 0 && strcmp(json_type, "object") != 0;
}

/* From a row of sqlext.sql. */
static bool set_option(const struct options *options, const struct rows *given, size_t row,
                       struct context *context)
{
    const char *name = rows_string(given, row, "name"), *type = rows_string(given, row, "type");
    const struct option_spec *option = options_find(options, name);
    if (!option)
        return fail_with_options(options, name, &context->error);
    bool is_listed = rows_integer(given, row, "is_listed");
    if (is_listed && !option->words && !option->pairs)
        return fail(&context->error, "the option '%s' takes one value, and not a list", name);
    if (!suits(option, type, is_listed))
        return fail(&context->error, "the option '%s' cannot take a JSON %s there", name, type);

    const char *value = arena_string(&context->arena, rows_string(given, row, "value"));
    bool is_true = same_string(value, "1"), is_false = same_string(value, "0");
    if (!value || (is_false && (option->flag || option->implied)))
        return true;
    if (option->flag && !is_true)
        return fail(&context->error, "the option '%s' takes true or false", name);
    return option_set(option, is_true && option->implied ? option->implied : value,
                      &context->error);
}

static bool set_options(const struct options *options, const char *json, struct context *context)
{
    AUTO(rows) given = {0};
    AUTO_STORE *store = store_open(context, STORE_READ);
    if (!store || !store_query(store, sql_sqlext_options, PARAMETERS({"options", value_text(json)}),
                               &given, &context->error))
        return false;
    for (size_t row = 0; row < rows_count(&given); row++) {
        if (!rows_string(&given, row, "name"))
            return fail(&context->error, "the options must be a JSON object, such as "
                                         "'{\"metric\": \"calls\"}'");
        if (!set_option(options, &given, row, context))
            return false;
    }
    return true;
}

/* A table function has no exit status, and too few rows would pass for good news. */
static bool check_answer(const struct answer *answer, struct error *error)
{
    if (answer->refusal)
        return fail(error, "%s", answer->refusal);
    if (answer->missing)
        return fail(error, "series %s is missing: it has no new run", answer->missing);
    return !answer->fails_gate ||
           fail(error, "there is a regression; leave out 'fail' and 'max-total' to get the rows");
}

static bool ask(void *argument)
{
    struct calling *self = argument;
    const struct call *call = self->call;
    const struct operation *operation = call->function->operation;
    AUTO(request) request = request_new();
    AUTO(options) options = {0};
    AUTO(answer) answer = {0};
    operation_add_options(operation, &request, &options);
    options_add(&options, OPTIONS({"limit", .count = &request.limit},
                                  {"series", .text = &self->context.series}));
    for (size_t i = 0; i < MOST_OPERANDS; i++)
        if (call->operands[i])
            operation_set_operand(operation, i, call->operands[i], &request);
    if ((call->options && !set_options(&options, call->options, &self->context)) ||
        !operation_answer(operation, &self->context, &request, &answer) ||
        !check_answer(&answer, &self->context.error))
        return false;

    const struct rows *table = answer_rows(&answer, call->function->table);
    rows_add_columns(self->rows, call->function->columns);
    FOR_EACH (column, &self->rows->columns)
        if (!rows_has_column(table, *column))
            return fail(&self->context.error,
                        "these options give other columns than the function's");
    for (size_t row = 0; row < rows_count(table); row++)
        FOR_EACH (column, &self->rows->columns)
            rows_add(self->rows, rows_get(table, row, *column));
    return true;
}

bool call_answer(const struct call *call, struct rows *rows, struct error *error)
{
    struct calling self = {{call->warehouse, call->function->front->series,
                            .patience = PATIENCE_SECONDS, .on_note = pass_note},
                           call,
                           rows};
    bool answered = fatal_catch(ask, &self, &self.context.error);
    *error = self.context.error;
    context_free(&self.context);
    return answered;
}
