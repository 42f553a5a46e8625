/*
 * What Python's cProfile and profile modules save: one marshalled dictionary.
 *
 *     {(file, line, name): (outermost calls, calls, self seconds, inclusive seconds, callers)}
 *
 * `callers` has keys of the same kind. Its values are the same four figures, but with the two
 * counts the other way round. The profile module gives only a count there.
 *
 * Samplers know no calls. pyinstrument writes -1 for the counts. Python's own counts samples, has a
 * key for each line that was running, and marks its file with {("__sampled__",): True}.
 */
#include "importers/common/cycles.h"
#include "importers/common/record.h"
#include "importers/pstats/marshal.h"

#include <math.h>
#include <sys/param.h>

/* The first metric of each profile. */
enum { TIME };

enum { KEY_FILE, KEY_LINE, KEY_NAME, KEY_SIZE };
enum { CALLS_OF_CALLER, CALLS_OF_FUNCTION, SELF_SECONDS, INCLUSIVE_SECONDS, FIGURE_COUNT };

#define FILE_OF_BUILT_IN "~"

/* A key comes again for each function that it calls. */
struct known_function {
    struct {
        uint32_t file, line, name;
    } key;
    uint32_t function, span; /* the span is that of a sampled line */
};

struct pstats {
    struct marshal marshal;
    TABLE(struct known_function) functions;
    bool counts_samples;
    double interval; /* the seconds of a sample */
};

static void pstats_free(struct pstats *self)
{
    marshal_free(&self->marshal);
    table_free(&self->functions);
}

/* The part of a path that is the same wherever the program and Python are installed. */
static struct text module_of_file(struct text path)
{
    static const char *const library_folders[] = {"/site-packages/", "/dist-packages/",
                                                  "/lib/python", "/lib64/python", "/Lib/"};
    for (size_t i = 0; i < COUNT_OF(library_folders); i++) {
        const char *folder = text_find_last(path, library_folders[i]);
        if (folder) {
            struct text rest =
                text_between(folder + strlen(library_folders[i]) - 1, text_end(path));
            text_take_until(&rest, "/");
            return rest;
        }
    }
    struct text package = path;
    if (text_drop(&package, "/__init__.py"))
        return text_between(module_of_path(package).data, text_end(path));
    return module_of_path(path);
}

/* A module has the same name on Windows. */
static struct text with_slashes(struct text path, struct buffer *copy)
{
    if (!memchr(path.data, '\\', path.size))
        return path;
    for (size_t i = 0; i < path.size; i++)
        buffer_add_byte(copy, (char)(path.data[i] == '\\' ? '/' : path.data[i]));
    return buffer_text(copy);
}

static bool is_count(struct marshal_value value)
{
    return value.kind == MARSHAL_INTEGER && value.integer >= 0;
}

static bool is_calls(struct marshal_value value)
{
    return value.kind == MARSHAL_INTEGER && value.integer >= UNKNOWN;
}

static bool is_seconds(struct marshal_value value)
{
    return value.kind == MARSHAL_INTEGER || (value.kind == MARSHAL_REAL && isfinite(value.real));
}

static bool name_function(struct pstats *self, struct known_function *known)
{
    struct import *import = self->marshal.import;
    struct named_function named = {text_of(profile_string(import->profile, known->key.name))};
    struct text file = text_of(profile_string(import->profile, known->key.file));
    AUTO(buffer) path = {0};
    if (!text_is(file, FILE_OF_BUILT_IN)) {
        named.file = file;
        named.module = module_of_file(with_slashes(file, &path));
        if (!self->counts_samples)
            named.span.line = known->key.line;
        else if (known->key.line)
            known->span =
                profile_span(import->profile, (struct span_key){known->key.file, known->key.line});
    }
    return record_function(import, named, &known->function);
}

