/* Truffle's CPU sampler: its JSON, its call tree and its histogram. */
#include "importers/truffle/truffle.h"
#include "profile/tree.h"

#include <inttypes.h>
#include <sys/param.h>

/* The metrics, in the order in which each profile gets them. */
enum { SAMPLES, TIME };

/* A row on the path to the last one. */
struct ancestor {
    size_t indent;
    int64_t room; /* its samples, less those of its children so far */
};

struct sampler {
    int64_t period; /* milliseconds */
    bool is_tree;
    bool hides_recursion; /* as the older tree does, whose title says CallTree */
    struct tree_path path;
    VECTOR(struct ancestor) ancestors; /* if it hides recursion */
};

static void sampler_free(struct sampler *sampler)
{
    tree_path_free(&sampler->path);
    free(sampler->ancestors.items);
}

static int64_t nanoseconds(struct import *import, const struct sampler *sampler, int64_t samples)
{
    return samples == UNKNOWN
               ? UNKNOWN
               : round_figure(import, (double)samples * (double)sampler->period * 1e6);
}

static bool begin(struct import *import, struct sampler *sampler, int64_t samples)
{
    record_begin(import, "time");
    profile_metric(import->profile, "samples", "count", KIND_SAMPLED);
    profile_metric(import->profile, "time", "nanoseconds", KIND_SAMPLED);
    profile_add_total(import->profile, SAMPLES, samples, samples);
    profile_add_total(import->profile, TIME, nanoseconds(import, sampler, samples), samples);
    return sampler->period || import_fail(import, "damaged report: the sampling period is 0");
}

static bool add_samples(struct import *import, struct sampler *sampler, struct named_function named,
                        size_t depth, int64_t self, int64_t inclusive)
{
    enum cost_owner table = sampler->is_tree ? OF_FRAME : OF_FUNCTION;
    uint32_t owner;
    if (!record_function(import, named, &owner) ||
        (sampler->is_tree && !tree_path_add(import, &sampler->path, depth, owner, &owner)))
        return false;
    profile_add_cost(import->profile, table, (struct cost){{owner, SAMPLES}, self, inclusive});
    profile_add_cost(import->profile, table,
                     (struct cost){{owner, TIME},
                                   nanoseconds(import, sampler, self),
                                   nanoseconds(import, sampler, inclusive)});
    return true;
}

static int64_t sum_of_rows(struct profile *profile, uint32_t metric)
{
    int64_t sum = 0;
    FOR_EACH (cost, &profile->costs[OF_FUNCTION])
        if (cost->key.metric == metric)
            profile_count(profile, 0, &sum, cost->self);
    return sum;
}

/* Older releases record one sample for all threads, so their rows can hold more than the total. */
static void derive_costs(struct import *import)
{
    struct profile *profile = import->profile;
    tree_derive_costs(profile);
    FOR_EACH (metric, &profile->metrics) {
        int64_t listed = sum_of_rows(profile, table_id(&profile->metrics, metric));
        metric->total = MAX(metric->total, listed);
    }
    record_limit_inclusive(import);
}

static bool read_node(struct import *import, const struct json *node, size_t depth, void *sampler)
{
    struct named_function named;
    int64_t self, inclusive;
    return truffle_json_function(import, node, &named) &&
           json_count(import, node, "self_hit_count", &self) &&
           json_count(import, node, "hit_count", &inclusive) &&
           add_samples(import, sampler, named, depth, self, inclusive);
}

static bool read_root(struct import *import, const struct json *root, void *sampler)
{
    return json_walk(import, root, read_node, sampler);
}

static bool read_thread(struct import *import, const struct json *thread, void *context)
{
    struct sampler *sampler = context;
    return import_name(import, json_text_if_any(thread, "thread"), &sampler->path.thread) &&
           json_each(import, thread, "samples", read_root, sampler);
}

static bool read_context(struct import *import, const struct json *object, void *context)
{
    struct sampler *sampler = context;
    int64_t samples;
    return json_count(import, object, "period", &sampler->period) &&
           json_count(import, object, "sample_count", &samples) &&
           begin(import, sampler, samples) &&
           json_each(import, object, "profile", read_thread, sampler);
}

static bool read_json(struct import *import, const struct json *report, void *context)
{
    (void)context;
    AUTO(sampler) sampler = {.is_tree = true};
    /* Older releases have one context, and no list around it. */
    if (!(json_get(report, "contexts")
              ? json_each(import, report, "contexts", read_context, &sampler)
              : read_context(import, report, &sampler)))
        return false;
    derive_costs(import);
    return true;
}

