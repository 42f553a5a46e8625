/* From the RUNS of a request to runs in one warehouse. */
#include "base/files.h"
#include "ingest/warnings.h"
#include "query/settings.h"
#include "query/staging.h"
#include "store/select.h"

#include <glob.h>
#include <unistd.h>

/* One side of a request: the stored runs that it names, and the files. */
struct side {
    struct runs *runs;
    struct words *paths;
};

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
        vector_push(&side->paths->list, pattern);
        return true;
    }
    glob_t found = {0};
    bool any = glob(pattern, 0, NULL, &found) == 0;
    AUTO(files) files = {0};
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        size_t listed = files.paths.count;
        if (!is_regular_file(path) || !files_add(&files, path, query->error) ||
            files.paths.count > listed)
            vector_push(&side->paths->list, arena_string(query->arena, path));
    }
    note_left_out(query->context, &files, "");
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
    struct select_options options = select_options_of(query->context, any_series);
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

struct series_count {
    uint64_t key;
    int64_t most; /* of its runs that the base keeps; may be NOT_GIVEN */
    int64_t left;
};

struct series_counts {
    TABLE(struct series_count) table;
};

static void series_counts_free(struct series_counts *counts)
{
    table_free(&counts->table);
}

static bool count_base(struct query *query, struct series_counts *counts)
{
    const char *only = runs_span_series(&query->base) ? NULL : settings_series(query);
    FOR_EACH (run, &query->base.list) {
        size_t known = counts->table.count;
        struct series_count *count =
            table_intern(&counts->table, (struct series_count){text_digest(text_of(run->series)),
                                                               query->request->base_last});
        count->left += !runs_find(&query->runs, run->id);
        if (counts->table.count == known || count->most >= 0)
            continue;
        AUTO(request) settings = request_new();
        if (!settings_read(query, only ?: run->series, FOR_DIFF, &settings))
            return false;
        count->most = settings.base_last;
    }
    return true;
}

/* For --base-last. A run that is to be judged is then no part of its own base. */
static bool keep_last_of_base(struct query *query)
{
    AUTO(series_counts) counts = {0};
    if (query->request->base_last == 0)
        return fail_usage(query->error, "--base-last takes a number above 0");
    if (!count_base(query, &counts))
        return false;
    AUTO(runs) all = query->base;
    query->base = (struct runs){0};
    FOR_EACH (run, &all.list) {
        struct series_count *count = table_find(&counts.table, text_digest(text_of(run->series)));
        if (count->most < 0 || (!runs_find(&query->runs, run->id) && count->left-- <= count->most))
            runs_add(&query->base, *run);
    }
    return query->base.list.count || query->base_paths.list.count ||
           fail(query->error, "'%s' has no runs but the new ones", query->request->base);
}

bool query_resolve(struct query *query, struct needs needs)
{
    const struct request *request = query->request;
    struct side base = {&query->base, &query->base_paths}, new = {&query->runs, &query->paths};
    if (query->is_resolved)
        return true;
    query->is_resolved = true;
    /* Two files are compared as runs of the series that is given, if there is a warehouse. */
    bool has_history = request->base && query->context->series && exists(query->context->warehouse);
    return (!request->base || resolve(query, request->base, needs.any_series, &base)) &&
           resolve(query, request->runs ?: needs.usual_runs, needs.any_series, &new) &&
           (!request->base || keep_last_of_base(query)) && (!has_history || query_open(query));
}

/* The one place that refuses a run which an older profdb misread. */
static bool check_flaws(struct query *query)
{
    AUTO(runs) named = query_all_runs(query);
    FOR_EACH (run, &named.list)
        if (run->flaw)
            return fail(query->error,
                        "%s/%s cannot be used: %s. Ingest its original files again with --replace, "
                        "or leave it out",
                        run->series, run->name, run->flaw);
    return true;
}

static bool select_runs(struct query *query, struct needs needs, bool narrows)
{
    struct grouping grouping; /* wrong usage is reported before any file is looked for */
    if (!grouping_parse(query->request->scope.by, &grouping, query->error) ||
        !query_resolve(query, needs) ||
        (!needs.ignores_settings && !query_apply_settings(query, needs.purpose)) ||
        !grouping_parse(query->request->scope.by, &grouping, query->error))
        return false;
    if (!needs.takes_flawed && !check_flaws(query))
        return false;
    struct scoping *scoping = &query->scoping;
    scoping_begin(scoping, &query->request->scope, grouping, query->context);
    /* What is said of a whole series, or of a whole suite, need not occur in every run. */
    scoping->is_hiding_by_default = query->settings.scope.hide.list.count;
    scoping->hide.may_match_nothing = query->suite_size || scoping->is_hiding_by_default;
    scoping->exclude.may_match_nothing =
        query->suite_size || query->settings.scope.exclude.list.count;
    needs.parts |= query->request->repository ? PART_PLACES : 0;
    if (query->request->binaries.list.count && !query_has_files(query))
        return fail_usage(
            query->error,
            "--binary is for files: a stored run gets its lines from `ingest --binary`");
    return stage_sides(query, &needs, narrows);
}

bool query_select(struct query *query, struct needs needs)
{
    return select_runs(query, needs, false);
}

bool query_narrow(struct query *query, struct needs needs)
{
    return select_runs(query, needs, true);
}

bool query_prepare(struct query *query, struct needs needs)
{
    return query_narrow(query, needs) && query_choose_metric(query);
}
