#include "base/timestamp.h"
#include "cli/command.h"
#include "cli/messages.h"
#include "ingest/ingest_run.h"
#include "ingest/read_inputs.h"
#include "store/names.h"

#include <unistd.h>

/* Runs are parsed before the lock is taken, and wait in memory. Once this many records are waiting,
 * the lock is taken early, and the remaining runs are parsed while it is held. */
enum { MOST_WAITING_RECORDS = 3000000, NO_KIND = -1 };

static struct {
    const char *name, *build, *time, *from;
    struct words tags;
    int kind, policy;
    bool each, replace, append, keep_source, skip_bad, allow_empty;
} settings = {.kind = NO_KIND};

static const struct option_spec options[] = {
    {"each", NULL, "make one run of each PATH", .flag = &settings.each},
    {"name", "N", "the run's name (default: from its one PATH, else its time)",
     .text = &settings.name},
    {"build", "B", "what was profiled, such as a commit", .text = &settings.build},
    {"time", "T", "when, in ISO 8601 (default: a date that starts the name, else now)",
     .text = &settings.time},
    {"tag", "K=V", "label the run; may be repeated", .pairs = &settings.tags},
    {"from", "FORMAT", "the inputs' format (default: told from their content)",
     .text = &settings.from},
    {"kind", NULL, "how it was measured, if profdb guesses wrong", .choice = &settings.kind,
     .choices = metric_kind_names},
    {"replace", NULL, "replace a run of the same name", .flag = &settings.replace},
    {"append", NULL, "add to a run of the same name the inputs that it lacks",
     .flag = &settings.append},
    {"keep-source", NULL, "also store the inputs' bytes, for export --to source",
     .flag = &settings.keep_source},
    {"skip-bad", NULL, "leave out, with a warning, an input that cannot be read",
     .flag = &settings.skip_bad},
    {"allow-empty", NULL, "store the run even if it has no records", .flag = &settings.allow_empty},
    {"on-conflict", NULL,
     "which shape to keep of a YAML function that differs between inputs (default refuse)",
     .choice = &settings.policy, .choices = conflict_policy_names},
    {0},
};

/* One run on its way in. */
struct arrival {
    struct files files;
    struct reading reading;
    struct input_files held; /* by the run that it is to be appended to */
    struct admission admission;
};

struct ingest {
    struct session *session;
    VECTOR(struct arrival) arrivals;
    struct progress_bar bar;
};

static void ingest_free(struct ingest *ingest)
{
    progress_bar_clear(&ingest->bar);
    FOR_EACH (arrival, &ingest->arrivals) {
        files_free(&arrival->files);
        reading_free(&arrival->reading);
        input_files_free(&arrival->held);
    }
    free(ingest->arrivals.items);
}

static bool check_settings(struct session *session)
{
    time_t time;
    if (settings.replace && settings.append)
        return session_misuse(session, "--replace and --append exclude each other");
    if (settings.each && settings.name && session->operands.list.count > 1)
        return session_misuse(session,
                              "--each names each run after its PATH, so it cannot take --name");
    if (settings.time && !timestamp_parse(settings.time, &time))
        return session_misuse(
            session, "--time takes ISO 8601, such as 2026-11-01 or 2026-11-01T02:30:00Z, not '%s'",
            settings.time);
    if (settings.from && !importer_named(settings.from)) {
        session_misuse(session, "unknown format '%s'; --from takes", settings.from);
        for (const struct importer *const *importer = importers; *importer; importer++)
            fail_more(&session->error, " %s%s", (*importer)->name, importer[1] ? "," : "");
        return false;
    }
    return ((!settings.name || name_check("run", settings.name, &session->error)) &&
            (!session->series || name_check("series", session->series, &session->error))) ||
           session_misused(session);
}

static bool plan_run(struct ingest *ingest, const char *const *paths, size_t count)
{
    struct session *session = ingest->session;
    struct run run = {.series = session->series ?: "default", .build = settings.build};
    run.name = settings.name ?: count == 1 ? default_run_name(&session->arena, paths[0]) : NULL;
    run.taken_at = time_in_name(&session->arena, settings.time ?: run.name);
    FOR_EACH (other, &ingest->arrivals)
        if (run.name && same_string(other->admission.run.name, run.name))
            return fail_for(&session->error, paths[0],
                            "another PATH would also make a run named %s", run.name);

    enum if_present rule = settings.replace  ? PRESENT_REPLACE
                           : settings.append ? PRESENT_APPEND
                                             : PRESENT_REFUSE;
    vector_push(
        &ingest->arrivals,
        (struct arrival){.admission = {run, settings.tags.list.items, settings.tags.list.count,
                                       rule, (enum conflict_policy)settings.policy}});
    struct files *files = &vector_last(&ingest->arrivals)->files;
    files->warehouse = session->path;
    for (size_t i = 0; i < count; i++)
        if (!files_add(files, paths[i], &session->error))
            return false;
    ingest->bar.total += files->total_size;
    return files->paths.count || settings.allow_empty ||
           fail_for(&session->error, paths[0], "no inputs: the directory is empty");
}

static void override_kind(struct profile *profile)
{
    FOR_EACH (metric, &profile->metrics) {
        metric->kind = (enum metric_kind)settings.kind;
        if (metric->kind != KIND_SAMPLED)
            metric->samples = UNKNOWN;
        else if (metric->samples == UNKNOWN &&
                 same_string(profile_string(profile, metric->unit), "count"))
            metric->samples = metric->total;
    }
}

