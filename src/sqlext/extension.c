/* The entry point of libprofdb.so, which is the only symbol that it exports. */
#include "base/utf8.h"
#include "embedded.h"
#include "sqlext/functions.h"
#include "store/archive.h"
#include "store/detail.h"
#include "store/migrate.h"

enum { OLDEST_SQLITE = 3040000 };

SQLITE_EXTENSION_INIT1

/* SQLite has no warnings, and neither the shell nor Python shows its log. */
static void say_note(struct context *context, const char *line)
{
    (void)context;
    AUTO(buffer) safe = {0};
    utf8_add_printable(&safe, text_of(line));
    fprintf(stderr, "profdb: %s\n", buffer_string(&safe));
}

static struct context front = {.on_note = say_note};

/* Runs may be archived at any time, so the overlay is laid whether or not one is. */
static void read_archives(sqlite3 *db)
{
    struct store host = {.db = db, .path = "", .context = &front};
    struct error error;
    AUTO(rows) found = {0};
    AUTO(rows) overlay = {0};
    if (!store_query(&host, sql_sqlext_host,
                     PARAMETERS({"newest", value_integer(schema_version())}), &found, &error) ||
        (rows_count(&found) &&
         !(store_query(&host, "PRAGMA query_only = OFF", NULL, NULL, &error) &&
           detail_add_unpacked_tables(&host, &error) &&
           store_lay_overlay(&host, &overlay, &error))))
        note(&front, "warning: the views cannot read archived runs: %s", error.cause);
    if (rows_count(&found) && rows_integer(&found, 0, "query_only"))
        store_query(&host, "PRAGMA query_only = ON", NULL, NULL, &error);
    statements_free(&host.statements);
}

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
    int status = add_scalar_functions(db) ?: add_table_functions(db, &front);
    if (status == SQLITE_OK) /* else the library is unloaded, with the tables under the views */
        read_archives(db);
    return status;
}
