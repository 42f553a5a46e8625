#include "store/bulk.h"

#include "base/buffer.h"
#include "base/pipeline.h"
#include "store/connection.h"

#include <assert.h>
#include <sys/param.h>

enum { ROWS_A_STATEMENT = 64, FEWEST_BATCHES = 32, MOST_STATEMENTS_A_BATCH = 32 };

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
    sqlite3_stmt *statement;
    size_t parameters;
    struct value *bound; /* a statement keeps its bindings, and most of them repeat */
    struct error *error;
};

struct batch {
    struct range items; /* a whole number of statements */
    struct rows rows;
    uint64_t seal;
};

static void insertion_free(struct insertion *insertion)
{
    sqlite3_finalize(insertion->statement);
    free(insertion->bound);
}

static void describe_batch(void *context, void *job)
{
    const struct bulk *bulk = ((const struct insertion *)context)->bulk;
    struct batch *batch = job;
    batch->rows.cells.count = 0;
    arena_free(&batch->rows.arena);
    batch->seal = 0;
    for (size_t at = batch->items.first; at < batch->items.end; at++) {
        size_t first = batch->rows.cells.count;
        bulk->describe(bulk->context, bulk->order ? bulk->order[at] : (uint32_t)at, &batch->rows);
        if (bulk->sealed_as)
            batch->seal += seal_of_row(bulk->sealed_as, batch->rows.cells.items + first,
                                       batch->rows.cells.count - first);
    }
}

static bool insert_batch(void *context, void *job)
{
    struct insertion *insertion = context;
    const struct batch *batch = job;
    const struct value *value = batch->rows.cells.items, *end = value + batch->rows.cells.count;
    assert(batch->rows.cells.count % insertion->parameters == 0);
    if (insertion->bulk->sealed_as)
        *insertion->bulk->seal += batch->seal;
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
    rows_free(&((struct batch *)job)->rows);
}

/* Each batch costs a change of threads, but the first is described while nothing is inserted. */
static size_t batch_size(const struct bulk *bulk)
{
    size_t statements = 1 + bulk->count / ROWS_A_STATEMENT / FEWEST_BATCHES;
    return MIN(statements, MOST_STATEMENTS_A_BATCH) * ROWS_A_STATEMENT;
}

static bool insert_range(struct store *store, const struct bulk *bulk, struct range items,
                         size_t rows, struct error *error)
{
    if (items.first == items.end)
        return true;
    struct text once = text_between(bulk->sql, strrchr(bulk->sql, ';'));
    struct text marks = text_between(text_find_last(once, "("), text_end(once));
    AUTO(buffer) sql = {0};
    buffer_add_text(&sql, once);
    for (size_t row = 1; row < rows; row++) {
        buffer_add(&sql, ",");
        buffer_add_text(&sql, marks);
    }
    AUTO(insertion) insertion = {store, bulk, .error = error};
    if (!statement_prepare(store, buffer_string(&sql), &insertion.statement, error))
        return false;
    insertion.parameters = (size_t)sqlite3_bind_parameter_count(insertion.statement);

    insertion.bound = allocate(insertion.parameters, sizeof *insertion.bound);
    return pipeline_run((struct pipeline){&insertion, sizeof(struct batch), .work = describe_batch,
                                          .fold = insert_batch, .release = release_batch,
                                          .most_threads = 2, .items = items,
                                          .batch_size = batch_size(bulk)});
}

bool store_insert(struct store *store, struct bulk bulk, struct error *error)
{
    size_t most = bulk.count - bulk.count % ROWS_A_STATEMENT;
    return insert_range(store, &bulk, (struct range){0, most}, ROWS_A_STATEMENT, error) &&
           insert_range(store, &bulk, (struct range){most, bulk.count}, 1, error);
}
