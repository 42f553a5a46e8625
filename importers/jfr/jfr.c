/* Java Flight Recorder's files, which async-profiler also writes: a row of chunks, each with a
 * header. One chunk is in memory at a time. */
#include "base/bounds.h"
#include "importers/jfr/samples.h"
#include "profile/periods.h"

#include <inttypes.h>

/* "FLR", a NUL, and the high byte of the version */
static const struct text mark = {"FLR\0\0", 5};

struct chunk_header {
    uint64_t major, minor;
    uint64_t size, constants_offset, metadata_offset;
    uint64_t start, ticks_per_second;
    bool is_open; /* the JVM was still writing it, and `size` is as of its last flush */
};

struct known_chunk {
    uint64_t key; /* a digest */
};

struct reader {
    struct import *import;
    uint64_t offset; /* of the next byte in the file */
    struct jfr_samples samples;
    TABLE(struct known_chunk) chunks;
};

static void reader_free(struct reader *reader)
{
    jfr_samples_free(&reader->samples);
    table_free(&reader->chunks);
}

static bool sniff(struct text head)
{
    return head.size >= mark.size && !memcmp(head.data, mark.data, mark.size);
}

static void advance(struct reader *reader, size_t size)
{
    input_skip(reader->import->input, size);
    reader->offset += size;
}

static bool fail_here(const struct reader *reader, const char *cause)
{
    return import_fail(reader->import, "byte %" PRIu64 ": %s", reader->offset, cause);
}

static uint64_t big_endian(struct text bytes, size_t offset, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | (unsigned char)bytes.data[offset + i];
    return number;
}

static bool read_header(const struct reader *reader, struct chunk_header *header)
{
    struct text bytes = input_peek(reader->import->input, JFR_HEADER_SIZE);
    if (!sniff(bytes))
        return fail_here(reader, "damaged JFR recording: no chunk starts here");
    if (bytes.size < JFR_HEADER_SIZE)
        return fail_here(reader, "the JFR recording is cut short in a chunk's header");
    *header = (struct chunk_header){.major = big_endian(bytes, 4, 2),
                                    .minor = big_endian(bytes, 6, 2),
                                    .size = big_endian(bytes, 8, 8),
                                    .constants_offset = big_endian(bytes, 16, 8),
                                    .metadata_offset = big_endian(bytes, 24, 8),
                                    .start = big_endian(bytes, 32, 8),
                                    .ticks_per_second = big_endian(bytes, 56, 8),
                                    .is_open = big_endian(bytes, 64, 1)};
    return header->major == 1 || header->major == 2 ||
           import_fail(reader->import,
                       "byte %" PRIu64 ": version %" PRIu64 ".%" PRIu64
                       " of the JFR format is not read; record with JDK 11 or later",
                       reader->offset, header->major, header->minor);
}

/* Each dump of a running recording holds the chunks of those before it. Without a time, two alike
 * need not be the same. */
static bool is_repeat(struct reader *reader, const struct chunk_header *header, struct text bytes)
{
    size_t known = reader->chunks.count;
    return header->start &&
           table_intern_id(&reader->chunks, (struct known_chunk){text_digest(bytes)}) < known;
}

static void list_chunks(const struct reader *reader, struct profile *profile)
{
    AUTO(buffer) list = {0};
    FOR_EACH (chunk, &reader->chunks)
        buffer_printf(&list, "%schunk %016" PRIx64, list.size ? "; " : "", chunk->key);
    profile->header.origin = list.size ? arena_string(&profile->arena, buffer_string(&list)) : NULL;
    profile->header.origin_lists_chunks = true;
}

static bool read_chunk(struct reader *reader, const struct chunk_header *header)
{
    if (header->size < JFR_HEADER_SIZE)
        return fail_here(reader, "damaged JFR recording: a chunk is smaller than its header");
    if (header->size > LIMIT_DOCUMENT_MIB * MEBIBYTE)
        return import_fail(reader->import,
                           "byte %" PRIu64 ": a JFR chunk is larger than the limit of %d MiB",
                           reader->offset, LIMIT_DOCUMENT_MIB);
    struct text bytes = input_peek(reader->import->input, header->size);
    if (bytes.size < header->size)
        return import_fail(reader->import,
                           "byte %" PRIu64 ": the JFR recording is cut short: its last chunk has "
                           "%zu of %" PRIu64 " bytes",
                           reader->offset + bytes.size, bytes.size, header->size);
    AUTO(jfr_chunk)
    chunk = {reader->import, {bytes.data, header->size}, reader->offset, header->ticks_per_second};
    if (!is_repeat(reader, header, chunk.bytes) &&
        !(jfr_chunk_index(&chunk, header->metadata_offset) &&
          jfr_samples_add(&reader->samples, &chunk)))
        return false;
    advance(reader, header->size);
    return true;
}

/* Passes over events whose stacks were never written, up to the next chunk if there is one. */
static void skip_unflushed(struct reader *reader)
{
    for (;;) {
        struct text rest = input_peek(reader->import->input, MEBIBYTE);
        const char *next = memmem(rest.data, rest.size, mark.data, mark.size);
        if (next || rest.size < MEBIBYTE) {
            advance(reader, next ? (size_t)(next - rest.data) : rest.size);
            return;
        }
        advance(reader, rest.size - mark.size);
    }
}

/* From JDK 14 on, a chunk is flushed every second. Other writers describe it only as it ends. */
static bool read_unfinished_chunk(struct reader *reader, const struct chunk_header *header)
{
    bool is_flushed = header->constants_offset && header->metadata_offset;
    if (!is_flushed && !reader->offset)
        return fail_here(reader, "the JFR recording was still being written, and has no stacks "
                                 "yet; stop it first, or use `jcmd PID JFR.dump`");
    profile_warn(reader->import->profile, 0,
                 "byte %" PRIu64 ": this chunk was still being written, so %s", reader->offset,
                 is_flushed ? "it is read up to its last flush" : "its samples are left out");
    if (!is_flushed)
        advance(reader, JFR_HEADER_SIZE);
    else if (!read_chunk(reader, header))
        return false;
    skip_unflushed(reader);
    return true;
}

static bool read_jfr(struct import *import)
{
    AUTO(reader) reader = {import};
    do {
        struct chunk_header header = {0};
        if (!read_header(&reader, &header))
            return false;
        bool is_finished = !header.is_open && header.constants_offset && header.metadata_offset;
        if (!(is_finished ? read_chunk : read_unfinished_chunk)(&reader, &header))
            return false;
    } while (input_peek(import->input, 1).size);
    jfr_samples_record(&reader.samples, import);
    list_chunks(&reader, import->profile);
    return true;
}

const struct importer jfr_importer = {
    .name = "jfr",
    .holds = "Java's sampled stacks and allocations",
    .recorded_by = "java -XX:StartFlightRecording=filename=app.jfr,settings=profile -jar app.jar",
    .traits = {.has_stacks = true, .modules_are_binaries = true},
    .sniff = sniff,
    .read = read_jfr,
    .derive_costs = periods_choose_metric,
};
