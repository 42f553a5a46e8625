/* Google Benchmark's JSON: a row for each repeat of a benchmark, and then rows of statistics. */
#include "importers/harness/harness.h"

/* Any other number in a row is a counter. */
static const char *const standard_keys[] = {
    "family_index", "per_family_instance_index",
    "repetitions",  "repetition_index",
    "threads",      "iterations",
    "real_time",    "cpu_time",
};

static bool is_counter(const struct json *member, struct text key)
{
    for (size_t i = 0; i < COUNT_OF(standard_keys); i++)
        if (text_is(key, standard_keys[i]))
            return false;
    return member->type == JSON_INTEGER || member->type == JSON_REAL || member->type == JSON_NULL;
}

static bool add_figures(struct harness *harness, const struct json *row)
{
    struct text unit;
    if (!json_text(harness->import, row, "time_unit", &unit))
        return false;
    harness_add(harness, "wall", unit, harness_number(json_get(row, "real_time")));
    harness_add(harness, "cpu", unit, harness_number(json_get(row, "cpu_time")));
    JSON_FOR_EACH (member, row) {
        struct text key = {member->key, member->key_size};
        if (text_is(key, "allocs_per_iter"))
            harness_add(harness, "allocations", text_of(""), harness_number(member));
        else if (is_counter(member, key))
            harness_add_own(harness, key, text_of(""), harness_number(member));
    }
    return true;
}

static bool is_true(const struct json *value)
{
    return json_is(value, JSON_BOOLEAN) && value->integer;
}

static bool on_row(const struct json *row, void *context)
{
    struct harness *harness = context;
    struct import *import = harness->import;
    struct text name, type;
    if (!json_text(import, row, "run_name", &name) || !json_text(import, row, "run_type", &type))
        return false;
    bool is_first =
        !harness->benchmarks.count || !text_equal(vector_last(&harness->benchmarks)->name, name);
    bool is_repeat = text_is(type, "iteration");
    if (!is_repeat && !(is_first && text_is(json_text_if_any(row, "aggregate_name"), "mean")))
        return true;

    AUTO(buffer) family = {0};
    buffer_printf(&family, "family %u", json_small_if_any(row, "family_index"));
    harness_begin(harness, name, buffer_text(&family));
    if (!is_repeat)
        harness_warn_of_mean(harness, "leave out --benchmark_report_aggregates_only");
    if (!is_true(json_get(row, "error_occurred")) && !is_true(json_get(row, "skipped")))
        return add_figures(harness, row);
    if (is_first)
        profile_warn(import->profile, import->input->line, "%.*s was skipped, and has no results",
                     TEXT_BRIEF(name));
    return true;
}

static bool read_google_benchmark(struct import *import)
{
    AUTO(harness) harness = {import};
    /* Families are numbered anew in each file. */
    return harness_read_json(&harness, (struct json_stream){"benchmarks", 1, on_row, &harness}) &&
           results_tell_apart(&import->profile->results, import->error);
}

static bool sniff(struct text head)
{
    head = json_file_after_output(head);
    return json_file_has_key(head, "\"context\"") && json_file_has_key(head, "\"benchmarks\"");
}

const struct importer google_benchmark_importer = {
    .name = "google-benchmark",
    .holds = "Results: time and counters of an iteration",
    .recorded_by = "./bench --benchmark_repetitions=10 --benchmark_out=bench.json",
    .is_harness = true,
    .sniff = sniff,
    .read = read_google_benchmark,
};
