/* Takes a string as a clause of the RUNS grammar, as a time, and as a name to repair. */
#include "base/timestamp.h"
#include "fuzz.h"
#include "store/names.h"
#include "store/select.h"

static struct context context;
static struct store *store;
static struct error error;

static void add_run(const char *series, const char *name, const char *time, const char *tag)
{
    AUTO_PROFILE *profile = profile_new();
    struct run run = {.series = series, .name = name, .build = "4f2a91c", .taken_at = time};
    require(store_write_run(store, &run, profile, ALL_PARTS, &error) &&
                store_write_provenance(store, run.id, &(struct input_files){0}, &tag, 1, &error),
            error.cause);
}

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer sets the signature
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    store = store_open_temporary(&context);
    require(store, context.error.cause);
    add_run("nightly", "a", "2026-11-01T00:00:00Z", "host=x");
    add_run("nightly", "b", "2026-11-02T02:30:00Z", "host=y");
    add_run("nightly", "2026-11-03", "2026-11-03T00:00:00Z", "host=x");
    add_run("other", "a", "2026-11-02T00:00:00Z", "cpu=arm");
    require(store_query(store, "INSERT INTO run_sets SELECT 'week', id, id FROM runs", NULL, NULL,
                        &error),
            error.cause);
    return 0;
}

static enum select_outcome try_clause(const char *clause, struct select_options options)
{
    AUTO(runs) runs = {0};
    error.cause[0] = '\0';
    enum select_outcome outcome = store_select(store, text_of(clause), options, &runs, &error);
    require(outcome == SELECT_FOUND ? runs.list.count : (size_t)error.cause[0],
            "a clause gives runs or a reason");
    return outcome;
}

static void try_time(const char *string)
{
    time_t time, again;
    if (timestamp_parse(string, &time))
        require(timestamp_parse(timestamp_format(time).text, &again) && again == time,
                "a time is read back as it was written");
}

static void try_name(const char *string)
{
    AUTO_FREE char *name = allocate(strlen(string) + 2, 1);
    name_repair(memcpy(name, string, strlen(string) + 1));
    require(name_check("run", name, &error), error.cause);
    require(!name_check("run", string, &error) || same_string(name, string),
            "a good name is left alone");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *string = memory_check(strndup((const char *)data, size));
    try_clause(string, (struct select_options){size % 2 ? "nightly" : NULL, size % 3 == 0});
    try_time(string);
    try_name(string);
    return 0;
}
