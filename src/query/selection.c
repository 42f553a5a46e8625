/* From the RUNS of a request to runs in one warehouse. */
#include "query/temporary.h"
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

static bool resolve_clause(struct query *query, struct select_options options, struct text clause,
                           struct side *side)
{
    const char *path = arena_copy(query->arena, clause.data, clause.size);
    if (is_explicit_path(clause))
        return add_paths(query, path, side) || (!exists(path) && fail_errno(query->error, path));
    /* A bare * means all runs, and must never come to mean the files that happen to be here. */
    bool may_be_path = exists(path) || (strpbrk(path, "/.") && !strstr(path, ".."));
    if (may_be_path && !exists(query->context->warehouse))
        return add_paths(query, path, side) || query_open(query) ||
               fail_more(query->error, "; nor is there a file '%s'", path);
    if (!query_open(query))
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
        return query_open(query) &&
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

bool query_select(struct query *query, struct needs needs)
{
    const struct request *request = query->request;
    AUTO(side) base = {&query->base};
    AUTO(side) new = {&query->runs};
    if (!scoping_begin(&query->scoping, &request->scope, query->context) ||
        (request->base && !resolve(query, request->base, needs.any_series, &base)) ||
        !resolve(query, request->runs ?: needs.usual_runs, needs.any_series, &new))
        return false;
    if (!base.paths.list.count && !new.paths.list.count)
        return true;
    /* Two files are compared as runs of the series that is given, if there is a warehouse. */
    bool has_history = request->base && query->context->series && exists(query->context->warehouse);
    return (!has_history || query_open(query)) &&
           query_join_files(query, needs, &base.paths, &new.paths);
}
