/* From the RUNS of a request to runs in one warehouse. */
#include "base/timestamp.h"
#include "ingest/read_inputs.h"
#include "ingest/warnings.h"
#include "query/query.h"
#include "store/names.h"
#include "store/select.h"

#include <glob.h>
#include <unistd.h>

/* One side of a request: the stored runs that it names, and the files. */
struct side {
    struct runs *runs;
    struct words paths;
};

static void side_free(struct side *side)
{
    words_free(&side->paths);
}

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
static bool add_paths(struct query *query, const char *pattern, struct side *side)
{
    if (exists(pattern)) {
        vector_push(&side->paths.list, pattern);
        return true;
    }
    glob_t found = {0};
    bool any = glob(pattern, 0, NULL, &found) == 0;
    for (size_t i = 0; i < found.gl_pathc; i++)
        vector_push(&side->paths.list, arena_string(query->arena, found.gl_pathv[i]));
    globfree(&found);
    return any;
}

static bool open_warehouse(struct query *query)
{
    query->store = query->store ?: store_open(query->context, STORE_READ);
    return query->store;
}

static bool resolve_clause(struct query *query, struct select_options options, struct text clause,
                           struct side *side)
{
    const char *path = arena_copy(query->arena, clause.data, clause.size);
    if (is_explicit_path(clause))
        return add_paths(query, path, side) || (!exists(path) && fail_errno(query->error, path));
    /* A bare * means all runs, and must never come to mean the files that happen to be here. */
    bool may_be_path = exists(path) || (strpbrk(path, "/.") && !strstr(path, ".."));
    if (may_be_path && !exists(query->context->warehouse))
        return add_paths(query, path, side) || open_warehouse(query) ||
               fail_more(query->error, "; nor is there a file '%s'", path);
    if (!open_warehouse(query))
        return false;
    enum select_outcome outcome =
        store_select(query->store, clause, options, side->runs, query->error);
    if (outcome != SELECT_NOTHING || !may_be_path)
        return outcome == SELECT_FOUND;
    return add_paths(query, path, side) || fail_more(query->error, "; nor is there such a file");
}

static bool resolve(struct query *query, const char *text, bool any_series, struct side *side)
{
    struct select_options options = {query->context->series, any_series};
    struct text rest = text_of(text);
    if (!query->context->reads_files)
        return open_warehouse(query) &&
               store_select_all(query->store, text, options, side->runs, query->error);
    if (text_find(rest, ",") && exists(text)) /* a file's name may hold a comma */
        return add_paths(query, text, side);
    if (!exists(text) && !select_check_parts(text, query->error))
        return false;
    do {
        if (!resolve_clause(query, options, text_take_until(&rest, ","), side))
            return false;
    } while (rest.size);
    return true;
}

/* A temporary warehouse that is being filled. */
struct joining {
    struct query *query;
    struct needs needs;
    struct store *original; /* NULL if only files are named */
    struct runs held;
};

static void joining_free(struct joining *joining)
{
    store_close(joining->original);
    runs_free(&joining->held);
}

/* Each keeps its id. */
static bool copy_runs(struct joining *joining, const struct runs *runs)
{
    struct query *query = joining->query;
    FOR_EACH (run, &runs->list) {
        if (runs_find(&joining->held, run->id))
            continue;
        struct run copy = *run;
        AUTO_PROFILE *profile =
            store_read_run(joining->original, run->id, joining->needs.parts, query->error);
        if (!profile)
            return false;
        profile_settle(profile);
        if (!store_write_run(query->store, &copy, profile, joining->needs.parts, query->error))
            return false;
        runs_add(&joining->held, *run);
    }
    return true;
}

static bool name_is_taken(const struct joining *joining, const struct run *run)
{
    FOR_EACH (other, &joining->held.list)
        if (!strcmp(other->name, run->name) && !strcmp(other->series, run->series))
            return true;
    return false;
}

/* A file joins the series of the stored runs that it is named with. */
static struct run run_for_file(const struct joining *joining, const char *path,
                               const struct runs *beside)
{
    struct arena *arena = joining->query->arena;
    const char *name = default_run_name(arena, path) ?: path;
    const struct run *first = beside->list.items ?: joining->held.list.items;
    struct run run = {.series = first ? first->series : "default",
                      .name = name,
                      .taken_at = time_in_name(arena, name),
                      .is_file = true,
                      .weight = 1};
    run.taken_at = run.taken_at ?: arena_string(arena, timestamp_format(time(NULL)).text);
    for (int copy = 2; name_is_taken(joining, &run); copy++)
        run.name = arena_printf(arena, "%s (%d)", name, copy);
    return run;
}

static bool add_file(struct joining *joining, const char *path, struct runs *runs)
{
    struct query *query = joining->query;
    const struct needs *needs = &joining->needs;
    AUTO(files) files = {.warehouse = query->context->warehouse};
    AUTO(reading) reading = {0};
    struct read_options options = {.policy = needs->policy ? (enum conflict_policy)needs->policy[0]
                                                           : CONFLICT_HOTTEST,
                                   .keep_sources = needs->sources};
    if (!files_add(&files, path, query->error) ||
        !read_inputs(&files, &options, &reading, query->error))
        return false;
    note_warnings(query->context, reading.profile, 0, "warning: ");
    if (profile_is_empty(reading.profile))
        return fail_for(query->error, path, "no records");

    struct run run = run_for_file(joining, path, runs);
    if (!store_write_run(query->store, &run, reading.profile, needs->parts, query->error))
        return false;
    runs_add(&joining->held, run);
    runs_add(runs, run);
    return store_write_provenance(query->store, run.id, &reading.sources, NULL, 0, query->error);
}

static bool add_files(struct joining *joining, const struct side *side)
{
    FOR_EACH (path, &side->paths.list)
        if (!add_file(joining, *path, side->runs))
            return false;
    return true;
}

bool query_select(struct query *query, struct needs needs)
{
    const struct request *request = query->request;
    AUTO(side) base = {&query->base};
    AUTO(side) new = {&query->runs};
    if ((request->base && !resolve(query, request->base, needs.any_series, &base)) ||
        !resolve(query, request->runs ?: needs.usual_runs, needs.any_series, &new))
        return false;
    if (!base.paths.list.count && !new.paths.list.count)
        return true;

    AUTO(joining) joining = {query, needs, query->store};
    query->store = store_open_temporary(query->context);
    return query->store && copy_runs(&joining, base.runs) && copy_runs(&joining, new.runs) &&
           add_files(&joining, &base) && add_files(&joining, &new);
}
