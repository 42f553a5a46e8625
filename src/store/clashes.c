#include "store/clashes.h"

#include "embedded.h"
#include "store/migrate.h"

static bool run(struct store *store, const char *sql, struct error *error)
{
    return store_query(store, sql, NULL, NULL, error);
}

/* Builds the schema in an empty database, to see its names at that version and today. */
static bool learn_names(struct context *context, int version, struct rows *had, struct rows *wanted,
                        struct error *error)
{
    AUTO_STORE *model = allocate(1, sizeof *model);
    *model = (struct store){NULL, "temporary warehouse", context, STORE_CREATE};
    return store_connect(model, NULL, SQLITE_OPEN_READWRITE, error) &&
           migrate_tables(model, 0, version, error) &&
           store_query(model, sql_migrate_names, NULL, had, error) &&
           migrate_tables(model, version, schema_version(), error) &&
           run(model, schema_views, error) &&
           store_query(model, sql_migrate_names, PARAMETERS({"with_modules", value_integer(true)}),
                       wanted, error);
}

static bool rename_all(struct store *store, const struct parameter *names, struct error *error)
{
    for (;;) {
        AUTO(rows) clash = {0};
        if (!store_query(store, sql_migrate_next_clash, names, &clash, error))
            return false;
        if (!rows_count(&clash))
            return true;
        /* This fails for a view that needs an extension, which is renamed all the same. */
        sqlite3_exec(store->db, rows_string(&clash, 0, "stand_in"), NULL, NULL, NULL);
        if (!run(store, rows_string(&clash, 0, "renaming"), error))
            return false;
        buffer_printf(&store->renamed, "; your %s %s is now %s", rows_string(&clash, 0, "type"),
                      rows_string(&clash, 0, "name"), rows_string(&clash, 0, "new_name"));
    }
}

bool clashes_avoid(struct store *store, int version, struct buffer *afterwards, struct error *error)
{
    AUTO(rows) had = {0};
    AUTO(rows) wanted = {0};
    AUTO(rows) views = {0};
    AUTO(rows) old = {0};
    if (!learn_names(store->context, version, &had, &wanted, error) ||
        !store_query(store, sql_migrate_released_views,
                     PARAMETERS({"version", value_integer(version)}), &views, error))
        return false;
    const struct parameter *names =
        PARAMETERS({"had", rows_get(&had, 0, "names")}, {"wanted", rows_get(&wanted, 0, "names")},
                   {"views", rows_get(&views, 0, "names")});
    /* With this pragma, ALTER TABLE passes over the views that it cannot make sense of. */
    if (!run(store, "PRAGMA writable_schema = ON", error) || !rename_all(store, names, error) ||
        !run(store, "PRAGMA writable_schema = OFF", error) ||
        !store_query(store, sql_migrate_old_views, names, &old, error))
        return false;
    buffer_add(afterwards, rows_string(&old, 0, "triggers"));
    return run(store, rows_string(&old, 0, "dropping"), error);
}
