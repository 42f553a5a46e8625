/* pprof: a sample for each frame of a call tree. Without a tree, each function is a sample
 * alone. */
#include "base/protobuf.h"
#include "export/exporter.h"
#include "profile/pprof_fields.h"

#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

/* A line of a function, with those that it is inlined into. Its id is its position plus 1. */
struct location {
    struct location_key {
        uint32_t function, line;
        uint32_t outer; /* the id of the location that it is inlined into, or 0 */
    } key;
    bool is_written;
};

struct pprof_writer {
    struct export *export;
    const struct profile *profile;
    struct buffer whole, message, inner;
    uint64_t strings;                  /* how many are written */
    uint64_t *string_numbers;          /* for each of the profile's, once a label has used it */
    uint64_t thread_label;             /* the same for the word THREAD_LABEL */
    uint64_t *mappings, mapping_count; /* their ids, by the module's string; 0 until written */
    TABLE(struct location) locations;
};

static void pprof_writer_free(struct pprof_writer *writer)
{
    buffer_free(&writer->whole);
    buffer_free(&writer->message);
    buffer_free(&writer->inner);
    free(writer->string_numbers);
    free(writer->mappings);
    table_free(&writer->locations);
}

/* Fields may come in any order, so each string is written when it is first needed. */
static uint64_t add_string(struct pprof_writer *writer, const char *string)
{
    if (writer->strings && !text_of(string).size)
        return 0;
    protobuf_add_bytes(&writer->whole, PROFILE_STRING, text_of(string));
    return writer->strings++;
}

/* The name under which pprof's own profiles have this metric. */
static const char *type_name(const struct profile *profile, const struct metric *metric)
{
    const char *name = profile_string(profile, metric->key);
    if (same_string(name, "time") && profile->header.clock)
        return profile->header.clock;
    return same_string(name, "alloc") ? "alloc_space" : name;
}

static void add_types(struct pprof_writer *writer)
{
    const struct profile *profile = writer->profile;
    FOR_EACH (metric, &profile->metrics) {
        uint64_t type = add_string(writer, type_name(profile, metric));
        protobuf_add_integer(&writer->message, TYPE_NAME, type);
        protobuf_add_integer(&writer->message, TYPE_UNIT,
                             add_string(writer, profile_string(profile, metric->unit)));
        protobuf_move_message(&writer->whole, PROFILE_SAMPLE_TYPE, &writer->message);
        if (table_id(&profile->metrics, metric) == writer->export->metric)
            protobuf_add_integer(&writer->whole, PROFILE_DEFAULT_TYPE, type);
    }
}

/* pprof adds or compares two files only if this agrees, so it is the one that Go's runtime gives a
 * profile with these metrics. The period itself is not stored. */
static void add_period_type(struct pprof_writer *writer)
{
    const struct profile *profile = writer->profile;
    const struct metric *time = profile_find_metric(profile, "time");
    const struct metric *space =
        profile_find_metric(profile, "alloc") ?: profile_find_metric(profile, "inuse_space");
    const struct metric *metric = time ?: space ?: profile_find_metric(profile, "contentions")
                                            ?: &profile->metrics.items[writer->export->metric];
    protobuf_add_integer(
        &writer->message, TYPE_NAME,
        add_string(writer, metric == space ? "space" : type_name(profile, metric)));
    protobuf_add_integer(&writer->message, TYPE_UNIT,
                         add_string(writer, profile_string(profile, metric->unit)));
    protobuf_move_message(&writer->whole, PROFILE_PERIOD_TYPE, &writer->message);
}

/* A mapping for each module. It says that its functions are named, so that pprof does not go
 * looking for a binary. */
