#include "store/migrate.h"

#include "base/buffer.h"
#include "embedded.h"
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

bool migrate(struct store *store, int version, struct error *error)
{
    if (version == schema_version())
        return true;
    store->migrated_from = version;
    if (!store_query(store, schema_version_1_facts, NULL, NULL, error))
        return false;
    while (schema_migrations[version])
        if (!store_query(store, schema_migrations[version++], NULL, NULL, error))
            return false;
    AUTO(buffer) stamp = {0}; /* a pragma takes no parameters */
    buffer_printf(&stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
                  version);
    return store_query(store, schema_views, NULL, NULL, error) &&
           store_query(store, buffer_string(&stamp), NULL, NULL, error);
}

bool migrate_in_appearance(struct store *store, int version, struct error *error)
{
    return version == schema_version() ||
           (store_query(store, schema_version_1_facts, NULL, NULL, error) &&
            store_query(store, schema_version_1_stand_ins, NULL, NULL, error));
}
