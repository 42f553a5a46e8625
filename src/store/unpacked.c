/*
 * The virtual tables all_edges, all_frames and so on: a table's plain rows, and then its packed
 * ones.
 *
 * Like the plain table, each finds rows by any leading part of its key.
 */
#include "embedded.h"
#include "store/sections.h"

#include <math.h>

/* The statements of one kind of search, which a cursor borrows. */
struct search {
    size_t key_size;
    sqlite3_stmt *plain, *sections;
};

struct unpacked_table {
    sqlite3_vtab base;
    struct store store; /* borrows the connection, which may be another program's */
    struct detail_shape shape;
    struct sections sections;
    VECTOR(struct search) spare;
};

struct unpacked_cursor {
    sqlite3_vtab_cursor base;
    struct search search;
    struct rows key;         /* one cell for each part that is searched by */
    struct section *section; /* NULL among the plain rows */
    size_t row, end;
    bool is_done;
};

static struct unpacked_table *table_of(const struct unpacked_cursor *cursor)
{
    return (struct unpacked_table *)cursor->base.pVtab;
}

static int disconnect(sqlite3_vtab *base)
{
    struct unpacked_table *table = (struct unpacked_table *)base;
    FOR_EACH (search, &table->spare) {
        sqlite3_finalize(search->plain);
        sqlite3_finalize(search->sections);
    }
    sections_free(&table->sections);
    statements_free(&table->store.statements);
    free(table->spare.items);
    detail_shape_free(&table->shape);
    free(table);
    return SQLITE_OK;
}

static int connect(sqlite3 *db, void *context, int count, const char *const *arguments,
                   sqlite3_vtab **base, char **message)
{
    (void)count;
    const struct detail_table *detail = detail_table_named(arguments[0] + strlen("all_"));
    struct unpacked_table *table = allocate(1, sizeof *table);
    struct error error;
    AUTO(buffer) sql = {0};
    table->store = (struct store){.db = db, .path = "", .context = context};
    if (!detail_shape_read(&table->shape, &table->store, detail, &error)) {
        *message = sqlite3_mprintf("%s", error.cause);
        disconnect(&table->base);
        return SQLITE_ERROR;
    }
    const struct rows *columns = &table->shape.columns;
    for (size_t i = 0; i < rows_count(columns); i++)
        buffer_printf(&sql, "%s%s %s", i ? ", " : "CREATE TABLE x(",
                      rows_string(columns, i, "name"), rows_string(columns, i, "type"));
    for (size_t i = 0; i < table->shape.key_size; i++)
        buffer_printf(&sql, "%s%s", i ? ", " : ", PRIMARY KEY (",
                      rows_string(columns, table->shape.key[i], "name"));
    buffer_add(&sql, ")) WITHOUT ROWID");
    int status = sqlite3_declare_vtab(db, buffer_string(&sql));
    if (status != SQLITE_OK)
        disconnect(&table->base);
    else
        *base = &table->base;
    return status;
}

/* The position of a usable test of that column with that operator, or -1. */
static int find_test(sqlite3_index_info *plan, size_t column, int op)
{
    for (int i = 0; i < plan->nConstraint; i++)
        if (plan->aConstraint[i].usable && plan->aConstraint[i].iColumn == (int)column &&
            plan->aConstraint[i].op == op &&
            !sqlite3_stricmp(sqlite3_vtab_collation(plan, i), "BINARY"))
            return i;
    return -1;
}

/* SQLite still tests each row, so a search may ignore a value that is not of its column's type.
 * The plan's number is 1 if its last two arguments are the ends of a range. */
static int best_index(sqlite3_vtab *base, sqlite3_index_info *plan)
{
    const struct detail_shape *shape = &((struct unpacked_table *)base)->shape;
    size_t known = 0;
    for (int test; known < shape->key_size &&
                   (test = find_test(plan, shape->key[known], SQLITE_INDEX_CONSTRAINT_EQ)) >= 0;)
        plan->aConstraintUsage[test].argvIndex = (int)++known;
    int low = known < shape->key_size
                  ? find_test(plan, shape->key[known], SQLITE_INDEX_CONSTRAINT_GE)
                  : -1,
        high = low < 0 ? -1 : find_test(plan, shape->key[known], SQLITE_INDEX_CONSTRAINT_LE);
    plan->idxNum = high >= 0;
    if (plan->idxNum) {
        plan->aConstraintUsage[low].argvIndex = (int)++known;
        plan->aConstraintUsage[high].argvIndex = (int)known + 1;
    }
    plan->estimatedCost = known == shape->key_size ? 1 : 1 + 1e8 / pow(300, (double)known);
    plan->estimatedRows = (sqlite3_int64)plan->estimatedCost;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **base)
{
    (void)table;
    *base = allocate(1, sizeof(struct unpacked_cursor));
    return SQLITE_OK;
}

