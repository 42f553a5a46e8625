/* JMH's JSON. Each iteration of each fork is a repeat. */
#include "importers/harness/harness.h"

#include <math.h>

/* How a score becomes a repeat. */
struct scale {
    const char *measure;
    struct text unit;
    bool is_throughput;
};

static bool read_scale(struct import *import, const struct json *metric, struct scale *scale)
{
    if (!json_text(import, metric, "scoreUnit", &scale->unit))
        return false;
    scale->is_throughput = text_skip(&scale->unit, "ops/");
    return scale->is_throughput || text_drop(&scale->unit, "/op") ||
           import_fail(import, "the unit '%.*s' is not one of operations", TEXT_BRIEF(scale->unit));
}

/* The mode `sample` has a list of [time, count] for an iteration. */
static double score_of(const struct json *iteration)
{
    if (!json_is(iteration, JSON_ARRAY))
        return harness_number(iteration);
    double sum = 0, count = 0;
    JSON_FOR_EACH (bin, iteration) {
        if (!json_is(bin, JSON_ARRAY) || bin->size != 2)
            return NAN;
        sum += harness_number(bin + 1) * harness_number(bin + 2);
        count += harness_number(bin + 2);
    }
    return sum / count;
}

static void add_score(struct harness *harness, struct scale scale, const struct json *iteration)
{
    double score = score_of(iteration);
    harness_add(harness, scale.measure, scale.unit, scale.is_throughput ? 1 / score : score);
}

static bool add_metric(struct harness *harness, const struct json *metric, const char *measure)
{
    struct scale scale = {measure};
    const struct json *forks;
    const char *key = json_get(metric, "rawDataHistogram") ? "rawDataHistogram" : "rawData";
    if (!read_scale(harness->import, metric, &scale) ||
        !json_member(harness->import, metric, key, JSON_ARRAY, &forks))
        return false;
    if (!forks->size) {
        harness_warn_of_mean(harness, "leave out -Djmh.json.rawData=false");
        add_score(harness, scale, json_get(metric, "score"));
    }
    JSON_FOR_EACH (fork, forks) {
        if (!json_is(fork, JSON_ARRAY))
            return import_fail(harness->import, "damaged report: \"%s\" is no list of lists", key);
        JSON_FOR_EACH (iteration, fork)
            add_score(harness, scale, iteration);
    }
    return true;
}

/* Of -prof gc, which can leave out an iteration that allocated nothing. */
static bool add_allocation(struct harness *harness, const struct json *metrics, size_t iterations)
{
    const struct json *bytes =
        json_get(metrics, "gc.alloc.rate.norm") ?: json_get(metrics, "·gc.alloc.rate.norm");
    size_t end = harness->figures.count + iterations;
    if (bytes && !add_metric(harness, bytes, "alloc"))
        return false;
    while (bytes && harness->figures.count < end)
        harness_add(harness, "alloc", text_of("B"), 0);
    return true;
}

static bool on_benchmark(const struct json *benchmark, void *context)
{
    struct harness *harness = context;
    struct text method, mode;
    const struct json *primary, *parameters = json_get(benchmark, "params");
    if (!json_text(harness->import, benchmark, "benchmark", &method) ||
        !json_text(harness->import, benchmark, "mode", &mode) ||
        !json_member(harness->import, benchmark, "primaryMetric", JSON_OBJECT, &primary))
        return false;
    AUTO(buffer) name = {0};
    buffer_add_text(&name, method);
    buffer_add(&name, parameters ? ":" : "");
    harness_add_parameters(&name, parameters);
    harness_begin(harness, buffer_text(&name), mode);
    size_t before = harness->figures.count;
    return add_metric(harness, primary, "wall") &&
           add_allocation(harness, json_get(benchmark, "secondaryMetrics"),
                          harness->figures.count - before);
}

static bool read_jmh(struct import *import)
{
    AUTO(harness) harness = {import};
    return harness_read_json(&harness, (struct json_stream){"", 0, on_benchmark, &harness});
}

static bool sniff(struct text head)
{
    head = json_file_after_output(head);
    return json_file_has_key(head, "\"benchmark\"") && json_file_has_key(head, "\"primaryMetric\"");
}

const struct importer jmh_importer = {
    .name = "jmh",
    .holds = "Results: time and memory of an operation",
    .recorded_by = "java -jar benchmarks.jar -prof gc -rf json -rff bench.json",
    .is_harness = true,
    .sniff = sniff,
    .read = read_jmh,
};
