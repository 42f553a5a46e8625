#include "sqlext/script.h"

#include "base/input.h"
#include "embedded.h"
#include "sqlext/functions.h"
#include "store/archive.h"
#include "store/detail.h"

#include <errno.h>

/* A number only if it is plainly one: 007 and 1e5 stay text, and so does '1.10' in its quotes. */
static struct value parse_value(struct arena *arena, const char *text)
{
    struct text digits = text_of(text), quoted = digits;
    if (text_skip(&quoted, "'") && text_drop(&quoted, "'"))
        return value_text(arena_copy(arena, quoted.data, quoted.size));
    text_skip(&digits, "-");
    struct text whole = text_take_while(&digits, DIGITS);
    if (!whole.size || (whole.size > 1 && whole.data[0] == '0'))
        return value_text(text);
    errno = 0;
    if (!digits.size) {
        int64_t integer = strtoll(text, NULL, 10);
        return errno ? value_text(text) : value_integer(integer);
    }
    bool is_decimal = text_skip(&digits, ".") && text_only(digits, DIGITS);
    return is_decimal ? value_real(strtod(text, NULL)) : value_text(text);
}

static struct parameter *collect_parameters(const struct words *given, struct arena *arena)
{
    size_t count = given->list.count;
    struct parameter *parameters = arena_allocate(arena, (count + 1) * sizeof *parameters);
    for (size_t i = 0; i < count; i++) {
        struct text value = text_of(given->list.items[i]), name = text_take_until(&value, "=");
        text_skip(&name, ":");
        parameters[count - 1 - i] = (struct parameter){arena_copy(arena, name.data, name.size),
                                                       parse_value(arena, value.data)};
    }
    return parameters;
}

static const char *read_script(struct context *context, const char *path)
{
    AUTO(input) input = {0};
    struct receipt receipt = {0};
    struct text script;
    if (input_open(&input, path, &receipt) && input_whole(&input, &script))
        return arena_copy(&context->arena, script.data, script.size);
    context->error = input.error;
    fail_in(&context->error, path);
    return NULL;
}

/* Says where a faulty statement is, unless the whole of the SQL is one line of the command. */
static bool fail_in_script(struct error *error, const char *path, const char *sql, const char *part)
{
    for (const char *c = sql; c < part && error->line; c++)
        error->line += *c == '\n';
    if (path && error->line)
        return fail_in(error, path);
    if (!strchr(sql, '\n'))
        error->line = 0;
    return false;
}

static struct text skip_comments(struct text sql)
{
    for (;;) {
        sql = text_trim_start(sql);
        if (text_skip(&sql, "--"))
            text_take_until(&sql, "\n");
        else if (text_skip(&sql, "/*"))
            text_take_until(&sql, "*/");
        else
            return sql;
    }
}

/* VACUUM, and a change of journal mode, cannot run inside a transaction. */
static bool minds_its_own_transactions(const char *sql)
{
    static const char *const openings[] = {"VACUUM", "PRAGMA", "BEGIN", "SAVEPOINT"};
    const char *first = skip_comments(text_of(sql)).data;
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (!strncasecmp(first, openings[i], strlen(openings[i])))
            return true;
    return false;
}

static bool add_functions(struct store *store, struct error *error)
{
    /* A table function reads the file while this connection may be writing to it. */
    return store_query(store, sql_open_keep_writes_in_memory, NULL, NULL, error) &&
           ((add_scalar_functions(store->db) == SQLITE_OK &&
             add_table_functions(store->db, store->context) == SQLITE_OK) ||
            store_fail(store, error));
}

static bool is_one_of(const char *name, const char *words)
{
    for (struct text rest = text_of(words); rest.size;) {
        struct text word = text_take_word(&rest);
        if (strlen(name) == word.size && !strncasecmp(name, word.data, word.size))
            return true;
    }
    return false;
}

static bool is_part_of_select(int action, const char *first, const char *second)
{
    switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE:
        return true;
    case SQLITE_FUNCTION:
        return !is_one_of(second, "load_extension fts3_tokenizer");
    case SQLITE_PRAGMA:
        return is_one_of(first, "table_info table_xinfo table_list index_list index_info");
    case SQLITE_UPDATE: /* SQLite asks this as it declares a table function, and writes nothing */
        return !strcmp(first, "sqlite_master");
    default:
        return false;
    }
}

