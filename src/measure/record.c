#include "measure/record.h"

#include "base/input.h"

#include <inttypes.h>
#include <sys/utsname.h>

#define OUT "{out}"

enum { USUAL_REPEATS = 5, MOST_WORDS = 12 };
enum { PERF, CALLGRIND, DHAT, NO_PROFILER };

const char *const profiler_names[] = {
    [PERF] = "perf", [CALLGRIND] = "callgrind", [DHAT] = "dhat", [NO_PROFILER] = "none", NULL};

static const struct profiler {
    const char *words[MOST_WORDS]; /* before the command's; none for no profiler */
    const char *variable;          /* that may name the program */
    bool is_exact;
    const char *if_missing, *if_failing;
} profilers[] = {
    [PERF] = {{"perf", "record", "--quiet", "--no-buildid-cache", "--no-buildid", "--no-bpf-event",
               "-g", "--freq=1999", "--output={out}/perf.data", "--"},
              "PROFDB_PERF",
              .if_missing = "install perf (on Debian, linux-perf), or give --with callgrind",
              .if_failing =
                  "if perf may not open its events, run `sysctl kernel.perf_event_paranoid=2` "
                  "or allow perf_event_open in the container. --with callgrind needs no rights"},
    /* A forked child would start with its parent's counts, which a dump sets to zero. */
    [CALLGRIND] = {{"valgrind", "--quiet", "--tool=callgrind", "--trace-children=yes",
                    "--dump-before=fork", "--callgrind-out-file={out}/callgrind.%p", "--"},
                   .is_exact = true,
                   "install valgrind",
                   "valgrind does not work here: try --with perf"},
    [DHAT] = {{"valgrind", "--quiet", "--tool=dhat", "--trace-children=yes",
               "--dhat-out-file={out}/dhat.%p", "--"},
              .is_exact = true,
              "install valgrind",
              "valgrind does not work here"},
    [NO_PROFILER] = {{NULL}},
};

void subject_add_options(struct subject *subject, struct options *options)
{
    options_add(options, OPTIONS({"with", NULL,
                                  "the profiler (default perf, or none if COMMAND has " OUT ")",
                                  .choice = &subject->profiler, .choices = profiler_names}));
}

static bool writes_files(const struct subject *subject)
{
    FOR_EACH (word, &subject->command.list)
        if (strstr(*word, OUT))
            return true;
    return false;
}

static const struct profiler *profiler_of(const struct subject *subject)
{
    return &profilers[subject->profiler != NOT_GIVEN ? subject->profiler
                      : writes_files(subject)        ? NO_PROFILER
                                                     : PERF];
}

bool subject_is_exact(const struct subject *subject)
{
    return profiler_of(subject)->is_exact;
}

const char *machine_name(struct arena *arena)
{
    struct utsname system;
    struct receipt receipt = {0};
    AUTO(input) input = {0};
    struct text line;
    for (bool is_open = input_open(&input, "/proc/cpuinfo", &receipt);
         is_open && input_line(&input, &line);)
        if (text_is(text_trim(text_take_until(&line, ":")), "model name"))
            return arena_printf(arena, "%.*s", TEXT_BRIEF(text_trim(line)));
    uname(&system);
    return arena_string(arena, system.machine);
}

struct session {
    const struct scratch *scratch;
    struct context *context;
    const struct recording *recording;
    struct words paths, values, tags;
};

static void session_free(struct session *self)
{
    words_free(&self->paths);
    words_free(&self->values);
    words_free(&self->tags);
}

static void add_word(struct session *self, struct words *words, const char *word,
                     const char *folder)
{
    AUTO(buffer) filled = {0};
    for (const char *out; (out = strstr(word, OUT)); word = out + strlen(OUT))
        buffer_printf(&filled, "%.*s%s", (int)(out - word), word, folder);
    buffer_add(&filled, word);
    vector_push(&words->list, arena_string(&self->context->arena, buffer_string(&filled)));
}

/* `is_kept` stores what it writes. */
static enum process_outcome run_once(struct session *self, const struct profiler *profiler,
                                     bool is_kept, struct usage *usage)
{
    struct context *context = self->context;
    const struct subject *subject = self->recording->subject;
    AUTO(words) words = {0};
    const char *folder = scratch_folder(
        self->scratch,
        is_kept ? arena_printf(&context->arena, "out-%zu", self->paths.list.count + 1) : "out",
        context);
    if (!folder)
        return PROCESS_NOT_STARTED;
    for (const char *const *word = profiler->words; *word; word++)
        add_word(self, &words, *word, folder);
    if (profiler->variable && getenv(profiler->variable))
        words.list.items[0] = getenv(profiler->variable);
    FOR_EACH (word, &subject->command.list)
        add_word(self, &words, *word, folder);
    vector_push(&words.list, NULL);
    if (is_kept)
        vector_push(&self->paths.list, folder);
    return child_run((struct child){words.list.items, subject->directory}, self->scratch, usage,
                     &context->error);
}