static uint64_t mapping_of(struct pprof_writer *writer, uint32_t function)
{
    const struct profile *profile = writer->profile;
    uint32_t module = profile->functions.items[function].key.module;
    if (writer->mappings[module])
        return writer->mappings[module];
    AUTO(buffer) mapping = {0};
    protobuf_add_integer(&mapping, ANY_ID, writer->mappings[module] = ++writer->mapping_count);
    protobuf_add_integer(
        &mapping, MAPPING_FILE,
        add_string(writer, profile_string(profile, module) ?: profile->header.binary));
    protobuf_add_integer(&mapping, MAPPING_HAS_FUNCTIONS, true);
    protobuf_move_message(&writer->whole, PROFILE_MAPPING, &mapping);
    return writer->mappings[module];
}

static void add_function(struct pprof_writer *writer, uint32_t function)
{
    const struct profile *profile = writer->profile;
    const struct function_key *key = &profile->functions.items[function].key;
    const struct span_key *span = &profile->spans.items[key->span].key;
    struct text name = export_name(writer->export, function),
                symbol = profile_symbol(profile, function);
    protobuf_add_integer(&writer->message, ANY_ID, function);
    protobuf_add_integer(&writer->message, FUNCTION_NAME, add_string(writer, name.data));
    /* pprof shortens a name that it takes for a symbol. */
    protobuf_add_integer(&writer->message, FUNCTION_SYMBOL,
                         text_equal(name, symbol) ? 0 : add_string(writer, symbol.data));
    protobuf_add_integer(&writer->message, FUNCTION_FILE,
                         add_string(writer, profile_string(profile, span->file ?: key->module)));
    protobuf_add_integer(&writer->message, FUNCTION_LINE, span->line);
    protobuf_move_message(&writer->whole, PROFILE_FUNCTION, &writer->message);
}

static uint32_t find_location(struct pprof_writer *writer, uint32_t function, uint32_t span,
                              uint32_t outer)
{
    struct location location = {{function, writer->profile->spans.items[span].key.line, outer}};
    return table_intern_id(&writer->locations, location) + 1;
}

/* Writes the location if no sample has used it yet, and returns its id. */
static uint32_t use_location(struct pprof_writer *writer, uint32_t id)
{
    struct location *locations = writer->locations.items;
    if (locations[id - 1].is_written)
        return id;
    locations[id - 1].is_written = true;
    AUTO(buffer) location = {0};
    AUTO(buffer) line = {0};
    protobuf_add_integer(&location, ANY_ID, id);
    protobuf_add_integer(&location, LOCATION_MAPPING,
                         mapping_of(writer, locations[id - 1].key.function));
    for (uint32_t at = id; at; at = locations[at - 1].key.outer) {
        protobuf_add_integer(&line, LINE_FUNCTION, locations[at - 1].key.function);
        protobuf_add_integer(&line, LINE_NUMBER, locations[at - 1].key.line);
        protobuf_move_message(&location, LOCATION_LINE, &line);
    }
    protobuf_move_message(&writer->whole, PROFILE_LOCATION, &location);
    return id;
}

/* Starts a sample, unless it would cost nothing and need not be kept. */
static bool add_values(struct pprof_writer *writer, enum cost_owner table, uint32_t owner)
{
    const struct profile *profile = writer->profile;
    bool is_kept = table == OF_FUNCTION;
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++) {
        int64_t self = profile_cost(profile, table, owner, metric).self;
        protobuf_add_packed(&writer->inner, self > 0 ? (uint64_t)self : 0);
        is_kept |= self > 0;
    }
    if (is_kept)
        protobuf_move_message(&writer->message, SAMPLE_VALUE, &writer->inner);
    writer->inner.size = 0;
    return is_kept;
}

static void add_flat_samples(struct pprof_writer *writer)
{
    const struct profile *profile = writer->profile;
    protobuf_add_integer(&writer->whole, PROFILE_COMMENT, add_string(writer, PPROF_NO_STACKS));
    for (uint32_t function = 1; function < profile->functions.count; function++) {
        uint32_t location =
            find_location(writer, function, profile->functions.items[function].key.span, 0);
        add_values(writer, OF_FUNCTION, function);
        protobuf_add_integer(&writer->message, SAMPLE_LOCATION, use_location(writer, location));
        protobuf_move_message(&writer->whole, PROFILE_SAMPLE, &writer->message);
    }
}