static int allow_selects(void *has_denied, int action, const char *first, const char *second,
                         const char *database, const char *view)
{
    (void)database, (void)view;
    if (is_part_of_select(action, first, second))
        return SQLITE_OK;
    *(bool *)has_denied = true;
    return SQLITE_DENY;
}

static int note_commit(void *has_ended)
{
    *(bool *)has_ended = true;
    return 0;
}

static void note_rollback(void *has_ended)
{
    note_commit(has_ended);
}

static int note_detail(void *reads_detail, int action, const char *table, const char *column,
                       const char *database, const char *view)
{
    (void)column, (void)database, (void)view;
    for (const struct detail_table *detail = detail_tables; detail->name; detail++)
        *(bool *)reads_detail |= action == SQLITE_READ && !strcasecmp(table, detail->name);
    *(bool *)reads_detail |= action == SQLITE_READ && !strcasecmp(table, "run_details");
    return SQLITE_OK;
}

/* The size of the first statement, or of all if that one is faulty. */
static size_t measure_statement(struct store *store, const char *sql, bool *reads_detail)
{
    AUTO_STATEMENT *statement = NULL;
    const char *end;
    sqlite3_set_authorizer(store->db, note_detail, reads_detail);
    int status = sqlite3_prepare_v2(store->db, sql, -1, &statement, &end);
    sqlite3_set_authorizer(store->db, NULL, NULL);
    return status == SQLITE_OK ? (size_t)(end - sql) : strlen(sql);
}

/* A writer has the overlay only for each statement that reads detail, so that the others, such as
 * DROP VIEW, meet what is in the file. */
static bool run_statements(struct store *store, const struct script_request *request,
                           const char *sql, struct row_sink sink)
{
    struct error *error = &store->context->error;
    /* In a file, such as those of queries/, a parameter that is left out takes its default. */
    __auto_type run = request->file ? store_stream : store_stream_strictly;
    struct parameter *parameters = collect_parameters(&request->parameters, &store->context->arena);
    for (const char *start = sql, *end; *start; start = end) {
        bool overlays = false;
        end = start + (request->write ? measure_statement(store, start, &overlays) : strlen(start));
        AUTO_FREE char *part = memory_check(strndup(start, (size_t)(end - start)));
        AUTO(rows) overlay = {0};
        if ((overlays && !store_any_archived(store, value_null(), &overlays, error)) ||
            (overlays && !store_lay_overlay(store, &overlay, error)))
            return false;
        if (!run(store, part, parameters, sink, error))
            return fail_in_script(error, request->file, sql, start);
        if (!store_lift_overlay(store, &overlay, error))
            return false;
    }
    return true;
}

static bool run_selects(struct store *store, const struct script_request *request, const char *sql,
                        struct row_sink sink)
{
    bool has_denied = false;
    sqlite3_set_authorizer(store->db, allow_selects, &has_denied);
    bool ok = run_statements(store, request, sql, sink);
    /* SQLite refuses to write to a view before it asks. */
    has_denied |= text_starts(text_of(sqlite3_errmsg(store->db)), "cannot modify");
    sqlite3_set_authorizer(store->db, NULL, NULL);
    if (!ok && has_denied)
        fail(&store->context->error,
             "only SELECT is allowed here: a query cannot write, attach or load an extension");
    return ok;
}

bool script_run(struct context *context, const struct script_request *request, struct row_sink sink)
{
    struct error *error = &context->error;
    if (!request->file == !request->sql)
        return fail_usage(error, "sql needs either QUERY or --file");
    const char *sql = request->sql ?: read_script(context, request->file);
    bool ours_has_ended = false; /* it outlasts the store, which may roll back as it closes */
    AUTO_STORE *store = sql ? store_open(context, request->write ? STORE_WRITE : STORE_READ) : NULL;
    if (!store || !add_functions(store, error) ||
        !store_expect_archived(store, value_null(), error))
        return false;
    if (request->only_selects)
        return run_selects(store, request, sql, sink);
    sqlite3_commit_hook(store->db, note_commit, &ours_has_ended);
    sqlite3_rollback_hook(store->db, note_rollback, &ours_has_ended);
    if ((minds_its_own_transactions(sql) && !store_finish(store, error)) ||
        !run_statements(store, request, sql, sink))
        return false;
    if (request->write && ours_has_ended && !sqlite3_get_autocommit(store->db))
        return fail(error, "a transaction was begun and has no COMMIT, so its changes were undone");
    return store_finish(store, error);
}
