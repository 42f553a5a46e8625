/* Running SQL: binding values, and collecting rows. */
#include "base/utf8.h"
#include "embedded.h"
#include "store/connection.h"

enum { BATCH_ROWS = 4096, MOST_RUNS_NAMED = 8 };

bool statement_prepare(struct store *store, const char *sql, sqlite3_stmt **statement,
                       struct error *error)
{
    return sqlite3_prepare_v2(store->db, sql, -1, statement, NULL) == SQLITE_OK ||
           store_fail(store, error);
}

static void bind_text(sqlite3_stmt *statement, int position, struct text text)
{
    if (utf8_is_valid(text)) {
        sqlite3_bind_text64(statement, position, text.data, text.size, SQLITE_STATIC, SQLITE_UTF8);
        return;
    }
    struct buffer valid = {0};
    utf8_add_valid(&valid, text);
    sqlite3_bind_text64(statement, position, valid.data, valid.size, free, SQLITE_UTF8);
}

void statement_bind(sqlite3_stmt *statement, int position, struct value value)
{
    switch (value.type) {
    case VALUE_NULL:
        sqlite3_bind_null(statement, position);
        break;
    case VALUE_INTEGER:
        sqlite3_bind_int64(statement, position, value.integer);
        break;
    case VALUE_REAL:
        sqlite3_bind_double(statement, position, value.real);
        break;
    case VALUE_TEXT:
        bind_text(statement, position, value.text);
        break;
    case VALUE_BLOB:
        sqlite3_bind_blob64(statement, position, value.text.data, value.text.size, SQLITE_STATIC);
    }
}

/* Valid until the next step. */
static struct value statement_value(sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    if (type == SQLITE_NULL)
        return value_null();
    if (type == SQLITE_INTEGER)
        return value_integer(sqlite3_column_int64(statement, column));
    if (type == SQLITE_FLOAT)
        return value_real(sqlite3_column_double(statement, column));
    const char *bytes = type == SQLITE_TEXT ? (const char *)sqlite3_column_text(statement, column)
                                            : sqlite3_column_blob(statement, column);
    return (struct value){.type = type == SQLITE_TEXT ? VALUE_TEXT : VALUE_BLOB,
                          .text = {bytes ?: "", (size_t)sqlite3_column_bytes(statement, column)}};
}

struct parameter *parameters_join(const struct parameter *first, const struct parameter *second)
{
    VECTOR(struct parameter) all = {0};
    for (; first && first->name; first++)
        vector_push(&all, *first);
    do
        vector_push(&all, *second);
    while (second++->name);
    return all.items;
}

static bool bind_all(sqlite3_stmt *statement, const struct parameter *parameters, bool strict,
                     struct error *error)
{
    for (int position = 1; position <= sqlite3_bind_parameter_count(statement); position++) {
        const char *name = sqlite3_bind_parameter_name(statement, position) ?: "?";
        const struct parameter *parameter = parameters;
        while (parameter && parameter->name && strcmp(parameter->name, name + 1) != 0)
            parameter++;
        if (parameter && parameter->name)
            statement_bind(statement, position, parameter->value);
        else if (strict)
            return fail(error, "the parameter %s has no value: add --param %s=VALUE", name,
                        name + 1);
    }
    return true;
}

static void start_batch(struct rows *batch, sqlite3_stmt *statement)
{
    rows_free(batch);
    for (int column = 0; column < sqlite3_column_count(statement); column++)
        rows_add_column(batch, memory_check((char *)sqlite3_column_name(statement, column)));
}

static bool run_statement(struct store *store, sqlite3_stmt *statement, struct row_sink sink,
                          size_t batch_rows, struct error *error)
{
    AUTO(rows) batch = {0};
    int columns = sqlite3_column_count(statement), status;
    start_batch(&batch, statement);
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int column = 0; column < columns; column++)
            rows_add(&batch, statement_value(statement, column));
        if (rows_count(&batch) < batch_rows)
            continue;
        if (!store_check_unchanged(store, error))
            return false;
        if (!sink.receive(sink.context, &batch, false))
            return true;
        start_batch(&batch, statement);
    }
    if (status != SQLITE_DONE)
        return store_fail(store, error);
    if (!store_check_unchanged(store, error))
        return false;
    if (columns)
        sink.receive(sink.context, &batch, true);
    return true;
}

