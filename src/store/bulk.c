#include "store/bulk.h"

#include "base/buffer.h"
#include "base/pipeline.h"
#include "store/connection.h"

enum { ROWS_A_STATEMENT = 64, ROWS_A_BATCH = 64 * ROWS_A_STATEMENT };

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

/* While one thread inserts a batch of rows, another gathers the values of the next. */
struct insertion {
    struct store *store;
    const struct bulk *bulk;
    size_t next, end; /* items; a whole number of statements apart */
    sqlite3_stmt *statement;
    size_t columns, parameters;
    struct value *bound; /* a statement keeps its bindings, and most columns repeat a number from
                            row to row */
    struct error *error;
};

struct batch {
    size_t first, count;
    struct value *values;
};

static void insertion_free(struct insertion *insertion)
{
    sqlite3_finalize(insertion->statement);
    free(insertion->bound);
}

static bool take_batch(void *context, void *job)
{
    struct insertion *insertion = context;
    struct batch *batch = job;
    size_t left = insertion->end - insertion->next;
    batch->first = insertion->next;
    insertion->next += batch->count = left < ROWS_A_BATCH ? left : ROWS_A_BATCH;
    return left;
}

static void describe_batch(void *context, void *job)
{
    const struct insertion *insertion = context;
    const struct bulk *bulk = insertion->bulk;
    struct batch *batch = job;
    if (!batch->values) /* the first that a thread takes is its largest */
        batch->values =
            allocate(batch->count * insertion->columns + BULK_MOST_COLUMNS, sizeof *batch->values);
    for (size_t row = 0, at = batch->first; row < batch->count; row++, at++)
        bulk->describe(bulk->context, bulk->order ? bulk->order[at] : (uint32_t)at,
                       &batch->values[row * insertion->columns]);
}

static bool insert_batch(void *context, void *job)
{
    struct insertion *insertion = context;
    const struct batch *batch = job;
    const struct value *value = batch->values, *end = value + batch->count * insertion->columns;
    while (value < end) {
        for (size_t position = 0; position < insertion->parameters; position++, value++)
            if (is_news(&insertion->bound[position], value))
                statement_bind(insertion->statement, (int)position + 1, *value);
        sqlite3_step(insertion->statement);
        if (sqlite3_reset(insertion->statement) != SQLITE_OK)
            return store_fail(insertion->store, insertion->error);
    }
    return true;
}

static void release_batch(void *job)
{
    free(((struct batch *)job)->values);
}

static bool insert_range(struct store *store, const struct bulk *bulk, size_t first, size_t end,
                         size_t rows, struct error *error)
{
    if (first == end)
        return true;
    struct text once = text_between(bulk->sql, strrchr(bulk->sql, ';'));
    struct text marks = text_between(text_find_last(once, "("), text_end(once));
    AUTO(buffer) sql = {0};
    buffer_add_text(&sql, once);
    for (size_t row = 1; row < rows; row++) {
        buffer_add(&sql, ",");
        buffer_add_text(&sql, marks);
    }
    AUTO(insertion) insertion = {store, bulk, first, end, .error = error};
    if (!statement_prepare(store, buffer_string(&sql), &insertion.statement, error))
        return false;
    insertion.parameters = (size_t)sqlite3_bind_parameter_count(insertion.statement);
    insertion.columns = insertion.parameters / rows;
    insertion.bound = allocate(insertion.parameters, sizeof *insertion.bound);
    return pipeline_run((struct pipeline){&insertion, sizeof(struct batch), take_batch,
                                          describe_batch, insert_batch, release_batch,
                                          .most_threads = end - first > ROWS_A_BATCH ? 2 : 1});
}

bool store_insert(struct store *store, struct bulk bulk, struct error *error)
{
    size_t rest = bulk.count % ROWS_A_STATEMENT;
    return insert_range(store, &bulk, 0, bulk.count - rest, ROWS_A_STATEMENT, error) &&
           insert_range(store, &bulk, bulk.count - rest, bulk.count, 1, error);
}
