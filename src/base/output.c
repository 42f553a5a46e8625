#include "base/output.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/tempfile.h"

#include <errno.h>
#include <limits.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

static mode_t mode_for_new_files(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Gives a file the original's group if it may, and returns the widest mode that is then safe. */
static mode_t adopt_access(int descriptor, const struct stat *original)
{
    mode_t mode = original->st_mode | S_IRUSR | S_IWUSR;
    bool has_group = fchown(descriptor, (uid_t)-1, original->st_gid) == 0;
    return has_group ? mode : mode & ~(mode_t)S_IRWXG;
}

/* Beside the target, so that a rename can put it there; hidden, so that globs pass over it. */
static FILE *open_temporary(struct output *output, mode_t mode, const struct stat *original)
{
    const char *name = basename(output->path);
    AUTO(buffer) path = {0};
    buffer_printf(&path, "%.*s.%.200s.XXXXXX", (int)(name - output->path), output->path, name);
    buffer_string(&path);
    int descriptor = tempfile_create(path.data);
    if (descriptor < 0)
        return NULL;
    output->temporary = memory_check(strdup(path.data));
    fchmod(descriptor, original ? mode & adopt_access(descriptor, original) : mode);
    return memory_check(fdopen(descriptor, "w"));
}

/* Where a chain of symbolic links ends. Unlike realpath, it does not need a file to be there. */
static char *follow_links(const char *path)
{
    AUTO(buffer) end = {0};
    buffer_add(&end, path);
    for (int links = 0; links < MAXSYMLINKS; links++) {
        char target[PATH_MAX];
        ssize_t size = readlink(buffer_string(&end), target, sizeof target);
        if (size <= 0)
            break;
        end.size = target[0] == '/' ? 0 : (size_t)(basename(end.data) - end.data);
        buffer_add_text(&end, (struct text){target, (size_t)size});
    }
    return memory_check(strdup(buffer_string(&end)));
}

static bool open_output(struct output *output, const char *path, const struct stat *original,
                        struct error *error)
{
    *output = (struct output){.stream = stdout};
    if (!path || !strcmp(path, "-"))
        return true;

    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (!exists && errno != ENOENT)
        return fail_errno(error, path);
    /* /dev/stdout and its kin stand for a file that someone has open already. */
    bool in_place = exists && (!S_ISREG(status.st_mode) || text_starts(text_of(path), "/dev/std") ||
                               text_starts(text_of(path), "/dev/fd/"));
    /* Replace what a symbolic link points to, not the link. */
    output->path = in_place ? memory_check(strdup(path)) : follow_links(path);
    output->stream =
        in_place ? fopen(path, "ae")
                 : open_temporary(output, exists ? status.st_mode & 0777 : mode_for_new_files(),
                                  original);
    return output->stream || fail_errno(error, path);
}

bool output_open(struct output *output, const char *path, struct error *error)
{
    return open_output(output, path, NULL, error);
}

bool output_open_copy(struct output *output, const char *path, const char *original,
                      struct error *error)
{
    struct stat status;
    return stat(original, &status) == 0 ? open_output(output, path, &status, error)
                                        : fail_errno(error, original);
}

bool output_commit(struct output *output, struct error *error)
{
    const char *name = output->path ? output->path : "standard output";
    if (fflush(output->stream) != 0 || ferror(output->stream))
        return fail_errno(error, name);
    if (!output->temporary)
        return true;
    if ((output->durable && fsync(fileno(output->stream)) != 0) ||
        rename(output->temporary, output->path) != 0)
        return fail_errno(error, name);
    tempfile_forget(output->temporary);
    free(output->temporary);
    output->temporary = NULL;
    return true;
}

void output_free(struct output *output)
{
    if (output->stream && output->stream != stdout)
        fclose(output->stream);
    if (output->temporary) {
        unlink(output->temporary);
        tempfile_forget(output->temporary);
    }
    free(output->temporary);
    free(output->path);
    *output = (struct output){0};
}
