#include "base/files.h"

#include "base/input.h"

#include <errno.h>
#include <fts.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct listed_file {
    struct {
        uint64_t device, inode;
    } key;
    size_t position; /* in the paths */
    bool counts_once;
};

struct listed_home {
    uint64_t key;
    size_t position;
};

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

bool is_regular_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

static bool is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool is_warehouse(const char *path)
{
    static const char magic[] = "SQLite format 3", application[] = "PROF";
    enum { APPLICATION_OFFSET = 68 };
    char header[APPLICATION_OFFSET + sizeof application] = {0};
    FILE *file = is_regular_file(path) ? fopen(path, "re") : NULL;
    if (!file)
        return false;
    bool is_whole = fread(header, sizeof header - 1, 1, file) == 1;
    fclose(file);
    return is_whole && !strcmp(header, magic) && !strcmp(header + APPLICATION_OFFSET, application);
}

char *database_path_of(const char *path)
{
    struct text name = text_of(path);
    (void)(text_drop(&name, "-journal") || text_drop(&name, "-wal") || text_drop(&name, "-shm"));
    return memory_check(strndup(name.data, name.size));
}

static bool is_part_of_warehouse(const struct files *files, const char *path)
{
    AUTO_FREE char *database = database_path_of(path);
    return is_same_file(database, files->warehouse);
}

struct text without_packing(const char *path)
{
    struct text rest = text_of(path);
    while (text_drop(&rest, ".gz") || text_drop(&rest, ".zst") || text_drop(&rest, ".zstd") ||
           text_drop(&rest, ".xz") || text_drop(&rest, ".bz2"))
        continue;
    return rest;
}

const char *home_of(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    struct text name = without_packing(slash ? slash + 1 : path);
    const char *folder = dirname(arena_string(arena, path));
    AUTO_FREE char *resolved = realpath(folder, NULL);
    return arena_printf(arena, "%s/%.*s", resolved ?: folder, (int)name.size, name.data);
}

/* It is not known for a file that cannot be read to its end. */
static struct fingerprint content_of(const char *path)
{
    struct receipt receipt = {.wants_digest = true};
    AUTO(input) input = {0};
    if (input_open(&input, path, &receipt))
        input_drain(&input);
    return input.failed ? (struct fingerprint){0} : receipt.decoded;
}

/* Shards may be equal, so only a file of the same home is taken for a copy, as `gzip -k` leaves
 * one. */
static size_t position_of_content(struct files *files, const char *path)
{
    uint64_t home = text_digest(text_of(home_of(&files->arena, path)));
    struct fingerprint own = {0};
    for (;; home++) { /* each other content of a home takes the next key */
        size_t position =
            table_intern(&files->homes, (struct listed_home){home, files->paths.count})->position;
        if (position == files->paths.count)
            return position;
        own = own.digest[0] ? own : content_of(path);
        struct fingerprint other = content_of(files->paths.items[position]);
        if (same_fingerprint(&own, &other))
            return position;
    }
}

static void add_regular_file(struct files *files, const FTSENT *entry)
{
    const char *path = arena_string(&files->arena, entry->fts_path);
    const struct stat *status = entry->fts_statp;
    struct listed_file *first = table_intern(
        &files->listed, (struct listed_file){{status->st_dev, status->st_ino}, files->paths.count});
    first->counts_once |= !files->takes_repeats || entry->fts_level > FTS_ROOTLEVEL;
    if (first->position == files->paths.count && first->counts_once)
        first->position = position_of_content(files, path);
    if (first->position == files->paths.count || !first->counts_once) {
        files->total_size += (size_t)status->st_size;
        vector_push(&files->paths, path);
        return;
    }
    /* The file's own name lasts, where a link such as `latest` moves on. */
    const char **listed = &files->paths.items[first->position];
    struct left_out left_out = is_link(*listed) && !is_link(path)
                                   ? (struct left_out){*listed, path}
                                   : (struct left_out){path, *listed};
    *listed = left_out.twin;
    vector_push(&files->left_out, left_out);
}

/* Returns whether it has passed over the entry, with all that is under it. */
static bool pass_over(struct files *files, FTS *walk, FTSENT *entry)
{
    if (entry->fts_level == FTS_ROOTLEVEL)
        return false;
    if (entry->fts_info == FTS_DP ||
        (files->warehouse && is_part_of_warehouse(files, entry->fts_path)))
        return true;
    if (files->takes_hidden || entry->fts_name[0] != '.')
        return false;
    vector_push(&files->left_out, (struct left_out){arena_string(&files->arena, entry->fts_path)});
    fts_set(walk, entry, FTS_SKIP);
    return true;
}

static bool add_entry(struct files *files, const FTSENT *entry, struct error *error)
{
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
        add_regular_file(files, entry);
        return true;
    case FTS_DEFAULT: /* a pipe is read when it is named, but one in a directory may never end */
        if (entry->fts_level == FTS_ROOTLEVEL)
            vector_push(&files->paths, arena_string(&files->arena, entry->fts_path));
        return true;
    default:
        return true;
    }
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
    for (FTSENT *entry; ok && (entry = fts_read(walk));)
        ok = pass_over(files, walk, entry) || add_entry(files, entry, error);
    fts_close(walk);
    return ok;
}

void files_free(struct files *files)
{
    free(files->paths.items);
    free(files->left_out.items);
    table_free(&files->listed);
    table_free(&files->homes);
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
