#include "store/copy.h"

#include "base/buffer.h"
#include "embedded.h"
#include "store/migrate.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { JOURNAL_MODE_OFFSET = 18 }; /* in the header of an SQLite file */

static struct {
    pthread_mutex_t lock;
    int file;
    struct stamp stamp;
} kept = {PTHREAD_MUTEX_INITIALIZER, -1};

/* An empty log counts as none, because any reader may make one. */
static void stamp_file(const char *path, int64_t stamp[4])
{
    struct stat status;
    if (stat(path, &status) != 0 || !status.st_size)
        return;
    stamp[0] = (int64_t)status.st_ino;
    stamp[1] = status.st_size;
    stamp[2] = status.st_mtim.tv_sec;
    stamp[3] = status.st_mtim.tv_nsec;
}

struct stamp stamp_of(const char *path)
{
    struct stamp stamp = {0};
    AUTO_FREE char *real = realpath(path, NULL);
    AUTO(buffer) log = {0};
    buffer_printf(&log, "%s-wal", real ?: path);
    stamp_file(path, stamp.of_file);
    stamp_file(buffer_string(&log), stamp.of_log);
    return stamp;
}

static bool copy_pages(struct store *original, struct store *copy, int file, struct error *error)
{
    if (!store_query(copy, sql_open_configure_copy, NULL, NULL, error))
        return false;
    sqlite3_backup *backup = sqlite3_backup_init(copy->db, "main", original->db, "main");
    if (backup)
        sqlite3_backup_step(backup, -1);
    if (!backup || sqlite3_backup_finish(backup) != SQLITE_OK)
        return store_fail(copy, error);
    /* A file with no name can have no log, and SQLite would open one to leave WAL mode. */
    sqlite3_db_release_memory(copy->db);
    return pwrite(file, "\1\1", 2, JOURNAL_MODE_OFFSET) == 2 || fail_errno(error, copy->path);
}

static bool make_copy(struct store *original, struct stamp stamp, struct error *error)
{
    const char *folder = getenv("TMPDIR");
    AUTO(buffer) name = {0};
    AUTO(buffer) title = {0};
    folder = folder && *folder ? folder : "/tmp";
    buffer_printf(&name, "%s/profdb-XXXXXX", folder);
    buffer_printf(&title, "the copy of %s in %s", original->path, folder);
    char *path = (char *)buffer_string(&name);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0)
        return fail_errno(error, buffer_string(&title));
    AUTO_STORE *copy = allocate(1, sizeof *copy);
    *copy = (struct store){NULL, buffer_string(&title), original->context, STORE_WRITE};
    bool ok = store_connect(copy, path, SQLITE_OPEN_READWRITE, error);
    unlink(path);
    ok = ok && copy_pages(original, copy, file, error) && migrate(copy, error) &&
         store_query(copy, "COMMIT", NULL, NULL, error);
    int unwanted = ok ? kept.file : file;
    if (unwanted >= 0)
        close(unwanted);
    if (!ok)
        return false;
    kept.file = file;
    kept.stamp = stamp;
    note(original->context,
         "reading a converted copy of %s, which has format version %d: `profdb upgrade` converts "
         "the file%s",
         original->path, copy->migrated_from, buffer_string(&copy->renamed));
    return true;
}

static bool map(const char *path, struct text *image, struct error *error)
{
    size_t size = (size_t)lseek(kept.file, 0, SEEK_END);
    const char *data = mmap(NULL, size, PROT_READ, MAP_SHARED, kept.file, 0);
    if (data == MAP_FAILED)
        return fail_errno(error, path);
    *image = (struct text){data, size};
    return true;
}

bool copy_map(struct store *original, struct stamp stamp, struct text *image, struct error *error)
{
    pthread_mutex_lock(&kept.lock);
    bool is_kept = kept.file >= 0 && memcmp(&stamp, &kept.stamp, sizeof stamp) == 0;
    bool ok = (is_kept || make_copy(original, stamp, error)) && map(original->path, image, error);
    pthread_mutex_unlock(&kept.lock);
    return ok;
}

void copy_unmap(struct text image)
{
    if (image.size)
        munmap((void *)image.data, image.size);
}
