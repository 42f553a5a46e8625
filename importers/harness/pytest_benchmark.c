/* pytest-benchmark's JSON. A round is a repeat, and is already divided by its iterations. */
#include "importers/harness/harness.h"

static bool on_benchmark(const struct json *benchmark, void *context)
{
    struct harness *harness = context;
    struct text name;
    const struct json *stats;
    if (!json_text(harness->import, benchmark, "fullname", &name) ||
        !json_member(harness->import, benchmark, "stats", JSON_OBJECT, &stats))
        return false;
    harness_begin(harness, name, text_of(""));
    const struct json *rounds = json_get(stats, "data");
    if (!json_is(rounds, JSON_ARRAY)) {
        harness_warn_of_mean(harness, "give --benchmark-save-data, or use --benchmark-json");
        harness_add(harness, "wall", text_of("s"), harness_number(json_get(stats, "mean")));
        return true;
    }
    JSON_FOR_EACH (round, rounds)
        harness_add(harness, "wall", text_of("s"), harness_number(round));
    return true;
}

static bool read_pytest_benchmark(struct import *import)
{
    AUTO(harness) harness = {import};
    return harness_read_json(&harness,
                             (struct json_stream){"benchmarks", 1, on_benchmark, &harness});
}

static bool sniff(struct text head)
{
    head = json_file_after_output(head);
    return json_file_has_key(head, "\"machine_info\"") && json_file_has_key(head, "\"benchmarks\"");
}

const struct importer pytest_benchmark_importer = {
    .name = "pytest-benchmark",
    .holds = "Results: the time of a call",
    .recorded_by = "pytest --benchmark-json bench.json",
    .is_harness = true,
    .sniff = sniff,
    .read = read_pytest_benchmark,
};