static bool is_title(struct text line)
{
    return text_find(line, "Sampling Histogram. Recorded ") ||
           text_find(line, "Sampling Call Tree. Recorded ") ||
           text_find(line, "Sampling CallTree. Recorded ");
}

static bool read_title(struct import *import, struct text title, void *context)
{
    struct sampler *sampler = context;
    int64_t samples;
    sampler->is_tree = !text_find(title, "Histogram");
    sampler->hides_recursion = text_find(title, "CallTree");
    sampler->path.frames.count = sampler->ancestors.count = 0;
    text_take_until(&title, "Recorded ");
    if (!text_to_count(text_take_until(&title, " samples with period "), &samples) ||
        !text_to_count(text_take_until(&title, "ms"), &sampler->period))
        return import_fail(import,
                           "damaged report: cannot read the number of samples and their period");
    return begin(import, sampler, samples);
}

/* A hidden call can leave its callees indented too far. So a row's parent is the nearest one that
 * is indented less and has samples enough. */
static size_t find_depth(struct sampler *sampler, size_t indent, int64_t samples)
{
    size_t depth = sampler->ancestors.count;
    struct ancestor *ancestors = sampler->ancestors.items;
    while (depth && (ancestors[depth - 1].indent >= indent || ancestors[depth - 1].room < samples))
        depth--;
    if (depth)
        ancestors[depth - 1].room -= samples;
    sampler->ancestors.count = depth;
    vector_push(&sampler->ancestors, (struct ancestor){indent, samples});
    return depth;
}

static bool read_row(struct import *import, const struct truffle_row *row, uint32_t thread,
                     void *context)
{
    struct sampler *sampler = context;
    int64_t inclusive = row->figures[0] / sampler->period, self = row->figures[1] / sampler->period;
    size_t depth =
        sampler->hides_recursion ? find_depth(sampler, row->depth, inclusive) : row->depth;
    sampler->path.thread = thread;
    return add_samples(import, sampler, row->named, depth, self, inclusive);
}

/* The older tree adds the self time of hidden calls to their caller's, some of it many times over.
 * It cannot be more than what the children leave. */
static void limit_self(struct profile *profile, uint32_t metric)
{
    AUTO_FREE int64_t *below = allocate(profile->frames.count, sizeof *below);
    for (uint32_t id = (uint32_t)profile->frames.count - 1; id > 0; id--) { /* children first */
        struct cost *cost = table_find(&profile->costs[OF_FRAME], (struct cost_key){id, metric});
        cost->self = MAX(0, MIN(cost->self, cost->inclusive - below[id]));
        profile_count(profile, 0, &below[profile->frames.items[id].key.parent], cost->inclusive);
    }
}

/* Rows can fall short in a whole report too: --cpusampler.MinSamples leaves some out. */
static bool finish(struct import *import, void *context)
{
    const struct sampler *sampler = context;
    struct profile *profile = import->profile;
    if (sampler->hides_recursion) {
        limit_self(profile, SAMPLES);
        limit_self(profile, TIME);
    }
    derive_costs(import);
    int64_t unlisted = profile->metrics.items[SAMPLES].total - sum_of_rows(profile, SAMPLES);
    if (unlisted > 0)
        profile_warn(profile, import->input->line,
                     "no row holds %" PRId64
                     " of the samples recorded, so the report may be cut short",
                     unlisted);
    return true;
}

static const char *json_marker(struct text text)
{
    return truffle_json_marker(text, "\"self_hit_count\"", "\"cpusampler\"");
}

static bool sniff(struct text head)
{
    return is_title(head) || json_marker(head);
}

static bool read_sampler(struct import *import)
{
    static const struct truffle_tables tables = {2, "ms", is_title, read_title, read_row, finish};
    AUTO(sampler) sampler = {0};
    struct text whole;
    if (!report_whole(import, &whole))
        return false;
    const struct json_format json = {json_marker(whole), NULL, read_json};
    return json.marker ? json_read_reports(import, whole, &json)
                       : truffle_read_tables(import, &tables, &sampler);
}

const struct importer truffle_sampler_importer = {
    .name = "truffle-sampler",
    .holds = "Sampled stacks of a GraalVM language",
    .recorded_by = "graalpy --cpusampler --cpusampler.Output=json prog.py > prog.json",
    .traits = {.has_stacks = true},
    .sniff = sniff,
    .read = read_sampler,
};
