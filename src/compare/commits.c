#include "compare/commits.h"

#include "base/json.h"
#include "embedded.h"
#include "profile/name_parts.h"
#include "source/definitions.h"
#include "source/repository.h"

/* A cause between two builds. It is looked for once, in the first series that it hit. */
struct suspect {
    struct suspect_key {
        uint64_t cause;
        struct commit_range_key range;
    } key;
    const char *commits; /* as JSON; NULL if unknown */
};

struct tracing {
    struct query *query;
    struct repository repository;
    TABLE(struct suspect) suspects;
    struct rows *table;
    const char *unplaced; /* a cause whose source was not found */
};

static void tracing_free(struct tracing *self)
{
    repository_free(&self->repository);
    table_free(&self->suspects);
}

struct places {
    VECTOR(struct line_range) lines, files;
};

static void places_free(struct places *places)
{
    free(places->lines.items);
    free(places->files.items);
}

/* Where the repository was checked out, if the recorded file is the one that it seems to be. */
static struct text checkout_of(struct tracing *self, const char *commit, const char *recorded)
{
    AUTO(buffer) clean = {0};
    path_clean(text_of(recorded), &clean);
    struct text folder = text_of(arena_string(self->query->arena, buffer_string(&clean)));
    const char *path = repository_find(&self->repository, commit, recorded);
    return path && text_drop(&folder, path) ? folder : text_of("");
}

/* /src/app/build/zip/util.c is not the repository's util.c, if its main.c is /src/app/main.c. */
static bool is_untracked(struct tracing *self, const char *commit, const char *recorded,
                         const struct rows *others)
{
    struct text own = checkout_of(self, commit, recorded);
    for (size_t row = 0; own.size && row < rows_count(others); row++) {
        struct text other = checkout_of(self, commit, rows_string(others, row, "file"));
        if (other.size > 1 && other.size < own.size && !memcmp(own.data, other.data, other.size))
            return true;
    }
    return false;
}

static bool add_file(struct tracing *self, const char *commit, const struct rows *lines,
                     struct places *places)
{
    const char *path = repository_find(&self->repository, commit, rows_string(lines, 0, "file"));
    struct text submodule = text_of(path);
    AUTO(buffer) content = {0};
    if (!path)
        return true;
    if (text_drop(&submodule, "/")) {
        vector_push(&places->files,
                    (struct line_range){arena_copy(self->query->arena, path, submodule.size)});
        return true;
    }
    if (!repository_read(&self->repository, commit, path, &content))
        return false;
    vector_push(&places->files, (struct line_range){path});
    AUTO(outline) outline = outline_new(buffer_text(&content));
    struct extent extent = {0};
    for (size_t row = 0; row < rows_count(lines); row++) {
        int64_t line = rows_integer(lines, row, "line");
        if (line <= extent.last)
            continue;
        extent = outline_definition_at(&outline, line, rows_integer(lines, row, "declared"));
        if (extent.first)
            vector_push(&places->lines, (struct line_range){path, extent.first, extent.last});
    }
    return true;
}

static bool find_places(struct tracing *self, const struct run *run, const char *cause,
                        const char *commit, struct places *places)
{
    AUTO(rows) lines = {0};
    AUTO(rows) others = {0};
    if (!store_query(run->store, sql_compare_hottest_files,
                     PARAMETERS({"run", value_integer(run->id)}), &others, self->query->error) ||
        !store_query(run->store, query_cause_lines,
                     PARAMETERS({"run", value_integer(run->id)}, {"cause", value_text(cause)}),
                     &lines, self->query->error))
        return false;
    for (size_t row = 0; row < rows_count(&lines);) {
        AUTO(rows) of_file = rows_where(&lines, "file", rows_string(&lines, row, "file"));
        if (!is_untracked(self, commit, rows_string(&lines, row, "file"), &others) &&
            !add_file(self, commit, &of_file, places))
            return false;
        row += rows_count(&of_file);
    }
    return true;
}

