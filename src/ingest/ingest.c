#include "ingest/ingest.h"

#include "base/timestamp.h"
#include "ingest/given.h"
#include "ingest/held.h"
#include "ingest/ingest_run.h"
#include "ingest/read_inputs.h"
#include "ingest/warnings.h"
#include "store/names.h"

#include <unistd.h>

/* Runs are parsed before the lock is taken, and wait in memory. Once this many records are waiting,
 * the lock is taken early, and the remaining runs are parsed while it is held. */
enum { MOST_WAITING_RECORDS = 3000000 };

/* One run on its way in. */
struct arrival {
    struct files files;
    struct reading reading;
    struct input_files held; /* by the run that it is to be appended to */
    struct admission admission;
};

struct ingestion {
    struct context *context;
    const struct ingest_request *request;
    struct store *store;
    VECTOR(struct arrival) arrivals;
    size_t bytes_parsed, bytes_in_all;
};

static void ingestion_free(struct ingestion *self)
{
    store_close(self->store);
    FOR_EACH (arrival, &self->arrivals) {
        files_free(&arrival->files);
        reading_free(&arrival->reading);
        input_files_free(&arrival->held);
    }
    free(self->arrivals.items);
}

/* A run from the future would be `latest` until then, and the gate would see no other. */
static bool settle_time(struct context *context, const char *given, struct run *run)
{
    time_t taken;
    if (!timestamp_parse(given ?: time_in_name(&context->arena, run->name), &taken))
        return true;
    struct timestamp stamp = timestamp_format(taken);
    run->taken_at = given ? arena_string(&context->arena, stamp.text) : NULL;
    return !timestamp_is_far_ahead(taken) ||
           fail(&context->error,
                "the run would be dated %s, more than a week ahead, and so stay the latest: "
                "correct the date or the clock, or give the true --time",
                stamp.text);
}

static bool plan_run(struct ingestion *self, const char *const *paths, size_t count)
{
    struct context *context = self->context;
    const struct ingest_request *request = self->request;
    struct run run = {.series = context->series ?: "default", .build = request->build};
    run.name = request->name
                   ?: count == 1 && !request->is_named_by_time
                      ? default_run_name(&context->arena, paths[0])
                      : NULL;
    if (!settle_time(context, request->time, &run))
        return false;
    FOR_EACH (other, &self->arrivals)
        if (run.name && same_string(other->admission.run.name, run.name))
            return fail_for(&context->error, paths[0],
                            "another PATH would also make a run named %s", run.name);

    enum if_present rule = request->replace  ? PRESENT_REPLACE
                           : request->append ? PRESENT_APPEND
                                             : PRESENT_REFUSE;
    vector_push(&self->arrivals,
                (struct arrival){
                    .admission = {run, request->tags.list.items, request->tags.list.count, rule,
                                  (enum conflict_policy)request->policy, request->archived}});
    struct files *files = &vector_last(&self->arrivals)->files;
    files->warehouse = context->warehouse;
    for (size_t i = 0; i < count; i++)
        if (!files_add(files, paths[i], &context->error))
            return false;
    note_left_out(context, files, "");
    self->bytes_in_all += files->total_size;
    return files->paths.count || !count || request->allow_empty ||
           fail_for(&context->error, paths[0], "no inputs: the directory is empty");
}

static void override_kind(struct profile *profile, enum metric_kind kind)
{
    FOR_EACH (metric, &profile->metrics) {
        metric->kind = kind;
        if (metric->kind != KIND_SAMPLED)
            metric->samples = UNKNOWN;
        else if (metric->samples == UNKNOWN &&
                 same_string(profile_string(profile, metric->unit), "count"))
            metric->samples = metric->total;
    }
}

static void report_progress(void *ingestion, size_t bytes)
{
    const struct ingestion *self = ingestion;
    if (self->context->on_progress)
        self->context->on_progress(self->context, self->bytes_parsed + bytes, self->bytes_in_all);
}

static bool parse(struct ingestion *self, struct arrival *arrival)
{
    const struct ingest_request *request = self->request;
    struct error *error = &self->context->error;
    struct reading *reading = &arrival->reading;
    struct read_options how = {.importer = importer_named(request->format),
                               .policy = (enum conflict_policy)request->policy,
                               .keep_sources = request->keep_source,
                               .skip_bad = request->skip_bad,
                               .allow_empty = request->allow_empty,
                               .held = arrival->held.list.count ? &arrival->held : NULL,
                               .binary = {&request->binaries,
                                          (size_t)(arrival - self->arrivals.items),
                                          self->arrivals.count},
                               .on_progress = report_progress,
                               .context = self};
    reading_free(reading);
    if (!read_inputs(&arrival->files, &how, reading, error) ||
        !given_add(request, &arrival->held, reading, error))
        return false;
    self->bytes_parsed += arrival->files.total_size;
    note_warnings(self->context, reading->profile, 0, "warning: ");
    if (request->kind != NOT_GIVEN)
        override_kind(reading->profile, (enum metric_kind)request->kind);
    if (!profile_measures_nothing(reading->profile) || request->allow_empty ||
        reading->already_held.count)
        return true;
    fail(error, "no records; give --allow-empty to store an empty run");
    return arrival->files.paths.count == 1 ? fail_in(error, arrival->files.paths.items[0]) : false;
}

