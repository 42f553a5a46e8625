#include "query/staging.h"

#include "base/pipeline.h"
#include "base/timestamp.h"
#include "embedded.h"
#include "ingest/read_inputs.h"
#include "ingest/warnings.h"
#include "query/open_run.h"
#include "store/names.h"
#include "store/seal.h"

enum { FEW_RUNS = 8 };

static bool name_is_taken(const struct query *query, const struct run *run)
{
    FOR_EACH (other, &query->staged.list)
        if (!strcmp(other->name, run->name) && !strcmp(other->series, run->series))
            return true;
    return false;
}

/* A file joins the series of the stored runs that it is named with. */
static struct run run_for_file(const struct query *query, const char *path,
                               const struct runs *beside)
{
    struct arena *arena = query->arena;
    const char *name = default_run_name(arena, path) ?: path;
    const struct run *first = beside->list.items ?: query->staged.list.items;
    struct run run = {.series = first ? first->series : query->context->series ?: "default",
                      .name = name,
                      .taken_at = time_in_name(arena, name),
                      .is_file = true,
                      .weight = 1,
                      .store = query->store};
    run.taken_at = run.taken_at ?: arena_string(arena, timestamp_format(time(NULL)).text);
    for (int copy = 2; name_is_taken(query, &run); copy++)
        run.name = arena_printf(arena, "%s (%d)", name, copy);
    return run;
}

/* Gives it an id that no stored run has, and the place of a stored run that has the same bytes. */
static bool place_file(struct query *query, const struct input_files *sources, struct run *run)
{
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
    run->id = rows_integer(&place, 0, "free_id") + (int64_t)query->staged.list.count;
    run->twin = rows_integer(&place, 0, "twin");
    if (run->twin)
        run->taken_at = arena_string(query->arena, rows_string(&place, 0, "taken_at"));
    return true;
}

/* A file has a binary of its own, or that of its side. */
static struct binary_choice binary_of_file(const struct query *query, bool is_new, size_t position)
{
    const struct words *binaries = &query->request->binaries;
    size_t base = query->base_paths.list.count, new = query->paths.list.count;
    if (base && new && binaries->list.count == 2)
        return (struct binary_choice){binaries, is_new, 2};
    return (struct binary_choice){binaries, is_new * base + position, base + new};
}

/* Files are read two at a time, and staged in their order, those of the base first. */
struct file_staging {
    struct query *query;
    const struct needs *needs;
    unsigned parts;
};

struct file_job {
    struct range items; /* one position among the paths of both sides */
    const char *path;
    bool is_new, is_listed, is_read;
    struct files files;
    struct reading reading;
    struct error error;
};

static void file_job_free(void *job)
{
    struct file_job *self = job;
    reading_free(&self->reading);
    files_free(&self->files);
    *self = (struct file_job){self->items};
}

static void read_file(void *context, void *job)
{
    const struct file_staging *staging = context;
    const struct query *query = staging->query;
    const struct needs *needs = staging->needs;
    struct file_job *self = job;
    file_job_free(self);
    self->is_new = self->items.first >= query->base_paths.list.count;
    size_t position = self->items.first - self->is_new * query->base_paths.list.count;
    self->path = (self->is_new ? &query->paths : &query->base_paths)->list.items[position];
    self->files.warehouse = query->context->warehouse;
    struct read_options options = {.policy = needs->policy ? (enum conflict_policy)needs->policy[0]
                                                           : CONFLICT_HOTTEST,
                                   .keep_sources = needs->sources,
                                   .binary = binary_of_file(query, self->is_new, position)};
    self->is_listed = files_add(&self->files, self->path, &self->error);
    self->is_read =
        self->is_listed && read_inputs(&self->files, &options, &self->reading, &self->error);
}

static bool report_file(struct query *query, const struct file_job *self)
{
    if (self->is_listed) {
        note_left_out(query->context, &self->files, "");
        FOR_EACH (input, &self->files.paths)
            context_add_input(query->context, *input);
    }
    if (!self->is_read) {
        *query->error = self->error;
        return false;
    }
    note_warnings(query->context, self->reading.profile, 0, "warning: ");
    return !profile_measures_nothing(self->reading.profile) ||
           fail_for(query->error, self->path, "no records");
}

