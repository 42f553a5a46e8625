/*
 * Each operation that has a chief table, as the virtual table profdb_NAME. Its arguments are hidden
 * columns after its own.
 *
 * A call opens the warehouse anew, so it sees what is committed, and nothing that the caller has
 * done to its own connection can change an answer.
 */
#include "compare/tables.h"
#include "sqlext/call.h"
#include "sqlext/functions.h"

/* Those that give another table of an operation. */
static const struct table_function further_functions[] = {
    {"summary", &diff_operation, "summary", SUMMARY_COLUMNS},
    {"results", &diff_operation, "results", RESULTS_COLUMNS},
};

struct table {
    sqlite3_vtab base;
    sqlite3 *db;
    struct table_function function;
    int columns, operands; /* how many */
};

struct cursor {
    sqlite3_vtab_cursor base;
    char *arguments[MOST_ARGUMENTS]; /* that `rows` answer; NULL if left out */
    bool has_answer;
    struct rows rows;
    size_t row;
};

static int refuse(struct table *table, const char *path, const char *cause)
{
    sqlite3_free(table->base.zErrMsg);
    table->base.zErrMsg =
        sqlite3_mprintf("profdb_%s: %s%s%s", table->function.name, path, *path ? ": " : "", cause);
    return SQLITE_ERROR;
}

static int declare(struct table *table)
{
    const struct operation *operation = table->function.operation;
    sqlite3_str *sql = sqlite3_str_new(table->db);
    sqlite3_str_appendall(sql, "CREATE TABLE x (");
    for (struct text rest = text_of(table->function.columns); rest.size; table->columns++) {
        struct text column = text_take_word(&rest);
        sqlite3_str_appendf(sql, "\"%.*s\", ", (int)column.size, column.data);
    }
    while (table->operands < MOST_OPERANDS && operation->operands[table->operands])
        sqlite3_str_appendf(sql, "argument_%d HIDDEN, ", ++table->operands);
    sqlite3_str_appendall(sql, "argument_options HIDDEN)");
    char *text = sqlite3_str_finish(sql);
    int status = text ? sqlite3_declare_vtab(table->db, text) : SQLITE_NOMEM;
    sqlite3_free(text);
    return status ?: sqlite3_vtab_config(table->db, SQLITE_VTAB_INNOCUOUS);
}

static int connect_table(sqlite3 *db, void *function, int count, const char *const *arguments,
                         sqlite3_vtab **result, char **message)
{
    (void)count, (void)arguments, (void)message;
    struct table *table = sqlite3_malloc(sizeof *table);
    if (!table)
        return SQLITE_NOMEM;
    *table = (struct table){.db = db, .function = *(struct table_function *)function};
    int status = declare(table);
    if (status == SQLITE_OK)
        *result = &table->base;
    else
        sqlite3_free(table);
    return status;
}

static int disconnect_table(sqlite3_vtab *table)
{
    sqlite3_free(table);
    return SQLITE_OK;
}

/* The plan's number has a bit for each argument that is given. They are passed in their order. */
static int plan(sqlite3_vtab *base, sqlite3_index_info *info)
{
    const struct table *table = (struct table *)base;
    int passed = 0;
    for (int argument = 0; argument <= table->operands; argument++) {
        bool is_given = false;
        for (int i = 0; i < info->nConstraint && !(info->idxNum >> argument & 1); i++) {
            const struct sqlite3_index_constraint *constraint = &info->aConstraint[i];
            if (constraint->iColumn != table->columns + argument ||
                constraint->op != SQLITE_INDEX_CONSTRAINT_EQ)
                continue;
            is_given = true;
            if (!constraint->usable)
                continue;
            info->aConstraintUsage[i] = (struct sqlite3_index_constraint_usage){++passed, true};
            info->idxNum |= 1 << argument;
        }
        if (is_given && !(info->idxNum >> argument & 1))
            return SQLITE_CONSTRAINT; /* the table that it comes from has to be read first */
    }
    info->estimatedCost = 1e6;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **result)
{
    (void)table;
    struct cursor *cursor = sqlite3_malloc(sizeof *cursor);
    if (!cursor)
        return SQLITE_NOMEM;
    *cursor = (struct cursor){0};
    *result = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct cursor *cursor = (struct cursor *)base;
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        sqlite3_free(cursor->arguments[i]);
    rows_free(&cursor->rows);
    sqlite3_free(cursor);
    return SQLITE_OK;
}

