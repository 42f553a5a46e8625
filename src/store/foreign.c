#include "store/foreign.h"

#include "base/files.h"
#include "base/input.h"
#include "embedded.h"
#include "store/copy.h"
#include "store/migrate.h"

#include <unistd.h>

enum { BLOCK_SIZE = 1 << 20 };

static bool run(struct store *store, const char *sql, struct error *error)
{
    return store_query(store, sql, NULL, NULL, error);
}

/* For what SQLite cannot open itself: a pipe, or a compressed file. */
static bool copy_bytes(const char *path, struct store *copy, int file, int64_t *size,
                       struct error *error)
{
    struct receipt receipt = {0};
    AUTO(input) input = {0};
    input_open(&input, path, &receipt);
    for (struct text block; !input.failed && (block = input_peek(&input, BLOCK_SIZE)).size;) {
        ssize_t written = write(file, block.data, block.size);
        if (written < 0)
            return fail_errno(error, copy->path);
        input_skip(&input, (size_t)written);
        *size += written;
    }
    if (input.failed) {
        *error = input.error;
        return fail_in(error, path);
    }
    return *size ? copy_leave_wal_mode(copy, file, error)
                 : fail_for(error, path, "not a profdb warehouse: it is empty");
}

/* `size` is that of the source, whose last page SQLite would pad if it were cut short. */
static bool fill(const char *path, struct store *copy, int file, int64_t *size, struct error *error)
{
    if (same_string(path, "-") || !is_regular_file(path) || !is_warehouse(path))
        return copy_bytes(path, copy, file, size, error);
    AUTO_STORE *original = allocate(1, sizeof *original);
    *original = (struct store){NULL, path, copy->context, STORE_READ};
    original->stamp = stamp_of(path);
    *size = original->stamp.of_file[1];
    return store_connect_to_read(original, false, error) &&
           copy_pages(original, copy, file, error) && store_check_unchanged(original, error);
}

static bool check_pages(struct store *store, int64_t size, struct error *error)
{
    AUTO(rows) page = {0};
    AUTO(rows) found = {0};
    if (!store_query(store, sql_import_page_size, NULL, &page, error) ||
        !store_query(store, sql_import_check_pages, NULL, &found, error))
        return false;
    if (size % rows_integer(&page, 0, "page_size"))
        return fail(error, "the file is damaged: it ends within a page");
    const char *problem = rows_string(&found, 0, "quick_check");
    return same_string(problem, "ok") || fail(error, "the file is damaged: %.200s", problem);
}

static bool make_readable(struct store *store, int64_t size, struct error *error)
{
    int version;
    return run(store, sql_import_disarm, error) && migrate_find_version(store, &version, error) &&
           (version || fail(error, "not a profdb warehouse: it is empty")) &&
           check_pages(store, size, error) && run(store, sql_import_forget_indexes, error) &&
           migrate(store, error) && run(store, "COMMIT; BEGIN", error);
}

struct store *store_open_foreign(struct context *context, const char *path, bool *was_older)
{
    struct error *error = &context->error;
    AUTO(buffer) title = {0};
    struct store *store = allocate(1, sizeof *store);
    *store = (struct store){NULL, path, context, STORE_WRITE};
    int64_t size = 0;
    int file = copy_create(store, &title, error);
    bool ok = file >= 0 && fill(path, store, file, &size, error);
    if (file >= 0)
        close(file);
    store->path = path;
    if (!ok || !(make_readable(store, size, error) || fail_in(error, path))) {
        store_close(store);
        return NULL;
    }
    store->access = STORE_READ;
    *was_older = store->migrated_from;
    return store;
}
