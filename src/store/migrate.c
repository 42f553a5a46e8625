#include "store/migrate.h"

#include "base/buffer.h"
#include "embedded.h"
#include "profile/symbol.h"
#include "store/archive.h"
#include "store/clashes.h"
#include "store/repair.h"
#include "store/seal.h"
#include "store/write_records.h"

enum { APPLICATION_ID = 0x50524F46 }; /* "PROF" */

int schema_version(void)
{
    int version = 0;
    while (schema_migrations[version])
        version++;
    return version;
}

bool migrate_find_version(struct store *store, int *version, struct error *error)
{
    AUTO(rows) identity = {0};
    if (!store_query(store, sql_open_identify, NULL, &identity, error))
        return false;
    int64_t application = rows_integer(&identity, 0, "application_id");
    *version = (int)rows_integer(&identity, 0, "user_version");
    if (!application && !*version && !rows_integer(&identity, 0, "objects"))
        return true;
    if (application != APPLICATION_ID || *version < 1)
        fail(error, "not a profdb warehouse: it is some other program's SQLite database");
    else if (*version > schema_version())
        fail(error,
             "written by a newer profdb: its format is version %d, and this one reads up to %d",
             *version, schema_version());
    else
        return true;
    return fail_in(error, store->path);
}

/* renewed_name(text, kind), renewed_stable_name(text, kind), renewed_stable_key(text, kind,
 * module). */
static void renew(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    AUTO(buffer) name = {0};
    AUTO(buffer) stable = {0};
    symbol_names(text_of((const char *)sqlite3_value_text(arguments[0])),
                 (enum symbol_kind)sqlite3_value_int(arguments[1]), &name, &stable);
    if (count > 2)
        sqlite3_result_int64(call, stable_key_of(buffer_text(&name), buffer_text(&stable),
                                                 (const char *)sqlite3_value_text(arguments[2])));
    else
        sqlite3_result_text(call, buffer_string(sqlite3_user_data(call) ? &stable : &name), -1,
                            SQLITE_TRANSIENT);
}

static bool renew_names(struct store *store, struct error *error)
{
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3 *db = store->db;
    if (sqlite3_create_function(db, "renewed_name", 2, flags, NULL, renew, NULL, NULL) ||
        sqlite3_create_function(db, "renewed_stable_name", 2, flags, store, renew, NULL, NULL) ||
        sqlite3_create_function(db, "renewed_stable_key", 3, flags, NULL, renew, NULL, NULL))
        return store_fail(store, error);
    return store_query(store, sql_migrate_renew_names, NULL, NULL, error);
}

/* A damaged run must not stop the migration. It only cannot tell. */
static bool find_nesting_in(struct store *store, int64_t run, struct error *error)
{
    AUTO_PROFILE *profile = store_read_run(store, run, PART_CALLS | PART_STACKS, error);
    AUTO(identities) ids = {0};
    if (!profile)
        return store_query(store, sql_migrate_forget_nesting,
                           PARAMETERS({"run", value_integer(run)}), NULL, error);
    return store_find_identities(store, profile, &ids, error) &&
           store_write_nesting(store, run, profile, &ids, error);
}

static bool find_nesting(struct store *store, struct error *error)
{
    AUTO(rows) runs = {0};
    AUTO(rows) overlay = {0};
    bool ok = store_query(store, sql_migrate_runs_with_namesakes, NULL, &runs, error) &&
              store_lay_overlay(store, &overlay, error);
    for (size_t row = 0; ok && row < rows_count(&runs); row++)
        ok = find_nesting_in(store, rows_integer(&runs, row, "id"), error);
    return ok && store_lift_overlay(store, &overlay, error);
}

/* A run whose archive is damaged gets no seal, and needs none to be found out. */
static bool seal_runs(struct store *store, struct error *error)
{
    AUTO(runs) all = {0};
    AUTO(rows) overlay = {0};
    if (!store_list_runs(store, NULL, NULL, &all, error) ||
        !store_lay_overlay(store, &overlay, error))
        return false;
    FOR_EACH (run, &all.list)
        if (!store_seal_run(store, run->id, error) && !store_met_damage(store))
            return false;
    return store_lift_overlay(store, &overlay, error);
}

/* What SQL alone cannot do for a file that is older than `version`. The steps run in this order
 * once the tables and views are all of today's version, so they can use the whole store. */
static const struct {
    int version;
    bool (*run)(struct store *store, struct error *error);
} steps[] = {
    {3, renew_names},
    {3, repair_runs},
    {3, find_nesting},
    {3, seal_runs}, /* after all that change a run */
};

bool migrate_tables(struct store *store, int from, int to, struct error *error)
{
    for (int version = from; version < to; version++)
        if (!store_query(store, schema_migrations[version], NULL, NULL, error))
            return false;
    return true;
}

bool migrate(struct store *store, struct error *error)
{
    int version;
    if (!store_query(store, "BEGIN IMMEDIATE", NULL, NULL, error) ||
        !migrate_find_version(store, &version, error))
        return false;
    if (version == schema_version())
        return true;
    store->migrated_from = version;
    AUTO(buffer) afterwards = {0};
    if ((version && !clashes_avoid(store, version, &afterwards, error)) ||
        !migrate_tables(store, version, schema_version(), error) ||
        !store_query(store, schema_views, NULL, NULL, error) ||
        !store_query(store, buffer_string(&afterwards), NULL, NULL, error))
        return false;
    for (size_t i = 0; version && i < COUNT_OF(steps); i++)
        if (version < steps[i].version && !steps[i].run(store, error))
            return false;
    AUTO(buffer) stamp = {0}; /* a pragma takes no parameters */
    buffer_printf(&stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                  schema_version());
    return store_query(store, buffer_string(&stamp), NULL, NULL, error);
}
