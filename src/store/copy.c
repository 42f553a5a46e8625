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

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* over `kept` and all counts of users */
static struct copy *kept;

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

int copy_create(struct store *copy, struct buffer *title, struct error *error)
{
    const char *folder = getenv("TMPDIR");
    AUTO(buffer) name = {0};
    folder = folder && *folder ? folder : "/tmp";
    buffer_printf(&name, "%s/profdb-XXXXXX", folder);
    buffer_printf(title, "the copy of %s in %s", copy->path, folder);
    copy->path = buffer_string(title);
    char *path = (char *)buffer_string(&name);
    int file = mkostemp(path, O_CLOEXEC);
    if (file < 0) {
        fail_errno(error, copy->path);
        return -1;
    }
    bool ok = store_connect(copy, path, SQLITE_OPEN_READWRITE, error);
    unlink(path);
    if (ok && store_query(copy, sql_open_configure_copy, NULL, NULL, error) &&
        store_expect_one_pass(copy, error))
        return file;
    close(file);
    return -1;
}

/* A file with no name can have no log, and SQLite would open one to leave WAL mode. */
bool copy_leave_wal_mode(struct store *copy, int file, struct error *error)
{
    sqlite3_db_release_memory(copy->db);
    return pwrite(file, "\1\1", 2, JOURNAL_MODE_OFFSET) == 2 || fail_errno(error, copy->path);
}

bool copy_pages(struct store *original, struct store *copy, int file, struct error *error)
{
    if (!store_expect_one_pass(original, error))
        return false;
    sqlite3_backup *backup = sqlite3_backup_init(copy->db, "main", original->db, "main");
    if (backup)
        sqlite3_backup_step(backup, -1);
    if (!backup || sqlite3_backup_finish(backup) != SQLITE_OK)
        return store_fail(copy, error);
    return copy_leave_wal_mode(copy, file, error);
}

static bool map(int file, const char *title, struct text *image, struct error *error)
{
    image->size = (size_t)lseek(file, 0, SEEK_END);
    image->data = mmap(NULL, image->size, PROT_READ, MAP_SHARED, file, 0);
    return image->data != MAP_FAILED || fail_errno(error, title);
}

static bool make_image(struct store *original, struct text *image, struct error *error)
{
    AUTO(buffer) title = {0};
    AUTO_STORE *copy = allocate(1, sizeof *copy);
    *copy = (struct store){NULL, original->path, original->context, STORE_WRITE};
    int file = copy_create(copy, &title, error);
    if (file < 0)
        return false;
    bool ok = copy_pages(original, copy, file, error) && migrate(copy, error) &&
              store_query(copy, "COMMIT", NULL, NULL, error) && map(file, copy->path, image, error);
    close(file);
    if (!ok)
        return false;
    note(original->context,
         "reading a converted copy of %s, which has format version %d: `profdb upgrade` converts "
         "the file%s",
         original->path, copy->migrated_from, buffer_string(&copy->renamed));
    return true;
}

static void let_go(struct copy *copy)
{
    if (!copy || --copy->users)
        return;
    munmap((void *)copy->image.data, copy->image.size);
    free(copy);
}

static bool renew_kept(struct store *original, struct stamp stamp, struct error *error)
{
    struct text image;
    if (kept && memcmp(&stamp, &kept->stamp, sizeof stamp) == 0)
        return true;
    if (!make_image(original, &image, error))
        return false;
    let_go(kept);
    kept = allocate(1, sizeof *kept);
    *kept = (struct copy){image, stamp, .users = 1};
    return true;
}

struct copy *copy_take(struct store *original, struct stamp stamp, struct error *error)
{
    pthread_mutex_lock(&lock);
    struct copy *copy = renew_kept(original, stamp, error) ? kept : NULL;
    if (copy)
        copy->users++;
    pthread_mutex_unlock(&lock);
    return copy;
}

void copy_release(struct copy *copy)
{
    if (!copy) /* as for the stores that make one, under the lock */
        return;
    pthread_mutex_lock(&lock);
    let_go(copy);
    pthread_mutex_unlock(&lock);
}