static void leave_section(struct unpacked_cursor *cursor)
{
    if (cursor->section)
        cursor->section->users--;
    cursor->section = NULL;
}

static void end_search(struct unpacked_cursor *cursor)
{
    leave_section(cursor);
    sqlite3_reset(cursor->search.plain);
    sqlite3_reset(cursor->search.sections);
    if (cursor->search.sections)
        vector_push(&table_of(cursor)->spare, cursor->search);
    else
        sqlite3_finalize(cursor->search.plain);
    cursor->search = (struct search){0};
    cursor->key.cells.count = 0;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    struct unpacked_cursor *cursor = (struct unpacked_cursor *)base;
    end_search(cursor);
    rows_free(&cursor->key);
    free(cursor);
    return SQLITE_OK;
}

static int begin_search(struct unpacked_table *table, size_t key_size, struct search *search)
{
    FOR_EACH (spare, &table->spare) {
        if (spare->key_size != key_size)
            continue;
        *search = *spare;
        *spare = table->spare.items[--table->spare.count];
        return SQLITE_OK;
    }
    AUTO(buffer) sql = {0};
    sqlite3 *db = table->store.db;
    const char *sections = !key_size ? sql_archive_all_sections : sql_archive_sections;
    detail_add_select(&sql, &table->shape, key_size);
    search->key_size = key_size;
    return sqlite3_prepare_v2(db, buffer_string(&sql), -1, &search->plain, NULL)
               ?: sqlite3_prepare_v2(db, sections, -1, &search->sections, NULL);
}

/* NULL, with the table's message, if it is damaged. */
static struct section *section_with_id(struct unpacked_table *table, int64_t id)
{
    struct error error;
    struct section *section =
        sections_get(&table->sections, &table->store, &table->shape, id, &error);
    if (!section)
        table->base.zErrMsg = sqlite3_mprintf("%s", error.cause);
    return section;
}

/* The first row of the section whose key is not before the cursor's, or with `past`, is after it.
 */