static bool parse(struct ingest *ingest, struct arrival *arrival)
{
    struct error *error = &ingest->session->error;
    struct reading *reading = &arrival->reading;
    struct read_options how = {.importer = importer_named(settings.from),
                               .policy = (enum conflict_policy)settings.policy,
                               .keep_sources = settings.keep_source,
                               .skip_bad = settings.skip_bad,
                               .held = arrival->held.list.count ? &arrival->held : NULL,
                               .on_progress = progress_bar_update,
                               .context = &ingest->bar};
    reading_free(reading);
    if (!read_inputs(&arrival->files, &how, reading, error))
        return false;
    ingest->bar.done_before += arrival->files.total_size;
    if (reading->profile->warnings.count)
        progress_bar_clear(&ingest->bar);
    say_warnings(reading->profile, "profdb: warning: ");
    if (settings.kind != NO_KIND)
        override_kind(reading->profile);
    if (!profile_is_empty(reading->profile) || settings.allow_empty || reading->already_held)
        return true;
    fail(error, "no records; give --allow-empty to store an empty run");
    return arrival->files.paths.count == 1 ? fail_in(error, arrival->files.paths.items[0]) : false;
}

static bool find_held(struct session *session, struct arrival *arrival)
{
    input_files_free(&arrival->held);
    return !settings.append || store_held_sources(session->store, &arrival->admission.run,
                                                  &arrival->held, &session->error);
}

/* Refuses a file that is no warehouse before the work of parsing, and learns what --append
 * skips. */
static bool look_ahead(struct ingest *ingest)
{
    struct session *session = ingest->session;
    if (access(session->path, F_OK) != 0)
        return true;
    bool ok = session_open(session, STORE_READ);
    FOR_EACH (arrival, &ingest->arrivals)
        ok = ok && find_held(session, arrival);
    session_close(session);
    return ok;
}

static bool store(struct ingest *ingest, struct arrival *arrival)
{
    struct session *session = ingest->session;
    struct reading *reading = &arrival->reading;
    if (!session->store && !session_open(session, STORE_CREATE))
        return false;
    /* Another ingest may have appended some of the same inputs since we looked. */
    AUTO(input_files) held_before = arrival->held;
    arrival->held = (struct input_files){0};
    if (!find_held(session, arrival))
        return false;
    if (input_files_shared(&reading->sources, &arrival->held) >
            input_files_shared(&reading->sources, &held_before) &&
        !parse(ingest, arrival))
        return false;

    size_t warned = reading->profile->warnings.count;
    if (!store_admit(session->store, &arrival->admission, &reading->profile, &reading->sources,
                     &session->arena, &session->error))
        return false;
    for (size_t i = warned; i < reading->profile->warnings.count; i++)
        say("warning: %s", reading->profile->warnings.items[i].message);
    reading_free(reading);
    return true;
}

static void report(const struct admission *admission)
{
    static const char *const verbs[] = {[ADMITTED_NEW] = "stored",
                                        [ADMITTED_REPLACED] = "replaced",
                                        [ADMITTED_APPENDED] = "appended to"};
    const struct run *run = &admission->run;
    if (admission->outcome == ADMITTED_ALREADY)
        say("%s/%s already holds these inputs; nothing changed", run->series, run->name);
    else
        say("%s %s/%s: %s, %zu function%s, from %zu input%s", verbs[admission->outcome],
            run->series, run->name, run->format ?: "empty", admission->functions,
            plural(admission->functions), admission->inputs, plural(admission->inputs));
}

static bool run(struct session *session)
{
    AUTO(ingest) ingest = {.session = session};
    const struct words *paths = &session->operands;
    bool ok = check_settings(session);
    for (size_t i = 0, each = settings.each ? 1 : paths->list.count; ok && i < paths->list.count;
         i += each)
        ok = plan_run(&ingest, &paths->list.items[i], each);
    if (!ok || !look_ahead(&ingest))
        return false;

    size_t count = ingest.arrivals.count, stored = 0, waiting = 0;
    for (size_t parsed = 0; parsed < count;) {
        struct arrival *arrival = &ingest.arrivals.items[parsed++];
        if (!parse(&ingest, arrival))
            return false;
        const struct profile *profile = arrival->reading.profile;
        waiting += profile->edges.count + profile->blocks.count + profile->frames.count;
        while (stored < parsed && (parsed == count || waiting > MOST_WAITING_RECORDS))
            if (!store(&ingest, &ingest.arrivals.items[stored++]))
                return false;
    }
    progress_bar_clear(&ingest.bar);
    if (!session_finish(session))
        return false;
    FOR_EACH (arrival, &ingest.arrivals)
        report(&arrival->admission);
    return true;
}

const struct command ingest_command = {
    .name = "ingest",
    .operands = "PATH...",
    .summary = "Add profiles up and store them as a run",
    .details =
        "A PATH is a file, a directory, a pipe or -, plain or compressed with zstd or gzip.\n"
        "An ingest is one transaction, and safe to retry: the same bytes under the same name\n"
        "change nothing.\n",
    .examples = "profdb ingest --name 2026-11-01 --build 4f2a91c profiles/\n"
                "profdb ingest --each --series nightly archive/*.fdata.zst\n"
                "profdb ingest --name 2026-11-01 --append --skip-bad late-shards/\n",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .shared = WITH_SERIES,
    .options = options,
    .run = run,
};
