#include "query/temporary.h"

#include "base/timestamp.h"
#include "embedded.h"
#include "ingest/read_inputs.h"
#include "ingest/warnings.h"
#include "store/names.h"

/* A temporary warehouse that is being filled. */
struct filling {
    struct query *query;
    struct needs needs;
    struct store *store;
    struct scoping *scoping; /* NULL to copy runs whole */
    struct runs held;
    size_t files_read;
};

static void filling_free(struct filling *self)
{
    runs_free(&self->held);
}

enum copying { COPY_FAILED, COPY_OUT_OF_SCOPE, COPY_DONE };

static enum copying copy_run(struct filling *self, struct run run, unsigned parts)
{
    struct query *query = self->query;
    if (runs_find(&self->held, run.id))
        return COPY_DONE;
    AUTO_PROFILE *profile =
        store_read_run(run.unscoped_store ?: run.store, run.id,
                       parts | (self->scoping ? scoping_parts(self->scoping) : 0), query->error);
    if (!profile)
        return COPY_FAILED;
    profile_settle(profile);
    if (self->scoping && !scoping_apply(self->scoping, &run, query->metric, &profile, query->error))
        return COPY_OUT_OF_SCOPE;
    runs_add(&self->held, run);
    return store_write_run(self->store, &run, profile, parts, query->error) ? COPY_DONE
                                                                            : COPY_FAILED;
}

static bool copy_sides(struct filling *self)
{
    AUTO(runs) named = query_all_runs(self->query);
    FOR_EACH (run, &named.list)
        if (copy_run(self, *run, self->needs.parts) != COPY_DONE)
            return false;
    return true;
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
    struct run run = {.series = first ? first->series : self->query->context->series ?: "default",
                      .name = name,
                      .taken_at = time_in_name(arena, name),
                      .is_file = true,
                      .weight = 1,
                      .store = self->store};
    run.taken_at = run.taken_at ?: arena_string(arena, timestamp_format(time(NULL)).text);
    for (int copy = 2; name_is_taken(self, &run); copy++)
        run.name = arena_printf(arena, "%s (%d)", name, copy);
    return run;
}

/* Gives it an id that no stored run has, and the place of a stored run that has the same bytes. */
static bool place_file(struct filling *self, const struct input_files *sources, struct run *run)
{
    struct query *query = self->query;
    AUTO(rows) place = {0};
    const struct receipt *only = sources->list.count == 1 ? &sources->list.items->receipt : NULL;
    if (!query->warehouse)
        return true;
    if (!store_query(query->warehouse, sql_catalog_place_for_file,
                     PARAMETERS({"series", value_text(run->series)},
                                {"digest", value_text(only ? only->on_disk.digest : NULL)},
                                {"decoded", value_text(only ? only->decoded.digest : NULL)}),
                     &place, query->error))
        return false;
    run->id = rows_integer(&place, 0, "free_id") + (int64_t)self->held.list.count;
    run->twin = rows_integer(&place, 0, "twin");
    if (run->twin)
        run->taken_at = arena_string(query->arena, rows_string(&place, 0, "taken_at"));
    return true;
}

/* The next file has a binary of its own, or that of its side. */
static struct binary_choice binary_of_file(struct filling *self, const struct runs *side)
{
    const struct query *query = self->query;
    const struct words *binaries = &query->request->binaries;
    size_t base = query->base_paths.list.count, new = query->paths.list.count;
    if (base && new && binaries->list.count == 2)
        return (struct binary_choice){binaries, side == &query->runs, 2};
    return (struct binary_choice){binaries, self->files_read++, base + new};
}

static bool add_file(struct filling *self, const char *path, struct runs *runs)
{
    struct query *query = self->query;
    const struct needs *needs = &self->needs;
    AUTO(files) files = {.warehouse = query->context->warehouse};
    AUTO(reading) reading = {0};
    struct read_options options = {.policy = needs->policy ? (enum conflict_policy)needs->policy[0]
                                                           : CONFLICT_HOTTEST,
                                   .keep_sources = needs->sources,
                                   .binary = binary_of_file(self, runs)};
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
    if (!place_file(self, &reading.sources, &run) ||
        !store_write_run(self->store, &run, reading.profile, needs->parts, query->error))
        return false;
    runs_add(&self->held, run);
    runs_add(runs, run);
    return store_write_provenance(self->store, run.id, &reading.sources, NULL, 0, query->error);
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
    if (scope_is_given(&query->request->scope))
        needs.parts |= scoping_parts(&query->scoping);
    query->store = query->joined = store_open_temporary(query->context);
    AUTO(filling) self = {query, needs, query->joined};
    return self.store && copy_sides(&self) && add_files(&self, base_paths, &query->base) &&
           add_files(&self, paths, &query->runs);
}

static void move_to_narrowed(struct query *query, struct run *run)
{
    run->unscoped_store = run->store;
    run->store = query->narrowed;
}

static bool narrow_sides(struct filling *self)
{
    struct query *query = self->query;
    do {
        runs_free(&self->held);
        self->held = (struct runs){0};
        store_close(query->narrowed);
        query->store = self->store = query->narrowed = store_open_temporary(query->context);
        if (!self->store || !copy_sides(self))
            return false;
    } while (scoping_starts_over(self->scoping));
    FOR_EACH (run, &query->base.list)
        move_to_narrowed(query, run);
    FOR_EACH (run, &query->runs.list)
        move_to_narrowed(query, run);
    return query_check_scope(query);
}

bool query_narrow(struct query *query, struct needs needs)
{
    AUTO(filling) self = {query, needs, .scoping = &query->scoping};
    AUTO(runs) around = {0};
    return narrow_sides(&self) &&
           store_list_neighbours(query_unscoped(query), vector_last(&query->runs.list)->id,
                                 needs.neighbours, needs.neighbours, &around, query->error) &&
           query_narrow_more(query, &around);
}

bool query_narrow_more(struct query *query, struct runs *runs)
{
    AUTO(filling) self = {query, .store = query->narrowed, .scoping = &query->scoping};
    if (!query->narrowed)
        return true;
    if (!store_list_runs(self.store, NULL, NULL, &self.held, query->error))
        return false;
    size_t kept = 0;
    FOR_EACH (run, &runs->list) {
        enum copying outcome = copy_run(&self, *run, PART_CALLS);
        if (outcome == COPY_FAILED)
            return false;
        move_to_narrowed(query, run);
        if (outcome == COPY_DONE)
            runs->list.items[kept++] = *run;
    }
    runs->list.count = kept;
    return true;
}
