#include "store/detail.h"

#include "embedded.h"

const struct detail_table detail_tables[] = {
    {"blocks"},      {"edges", true},       {"frames"},           {"place_spans"},       {"probes"},
    {"pgo_records"}, {"block_costs", true}, {"edge_costs", true}, {"frame_costs", true}, {0},
};

const struct detail_table *detail_table_named(const char *name)
{
    const struct detail_table *table = detail_tables;
    while (strcmp(table->name, name) != 0)
        table++;
    return table;
}

bool detail_shape_read(struct detail_shape *shape, struct store *store,
                       const struct detail_table *table, struct error *error)
{
    *shape = (struct detail_shape){table};
    if (!store_query(store, sql_archive_columns, PARAMETERS({"table", value_text(table->name)}),
                     &shape->columns, error))
        return false;
    if (rows_count(&shape->columns) > MOST_DETAIL_COLUMNS)
        return fail(error, "the table %s has columns that profdb did not make", table->name);
    for (size_t column = 0; column < rows_count(&shape->columns); column++) {
        int64_t place = rows_integer(&shape->columns, column, "pk");
        if (place)
            shape->key[place - 1] = column;
        shape->key_size += place != 0;
    }
    return true;
}

void detail_shape_free(struct detail_shape *shape)
{
    rows_free(&shape->columns);
}

struct columns detail_columns(const struct detail_shape *shape)
{
    struct columns columns = {0};
    for (size_t i = 0; i < rows_count(&shape->columns); i++)
        columns_add_column(&columns, same_string(rows_string(&shape->columns, i, "type"), "TEXT"));
    return columns;
}

void detail_add_select(struct buffer *sql, const struct detail_shape *shape, size_t count)
{
    const struct rows *columns = &shape->columns;
    for (size_t i = 0; i < rows_count(columns); i++)
        buffer_printf(sql, "%s %s", i ? "," : "SELECT", rows_string(columns, i, "name"));
    buffer_printf(sql, " FROM main.%s", shape->table->name);
    for (size_t i = 0; i < count; i++)
        buffer_printf(sql, " %s %s = :key%zu", i ? "AND" : "WHERE",
                      rows_string(columns, shape->key[i], "name"), i);
    for (size_t i = 0; i < shape->key_size; i++)
        buffer_printf(sql, "%s %s", i ? "," : " ORDER BY",
                      rows_string(columns, shape->key[i], "name"));
}
