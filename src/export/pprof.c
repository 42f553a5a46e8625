/* pprof: a sample for each frame of a call tree. Without a tree, each function is a sample
 * alone. */
#include "base/protobuf.h"
#include "export/exporter.h"
#include "profile/pprof_fields.h"

#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

struct pprof_writer {
    struct export *export;
    const struct profile *profile;
    struct buffer whole, message, inner;
    uint64_t strings; /* how many are written */
};

static void pprof_writer_free(struct pprof_writer *writer)
{
    buffer_free(&writer->whole);
    buffer_free(&writer->message);
    buffer_free(&writer->inner);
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

/* It says that its functions are named, so that pprof does not go looking for a binary. */
static void add_mapping(struct pprof_writer *writer)
{
    protobuf_add_integer(&writer->message, ANY_ID, 1);
    protobuf_add_integer(
        &writer->message, MAPPING_FILE,
        add_string(writer, writer->profile->header.binary ?: writer->profile->header.format));
    protobuf_add_integer(&writer->message, MAPPING_HAS_FUNCTIONS, true);
    protobuf_move_message(&writer->whole, PROFILE_MAPPING, &writer->message);
}

/* A function has one location, with the same id. */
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

    protobuf_add_integer(&writer->inner, LINE_FUNCTION, function);
    protobuf_add_integer(&writer->inner, LINE_NUMBER, span->line);
    protobuf_add_integer(&writer->message, ANY_ID, function);
    protobuf_add_integer(&writer->message, LOCATION_MAPPING, 1);
    protobuf_move_message(&writer->message, LOCATION_LINE, &writer->inner);
    protobuf_move_message(&writer->whole, PROFILE_LOCATION, &writer->message);
}

static void add_sample(struct pprof_writer *writer, enum cost_owner table, uint32_t owner)
{
    const struct profile *profile = writer->profile;
    bool costs_anything = table == OF_FUNCTION;
    for (uint32_t metric = 0; metric < profile->metrics.count; metric++) {
        int64_t self = profile_cost(profile, table, owner, metric).self;
        protobuf_add_packed(&writer->inner, self > 0 ? (uint64_t)self : 0);
        costs_anything |= self > 0;
    }
    protobuf_move_message(&writer->message, SAMPLE_VALUE, &writer->inner);
    if (!costs_anything) {
        writer->message.size = 0;
        return;
    }
    for (uint32_t at = owner; at; at = table == OF_FRAME ? profile->frames.items[at].key.parent : 0)
        protobuf_add_packed(&writer->inner,
                            table == OF_FRAME ? profile->frames.items[at].key.function : at);
    protobuf_move_message(&writer->message, SAMPLE_LOCATION, &writer->inner);
    protobuf_move_message(&writer->whole, PROFILE_SAMPLE, &writer->message);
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
    bool has_tree = profile->frames.count > 1;
    if (isatty(fileno(export->stream)))
        return fail(export->error, "pprof's format is binary: write it to a file with -o");
    add_string(&writer, "");
    add_types(&writer);
    add_mapping(&writer);
    if (!has_tree)
        protobuf_add_integer(&writer.whole, PROFILE_COMMENT, add_string(&writer, PPROF_NO_STACKS));
    for (uint32_t function = 1; function < profile->functions.count; function++)
        add_function(&writer, function);
    for (uint32_t owner = 1; owner < (has_tree ? profile->frames.count : profile->functions.count);
         owner++)
        add_sample(&writer, has_tree ? OF_FRAME : OF_FUNCTION, owner);
    return add_compressed(export, buffer_text(&writer.whole));
}

const struct exporter pprof_exporter = {"pprof", write_pprof};