static bool find_held(struct ingestion *self, struct store *store, struct arrival *arrival)
{
    input_files_free(&arrival->held);
    return !self->request->append || ingest_held_inputs(store, &arrival->admission.run,
                                                        &arrival->held, &self->context->error);
}

/* Refuses a file that is no warehouse before the work of parsing, and learns what --append
 * skips. */
static bool look_ahead(struct ingestion *self)
{
    if (access(self->context->warehouse, F_OK) != 0)
        return true;
    AUTO_STORE *store = store_open(self->context, STORE_READ);
    bool ok = store;
    FOR_EACH (arrival, &self->arrivals)
        ok = ok && find_held(self, store, arrival);
    return ok;
}

static bool store(struct ingestion *self, struct arrival *arrival)
{
    struct context *context = self->context;
    struct reading *reading = &arrival->reading;
    if (!self->store && !(self->store = store_open(context, STORE_CREATE)))
        return false;
    /* Another ingest may have appended some of the same inputs since we looked. */
    AUTO(input_files) held_before = arrival->held;
    arrival->held = (struct input_files){0};
    if (!find_held(self, self->store, arrival))
        return false;
    if (held_count_related(&arrival->held, &reading->sources) >
            held_count_related(&held_before, &reading->sources) &&
        !parse(self, arrival))
        return false;

    size_t warned = reading->profile->warnings.count;
    if (!ingest_run(self->store, &arrival->admission, &reading->profile, &reading->sources,
                    &context->arena, &context->error))
        return false;
    note_warnings(context, reading->profile, warned, "warning: ");
    FOR_EACH (path, &reading->already_held)
        note(context, "%s: skipped, because the run has its content already", *path);
    reading_free(reading);
    return true;
}

static const char *count_contents(struct context *context, const struct admission *admission)
{
    size_t functions = admission->functions, results = admission->results;
    const char *of_profile =
        arena_printf(&context->arena, "%zu function%s", functions, plural(functions));
    return !results ? of_profile
                    : arena_printf(&context->arena, "%s%s%zu result%s", functions ? of_profile : "",
                                   functions ? " and " : "", results, plural(results));
}

static void report(struct context *context, const struct admission *admission, bool has_binary)
{
    static const char *const verbs[] = {[ADMITTED_NEW] = "stored",
                                        [ADMITTED_REPLACED] = "replaced",
                                        [ADMITTED_APPENDED] = "appended to"};
    const struct run *run = &admission->run;
    if (admission->outcome == ADMITTED_ALREADY)
        note(context, "%s/%s already holds these inputs; nothing changed%s", run->series, run->name,
             has_binary ? " (to read its lines anew, give --replace)" : "");
    else
        note(context, "%s %s/%s: %s, %s, from %zu input%s", verbs[admission->outcome], run->series,
             run->name,
             run->format
                 ?: admission->results ? "values"
                                       : "empty",
             count_contents(context, admission), admission->inputs, plural(admission->inputs));
}

static bool parse_and_store(struct ingestion *self)
{
    size_t count = self->arrivals.count, stored = 0, waiting = 0;
    for (size_t parsed = 0; parsed < count;) {
        struct arrival *arrival = &self->arrivals.items[parsed++];
        if (!parse(self, arrival))
            return false;
        const struct profile *profile = arrival->reading.profile;
        waiting += profile->edges.count + profile->blocks.count + profile->frames.count;
        while (stored < parsed && (parsed == count || waiting > MOST_WAITING_RECORDS))
            if (!store(self, &self->arrivals.items[stored++]))
                return false;
    }
    return true;
}

bool ingest(struct context *context, const struct ingest_request *request)
{
    AUTO(ingestion) self = {context, request};
    const struct words *paths = request->paths;
    size_t paths_a_run = request->each ? 1 : paths->list.count;
    bool ok = ingest_check(context, request);
    for (size_t i = 0; ok && i < paths->list.count; i += paths_a_run)
        ok = plan_run(&self, &paths->list.items[i], paths_a_run);
    ok = ok && (paths->list.count || plan_run(&self, NULL, 0));
    if (!ok || !look_ahead(&self) || !parse_and_store(&self) ||
        !store_finish(self.store, &context->error))
        return false;
    FOR_EACH (arrival, &self.arrivals)
        report(context, &arrival->admission, request->binaries.list.count);
    return true;
}
