/* Opening and closing a warehouse, waiting for others, and explaining what goes wrong with it. */
#include "base/buffer.h"
#include "base/tempfile.h"
#include "embedded.h"
#include "store/copy.h"
#include "store/detail.h"
#include "store/migrate.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PAUSE_MS = 20, PAUSES_A_SECOND = 1000 / PAUSE_MS };

static int wait_for_lock(void *argument, int pauses)
{
    struct store *store = argument;
    if (pauses == PAUSES_A_SECOND / 2 && !store->said_waiting) {
        store->said_waiting = true;
        note(store->context, "waiting for another process to finish with %s", store->path);
    }
    return pauses / PAUSES_A_SECOND < store->context->patience && sqlite3_sleep(PAUSE_MS) >= 0;
}

bool store_check_unchanged(struct store *store, struct error *error)
{
    if (!store->has_no_lock)
        return true;
    struct stamp now = stamp_of(store->path);
    return memcmp(now.of_file, store->stamp.of_file, sizeof now.of_file) == 0 ||
           fail_for(error, store->path,
                    "it was written to while it was read, and in WAL mode a reader needs write "
                    "access to the folder to prevent that: try again");
}

bool store_fail(struct store *store, struct error *error)
{
    int code = sqlite3_extended_errcode(store->db), cause = sqlite3_system_errno(store->db);
    store->last_failure = code;
    if (!store_check_unchanged(store, error))
        return false;
    fail(error, "%s", sqlite3_errmsg(store->db));
    /* In WAL mode, a read-only mount shows as a log that cannot be opened. */
    if (code == SQLITE_CANTOPEN && store->access != STORE_READ &&
        sqlite3_db_readonly(store->db, "main") == 1)
        code = SQLITE_READONLY;
    /* A reader may have a view in place of the table. */
    if (store->access == STORE_READ && text_starts(text_of(error->cause), "cannot modify"))
        code = SQLITE_READONLY;
    switch (code & 0xFF) {
    case SQLITE_NOTADB:
        fail(error, "not a profdb warehouse: it is not an SQLite database");
        break;
    case SQLITE_BUSY:
        fail_more(error, ": another process has held it for longer than PROFDB_TIMEOUT");
        break;
    case SQLITE_READONLY:
        if (code == SQLITE_READONLY_ROLLBACK)
            fail(error, "a write was interrupted, and undoing it needs write access");
        else if (store->access == STORE_READ)
            return fail(error, "the statement would write: add --write to allow that");
        else
            fail(error, "cannot write: the warehouse or its folder is read-only");
        break;
    case SQLITE_CANTOPEN:
    case SQLITE_IOERR:
        if (cause)
            fail_more(error, ": %s", strerror(cause));
        break;
    case SQLITE_FULL:
    case SQLITE_CORRUPT:
        break;
    default: /* the statement's fault, not the file's */
        return false;
    }
    return fail_in(error, store->path);
}

static bool run(struct store *store, const char *sql, struct error *error)
{
    return store_query(store, sql, NULL, NULL, error);
}

/* The connection's write-ahead log, whether or not there is one. */
static const char *log_path(sqlite3 *db)
{
    return sqlite3_filename_wal(sqlite3_db_filename(db, "main")) ?: "";
}

/* Reading a file in WAL mode makes an empty -wal and a -shm beside it. Only a connection that may
 * write removes them, on closing, and only if it is the last. */
static void disconnect(struct store *store)
{
    struct stat log;
    sqlite3 *db = store->db, *sweeper = NULL;
    statements_free(&store->statements);
    if (db && sqlite3_db_readonly(db, "main") == 1 && stat(log_path(db), &log) == 0 &&
        !log.st_size &&
        sqlite3_open_v2(sqlite3_db_filename(db, "main"), &sweeper, SQLITE_OPEN_READWRITE, NULL) ==
            SQLITE_OK)
        sqlite3_exec(sweeper, "PRAGMA user_version", NULL, NULL, NULL);
    sqlite3_close(db);
    sqlite3_close(sweeper);
}

bool store_connect(struct store *store, const char *path, int flags, struct error *error)
{
    /* With ./ in front, no path can be taken for a URI or for ":memory:". */
    bool is_relative = path && path[0] != '/' && !(flags & SQLITE_OPEN_URI);
    AUTO(buffer) name = {0};
    buffer_printf(&name, "%s%s", is_relative ? "./" : "", path ?: "");
    disconnect(store);
    if (sqlite3_open_v2(buffer_string(&name), &store->db, flags | SQLITE_OPEN_NOMUTEX, NULL) !=
        SQLITE_OK) {
        memory_check(store->db);
        return store_fail(store, error);
    }
    sqlite3_busy_handler(store->db, wait_for_lock, store);
    return run(store, sql_open_configure, error) && detail_add_unpacked_tables(store, error);
}

static bool open_to_write(struct store *store, const char *path, struct error *error)
{
    bool may_create = store->access == STORE_CREATE;
    int version;
    if (!store_connect(store, path, SQLITE_OPEN_READWRITE | (may_create ? SQLITE_OPEN_CREATE : 0),
                       error) ||
        !migrate_find_version(store, &version, error))
        return false;
    return (version || run(store, sql_open_configure_new, error)) && migrate(store, error);
}

