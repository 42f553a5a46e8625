/* A consistent copy of the warehouse, which appears whole or not at all. */
#include "base/files.h"
#include "base/output.h"
#include "store/store.h"
#include "upkeep/upkeep.h"

#include <sys/stat.h>
#include <unistd.h>

/* SQLite would apply the journal of the file that is replaced to the copy, and so ruin it. */
static bool check_no_journal(struct context *context, const char *path, const char *ending)
{
    const char *journal = arena_printf(&context->arena, "%s%s", path, ending);
    return access(journal, F_OK) != 0 ||
           fail_for(&context->error, journal,
                    "the file to be replaced is in use, or a write to it was interrupted: choose "
                    "another name, or remove both");
}

/* An empty file reads as a warehouse with no runs, but it may be what a crash has left of one. */
static bool check_not_emptied(struct context *context, const char *path)
{
    struct stat status;
    return stat(context->warehouse, &status) != 0 || status.st_size ||
           fail_for(&context->error, context->warehouse,
                    "the file is empty, so its backup may not replace %s", path);
}

static bool check_target(struct context *context, const char *path)
{
    struct stat status;
    if (!is_same_file(path, context->warehouse) && is_warehouse(path))
        return check_not_emptied(context, path);
    return context_check_output(context, path) &&
           (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size ||
            fail_for(&context->error, path,
                     "this is not a warehouse, and a backup replaces only a warehouse or an empty "
                     "file: choose another name, or remove it"));
}

bool backup(struct context *context, const char *path)
{
    struct error *error = &context->error;
    if (!check_target(context, path))
        return false;
    AUTO_STORE *store = store_open(context, STORE_READ_AS_IT_IS);
    AUTO(output) output = {0};
    if (!store || !output_open_copy(&output, path, context->warehouse, error))
        return false;
    if (!output.temporary)
        return fail_for(error, path, "a backup has to be a regular file");
    if (!check_no_journal(context, output.path, "-journal") ||
        !check_no_journal(context, output.path, "-wal"))
        return false;
    output.durable = true;
    /* With ./ in front, it cannot be taken for a URI. */
    const char *copy =
        arena_printf(&context->arena, "%s%s", output.path[0] == '/' ? "" : "./", output.temporary);
    if (store_backup(store, copy, error))
        return output_commit(&output, error);
    error->path[0] = '\0';
    return fail_in(error, path);
}
