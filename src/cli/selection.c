#include "cli/selection.h"

#include "base/timestamp.h"
#include "cli/messages.h"
#include "ingest/read_inputs.h"
#include "store/names.h"
#include "store/select.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

static bool exists(const char *path)
{
    return access(path, F_OK) == 0 || !strcmp(path, "-");
}

static bool is_explicit_path(struct text text)
{
    return text_starts(text, "/") || text_starts(text, "./") || text_starts(text, "../") ||
           text_is(text, "-");
}

/* A path, or the paths that a glob matches. */
static bool add_paths(struct session *session, const char *pattern, struct words *paths)
{
    if (exists(pattern)) {
        vector_push(&paths->list, pattern);
        return true;
    }
    glob_t found = {0};
    bool any = glob(pattern, 0, NULL, &found) == 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        vector_push(&paths->list, arena_string(&session->arena, found.gl_pathv[i]));
    globfree(&found);
    return any;
}

static enum select_outcome select_clause(struct session *session, struct selection selection,
                                         struct text clause)
{
    struct select_options options = {session->series, selection.any_series};
    return store_select(session->store, clause, options, selection.runs, &session->error);
}

/* An unset shell variable in "$OLD&$BRANCH" must not widen what is selected, or deleted. */
static bool check_no_empty_part(struct session *session, const char *text)
{
    for (const char *part = text;; part++) {
        size_t size = strcspn(part, ",&");
        if (!size)
            return fail(&session->error,
                        "'%s' names no runs: it is empty, or a , or & has nothing beside it", text);
        part += size;
        if (!*part)
            return true;
    }
}

bool select_stored(struct session *session, struct selection selection)
{
    struct text rest = text_of(selection.text);
    if (!check_no_empty_part(session, selection.text))
        return false;
    do {
        if (select_clause(session, selection, text_take_until(&rest, ",")) != SELECT_FOUND)
            return false;
    } while (rest.size);
    return true;
}

static bool resolve_clause(struct session *session, struct selection selection, struct text clause,
                           struct words *paths)
{
    const char *path = arena_copy(&session->arena, clause.data, clause.size);
    if (is_explicit_path(clause))
        return add_paths(session, path, paths) ||
               (!exists(path) && fail_errno(&session->error, path));
    /* A bare * means all runs, and must never come to mean the files that happen to be here. */
    bool may_be_path = exists(path) || (strpbrk(path, "/.") && !strstr(path, ".."));
    if (!session->store && !exists(session->path) && may_be_path && add_paths(session, path, paths))
        return true;
    if (!session->store && !session_open(session, STORE_READ))
        return exists(session->path) || !may_be_path
                   ? false
                   : fail_more(&session->error, "; nor is there a file '%s'", path);
    enum select_outcome outcome = select_clause(session, selection, clause);
    if (outcome != SELECT_NOTHING || !may_be_path)
        return outcome == SELECT_FOUND;
    return add_paths(session, path, paths) ||
           fail_more(&session->error, "; nor is there such a file");
}

static bool resolve(struct session *session, struct selection selection, struct words *paths)
{
    struct text rest = text_of(selection.text);
    if (text_find(rest, ",") && exists(selection.text)) /* a file's name may hold a comma */
        return add_paths(session, selection.text, paths);
    if (!exists(selection.text) && !check_no_empty_part(session, selection.text))
        return false;
    do {
        if (!resolve_clause(session, selection, text_take_until(&rest, ","), paths))
            return false;
    } while (rest.size);
    return true;
}

/* A temporary warehouse that is being filled. */
struct scratch {
    struct session *session;
    struct store *original;
    struct runs stored;
};

static void scratch_free(struct scratch *scratch)
{
    store_close(scratch->original);
    runs_free(&scratch->stored);
}

static bool name_is_taken(const struct scratch *scratch, const struct run *run)
{
    FOR_EACH (other, &scratch->stored.list)
        if (!strcmp(other->name, run->name) && !strcmp(other->series, run->series))
            return true;
    return false;
}

static bool add_run(struct scratch *scratch, struct run run, const struct profile *profile,
                    struct runs *runs)
{
    struct session *session = scratch->session;
    const char *name = run.name;
    bool had_detail = run.has_detail;
    for (int copy = 2; name_is_taken(scratch, &run); copy++)
        run.name = arena_printf(&session->arena, "%s (%d)", name, copy);
    run.id = 0;
    if (!store_write_run(session->store, &run, profile, &session->error))
        return false;
    run.has_detail = had_detail;
    runs_add(&scratch->stored, run);
    runs_add(runs, run);
    return true;
}

static bool add_file(struct scratch *scratch, struct selection selection, const char *path)
{
    struct session *session = scratch->session;
    struct error *error = &session->error;
    AUTO(files) files = {.warehouse = session->path};
    AUTO(reading) reading = {0};
    struct read_options options = {
        .policy = selection.policy ? (enum conflict_policy) * selection.policy : CONFLICT_HOTTEST,
        .keep_sources = selection.keep_sources};
    if (!files_add(&files, path, error) || !read_inputs(&files, &options, &reading, error))
        return false;
    say_warnings(reading.profile, "profdb: warning: ");
    if (profile_is_empty(reading.profile))
        return fail_for(error, path, "no records");

    /* It joins the series of the stored runs that it is selected with. */
    const struct run *first = selection.runs->list.items;
    struct run run = {.series = first ? first->series : "default", .has_detail = true, .weight = 1};
    run.name = default_run_name(&session->arena, path) ?: path;
    run.taken_at = time_in_name(&session->arena, run.name)
                       ?: arena_string(&session->arena, timestamp_format(time(NULL)).text);
    return add_run(scratch, run, reading.profile, selection.runs) &&
           store_write_provenance(session->store, vector_last(&selection.runs->list)->id,
                                  &reading.sources, NULL, 0, error);
}

static bool fill(struct scratch *scratch, struct selection selection, const struct words *paths)
{
    AUTO(runs) stored = *selection.runs;
    *selection.runs = (struct runs){0};
    FOR_EACH (run, &stored.list) {
        AUTO_PROFILE *profile =
            store_read_run(scratch->original, run->id, &scratch->session->error);
        if (profile)
            profile_settle(profile);
        if (!profile || !add_run(scratch, *run, profile, selection.runs))
            return false;
    }
    FOR_EACH (path, &paths->list)
        if (!add_file(scratch, selection, *path))
            return false;
    return true;
}

bool select_to_read(struct session *session, struct selection *selections, size_t count)
{
    AUTO_FREE struct words *paths = allocate(count, sizeof *paths);
    bool ok = true, any_paths = false;
    for (size_t i = 0; ok && i < count; i++) {
        ok = resolve(session, selections[i], &paths[i]);
        any_paths |= paths[i].list.count > 0;
    }
    if (ok && any_paths) {
        AUTO(scratch) scratch = {.session = session, .original = session->store};
        session->store =
            store_open(NULL, (struct store_options){.access = STORE_CREATE}, &session->error);
        ok = session->store;
        for (size_t i = 0; ok && i < count; i++)
            ok = fill(&scratch, selections[i], &paths[i]);
    }
    for (size_t i = 0; i < count; i++)
        words_free(&paths[i]);
    return ok;
}
