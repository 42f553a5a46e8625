#include "compare/commits.h"

#include "base/json.h"
#include "embedded.h"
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

static bool add_file(struct tracing *self, const char *commit, const struct rows *lines,
                     struct places *places)
{
    const char *path = repository_find(&self->repository, commit, rows_string(lines, 0, "file"));
    AUTO(buffer) content = {0};
    if (!path)
        return true;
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
    if (!store_query(run->store, query_cause_lines,
                     PARAMETERS({"run", value_integer(run->id)}, {"cause", value_text(cause)}),
                     &lines, self->query->error))
        return false;
    for (size_t row = 0; row < rows_count(&lines);) {
        AUTO(rows) of_file = rows_where(&lines, "file", rows_string(&lines, row, "file"));
        if (!add_file(self, commit, &of_file, places))
            return false;
        row += rows_count(&of_file);
    }
    return true;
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
    if ((places.lines.count &&
         !repository_log(repository, range, places.lines.items, places.lines.count, &commits)) ||
        (!rows_count(&commits) &&
         !repository_log(repository, range, places.files.items, places.files.count, &commits)))
        return false;
    for (size_t row = 0; row < rows_count(&commits); row++)
        rows_add_row(self->table, (struct value[]){value_text(run->build), value_text(cause),
                                                   rows_get(&commits, row, "commit"),
                                                   rows_get(&commits, row, "subject")});
    json_put_rows(&text, NULL, &commits);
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
    rows_add_columns(self.table, "build cause commit subject");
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
