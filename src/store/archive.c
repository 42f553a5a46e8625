#include "store/archive.h"

#include "embedded.h"
#include "store/sections.h"

struct packing {
    struct detail_shape shape;
    VECTOR(struct columns) sections;
};

static void packing_free(struct packing *self)
{
    FOR_EACH (section, &self->sections)
        columns_free(section);
    free(self->sections.items);
    detail_shape_free(&self->shape);
}

static struct value section_of(const struct packing *self, const struct columns *section)
{
    return self->shape.table->has_sections ? columns_get(section, 0, self->shape.key[1])
                                           : value_integer(0);
}

static void add_row(struct packing *self, const struct value *cells)
{
    if (!self->sections.count ||
        (self->shape.table->has_sections &&
         value_compare(cells[self->shape.key[1]], section_of(self, vector_last(&self->sections)))))
        vector_push(&self->sections, detail_columns(&self->shape));
    columns_add_row(vector_last(&self->sections), cells);
}

static bool take_batch(void *context, struct rows *batch, bool is_last)
{
    (void)is_last;
    for (size_t row = 0; row < rows_count(batch); row++)
        add_row(context, rows_row(batch, row));
    return true;
}

/* No other copy of the rows stays, so this makes sure that they would come back. */
static bool unpacks_alike(const struct packing *self, const struct columns *section,
                          struct text packed)
{
    AUTO(columns) again = detail_columns(&self->shape);
    return columns_unpack(&again, packed) && columns_equal(section, &again);
}

static bool write_sections(const struct packing *self, struct store *store, struct error *error)
{
    const char *table = self->shape.table->name;
    FOR_EACH (section, &self->sections) {
        AUTO(buffer) packed = {0};
        if (!columns_pack(section, &packed, error))
            return false;
        if (!unpacks_alike(self, section, buffer_text(&packed)))
            return fail(error, "the run's %s cannot be packed without loss", table);
        if (!store_query(store, sql_archive_add,
                         PARAMETERS({"run", columns_get(section, 0, self->shape.key[0])},
                                    {"table", value_text(table)},
                                    {"section", section_of(self, section)},
                                    {"rows", value_integer((int64_t)section->rows)},
                                    {"packed", value_blob(buffer_text(&packed))}),
                         NULL, error))
            return false;
    }
    return true;
}

static bool pack_table(struct store *store, const struct detail_table *table, int64_t run,
                       struct error *error)
{
    AUTO(packing) self = {0};
    AUTO(buffer) sql = {0};
    if (!detail_shape_read(&self.shape, store, table, error))
        return false;
    detail_add_select(&sql, &self.shape, 1);
    return store_stream(store, buffer_string(&sql), PARAMETERS({"key0", value_integer(run)}),
                        (struct row_sink){take_batch, &self}, error) &&
           write_sections(&self, store, error);
}

bool store_pack(struct store *store, struct bulk rows, struct error *error)
{
    const char *name = rows.sealed_as == SEALED_FRAMES ? "frames" : "frame_costs";
    AUTO(packing) self = {0};
    AUTO(rows) row = {0};
    if (!detail_shape_read(&self.shape, store, detail_table_named(name), error))
        return false;
    for (uint32_t at = 0; at < rows.count; at++) {
        row.cells.count = 0;
        rows.describe(rows.context, rows.order ? rows.order[at] : at, &row);
        if (row.cells.count != rows_count(&self.shape.columns))
            return fail(error, "the table %s has columns that profdb did not make", name);
        add_row(&self, row.cells.items);
        *rows.seal += seal_of_row(rows.sealed_as, row.cells.items, row.cells.count);
    }
    return write_sections(&self, store, error);
}

bool store_visit_packed(struct store *store, int64_t run, const char *table,
                        struct section_visitor visitor, struct error *error)
{
    AUTO(detail_shape) shape = {0};
    AUTO(rows) ids = {0};
    if (!detail_shape_read(&shape, store, detail_table_named(table), error) ||
        !store_query(store, sql_archive_sections_of_run,
                     PARAMETERS({"run", value_integer(run)}, {"table", value_text(table)}), &ids,
                     error))
        return false;
    for (size_t row = 0; row < rows_count(&ids); row++) {
        AUTO(sections) sections = {0};
        const struct section *section =
            sections_get(&sections, store, &shape, rows_integer(&ids, row, "id"), error);
        if (!section) {
            store->last_failure = SQLITE_CORRUPT_VTAB;
            return false;
        }
        visitor.visit(visitor.context, &section->columns);
    }
    return true;
}

static bool delete_plain_rows(struct store *store, const struct detail_table *table, int64_t run,
                              struct error *error)
{
    AUTO(buffer) sql = {0};
    buffer_printf(&sql, "DELETE FROM %s WHERE run_id = :run", table->name);
    return store_query(store, buffer_string(&sql), PARAMETERS({"run", value_integer(run)}), NULL,
                       error);
}

bool store_archive_run(struct store *store, int64_t run, struct error *error)
{
    for (const struct detail_table *table = detail_tables; table->name; table++)
        if (!pack_table(store, table, run, error) || !delete_plain_rows(store, table, run, error))
            return false;
    return store_query(store, sql_archive_mark_archived, PARAMETERS({"run", value_integer(run)}),
                       NULL, error);
}

bool store_any_archived(struct store *store, struct value runs, bool *any, struct error *error)
{
    AUTO(rows) found = {0};
    bool ok = store_query(store, sql_archive_any, PARAMETERS({"runs", runs}), &found, error);
    *any = rows_count(&found);
    return ok;
}

static bool unpack_table(struct store *store, const struct detail_table *table, int64_t run,
                         struct error *error)
{
    AUTO(buffer) sql = {0};
    buffer_printf(&sql, "INSERT INTO %s SELECT * FROM all_%s WHERE run_id = :run", table->name,
                  table->name);
    return store_query(store, buffer_string(&sql), PARAMETERS({"run", value_integer(run)}), NULL,
                       error);
}

bool store_restore_run(struct store *store, int64_t run, struct error *error)
{
    bool is_archived;
    if (!store_any_archived(store, value_integer(run), &is_archived, error))
        return false;
    if (!is_archived)
        return true;
    for (const struct detail_table *table = detail_tables; table->name; table++)
        if (!unpack_table(store, table, run, error))
            return false;
    return store_query(store, sql_archive_mark_restored, PARAMETERS({"run", value_integer(run)}),
                       NULL, error);
}

static bool run_each(struct store *store, const struct rows *rows, const char *column,
                     struct error *error)
{
    for (size_t row = 0; row < rows_count(rows); row++)
        if (!store_query(store, rows_string(rows, row, column), NULL, NULL, error))
            return false;
    return true;
}

bool store_lay_overlay(struct store *store, struct rows *overlay, struct error *error)
{
    return store_query(store, sql_archive_connect, NULL, NULL, error) &&
           store_query(store, sql_archive_overlay, NULL, overlay, error) &&
           run_each(store, overlay, "lay", error);
}

bool store_lift_overlay(struct store *store, const struct rows *overlay, struct error *error)
{
    return run_each(store, overlay, "lift", error);
}

bool store_expect_archived(struct store *store, struct value runs, struct error *error)
{
    AUTO(rows) overlay = {0};
    if (store->sees_archives || store->access != STORE_READ)
        return true;
    return store_any_archived(store, runs, &store->sees_archives, error) &&
           (!store->sees_archives || store_lay_overlay(store, &overlay, error));
}
