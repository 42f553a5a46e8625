/* The tables that hold a run's detail, as the code that packs and unpacks them sees them. */
#pragma once

#include "base/columns.h"
#include "store/connection.h"

enum { MOST_DETAIL_COLUMNS = 16 };

struct detail_table {
    const char *name;
    /* Rows are packed apart for each value of the second column of the key, such as a metric, so
     * that a reader unpacks only what it asks for. */
    bool has_sections;
};

/* And then one without a name. The key of each starts with run_id. */
extern const struct detail_table detail_tables[];

/* There must be one. */
const struct detail_table *detail_table_named(const char *name);

/* The columns that such a table stores. */
struct detail_shape {
    const struct detail_table *table;
    struct rows columns;             /* name, type and pk */
    size_t key[MOST_DETAIL_COLUMNS]; /* positions of columns */
    size_t key_size;
};

bool detail_shape_read(struct detail_shape *shape, struct store *store,
                       const struct detail_table *table, struct error *error);
void detail_shape_free(struct detail_shape *shape);
/* No rows, but these columns. */
struct columns detail_columns(const struct detail_shape *shape);
/* A query for the plain rows, in order, that have the first `count` parts of the key as parameters.
 */
void detail_add_select(struct buffer *sql, const struct detail_shape *shape, size_t count);

/* Gives the connection a table all_NAME for each, with its plain and its packed rows. */
bool detail_add_unpacked_tables(struct store *store, struct error *error);