/* For one of the profile's strings that many samples repeat. */
static uint64_t add_string_once(struct pprof_writer *writer, uint32_t string)
{
    if (!writer->string_numbers[string])
        writer->string_numbers[string] =
            add_string(writer, profile_string(writer->profile, string));
    return writer->string_numbers[string];
}

static void add_label(struct pprof_writer *writer, uint64_t name, uint32_t value)
{
    protobuf_add_integer(&writer->inner, LABEL_NAME, name);
    protobuf_add_integer(&writer->inner, LABEL_TEXT, add_string_once(writer, value));
    protobuf_move_message(&writer->message, SAMPLE_LABEL, &writer->inner);
}

static void add_labels(struct pprof_writer *writer, const struct frame_key *frame)
{
    FOR_EACH_LABEL (label, writer->profile, frame->labels)
        add_label(writer, add_string_once(writer, label->name), label->value);
    if (!frame->thread)
        return;
    writer->thread_label = writer->thread_label ?: add_string(writer, THREAD_LABEL);
    add_label(writer, writer->thread_label, frame->thread);
}

/* Where a profile has no lines in its frames, each stands at the start of its function. An
 * inlined frame shares a location with its caller, which is how Go's compiler finds hot calls. */
static void add_stack_samples(struct pprof_writer *writer)
{
    const struct profile *profile = writer->profile;
    const struct frame *frames = profile->frames.items;
    bool has_lines = profile_has_lines_in_frames(profile);
    AUTO_FREE uint32_t *locations = allocate(profile->frames.count, sizeof *locations);
    for (uint32_t id = 1; id < profile->frames.count; id++) {
        const struct frame_key *frame = &frames[id].key;
        locations[id] = find_location(
            writer, frame->function,
            has_lines ? frame->span : profile->functions.items[frame->function].key.span,
            frame->inlined ? locations[frame->parent] : 0);
        if (!add_values(writer, OF_FRAME, id))
            continue;
        for (uint32_t at = id, callee = 0; at; callee = at, at = frames[at].key.parent)
            if (!frames[callee].key.inlined)
                protobuf_add_packed(&writer->inner, use_location(writer, locations[at]));
        protobuf_move_message(&writer->message, SAMPLE_LOCATION, &writer->inner);
        add_labels(writer, frame);
        protobuf_move_message(&writer->whole, PROFILE_SAMPLE, &writer->message);
    }
}

static bool add_compressed(struct export *export, struct text bytes)
{
    enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };
    if (bytes.size > INT32_MAX)
        return fail(export->error, "the profile is too large for pprof's format");
    z_stream zip = {.next_in = (const Bytef *)bytes.data, .avail_in = (uInt)bytes.size};
    memory_check(deflateInit2(&zip, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                              MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK
                     ? &zip
                     : NULL);
    zip.avail_out = (uInt)deflateBound(&zip, bytes.size);
    zip.next_out = (Bytef *)buffer_reserve(&export->text, zip.avail_out);
    deflate(&zip, Z_FINISH);
    export->text.size += zip.total_out;
    deflateEnd(&zip);
    return true;
}

static bool write_pprof(struct export *export)
{
    const struct profile *profile = export->profile;
    AUTO(pprof_writer) writer = {export, profile};
    writer.string_numbers = allocate(profile->strings.count, sizeof *writer.string_numbers);
    writer.mappings = allocate(profile->strings.count, sizeof *writer.mappings);
    if (isatty(fileno(export->stream)))
        return fail(export->error, "pprof's format is binary: write it to a file with -o");
    add_string(&writer, "");
    add_types(&writer);
    add_period_type(&writer);
    for (uint32_t function = 1; function < profile->functions.count; function++)
        add_function(&writer, function);
    (profile->frames.count > 1 ? add_stack_samples : add_flat_samples)(&writer);
    return add_compressed(export, buffer_text(&writer.whole));
}

const struct exporter pprof_exporter = {"pprof", write_pprof};
