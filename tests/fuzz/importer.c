/*
 * Reads a file in the format that FUZZ_FORMAT names, as ingest does, and exports and stores what
 * comes of it. Without FUZZ_FORMAT, lists the formats.
 */
#include "export/exporter.h"
#include "fuzz.h"
#include "ingest/read_inputs.h"
#include "store/run.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    LONGEST_FOREIGN = 256, /* so that the seeds of other formats drop out of the corpus */
    STORE_ONE_IN = 8,      /* storing takes far longer than parsing */
};

static const struct importer *importer;
static struct files files;
static int file;
static struct context context;
static struct store *store;
static struct error error;

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer sets the signature
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    if (!getenv("FUZZ_FORMAT")) {
        for (const struct importer *const *each = importers; *each; each++)
            puts((*each)->name);
        exit(0);
    }
    importer = importer_named(getenv("FUZZ_FORMAT"));
    require(importer, "FUZZ_FORMAT names a format");
    setenv("PROFDB_THREADS", "1", true);
    file = memfd_create("input", 0);
    require(files_add(&files, arena_printf(&files.arena, "/dev/fd/%d", file), &error), error.cause);
    store = store_open_temporary(&context);
    require(store && store_query(store, "SAVEPOINT empty", NULL, NULL, &error), error.cause);
    return 0;
}

static bool read_bytes(struct text bytes, bool allow_empty, struct reading *reading)
{
    require(ftruncate(file, 0) == 0 && pwrite(file, bytes.data, bytes.size, 0) >= 0,
            "the input can be written");
    struct read_options options = {.importer = importer,
                                   .allow_empty = allow_empty,
                                   .policy = bytes.size % 2 ? CONFLICT_NEWEST : CONFLICT_REFUSE};
    error = (struct error){0};
    bool ok = read_inputs(&files, &options, reading, &error);
    require(ok || (error.path[0] && error.cause[0]), "a refusal names the file and the cause");
    return ok;
}

static void export_and_read_back(const struct profile *profile, const struct exporter *exporter)
{
    const struct metric *metric = profile_find_metric(profile, profile->header.metric);
    AUTO_FREE char *bytes = NULL;
    size_t size;
    FILE *stream = memory_check(open_memstream(&bytes, &size));
    /* These can begin with a name, which could spell the mark of another kind of file. */
    if (same_string(exporter->name, "folded") || text_starts(text_of(exporter->name), "llvm-"))
        fputs("\n\n\n\n\n\n\n\n", stream);
    bool written = metric && export_profile(exporter, profile, table_id(&profile->metrics, metric),
                                            stream, &error);
    fclose(stream);
    AUTO(reading) again = {0};
    /* What is left of an input may be a header alone, as when its only line was cut short. */
    if (written && same_string(exporter->name, importer->name))
        require(read_bytes((struct text){bytes, size}, true, &again), error.cause);
}

static void store_and_read_back(const struct profile *profile)
{
    struct run run = {.series = "fuzz", .name = "run", .taken_at = "2026-01-01T00:00:00Z"};
    require(store_write_run(store, &run, profile, ALL_PARTS, &error), error.cause);
    AUTO_PROFILE *again = store_read_run(store, run.id, ALL_PARTS, &error);
    require(again && store_query(store, "ROLLBACK TO empty", NULL, NULL, &error), error.cause);
}

/* Repeats take a way of their own, past the parser. */
static void read_many_times(const struct profile *once)
{
    enum { COPIES = 4 };
    AUTO(files) copies = {0};
    AUTO(reading) many = {0};
    for (int i = 0; i < COPIES; i++)
        vector_push(&copies.paths, files.paths.items[0]);
    if (!read_inputs(&copies, &(struct read_options){importer, .allow_empty = true}, &many,
                     &error)) {
        require(strstr(error.cause, "overflow"), error.cause);
        return;
    }
    require(many.profile->edges.count == once->edges.count, "copies have the same edges");
    for (size_t i = 0; i < once->edges.count; i++)
        require(many.profile->edges.items[i].count / COPIES == once->edges.items[i].count,
                "copies add up");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text bytes = {(const char *)data, size};
    if (!(importer->sniff ?: importer->resembles)(bytes) && size > LONGEST_FOREIGN)
        return 0;
    AUTO(reading) reading = {0};
    if (!read_bytes(bytes, false, &reading))
        return 0;
    if (importer == &fdata_importer)
        read_many_times(reading.profile);
    for (const struct exporter *const *exporter = exporters; *exporter; exporter++)
        export_and_read_back(reading.profile, *exporter);
    if (size % STORE_ONE_IN == 0)
        store_and_read_back(reading.profile);
    return 0;
}
