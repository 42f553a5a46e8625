#include "store/bulk.h"

#include "base/buffer.h"
#include "store/connection.h"

enum { ROWS_A_STATEMENT = 64 };

/* Whether the value has to be bound, given the one that is. Notes it as bound. */
static bool is_news(struct value *bound, const struct value *value)
{
    if (bound->type == value->type &&
        (value->type == VALUE_NULL ||
         (value->type == VALUE_INTEGER && bound->integer == value->integer)))
        return false;
    bound->type = value->type;
    bound->integer = value->type == VALUE_INTEGER ? value->integer : 0;
    return true;
}

/* Inserts the items from `first` up to `end`, which is a whole number of statements away. */
static bool insert_range(struct store *store, const struct bulk *bulk, size_t first, size_t end,
                         int rows, struct error *error)
{
    if (first == end)
        return true;
    struct text once = text_between(bulk->sql, strrchr(bulk->sql, ';'));
    struct text marks = text_between(text_find_last(once, "("), text_end(once));
    AUTO(buffer) sql = {0};
    buffer_add_text(&sql, once);
    for (int row = 1; row < rows; row++) {
        buffer_add(&sql, ",");
        buffer_add_text(&sql, marks);
    }
    AUTO_STATEMENT *statement = NULL;
    if (!statement_prepare(store, buffer_string(&sql), &statement, error))
        return false;

    int columns = sqlite3_bind_parameter_count(statement) / rows;
    /* A statement keeps its bindings, and most columns repeat a number from row to row. */
    AUTO_FREE struct value *bound = allocate((size_t)rows * (size_t)columns, sizeof *bound);
    for (size_t at = first; at < end;) {
        for (int row = 0; row < rows; row++, at++) {
            struct value values[BULK_MOST_COLUMNS];
            bulk->describe(bulk->context, bulk->order ? bulk->order[at] : (uint32_t)at, values);
            for (int column = 0, position = row * columns; column < columns; column++, position++)
                if (is_news(&bound[position], &values[column]))
                    statement_bind(statement, position + 1, values[column]);
        }
        sqlite3_step(statement);
        if (sqlite3_reset(statement) != SQLITE_OK)
            return store_fail(store, error);
    }
    return true;
}

bool store_insert(struct store *store, struct bulk bulk, struct error *error)
{
    size_t rest = bulk.count % ROWS_A_STATEMENT;
    return insert_range(store, &bulk, 0, bulk.count - rest, ROWS_A_STATEMENT, error) &&
           insert_range(store, &bulk, bulk.count - rest, bulk.count, 1, error);
}