static bool read_function(struct pstats *self, struct marshal_value tuple,
                          struct known_function *function)
{
    struct marshal *marshal = &self->marshal;
    struct marshal_value key[KEY_SIZE];
    if (!marshal_read_items(marshal, tuple, KEY_SIZE, key))
        return false;
    if (key[KEY_FILE].kind != MARSHAL_STRING || key[KEY_LINE].kind != MARSHAL_INTEGER ||
        key[KEY_NAME].kind != MARSHAL_STRING)
        return marshal_fail(marshal, "a function's file, line and name");
    int64_t line = key[KEY_LINE].integer;
    struct known_function *known =
        table_intern(&self->functions,
                     (struct known_function){{key[KEY_FILE].string,
                                              line > 0 && line <= UINT32_MAX ? (uint32_t)line : 0,
                                              key[KEY_NAME].string}});
    if (!known->function && !name_function(self, known))
        return false;
    *function = *known;
    return true;
}

/* A calibrated profiler can give a time a little below 0, which is rounded up to it. */
static int64_t nanoseconds(struct import *import, struct marshal_value seconds)
{
    return round_figure(
        import, 1e9 * (seconds.kind == MARSHAL_REAL ? seconds.real : (double)seconds.integer));
}

static bool add_time(struct marshal *marshal, enum cost_owner table, uint32_t owner,
                     const struct marshal_value *figures)
{
    struct import *import = marshal->import;
    if (!is_calls(figures[CALLS_OF_CALLER]) || !is_calls(figures[CALLS_OF_FUNCTION]) ||
        !is_seconds(figures[SELF_SECONDS]) || !is_seconds(figures[INCLUSIVE_SECONDS]))
        return marshal_fail(marshal, "two counts and two times");
    profile_add_cost(import->profile, table,
                     (struct cost){{owner, TIME},
                                   nanoseconds(import, figures[SELF_SECONDS]),
                                   nanoseconds(import, figures[INCLUSIVE_SECONDS])});
    return true;
}

static bool read_caller(struct pstats *self, uint32_t callee)
{
    struct marshal *marshal = &self->marshal;
    struct known_function caller = {0};
    struct marshal_value value, figures[FIGURE_COUNT];
    if (!marshal_read(marshal, &value) || !read_function(self, value, &caller) ||
        !marshal_read(marshal, &value))
        return false;
    if (is_count(value)) {
        uint32_t edge = record_call(marshal->import, caller.function, callee,
                                    self->counts_samples ? UNKNOWN : value.integer);
        if (self->counts_samples)
            profile_add_cost(
                marshal->import->profile, OF_EDGE,
                (struct cost){
                    {edge, TIME},
                    UNKNOWN,
                    round_figure(marshal->import, 1e9 * self->interval * (double)value.integer)});
        return true;
    }
    if (!marshal_read_items(marshal, value, FIGURE_COUNT, figures))
        return false;
    if (!is_calls(figures[CALLS_OF_CALLER]))
        return marshal_fail(marshal, "two counts and two times");
    uint32_t edge =
        record_call(marshal->import, caller.function, callee, figures[CALLS_OF_CALLER].integer);
    return add_time(marshal, OF_EDGE, edge, figures);
}

static bool open_dictionary(struct marshal *marshal, const char *description)
{
    struct marshal_value value;
    return marshal_read(marshal, &value) &&
           (value.kind == MARSHAL_DICTIONARY || marshal_fail(marshal, description));
}

static void add_counts(struct pstats *self, struct known_function known,
                       const struct marshal_value *figures)
{
    struct import *import = self->marshal.import;
    struct profile *profile = import->profile;
    int64_t count = figures[CALLS_OF_FUNCTION].integer;
    if (!self->counts_samples && count != UNKNOWN) {
        record_cost(import, known.function, profile_metric(profile, "calls", "count", KIND_EXACT),
                    count, UNKNOWN);
        return;
    }
    int64_t own = nanoseconds(import, figures[SELF_SECONDS]);
    profile->metrics.items[TIME].kind = KIND_SAMPLED;
    profile_add_total(profile, TIME, own, figures[CALLS_OF_CALLER].integer);
    if (count > 0)
        self->interval =
            (double)nanoseconds(import, figures[INCLUSIVE_SECONDS]) / 1e9 / (double)count;
    if (known.span && own)
        profile_add_place_cost(profile, (struct block_key){known.function, .span = known.span},
                               TIME, own);
}

