/* A consistent copy of the warehouse, which appears whole or not at all. */
#include "base/files.h"
#include "base/output.h"
#include "embedded.h"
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

/* Opens it as a warehouse of its own, which leaves no notes. */
static struct context context_for(const struct context *context, const char *path)
{
    return (struct context){.warehouse = path, .patience = context->patience};
}

static bool check_earlier_copy(struct context *context, struct store *store, const char *path)
{
    AUTO(context) other = context_for(context, path);
    AUTO(rows) ours = {0};
    AUTO(rows) theirs = {0};
    AUTO_STORE *copy = store_open(&other, STORE_READ_AS_IT_IS);
    const char *cause = NULL;
    if (!store_query(store, sql_open_descent, NULL, &ours, &context->error))
        return false;
    if (!copy || !store_query(copy, sql_open_descent, NULL, &theirs, &other.error))
        cause = other.error.cause;
    else if (!same_string(rows_string(&ours, 0, "uuid"), rows_string(&theirs, 0, "uuid")))
        cause = "this is another warehouse";
    else if (rows_integer(&theirs, 0, "last_run") > rows_integer(&ours, 0, "last_run"))
        cause = "this has later runs than the warehouse";
    return !cause ||
           fail_for(
               &context->error, path,
               "%s, and a backup replaces only an earlier copy: choose another name, or remove it",
               cause);
}

static bool check_sound(struct context *context, const char *copy, const char *path)
{
    AUTO(context) other = context_for(context, copy);
    AUTO(rows) problems = {0};
    bool has_looked = verify(&other, &problems);
    return (has_looked && !rows_count(&problems)) ||
           fail_for(&context->error, path,
                    "not replaced, because the new copy fails `profdb verify` (%s): repair the "
                    "warehouse, or choose a new name",
                    has_looked ? rows_string(&problems, 0, "problem") : other.error.cause);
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
    bool replaces = is_warehouse(path);
    if (replaces && !check_earlier_copy(context, store, path))
        return false;
    output.durable = true;
    /* With ./ in front, it cannot be taken for a URI. */
    const char *copy =
        arena_printf(&context->arena, "%s%s", output.path[0] == '/' ? "" : "./", output.temporary);
    if (store_backup(store, copy, error))
        return (!replaces || check_sound(context, copy, path)) && output_commit(&output, error);
    error->path[0] = '\0';
    return fail_in(error, path);
}