/* Adds the line of the word that SQLite has just rejected, if it knows one. */
static bool fail_to_prepare(struct store *store, const char *script, const char *statement,
                            struct error *error)
{
    int offset = sqlite3_error_offset(store->db);
    store_fail(store, error);
    if (offset >= 0) {
        error->line = 1;
        for (const char *c = script; *c && c < statement + offset; c++)
            error->line += *c == '\n';
    }
    return false;
}

struct manner {
    size_t batch_rows;
    bool strict;
};

static bool run_statements(struct store *store, const char *sql, const struct parameter *parameters,
                           struct row_sink sink, struct manner manner, struct error *error)
{
    for (const char *start = sql; *start;) {
        struct prepared prepared;
        if (statements_take(&store->statements, store->db, start, &prepared) != SQLITE_OK)
            return fail_to_prepare(store, sql, start, error);
        bool ok = !prepared.statement ||
                  (bind_all(prepared.statement, parameters, manner.strict, error) &&
                   run_statement(store, prepared.statement, sink, manner.batch_rows, error));
        statements_give_back(&store->statements, prepared);
        if (!ok)
            return false;
        start += prepared.length;
    }
    return true;
}

static bool keep_result(void *context, struct rows *batch, bool is_last)
{
    struct rows *rows = context;
    if (rows && is_last) {
        rows_free(rows);
        *rows = rows_take(batch);
    }
    return true;
}

/* SQLite does not say what it was adding up when a sum overflows, so this looks for it. */
static bool fail_to_run(struct store *store, const struct parameter *parameters,
                        struct error *error)
{
    AUTO(rows) runs = {0};
    struct error ignored;
    if (strcmp(error->cause, "integer overflow") != 0 ||
        !run_statements(store, sql_sums_overflow, parameters, (struct row_sink){keep_result, &runs},
                        (struct manner){SIZE_MAX}, &ignored) ||
        !rows_count(&runs))
        return false;
    size_t count = rows_count(&runs);
    fail_more(error,
              ": the sum of %s passes the limit of 2^63-1. Its largest part is in function %.*s, "
              "and the runs are",
              rows_string(&runs, 0, "metric"),
              TEXT_BRIEF(text_of(rows_string(&runs, 0, "function"))));
    for (size_t i = 0; i < count && i < MOST_RUNS_NAMED; i++)
        fail_more(error, "%s %s", i ? "," : "", rows_string(&runs, i, "run"));
    return count > MOST_RUNS_NAMED && fail_more(error, " and %zu more", count - MOST_RUNS_NAMED);
}

static bool run_script(struct store *store, const char *sql, const struct parameter *parameters,
                       struct row_sink sink, struct manner manner, struct error *error)
{
    return run_statements(store, sql, parameters, sink, manner, error) ||
           fail_to_run(store, parameters, error);
}

bool store_query(struct store *store, const char *sql, const struct parameter *parameters,
                 struct rows *rows, struct error *error)
{
    return run_script(store, sql, parameters, (struct row_sink){keep_result, rows},
                      (struct manner){SIZE_MAX}, error);
}

bool store_stream(struct store *store, const char *sql, const struct parameter *parameters,
                  struct row_sink sink, struct error *error)
{
    return run_script(store, sql, parameters, sink, (struct manner){BATCH_ROWS}, error);
}

bool store_stream_strictly(struct store *store, const char *sql, const struct parameter *parameters,
                           struct row_sink sink, struct error *error)
{
    return run_script(store, sql, parameters, sink, (struct manner){BATCH_ROWS, true}, error);
}
