#include "store/migrate.h"

#include "base/buffer.h"
#include "embedded.h"
#include "profile/symbol.h"
#include "store/connection.h"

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

/* renewed_name(name), renewed_stable_name(name) or renewed_stable_key(name, module). */
static void renew(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    AUTO(buffer) name = {0};
    AUTO(buffer) stable = {0};
    symbol_names(text_of((const char *)sqlite3_value_text(arguments[0])), SYMBOL_LABEL, &name,
                 &stable);
    if (count > 1)
        sqlite3_result_int64(call, stable_key_of(buffer_text(&name), buffer_text(&stable),
                                                 (const char *)sqlite3_value_text(arguments[1])));
    else
        sqlite3_result_text(call, buffer_string(sqlite3_user_data(call) ? &stable : &name), -1,
                            SQLITE_TRANSIENT);
}

static bool learn_what_version_1_lacks(struct store *store, struct error *error)
{
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3 *db = store->db;
    if (sqlite3_create_function(db, "renewed_name", 1, flags, NULL, renew, NULL, NULL) ||
        sqlite3_create_function(db, "renewed_stable_name", 1, flags, store, renew, NULL, NULL) ||
        sqlite3_create_function(db, "renewed_stable_key", 2, flags, NULL, renew, NULL, NULL))
        return store_fail(store, error);
    return store_query(store, schema_version_1_facts, NULL, NULL, error);
}

bool migrate(struct store *store, int version, struct error *error)
{
    if (version == schema_version())
        return true;
    store->migrated_from = version;
    for (; schema_migrations[version]; version++)
        if ((version == 1 && !learn_what_version_1_lacks(store, error)) ||
            !store_query(store, schema_migrations[version], NULL, NULL, error))
            return false;
    AUTO(buffer) stamp = {0}; /* a pragma takes no parameters */
    buffer_printf(&stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                  version);
    return store_query(store, schema_views, NULL, NULL, error) &&
           store_query(store, buffer_string(&stamp), NULL, NULL, error);
}

bool migrate_in_appearance(struct store *store, int version, struct error *error)
{
    AUTO(rows) renewed = {0};
    return version == schema_version() ||
           (learn_what_version_1_lacks(store, error) &&
            store_query(store, schema_version_1_any_renewed, NULL, &renewed, error) &&
            (!rows_count(&renewed) ||
             store_query(store, schema_version_1_stand_in_for_functions, NULL, NULL, error)) &&
            store_query(store, schema_version_1_stand_ins, NULL, NULL, error));
}
