/* The entry point of libprofdb.so, which is the only symbol that it exports. */
#include "sqlext/functions.h"

enum { OLDEST_SQLITE = 3040000 };

SQLITE_EXTENSION_INIT1

__attribute__((visibility("default"))) int sqlite3_profdb_init(sqlite3 *db, char **message,
                                                               const sqlite3_api_routines *api);

int sqlite3_profdb_init(sqlite3 *db, char **message, const sqlite3_api_routines *api)
{
    SQLITE_EXTENSION_INIT2(api)
    if (sqlite3_libversion_number() < OLDEST_SQLITE) {
        *message = sqlite3_mprintf("profdb needs SQLite 3.40 or later, and this is %s",
                                   sqlite3_libversion());
        return SQLITE_ERROR;
    }
    return add_scalar_functions(db) ?: add_table_functions(db, NULL);
}