static bool connect_without_locks(struct store *store, struct error *error)
{
    AUTO(buffer) uri = {0};
    buffer_add(&uri, "file:");
    for (const char *c = sqlite3_db_filename(store->db, "main"); *c; c++)
        buffer_printf(&uri, "%%%02X", (unsigned char)*c);
    buffer_add(&uri, "?immutable=1");
    store->has_no_lock = true;
    return store_connect(store, buffer_string(&uri), SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, error);
}

bool store_connect_to_read(struct store *store, bool may_roll_back, struct error *error)
{
    if (store_connect(store, store->path, SQLITE_OPEN_READONLY, error))
        return true;
    int code = sqlite3_extended_errcode(store->db);
    /* Only a connection that may write can roll back what a killed writer left behind. */
    if (code == SQLITE_READONLY_ROLLBACK && !may_roll_back)
        return fail_for(error, store->path,
                        "a write to it was interrupted: any other command, such as `profdb verify "
                        "--db FILE`, undoes that");
    if (code == SQLITE_READONLY_ROLLBACK)
        return store_connect(store, store->path, SQLITE_OPEN_READWRITE, error) &&
               store_connect(store, store->path, SQLITE_OPEN_READONLY, error);
    /* WAL mode wants to make a log even to read. If there is none, the file alone is complete. */
    bool cannot_make_log =
        code == SQLITE_READONLY_DIRECTORY || (code == SQLITE_CANTOPEN && *log_path(store->db));
    return cannot_make_log && access(log_path(store->db), F_OK) != 0 &&
           connect_without_locks(store, error);
}

static bool open_copy(struct store *store, struct error *error)
{
    store->copy = copy_take(store, store->stamp, error);
    if (!store->copy || !store_connect(store, NULL, SQLITE_OPEN_READONLY, error))
        return false;
    store->has_no_lock = false;
    int64_t size = (int64_t)store->copy->image.size;
    if (sqlite3_deserialize(store->db, "main", (unsigned char *)store->copy->image.data, size, size,
                            SQLITE_DESERIALIZE_READONLY) != SQLITE_OK)
        return store_fail(store, error);
    return run(store, sql_open_begin_reading, error);
}

static bool open_to_read(struct store *store, bool as_it_is, struct error *error)
{
    int version;
    store->stamp = stamp_of(store->path);
    /* To touch a mapped page that a writer has cut off would end the program. */
    if (!store_connect_to_read(store, true, error) ||
        !run(store, store->has_no_lock ? "BEGIN" : sql_open_begin_reading, error) ||
        !migrate_find_version(store, &version, error))
        return false;
    /* A database with nothing in it reads as a warehouse with no runs. */
    if (!version)
        return open_to_write(store, NULL, error);
    return as_it_is || version == schema_version() || open_copy(store, error);
}

static bool check_exists(const char *path, struct error *error)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return true;
    if (errno != ENOENT)
        return fail_errno(error, path);
    fail(error, "no such warehouse: make one with `profdb ingest`, or name another with --db");
    return fail_in(error, path);
}

static struct store *open_at(struct context *context, const char *path, enum store_access access)
{
#ifdef SQLITE_CORE /* a host's SQLite is not ours to configure */
    /* Statistics of memory put a lock around each allocation. Only the first call counts. */
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
#endif
    struct store *store = allocate(1, sizeof *store);
    bool as_it_is = access == STORE_READ_AS_IT_IS;
    *store = (struct store){NULL, path ?: "temporary warehouse", context,
                            as_it_is ? STORE_READ : access};
    if (store->access == STORE_READ ? open_to_read(store, as_it_is, &context->error)
                                    : open_to_write(store, path, &context->error))
        return store;
    store_close(store);
    return NULL;
}

struct store *store_open(struct context *context, enum store_access access)
{
    if (access != STORE_CREATE && !check_exists(context->warehouse, &context->error))
        return NULL;
    return open_at(context, context->warehouse, access);
}

struct store *store_open_temporary(struct context *context)
{
    return open_at(context, NULL, STORE_CREATE);
}

bool store_finish(struct store *store, struct error *error)
{
    if (sqlite3_get_autocommit(store->db))
        return true;
    if (!run(store, "COMMIT", error))
        return false;
    if (store->migrated_from)
        note(store->context,
             "migrated %s from format version %d to %d, which an older profdb cannot open%s",
             store->path, store->migrated_from, schema_version(), buffer_string(&store->renamed));
    store->migrated_from = 0;
    return true;
}

bool store_refresh(struct store *store, struct error *error)
{
    return store_finish(store, error) && run(store, "BEGIN", error);
}

bool store_expect_one_pass(struct store *store, struct error *error)
{
    return run(store, sql_open_one_pass, error);
}

bool store_expect_scattered_reads(struct store *store, struct error *error)
{
    return run(store, sql_open_expect_scattered_reads, error);
}

void store_close(struct store *store)
{
    if (!store)
        return;
    int cause = errno; /* of a failure to print, perhaps, which is yet to be reported */
    disconnect(store);
    copy_release(store->copy);
    buffer_free(&store->renamed);
    free(store);
    errno = cause;
}

bool store_backup(struct store *store, const char *path, struct error *error)
{
    AUTO(buffer) journal = {0};
    buffer_printf(&journal, "%s-journal", path);
    tempfile_track(buffer_string(&journal));
    bool ok = store_finish(store, error) &&
              store_query(store, sql_open_backup, PARAMETERS({"path", value_blob(text_of(path))}),
                          NULL, error);
    unlink(buffer_string(&journal)); /* a full disk can leave it */
    tempfile_forget(buffer_string(&journal));
    return ok;
}
