/*
 * The Firefox Profiler's JSON, both processed and as Gecko writes it.
 *
 * Its tables refer to each other and come in any order, so the document is held, without its times.
 */
#include "importers/common/json_file.h"
#include "importers/firefox/frames.h"
#include "profile/periods.h"

#include <math.h>

static const struct weight_type {
    const char *name, *metric, *unit;
    double factor;
} weight_types[] = {
    /* the first that a file has ranks it */
    {"samples", "samples", "count", 1},
    {"tracing-ms", "time", "nanoseconds", 1e6},
    {"bytes", "alloc", "bytes", 1},
};

/* A row of the stackTable that has its frame in the profile. */
struct known_stack {
    int64_t key; /* twice the row, plus 1 as a leaf */
    uint32_t frame, depth;
};

struct firefox {
    struct import *import;
    struct firefox_frames frames;
    VECTOR(const struct json *) processes;
    const struct weight_type *ranking;
    /* Of the thread that is being read. */
    TABLE(struct known_stack) stacks;
    VECTOR(int64_t) path; /* keys, from a leaf up */
    uint32_t thread, labels;
};

static void firefox_free(struct firefox *self)
{
    firefox_tables_free(&self->frames.tables);
    free(self->processes.items);
    table_free(&self->stacks);
    free(self->path.items);
}

static bool descend(struct firefox *self, struct known_stack *stack, int64_t key)
{
    struct profile *profile = self->import->profile;
    struct stack_entry entry;
    bool is_unknown;
    int64_t row = firefox_integer(&self->frames.tables, STACK_FRAME, key / 2);
    if (!stack_check_depth(self->import, stack->depth++) ||
        !firefox_frame(&self->frames, row, key % 2, &entry, &is_unknown))
        return false;
    /* Two frames in a row without a symbol are no recursion. */
    if (!is_unknown || profile->frames.items[stack->frame].key.function != entry.function)
        stack->frame =
            profile_frame(profile, (struct frame_key){stack->frame, entry.function, self->thread,
                                                      entry.inlined, self->labels, entry.span});
    stack->key = key;
    (void)table_intern(&self->stacks, *stack);
    return true;
}

/* Climbs to a stack that is known, and adds those below it. A prefix comes before its stack. */
static bool find_frame(struct firefox *self, const struct json *cell, uint32_t *frame)
{
    const struct firefox_tables *tables = &self->frames.tables;
    const struct known_stack *known = NULL;
    int64_t limit = (int64_t)firefox_count(tables, STACK_PREFIX);
    for (self->path.count = 0; !json_is(cell, JSON_NULL);
         cell = firefox_cell(tables, STACK_PREFIX, limit)) {
        if (!json_is(cell, JSON_INTEGER) || cell->integer < 0 || cell->integer >= limit)
            return import_fail(self->import, "damaged profile, or too new a version: a stack is "
                                             "missing from stackTable, or comes before its prefix");
        limit = cell->integer;
        int64_t key = limit * 2 + !self->path.count;
        if ((known = table_find(&self->stacks, key)))
            break;
        vector_push(&self->path, key);
    }
    struct known_stack stack = known ? *known : (struct known_stack){0};
    while (self->path.count)
        if (!descend(self, &stack, self->path.items[--self->path.count]))
            return false;
    *frame = stack.frame;
    return true;
}

static bool read_weight(struct firefox *self, const struct weight_type *type, size_t row,
                        double *weight)
{
    const struct firefox_tables *tables = &self->frames.tables;
    const struct json *cell = firefox_cell(tables, SAMPLE_WEIGHT, (int64_t)row);
    *weight = firefox_count(tables, SAMPLE_WEIGHT) ? json_as_real(cell) : 1;
    if (firefox_count(tables, SAMPLE_WEIGHT) && !json_is(cell, JSON_INTEGER) &&
        !json_is(cell, JSON_REAL))
        return import_fail(self->import, "damaged profile: sample %zu has no weight", row + 1);
    if (*weight < 0)
        return import_fail(self->import,
                           "sample %zu has a negative weight, as in a comparison: give `profdb "
                           "diff` the two profiles",
                           row + 1);
    return type->factor > 1 || *weight == floor(*weight) ||
           import_fail(self->import, "sample %zu weighs a fraction of its %s", row + 1, type->name);
}

/* A sample with no stack is in no call tree. `interval` is in milliseconds. */
static bool read_samples(struct firefox *self, const struct weight_type *type, double interval)
{
    struct import *import = self->import;
    const struct firefox_tables *tables = &self->frames.tables;
    bool is_count = type == weight_types;
    for (size_t row = 0; row < firefox_count(tables, SAMPLE_STACK); row++) {
        uint32_t frame = 0;
        double weight;
        if (!read_weight(self, type, row, &weight) ||
            !find_frame(self, firefox_cell(tables, SAMPLE_STACK, (int64_t)row), &frame))
            return false;
        if (!frame)
            continue;
        int64_t cost = round_figure(import, weight * type->factor);
        stack_add_cost(import->profile, frame,
                       profile_metric(import->profile, type->metric, type->unit, KIND_SAMPLED),
                       cost, is_count ? cost : 1);
        if (is_count && interval > 0)
            stack_add_cost(import->profile, frame,
                           profile_metric(import->profile, "time", "nanoseconds", KIND_SAMPLED),
                           round_figure(import, weight * interval * 1e6), cost);
        if (!self->ranking || type < self->ranking)
            self->ranking = type;
    }
    return import_check(import);
}