static size_t find_border(const struct unpacked_cursor *cursor, bool past)
{
    const struct columns *columns = &cursor->section->columns;
    const size_t *key = table_of(cursor)->shape.key;
    size_t low = 0, high = columns->rows;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = 0;
        for (size_t i = 0; i < cursor->key.cells.count && !order; i++)
            order = value_compare(columns_get(columns, middle, key[i]), cursor->key.cells.items[i]);
        if (order < past)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int next_section(struct unpacked_cursor *cursor)
{
    int status;
    leave_section(cursor);
    while ((status = sqlite3_step(cursor->search.sections)) == SQLITE_ROW) {
        cursor->section =
            section_with_id(table_of(cursor), sqlite3_column_int64(cursor->search.sections, 0));
        if (!cursor->section)
            return SQLITE_CORRUPT_VTAB;
        cursor->section->users++;
        cursor->row = find_border(cursor, false);
        cursor->end = find_border(cursor, true);
        if (cursor->row < cursor->end)
            return SQLITE_OK;
        leave_section(cursor);
    }
    cursor->is_done = true;
    return status == SQLITE_DONE ? SQLITE_OK : status;
}

static int next(sqlite3_vtab_cursor *base)
{
    struct unpacked_cursor *cursor = (struct unpacked_cursor *)base;
    if (cursor->section)
        return ++cursor->row < cursor->end ? SQLITE_OK : next_section(cursor);
    int status = sqlite3_step(cursor->search.plain);
    return status == SQLITE_ROW ? SQLITE_OK : status == SQLITE_DONE ? next_section(cursor) : status;
}

static void take_key(struct unpacked_cursor *cursor, int count, sqlite3_value **arguments)
{
    const struct detail_shape *shape = &table_of(cursor)->shape;
    for (int i = 0; i < count; i++) {
        bool is_text = rows_string(&shape->columns, shape->key[i], "type")[0] == 'T';
        if (sqlite3_value_type(arguments[i]) != (is_text ? SQLITE_TEXT : SQLITE_INTEGER))
            return;
        rows_add(&cursor->key, is_text ? value_text((const char *)sqlite3_value_text(arguments[i]))
                                       : value_integer(sqlite3_value_int64(arguments[i])));
    }
}

/* The shell's .dump shows itself by writable_schema. It would take the views over these tables for
 * the tables of the file, and write a script that cannot be loaded. It hides errors, hence a note.
 */
static bool refuses_dump(struct unpacked_table *table)
{
    int is_dumping = 0;
    sqlite3_db_config(table->store.db, SQLITE_DBCONFIG_WRITABLE_SCHEMA, -1, &is_dumping);
    if (is_dumping)
        note(table->store.context, "cannot dump %s: use a shell that has not loaded libprofdb.so",
             table->shape.table->name);
    return is_dumping;
}

static int filter(sqlite3_vtab_cursor *base, int has_range, const char *name, int count,
                  sqlite3_value **arguments)
{
    (void)name;
    struct unpacked_cursor *cursor = (struct unpacked_cursor *)base;
    const struct detail_table *detail = table_of(cursor)->shape.table;
    if (refuses_dump(table_of(cursor)))
        return SQLITE_ERROR;
    end_search(cursor);
    if (has_range) /* only one that holds a single number narrows the search */
        count -= sqlite3_value_type(arguments[count - 1]) == SQLITE_INTEGER &&
                         sqlite3_value_int64(arguments[count - 1]) ==
                             sqlite3_value_int64(arguments[count - 2])
                     ? 1
                     : 2;
    take_key(cursor, count, arguments);
    const struct value *key = cursor->key.cells.items;
    size_t size = cursor->key.cells.count;
    int status = begin_search(table_of(cursor), size, &cursor->search);
    if (status != SQLITE_OK)
        return status;
    for (size_t i = 0; i < size; i++)
        statement_bind(cursor->search.plain, (int)i + 1, key[i]);
    statement_bind(cursor->search.sections, 1, value_text(detail->name));
    if (size) {
        statement_bind(cursor->search.sections, 2, key[0]);
        statement_bind(cursor->search.sections, 3,
                       size > 1 && detail->has_sections ? key[1] : value_null());
    }
    cursor->is_done = false;
    return next(base);
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    return ((struct unpacked_cursor *)base)->is_done;
}

static int give_column(sqlite3_vtab_cursor *base, sqlite3_context *call, int column)
{
    const struct unpacked_cursor *cursor = (struct unpacked_cursor *)base;
    if (!cursor->section) {
        sqlite3_result_value(call, sqlite3_column_value(cursor->search.plain, column));
        return SQLITE_OK;
    }
    struct value value = columns_get(&cursor->section->columns, cursor->row, (size_t)column);
    if (value.type == VALUE_INTEGER)
        sqlite3_result_int64(call, value.integer);
    else if (value.type == VALUE_TEXT)
        sqlite3_result_text64(call, value.text.data, value.text.size, SQLITE_TRANSIENT,
                              SQLITE_UTF8);
    return SQLITE_OK;
}

bool detail_add_unpacked_tables(struct store *store, struct error *error)
{
    static const sqlite3_module module = {.xConnect = connect,
                                          .xBestIndex = best_index,
                                          .xDisconnect = disconnect,
                                          .xOpen = open_cursor,
                                          .xClose = close_cursor,
                                          .xFilter = filter,
                                          .xNext = next,
                                          .xEof = is_at_end,
                                          .xColumn = give_column};
    for (const struct detail_table *table = detail_tables; table->name; table++) {
        AUTO(buffer) name = {0};
        buffer_printf(&name, "all_%s", table->name);
        if (sqlite3_create_module(store->db, buffer_string(&name), &module, store->context) !=
            SQLITE_OK)
            return store_fail(store, error);
    }
    return true;
}