/* In the inner loop of a join, the same arguments come again and again, and keep their answer. */
static int take_arguments(struct cursor *cursor, int given, sqlite3_value **values)
{
    struct table *table = (struct table *)cursor->base.pVtab;
    for (int i = 0; i <= table->operands; i++) {
        bool is_given = given >> i & 1;
        const char *text = is_given ? (const char *)sqlite3_value_text(*values++) : NULL;
        if (!text && i < table->operands &&
            (is_given || (size_t)i < table->function.operation->needed_operands))
            return refuse(table, "", "an argument is missing, or NULL");
        if (same_string(text, cursor->arguments[i]))
            continue;
        cursor->has_answer = false;
        sqlite3_free(cursor->arguments[i]);
        cursor->arguments[i] = text ? sqlite3_mprintf("%s", text) : NULL;
        if (text && !cursor->arguments[i])
            return SQLITE_NOMEM;
    }
    return SQLITE_OK;
}

static int start(sqlite3_vtab_cursor *base, int given, const char *unused, int count,
                 sqlite3_value **values)
{
    (void)unused, (void)count;
    struct cursor *cursor = (struct cursor *)base;
    struct table *table = (struct table *)base->pVtab;
    int status = take_arguments(cursor, given, values);
    cursor->row = 0;
    if (status != SQLITE_OK || cursor->has_answer)
        return status;

    struct call call = {&table->function,
                        table->function.front->warehouse ?: sqlite3_db_filename(table->db, "main"),
                        .options = cursor->arguments[table->operands]};
    if (!text_of(call.warehouse).size)
        return refuse(table, "", "the main database must be a warehouse, and this one has no file");
    for (int i = 0; i < table->operands; i++)
        call.operands[i] = cursor->arguments[i];
    struct error error;
    rows_free(&cursor->rows);
    cursor->has_answer = call_answer(&call, &cursor->rows, &error);
    return cursor->has_answer ? SQLITE_OK : refuse(table, error.path, error.cause);
}

static int advance(sqlite3_vtab_cursor *base)
{
    ((struct cursor *)base)->row++;
    return SQLITE_OK;
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    const struct cursor *cursor = (struct cursor *)base;
    return cursor->row >= rows_count(&cursor->rows);
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    const struct cursor *cursor = (struct cursor *)base;
    int columns = ((struct table *)base->pVtab)->columns;
    struct value value = column < columns ? rows_row(&cursor->rows, cursor->row)[column]
                                          : value_text(cursor->arguments[column - columns]);
    if (value.type == VALUE_INTEGER)
        sqlite3_result_int64(result, value.integer);
    else if (value.type == VALUE_REAL)
        sqlite3_result_double(result, value.real);
    else if (value.type == VALUE_TEXT)
        sqlite3_result_text64(result, value.text.data, value.text.size, SQLITE_TRANSIENT,
                              SQLITE_UTF8);
    return SQLITE_OK;
}

static int give_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    *rowid = (sqlite3_int64)((struct cursor *)base)->row + 1;
    return SQLITE_OK;
}

static const sqlite3_module module = {
    .xConnect = connect_table,
    .xBestIndex = plan,
    .xDisconnect = disconnect_table,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = start,
    .xNext = advance,
    .xEof = is_at_end,
    .xColumn = give_column,
    .xRowid = give_rowid,
};

static int add_table_function(sqlite3 *db, struct table_function function, struct context *front)
{
    char name[64];
    sqlite3_snprintf(sizeof name, name, "profdb_%s", function.name);
    struct table_function *kept = sqlite3_malloc(sizeof *kept);
    if (!kept)
        return SQLITE_NOMEM;
    *kept = function;
    kept->front = front;
    return sqlite3_create_module_v2(db, name, &module, kept, sqlite3_free);
}

int add_table_functions(sqlite3 *db, struct context *front)
{
    int status = SQLITE_OK;
    for (const struct operation *const *each = operations; *each && !status; each++)
        if ((*each)->table)
            status = add_table_function(
                db, (struct table_function){(*each)->name, *each, (*each)->table, (*each)->columns},
                front);
    for (size_t i = 0; i < COUNT_OF(further_functions) && !status; i++)
        status = add_table_function(db, further_functions[i], front);
    return status;
}