/* Python and samply call a thread by its id, which does not last: Thread-7 and Thread <7>. */
static struct text thread_name(struct text name)
{
    struct text id = name;
    bool has_id = text_skip(&id, "Thread-") || (text_skip(&id, "Thread <") && text_drop(&id, ">"));
    return has_id && text_only(id, DIGITS) ? text_of("Thread") : name;
}

static bool name_thread(struct firefox *self, const struct json *thread)
{
    struct profile *profile = self->import->profile;
    struct text process = json_text_if_any(thread, "processName");
    struct label_set_key label = {0, profile_intern(profile, text_of("process"))};
    if (!import_name(self->import, thread_name(json_text_if_any(thread, "name")), &self->thread) ||
        !import_name(self->import, process, &label.value))
        return false;
    self->labels = process.size ? profile_label_set(profile, label) : 0;
    return true;
}

static bool read_thread(struct firefox *self, const struct json *process, const struct json *thread)
{
    const struct weight_type *type = weight_types;
    const struct json *samples;
    if (!json_member(self->import, thread, "samples", JSON_OBJECT, &samples) ||
        !name_thread(self, thread))
        return false;
    if (!json_is(json_get(samples, "stack"), JSON_ARRAY) &&
        !(json_is(json_get(json_get(samples, "schema"), "stack"), JSON_INTEGER) &&
          json_is(json_get(samples, "data"), JSON_ARRAY)))
        return import_fail(self->import, "damaged profile: a thread's samples have no \"stack\"");
    struct text weighed_in = json_text_if_any(samples, "weightType");
    while (weighed_in.size && !text_is(weighed_in, type->name))
        if (++type == weight_types + COUNT_OF(weight_types))
            return import_fail(self->import, "a thread has the unknown weightType \"%.*s\"",
                               TEXT_BRIEF(weighed_in));
    firefox_tables_read(&self->frames.tables, process, thread);
    table_clear(&self->stacks);
    return read_samples(self, type, json_as_real(json_get(json_get(process, "meta"), "interval")));
}

static bool read_process(struct firefox *self, const struct json *process)
{
    const struct json *threads, *children = json_get(process, "processes");
    if (!json_member(self->import, process, "threads", JSON_ARRAY, &threads))
        return false;
    JSON_FOR_EACH (thread, threads)
        if (!read_thread(self, process, thread))
            return false;
    if (json_is(children, JSON_ARRAY))
        JSON_FOR_EACH (child, children)
            vector_push(&self->processes, child);
    return true;
}

/* A profile that has been through a symbol server keeps the addresses that had no name. One from
 * Gecko does not say, and has the names of scripts and labels to go by. */
static bool check_symbols(struct firefox *self, const struct json *meta)
{
    const struct firefox_frames *frames = &self->frames;
    const struct json *done = json_get(meta, "symbolicated");
    if (!frames->any_address || (json_is(done, JSON_BOOLEAN) && done->integer))
        return true;
    if (!frames->any_named && (done || self->import->symbols))
        return import_fail(self->import,
                           "%s: give the program that was recorded with --binary, or run `samply "
                           "load FILE` and download the profile from the page that it opens",
                           self->import->symbols
                               ? "wrong binary: its build id is that of no code in the profile"
                               : "this profile was saved without symbols");
    if (frames->first_bare.size)
        profile_warn(self->import->profile, 0,
                     "code in libraries without a --binary, such as %.*s, is [unknown]",
                     TEXT_BRIEF(frames->first_bare));
    return true;
}

static bool pass_over(const struct json *value, void *context)
{
    (void)value, (void)context;
    return true;
}

static bool read_firefox(struct import *import)
{
    static const struct json_stream unused[] = {
        {"time", 4, pass_over},           {"timeDeltas", 4, pass_over}, {"startTime", 4, pass_over},
        {"threadCPUDelta", 4, pass_over}, {"endTime", 4, pass_over},    {0}};
    AUTO(firefox) self = {import, {import}};
    AUTO(json_document) document = {0};
    if (!json_file_read(import, unused, &document))
        return false;
    vector_push(&self.processes, document.values.items);
    for (size_t i = 0; i < self.processes.count; i++)
        if (!read_process(&self, self.processes.items[i]))
            return false;
    const struct weight_type *ranking = self.ranking ?: weight_types;
    record_begin(import, ranking->metric);
    profile_metric(import->profile, ranking->metric, ranking->unit, KIND_SAMPLED);
    stacks_finish(import, true);
    return check_symbols(&self, json_get(document.values.items, "meta"));
}

static bool sniff(struct text head)
{
    head = json_file_after_output(head);
    return json_file_has_key(head, "\"preprocessedProfileVersion\"") ||
           json_file_has_key(head, "\"stackTable\"") || json_file_has_key(head, "\"breakpadId\"") ||
           json_file_has_key(head, "\"stackwalk\"");
}

const struct importer firefox_importer = {
    .name = "firefox",
    .holds = "Sampled stacks of each thread",
    .recorded_by = "samply record --save-only -o profile.json.gz ./prog",
    .traits = {.has_stacks = true},
    .takes_symbols = true,
    .sniff = sniff,
    .read = read_firefox,
    .derive_costs = periods_choose_metric,
};
