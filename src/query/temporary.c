#include "query/temporary.h"

#include "base/timestamp.h"
#include "compare/compare.h"
#include "ingest/read_inputs.h"
#include "ingest/warnings.h"
#include "store/names.h"

/* A temporary warehouse that is being filled. */
struct filling {
    struct query *query;
    struct needs needs;
    struct store *from;      /* NULL if only files are named */
    struct scoping *scoping; /* NULL to copy runs whole */
    struct runs held;
};

static void filling_free(struct filling *self)
{
    runs_free(&self->held);
}

static bool write_copy(struct filling *self, struct run run, const struct profile *profile,
                       unsigned parts)
{
    runs_add(&self->held, run);
    return store_write_run(self->query->store, &run, profile, parts, self->query->error);
}

/* A run that is only there for comparison is left out if the scope cannot be applied to it. */
static bool copy_run(struct filling *self, const struct run *run, unsigned parts, bool is_named)
{
    struct query *query = self->query;
    if (runs_find(&self->held, run->id))
        return true;
    AUTO_PROFILE *profile =
        store_read_run(self->from, run->id,
                       parts | (self->scoping ? scoping_parts(self->scoping) : 0), query->error);
    if (!profile)
        return false;
    profile_settle(profile);
    if (self->scoping && !scoping_apply(self->scoping, run, query->metric, &profile, query->error))
        return !is_named;
    return write_copy(self, *run, profile, parts);
}

static bool copy_sides(struct filling *self)
{
    AUTO(runs) named = query_all_runs(self->query);
    FOR_EACH (run, &named.list)
        if (!copy_run(self, run, self->needs.parts, true))
            return false;
    return true;
}

static bool copy_neighbours(struct filling *self, const struct run *run, size_t before,
                            size_t after, unsigned parts)
{
    AUTO(runs) around = {0};
    if (!store_list_neighbours(self->from, run->id, before, after, &around, self->query->error))
        return false;
    FOR_EACH (neighbour, &around.list)
        if (!copy_run(self, neighbour, parts, false))
            return false;
    return true;
}

/* What a comparison learns its noise from. */
static bool copy_history(struct filling *self, unsigned parts)
{
    const struct runs *base = &self->query->base;
    return !base->list.count ||
           copy_neighbours(self, base->list.items, RUNS_TO_LEARN_FROM, 0, parts);
}

static bool name_is_taken(const struct filling *self, const struct run *run)
{
    FOR_EACH (other, &self->held.list)
        if (!strcmp(other->name, run->name) && !strcmp(other->series, run->series))
            return true;
    return false;
}

/* A file joins the series of the stored runs that it is named with. */
static struct run run_for_file(const struct filling *self, const char *path,
                               const struct runs *beside)
{
    struct arena *arena = self->query->arena;
    const char *name = default_run_name(arena, path) ?: path;
    const struct run *first = beside->list.items ?: self->held.list.items;
    struct run run = {.series = first ? first->series : "default",
                      .name = name,
                      .taken_at = time_in_name(arena, name),
                      .is_file = true,
                      .weight = 1};
    run.taken_at = run.taken_at ?: arena_string(arena, timestamp_format(time(NULL)).text);
    for (int copy = 2; name_is_taken(self, &run); copy++)
        run.name = arena_printf(arena, "%s (%d)", name, copy);
    return run;
}

static bool add_file(struct filling *self, const char *path, struct runs *runs)
{
    struct query *query = self->query;
    const struct needs *needs = &self->needs;
    AUTO(files) files = {.warehouse = query->context->warehouse};
    AUTO(reading) reading = {0};
    struct read_options options = {.policy = needs->policy ? (enum conflict_policy)needs->policy[0]
                                                           : CONFLICT_HOTTEST,
                                   .keep_sources = needs->sources};
    if (!files_add(&files, path, query->error))
        return false;
    note_left_out(query->context, &files, "");
    FOR_EACH (input, &files.paths)
        context_add_input(query->context, *input);
    if (!read_inputs(&files, &options, &reading, query->error))
        return false;
    note_warnings(query->context, reading.profile, 0, "warning: ");
    if (profile_measures_nothing(reading.profile))
        return fail_for(query->error, path, "no records");

    struct run run = run_for_file(self, path, runs);
    if (!store_write_run(query->store, &run, reading.profile, needs->parts, query->error))
        return false;
    runs_add(&self->held, run);
    runs_add(runs, run);
    return store_write_provenance(query->store, run.id, &reading.sources, NULL, 0, query->error);
}

static bool add_files(struct filling *self, const struct words *paths, struct runs *runs)
{
    FOR_EACH (path, &paths->list)
        if (!add_file(self, *path, runs))
            return false;
    return true;
}

bool query_join_files(struct query *query, struct needs needs, const struct words *base_paths,
                      const struct words *paths)
{
    unsigned for_scope =
        scope_is_given(&query->request->scope) ? scoping_parts(&query->scoping) : 0;
    needs.parts |= for_scope;
    AUTO_STORE *warehouse = query->store;
    AUTO(filling) self = {query, needs, warehouse};
    query->store = store_open_temporary(query->context);
    return query->store && copy_sides(&self) && copy_history(&self, PART_CALLS | for_scope) &&
           add_files(&self, base_paths, &query->base) && add_files(&self, paths, &query->runs);
}

static bool narrow_sides(struct filling *self)
{
    struct query *query = self->query;
    do {
        runs_free(&self->held);
        self->held = (struct runs){0};
        store_close(query->store);
        query->store = store_open_temporary(query->context);
        if (!query->store || !copy_sides(self))
            return false;
    } while (scoping_starts_over(self->scoping));
    return query_check_scope(query);
}

bool query_narrow(struct query *query, struct needs needs)
{
    AUTO(filling) self = {query, needs, query->unscoped = query->store, &query->scoping};
    query->store = NULL;
    return narrow_sides(&self) && copy_history(&self, PART_CALLS) &&
           copy_neighbours(&self, vector_last(&query->runs.list), needs.neighbours,
                           needs.neighbours, PART_CALLS);
}