/* A file that is to be narrowed stays in memory, since only its part will be in the store. */
static bool stage_file(void *context, void *job)
{
    const struct file_staging *staging = context;
    struct query *query = staging->query;
    struct file_job *self = job;
    struct reading *reading = &self->reading;
    struct runs *side = self->is_new ? &query->runs : &query->base;
    if (!report_file(query, self))
        return false;
    struct run run = run_for_file(query, self->path, side);
    if (!place_file(query, &reading->sources, &run) ||
        !store_write_run(query->store, &run, reading->profile,
                         query->is_narrowed ? 0 : staging->parts, query->error) ||
        !store_write_provenance(query->store, run.id, &reading->sources, NULL, 0, query->error))
        return false;
    if (query->is_narrowed)
        run.file = vector_push(&query->files, profile_take(&reading->profile));
    runs_add(&query->staged, run);
    runs_add(side, run);
    return true;
}

static bool names_standard_input(const struct words *paths)
{
    FOR_EACH (path, &paths->list)
        if (!strcmp(*path, "-"))
            return true;
    return false;
}

static bool stage_files(struct query *query, const struct needs *needs, unsigned parts)
{
    struct file_staging staging = {query, needs, parts};
    bool in_turn = names_standard_input(&query->base_paths) || names_standard_input(&query->paths);
    return pipeline_run((struct pipeline){
        &staging, sizeof(struct file_job), .work = read_file, .fold = stage_file,
        .release = file_job_free, .most_threads = in_turn ? 1 : 2,
        .items = {0, query->base_paths.list.count + query->paths.list.count}, .batch_size = 1});
}

static enum opening stage(struct query *query, struct run run, unsigned parts)
{
    AUTO_PROFILE *profile = NULL;
    enum opening outcome = run_read(query, &run, parts, &profile);
    if (outcome != OPEN_DONE)
        return outcome;
    if (!runs_find(&query->staged, run.id))
        runs_add(&query->staged, run);
    return store_write_run(query->store, &run, profile, parts, query->error) ? OPEN_DONE
                                                                             : OPEN_FAILED;
}

static bool stage_each(struct query *query, const struct needs *needs, unsigned parts, bool files)
{
    AUTO(runs) named = query_all_runs(query);
    FOR_EACH (run, &named.list)
        if (run->is_file == files && runs_find(&named, run->id) == run &&
            stage(query, *run, parts) != OPEN_DONE &&
            !(needs->skips_damaged && run_skip_damaged(query, &query->runs, run)))
            return false;
    return true;
}

bool stage_expect_runs(struct query *query, size_t count)
{
    return count <= FEW_RUNS ||
           ((!query->warehouse || store_expect_one_pass(query->warehouse, query->error)) &&
            store_expect_one_pass(query->store, query->error));
}

bool stage_sides(struct query *query, const struct needs *needs, bool narrows)
{
    query->is_narrowed = narrows && scope_is_given(&query->request->scope);
    if (!query->is_narrowed && !query_has_files(query))
        return true;
    /* A scope that is applied later, to their sum, needs its parts too. */
    bool narrows_later = !narrows && scope_is_given(&query->request->scope);
    unsigned parts = needs->parts | (narrows_later ? scoping_parts(&query->scoping) : 0);
    query->store = store_open_temporary(query->context);
    if (!query->store ||
        !stage_expect_runs(query, query->base.list.count + query->runs.list.count) ||
        !stage_each(query, needs, parts, false) || !stage_files(query, needs, parts))
        return false;
    if (!query->is_narrowed)
        return true;
    if (!stage_each(query, needs, parts, true))
        return false;
    while (scoping_starts_over(&query->scoping))
        if (!stage_each(query, needs, parts, false) || !stage_each(query, needs, parts, true))
            return false;
    return query_check_scope(query);
}

bool stage_more(struct query *query, struct runs *runs)
{
    size_t kept = 0;
    if (!stage_expect_runs(query, runs->list.count))
        return false;
    FOR_EACH (run, &runs->list) {
        enum opening outcome = query->is_narrowed && !runs_find(&query->staged, run->id)
                                   ? stage(query, *run, PART_CALLS)
                                   : OPEN_DONE;
        if (outcome == OPEN_FAILED && !store_met_damage(run->store))
            return false;
        if (outcome == OPEN_DONE)
            runs->list.items[kept++] = *run;
    }
    runs->list.count = kept;
    return true;
}
