#include "base/files.h"

#include "base/text.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

bool is_same_file(const char *path, const char *other)
{
    struct stat one, two;
    return stat(path, &one) == 0 && stat(other, &two) == 0 && one.st_dev == two.st_dev &&
           one.st_ino == two.st_ino;
}

static bool is_part_of_warehouse(const struct files *files, const char *path)
{
    struct text name = text_of(path);
    (void)(text_drop(&name, "-journal") || text_drop(&name, "-wal") || text_drop(&name, "-shm"));
    AUTO_FREE char *database = memory_check(strndup(name.data, name.size));
    return is_same_file(database, files->warehouse);
}

static bool add_entry(struct files *files, const FTSENT *entry, struct error *error)
{
    if (files->warehouse && entry->fts_level > FTS_ROOTLEVEL &&
        is_part_of_warehouse(files, entry->fts_path))
        return true;
    switch (entry->fts_info) {
    case FTS_SLNONE:
        errno = ENOENT;
        return fail_errno(error, entry->fts_path);
    case FTS_DNR:
    case FTS_ERR:
    case FTS_NS:
        errno = entry->fts_errno;
        return fail_errno(error, entry->fts_path);
    case FTS_F:
        files->total_size += (size_t)entry->fts_statp->st_size;
        break;
    case FTS_DEFAULT: /* a pipe is read when it is named, but one in a directory may never end */
        if (entry->fts_level > FTS_ROOTLEVEL)
            return true;
        break;
    default:
        return true;
    }
    vector_push(&files->paths, arena_string(&files->arena, entry->fts_path));
    return true;
}

/* Two readers would each get a part of it, and which part would depend on timing. */
static bool add_standard_input(struct files *files, struct error *error)
{
    FOR_EACH (path, &files->paths)
        if (!strcmp(*path, "-"))
            return fail(error, "- is given twice, but standard input can be read only once");
    vector_push(&files->paths, "-");
    return true;
}

bool files_add(struct files *files, const char *path, struct error *error)
{
    if (!strcmp(path, "-"))
        return add_standard_input(files, error);
    char *roots[] = {arena_string(&files->arena, path), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        return fail_errno(error, path);
    bool ok = true;
    for (const FTSENT *entry; ok && (entry = fts_read(walk));)
        ok = add_entry(files, entry, error);
    fts_close(walk);
    return ok;
}

void files_free(struct files *files)
{
    free(files->paths.items);
    arena_free(&files->arena);
    *files = (struct files){0};
}

static bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool make_directories(const char *path, struct error *error)
{
    AUTO_FREE char *prefix = memory_check(strdup(path));
    for (char *end = prefix; *end;) {
        end = strchrnul(end + 1, '/');
        char following = *end;
        *end = '\0';
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            return fail_errno(error, prefix);
        *end = following;
    }
    return is_directory(path) || fail_for(error, path, "%s", strerror(ENOTDIR));
}