static bool read_entry(struct pstats *self)
{
    struct marshal *marshal = &self->marshal;
    struct known_function known = {0};
    struct marshal_value tuple, figures[FIGURE_COUNT];
    if (!marshal_read(marshal, &tuple))
        return false;
    if (self->counts_samples && tuple.count == 1) /* the mark */
        return marshal_read_items(marshal, tuple, 1, figures) && marshal_read(marshal, figures);
    if (!read_function(self, tuple, &known) || !marshal_read(marshal, &tuple))
        return false;
    if (tuple.kind != MARSHAL_TUPLE || tuple.count != FIGURE_COUNT + 1)
        return marshal_fail(marshal, "a function's figures and callers");
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        if (!marshal_read(marshal, &figures[i]))
            return false;
    if (!add_time(marshal, OF_FUNCTION, known.function, figures) ||
        !open_dictionary(marshal, "a dictionary of callers"))
        return false;
    add_counts(self, known, figures);
    while (!marshal_take_end(marshal))
        if (!read_caller(self, known.function))
            return false;
    return true;
}

/* Of several functions with one key, such as two comprehensions on a line, cProfile saves only one.
 * The time of the others is then no function's own, but their callers still have it. */
static void count_lost_time(struct profile *profile)
{
    int64_t saved = 0, longest = 0;
    FOR_EACH (cost, &profile->costs[OF_FUNCTION]) {
        if (cost->key.metric != TIME)
            continue;
        figure_add(&saved, cost->self);
        longest = MAX(longest, cost->inclusive);
    }
    if (longest > saved)
        profile_add_total(profile, TIME, longest, UNKNOWN);
}

/* A sampler counts a stack once for each frame or line of a function, and so too often if that
 * recurses. */
static void forget_recursive_time(struct profile *profile)
{
    AUTO_FREE uint32_t *cycles = find_cycles(profile);
    AUTO_FREE bool *recurses = allocate(profile->functions.count, sizeof *recurses);
    FOR_EACH (edge, &profile->edges)
        recurses[edge->key.to] |= cycles[edge->key.from] == cycles[edge->key.to];
    FOR_EACH (cost, &profile->costs[OF_FUNCTION])
        if (recurses[cost->key.owner])
            cost->inclusive = UNKNOWN;
    FOR_EACH (cost, &profile->costs[OF_EDGE]) {
        const struct edge_key *call = &profile->edges.items[cost->key.owner].key;
        if (cycles[call->from] == cycles[call->to])
            cost->inclusive = UNKNOWN;
    }
}

static bool read_pstats(struct import *import)
{
    AUTO(pstats) self = {{import}};
    struct marshal *marshal = &self.marshal;
    if (!input_whole(import->input, &marshal->whole))
        return false;
    marshal->rest = marshal->whole;
    self.counts_samples = text_find(marshal->whole, "__sampled__T"); /* it comes last */
    record_begin(import, "time");
    profile_metric(import->profile, "time", "nanoseconds", KIND_TIMED);
    if (!open_dictionary(marshal, "a dictionary of functions"))
        return false;
    while (!marshal_take_end(marshal))
        if (!read_entry(&self))
            return false;
    if (import->profile->metrics.items[TIME].kind == KIND_SAMPLED)
        forget_recursive_time(import->profile);
    else
        count_lost_time(import->profile);
    marshal->offset = marshal->whole.size - marshal->rest.size;
    return !marshal->rest.size || marshal_fail(marshal, "the end of the file");
}

static bool sniff(struct text head)
{
    return marshal_opens_dictionary(head, KEY_SIZE);
}

const struct importer pstats_importer = {
    .name = "pstats",
    .holds = "Python's calls and their times",
    .recorded_by = "python -m cProfile -o prog.pstats prog.py",
    .traits = {.has_calls = true},
    .sniff = sniff,
    .read = read_pstats,
};