/* It is safe to paste: a folder that a shell or Markdown could act on is left for the user. */
static const char *bisect_command(const struct tracing *self, struct commit_range range)
{
    const char *directory = self->query->request->repository;
    bool is_plain = text_only(text_of(directory), "+,-./0123456789@_ABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                                  "abcdefghijklmnopqrstuvwxyz");
    return arena_printf(self->query->arena,
                        "profdb bisect %.10s %.10s --repo=%s --setup 'BUILD' -- COMMAND",
                        range.base, range.new, is_plain ? directory : "DIR");
}

static bool trace(struct tracing *self, const struct run *run, const char *cause,
                  struct commit_range range, const char **json)
{
    AUTO(places) places = {0};
    AUTO(rows) commits = {0};
    AUTO(buffer) text = {0};
    struct repository *repository = &self->repository;
    if (!find_places(self, run, cause, range.new, &places))
        return false;
    if (!places.files.count) {
        self->unplaced = self->unplaced ?: arena_string(self->query->arena, cause);
        return true;
    }
    if (places.lines.count &&
        !repository_log(repository, range, places.lines.items, places.lines.count, &commits))
        return false;
    bool only_file = !rows_count(&commits);
    if (only_file &&
        !repository_log(repository, range, places.files.items, places.files.count, &commits))
        return false;
    if (only_file)
        note(self->query->context,
             rows_count(&commits)
                 ? "note: the commits for %s in %s touched only its file or submodule"
                 : "note: no commit touched %s or its file before %s: look at flags, data or a "
                   "caller",
             cause, run->build);
    const char *search = rows_count(&commits) > 1 ? bisect_command(self, range) : NULL;
    json_open(&text, NULL, '[');
    for (size_t row = 0; row < rows_count(&commits); row++) {
        struct value commit = rows_get(&commits, row, "commit"),
                     subject = rows_get(&commits, row, "subject");
        rows_add_row(self->table,
                     (struct value[]){value_text(run->build), value_text(cause), commit, subject,
                                      value_text(only_file ? "file" : "lines"),
                                      value_text(search)});
        json_open(&text, NULL, '{');
        json_put(&text, "commit", commit);
        json_put(&text, "subject", subject);
        if (only_file)
            json_put(&text, "touched", value_text("file"));
        json_close(&text, '}');
    }
    json_close(&text, ']');
    *json = arena_string(self->query->arena, buffer_string(&text));
    return true;
}

/* The newest that has this name and this series, each if it is given. */
static const struct run *find_run(const struct runs *runs, const char *series, const char *name)
{
    const struct run *found = NULL;
    FOR_EACH (run, &runs->list)
        if ((!series || same_string(run->series, series)) &&
            (!name || same_string(run->name, name)))
            found = run;
    return found;
}

static bool find_those_of(struct tracing *self, struct judged *judged)
{
    const struct query *query = self->query;
    const char *cause = judged->cause, *series = judged->series;
    if (!cause)
        return true;
    const struct run *run = find_run(&query->runs, series, judged->run);
    const char *base =
        judged->run
            ? judged->previous_build
            : (find_run(&query->base, series, NULL) ?: vector_last(&query->base.list))->build;
    struct commit_range range = repository_range(&self->repository, base, run->build);
    if (!range.new)
        return true;
    size_t known = self->suspects.count;
    struct suspect *suspect =
        table_intern(&self->suspects, (struct suspect){{text_digest(text_of(cause)), range.key}});
    if (known < self->suspects.count && !trace(self, run, cause, range, &suspect->commits))
        return false;
    judged->commits = suspect->commits;
    return true;
}

bool find_commits(struct query *query, struct judged_list *judged, struct rows *table)
{
    AUTO(tracing) self = {query, .table = table};
    const char *directory = query->request->repository;
    rows_add_columns(self.table, "build cause commit subject touched bisect");
    if (!directory)
        return true;
    if (!query->context->reads_directories)
        return fail(query->error,
                    "'repo' is for the command line: nothing but the warehouse is read here");
    if (!repository_open(&self.repository, query->context, directory))
        return false;

    FOR_EACH (one, &judged->list)
        if (!find_those_of(&self, one))
            return fail_in(query->error, directory);
    if (self.unplaced)
        note(query->context,
             "note: no commits are listed for %s, which has no known source in %s. A BOLT profile "
             "gets its lines from `ingest --binary`",
             self.unplaced, directory);
    return true;
}