static bool time_once(struct session *self, bool is_kept, bool is_counted)
{
    struct arena *arena = &self->context->arena;
    struct usage usage;
    if (run_once(self, &profilers[NO_PROFILER], is_kept, &usage) != PROCESS_SUCCEEDED)
        return false;
    if (is_counted) {
        vector_push(&self->values.list, arena_printf(arena, "wall=%.0fns", usage.wall));
        vector_push(&self->values.list, arena_printf(arena, "cpu=%.0fns", usage.cpu));
        vector_push(&self->values.list, arena_printf(arena, "peak_rss=%.0fB", usage.peak_rss));
    }
    return true;
}

/* A profiler passes on the status of its command, so one that cannot fail tells whose it was. */
static enum process_outcome profile_once(struct session *self, const struct profiler *profiler)
{
    struct error *error = &self->context->error;
    struct usage usage;
    enum process_outcome outcome = run_once(self, profiler, true, &usage);
    if (outcome == PROCESS_SUCCEEDED || !scratch_goes_on(self->scratch, error))
        return outcome;
    struct subject harmless = {.command.list = {.items = (const char *[]){"true"}, .count = 1}};
    struct session trial = {self->scratch, self->context, &(struct recording){&harmless}};
    if (outcome == PROCESS_FAILED &&
        run_once(&trial, profiler, false, &usage) == PROCESS_SUCCEEDED) {
        fail_more(error, ": the command failed under it, though not alone");
        return PROCESS_FAILED;
    }
    fail_more(error, ": %s",
              outcome == PROCESS_FAILED ? profiler->if_failing : profiler->if_missing);
    return PROCESS_NOT_STARTED;
}

static bool store(struct session *self)
{
    struct arena *arena = &self->context->arena;
    struct ingest_request request = self->recording->run;
    vector_push(&self->tags.list, arena_printf(arena, "machine=%s", machine_name(arena)));
    FOR_EACH (tag, &request.tags.list)
        vector_push(&self->tags.list, *tag);
    FOR_EACH (value, &request.values.list)
        vector_push(&self->values.list, *value);
    request.paths = &self->paths;
    request.tags = self->tags;
    request.values = self->values;
    request.work = (request.work > 0 ? request.work : 1) * (double)(self->paths.list.count ?: 1);
    request.is_named_by_time = true;
    return scratch_goes_on(self->scratch, &self->context->error) && ingest(self->context, &request);
}

/* A run without the profiler comes first, so that a failure is laid at the right door. */
enum process_outcome record_in(const struct scratch *scratch, struct context *context,
                               const struct recording *recording)
{
    AUTO(session) self = {scratch, context, recording};
    const struct profiler *profiler = profiler_of(recording->subject);
    bool has_files = writes_files(recording->subject), has_profiler = profiler->words[0];
    int64_t repeats = recording->repeats != NOT_GIVEN ? recording->repeats
                      : has_files                     ? 1
                                                      : USUAL_REPEATS;
    for (int64_t repeat = 0; repeat < (repeats ?: 1); repeat++) {
        if (recording->shows_progress)
            note(context, "run %" PRId64 " of %" PRId64, repeat + 1, repeats);
        if (!time_once(&self, has_files && !has_profiler, repeats > 0))
            return PROCESS_FAILED;
        enum process_outcome outcome = has_profiler && !(repeat && profiler->is_exact)
                                           ? profile_once(&self, profiler)
                                           : PROCESS_SUCCEEDED;
        if (outcome != PROCESS_SUCCEEDED)
            return outcome;
    }
    return store(&self) ? PROCESS_SUCCEEDED : PROCESS_NOT_STARTED;
}

bool record(struct context *context, const struct recording *recording)
{
    AUTO(scratch) scratch = {0};
    AUTO(buffer) head = {0};
    struct recording own = *recording;
    if (!own.run.build &&
        process_run((const char *[]){"git", "rev-parse", "--verify", "HEAD", NULL}, &head,
                    &context->error) == PROCESS_SUCCEEDED)
        own.run.build = arena_copy(&context->arena, head.data, text_trim(buffer_text(&head)).size);
    return ingest_check(context, &own.run) && scratch_open(&scratch, NULL, context) &&
           record_in(&scratch, context, &own) == PROCESS_SUCCEEDED;
}
