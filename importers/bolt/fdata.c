/*
 * BOLT's fdata: one record a line.
 *
 *     branch = location location mispredictions count
 *     sample = location count                           after a no_lbr line
 *     memory = location location count                  with kinds 3 to 5
 *     location = kind name offset
 *
 * Messages keep merge-fdata's words where it has any, because scripts look for them.
 */
#include "base/utf8.h"
#include "importers/bolt/prescan.h"
#include "importers/importer.h"
#include "profile/bolt_costs.h"

enum { LINES_TO_SNIFF = 8, MOST_LOOSE_EDGES = 256 * 1024 };

#define HUGE_COUNT (INT64_MAX / MOST_LOOSE_EDGES)

struct location {
    uint32_t function;
    uint64_t offset;
    bool in_memory_record, is_symbol;
};

struct fdata {
    struct import *import;
    bool sampled;
    bool ran_out; /* a record failed for lack of a field */
    /* The function that the last record started in. Most records stay in it, so a name is first
     * compared with this one, as it was spelled, before it is scanned and hashed. */
    struct buffer recent_spelling;
    uint32_t recent_function;
    struct buffer unescaped;
    struct edge_key last_edge; /* that was read */
};

static void fdata_free(struct fdata *fdata)
{
    buffer_free(&fdata->recent_spelling);
    buffer_free(&fdata->unescaped);
}

static inline bool is_separator(char c)
{
    return c == ' ' || c == '\t';
}

/* Moves on to the next field. Fails unless the last one has ended. */
static inline bool end_field(struct text *line)
{
    size_t size = 0;
    while (size < line->size && is_separator(line->data[size]))
        size++;
    *line = text_after(*line, size);
    return size || !line->size;
}

/* For characters that a message which quotes the text would not show. */
static bool check_visible(struct import *import, const char *field, struct text text)
{
    const char *found = memchr(text.data, '\0', text.size)   ? "a NUL byte"
                        : memchr(text.data, '\r', text.size) ? "a carriage return without a newline"
                                                             : NULL;
    return !found || import_fail(import, "Malformed / corrupted %s: found %s", field, found);
}

static bool malformed(struct fdata *fdata, const char *field, struct text rest)
{
    struct text word = text_take_until(&rest, " ");
    if (!check_visible(fdata->import, field, word))
        return false;
    fdata->ran_out = !word.size;
    if (fdata->ran_out)
        return import_fail(fdata->import, "Malformed / corrupted %s: the record ends before it",
                           field);
    return import_fail(fdata->import, "Malformed / corrupted %s: found '%.*s'", field,
                       TEXT_BRIEF(word));
}

/* Takes a name and undoes its escapes. The result may be in `unescaped`. */
static struct text take_name(struct text *line, struct buffer *unescaped)
{
    const char *space = memchr(line->data, ' ', line->size);
    struct text name = space ? text_between(line->data, space) : *line;
    if (!memchr(name.data, '\\', name.size)) {
        *line = text_after(*line, name.size);
        return name;
    }
    unescaped->size = 0;
    while (line->size && line->data[0] != ' ') {
        if (text_starts(*line, "\\ ") || text_starts(*line, "\\\\"))
            *line = text_after(*line, 1);
        buffer_add_byte(unescaped, line->data[0]);
        *line = text_after(*line, 1);
    }
    return buffer_text(unescaped);
}

static bool take_other_function(struct fdata *fdata, struct text *line, bool is_source,
                                uint32_t *function)
{
    struct text start = *line;

    uint64_t kind;
    if (!text_take_digits(line, 10, &kind) || line->data > start.data + 1 ||
        kind >= 2 * (uint64_t)MEMORY_KINDS || !end_field(line))
        return malformed(fdata, "entry type", start);
    uint32_t symbol;
    struct text name = take_name(line, &fdata->unescaped);
    if (!line->size)
        return malformed(fdata, name.size ? "offset" : "name", *line);
    if (!import_name(fdata->import, name, &symbol))
        return false;
    *function = profile_linker_function(fdata->import->profile, symbol,
                                        (enum symbol_kind)(kind % MEMORY_KINDS));
    if (is_source) {
        fdata->recent_spelling.size = 0;
        buffer_add_text(&fdata->recent_spelling, text_between(start.data, line->data + 1));
        fdata->recent_function = *function;
    }
    return end_field(line);
}

/* The functions that every record goes through are inlined, so that the line stays in registers. */
ALWAYS_INLINE bool take_function(struct fdata *fdata, struct text *line, bool is_source,
                                 uint32_t *function)
{
    struct text recent = buffer_text(&fdata->recent_spelling), rest = *line;
    if (recent.size && line->size >= recent.size && !memcmp(line->data, recent.data, recent.size)) {
        *line = text_after(*line, recent.size);
        *function = fdata->recent_function;
        end_field(line);
        return true;
    }
    bool taken = take_other_function(fdata, &rest, is_source, function);
    *line = rest;
    return taken;
}

ALWAYS_INLINE bool take_location(struct fdata *fdata, struct text *line, bool is_source,
                                 struct location *location)
{
    location->in_memory_record = line->size && line->data[0] >= '0' + MEMORY_KINDS;
    location->is_symbol = line->size && line->data[0] != '0';
    if (!take_function(fdata, line, is_source, &location->function))
        return false;
    struct text field = *line;
    return (text_take_digits(line, 16, &location->offset) && end_field(line)) ||
           malformed(fdata, "offset", field);
}

static bool bad_count(struct fdata *fdata, const char *what, struct text field)
{
    malformed(fdata, what, field);
    struct text word = text_take_until(&field, " ");
    bool negative = text_skip(&word, "-");
    if (text_only(word, DIGITS))
        fail_more(fdata->import->error,
                  negative ? ", a negative count" : ", past the limit of 2^63-1");
    return false;
}

ALWAYS_INLINE bool take_count(struct fdata *fdata, struct text *line, const char *what,
                              int64_t *count)
{
    struct text field = *line;
    uint64_t number;
    if (text_take_digits(line, 10, &number) && number <= INT64_MAX && end_field(line)) {
        *count = (int64_t)number;
        return true;
    }
    return bad_count(fdata, what, field);
}

ALWAYS_INLINE bool take_last_count(struct fdata *fdata, struct text *line, int64_t *count)
{
    if (!take_count(fdata, line, "execution count", count))
        return false;
    return !line->size || import_fail(fdata->import, "malformed record: '%.*s' follows its count%s",
                                      TEXT_BRIEF(*line),
                                      fdata->sampled ? " (a no_lbr profile has no branches)" : "");
}

static enum edge_kind kind_of_branch(struct location from, struct location to)
{
    if (to.offset == 0 && to.is_symbol)
        return EDGE_CALL;
    return to.function == from.function ? EDGE_BRANCH : EDGE_RETURN;
}

static bool read_record(struct fdata *fdata, struct text line)
{
    struct profile *profile = fdata->import->profile;
    struct location from, to;
    if (!take_location(fdata, &line, true, &from))
        return false;
    if (fdata->sampled && !from.in_memory_record) {
        struct block block = {.key = {.function = from.function, .place = from.offset}};
        if (!take_last_count(fdata, &line, &block.count))
            return false;
        profile_add_block(profile, block);
        return true;
    }

    if (!take_location(fdata, &line, false, &to))
        return false;
    if (from.in_memory_record != to.in_memory_record)
        return import_fail(fdata->import, "Malformed / corrupted entry type: a branch has kinds 0 "
                                          "to 2 at both ends, a memory access 3 to 5");
    /* Filled in where it lies: copying it just after it is written would stall the processor. */
    struct edge *edge = vector_extend(&profile->loose_edges);
    fdata->last_edge = edge->key =
        (struct edge_key){from.function, to.function, from.offset, to.offset,
                          .kind = to.in_memory_record ? EDGE_MEMORY : kind_of_branch(from, to)};
    edge->mispredicts = UNKNOWN;
    if ((!to.in_memory_record &&
         !take_count(fdata, &line, "misprediction count", &edge->mispredicts)) ||
        !take_last_count(fdata, &line, &edge->count))
        return false;
    /* A count that might overflow a sum is added at once, while its line is known. */
    if (profile->loose_edges.count == MOST_LOOSE_EDGES || edge->count > HUGE_COUNT ||
        edge->mispredicts > HUGE_COUNT)
        profile_settle(profile);
    return true;
}

static bool is_header_line(struct text line)
{
    struct text word = text_take_word(&line);
    return text_is(word, "no_lbr") || (!line.size && text_is(word, "boltedcollection"));
}

static bool add_header_line(struct import *import, struct text line)
{
    struct profile *profile = import->profile;
    if (!check_visible(import, "header", text_trim(line)))
        return false;
    if (text_is(text_take_word(&line), "boltedcollection")) {
        profile->header.bolted = true;
        return true;
    }
    AUTO(buffer) events = {0};
    while (line.size) {
        buffer_add(&events, events.size ? " " : "");
        utf8_add_valid(&events, text_take_word(&line));
    }
    profile->header.flags = "sample";
    header_add(profile, &(struct header){.events = buffer_string(&events)});
    return true;
}

static bool read_header(struct import *import)
{
    struct input *input = import->input;
    import->profile->header.flags = "lbr";
    for (struct text line; input_line(input, &line);) {
        if (is_header_line(line)) {
            if (!add_header_line(import, line))
                return false;
        } else if (text_is(text_trim(line), "symbols")) {
            return import_fail(import, "a symbols list holds no counts to merge");
        } else if (text_trim(line).size) {
            input_unread_line(input, line);
            break;
        }
    }
    return true;
}

/* Files joined by cat repeat their headers, which is fine as long as these agree. */
static bool read_later_header(struct fdata *fdata, struct text line)
{
    struct profile *profile = fdata->import->profile;
    struct header before = profile->header;
    if (!add_header_line(fdata->import, line))
        return false;
    if (header_check(&before, &profile->header, fdata->import->error))
        return true;
    fdata->import->error->line = fdata->import->input->line;
    return false;
}

/* The last line of a file that has no newline: whole, or cut off when its writer was killed. */
static bool read_last_line(struct fdata *fdata, struct text line)
{
    struct import *import = fdata->import;
    size_t size = line.size;
    while (line.size && !line.data[line.size - 1])
        line.size--;
    if (line.size < size)
        profile_warn(import->profile, import->input->line, "skipped %zu NUL bytes at the end",
                     size - line.size);
    if (!(line = text_trim(line)).size)
        return true;

    /* Try it on a profile of its own, so that half a record leaves no name behind. */
    AUTO_PROFILE *scratch = profile_new();
    struct import attempt = {import->input, scratch, NULL, import->error};
    AUTO(fdata) trial = {&attempt, fdata->sampled};
    if (read_record(&trial, line) || !trial.ran_out)
        return read_record(fdata, line);
    profile_warn(import->profile, import->input->line, "skipped the last line, which is cut short");
    return true;
}

static bool read_line(struct fdata *fdata, struct text line)
{
    struct import *import = fdata->import;
    if (line.size && !is_digit(line.data[0]))
        text_skip(&line, "\uFEFF");
    if (line.size && !(is_digit(line.data[0]) && is_digit(line.data[line.size - 1])))
        line = text_trim(line);
    if (!line.size)
        return true;
    if (!is_digit(line.data[0]) && is_header_line(line))
        return read_later_header(fdata, line);
    return (import->input->unterminated ? read_last_line(fdata, line) : read_record(fdata, line)) &&
           (!import->profile->overflowed || import_check(import));
}

/* Reads the lines that were prescanned. The chunk itself counts those that its cache knows. */
static bool read_with_cache(struct fdata *fdata, struct fdata_chunk *chunk)
{
    struct input *input = fdata->import->input;
    fdata_prescan(input_peek(input, 0), chunk);
    FOR_EACH (scanned, &chunk->lines) {
        struct text line;
        if (scanned->entry.number)
            input_skip_line(input, scanned->line_size);
        else if (!input_line(input, &line) || !read_line(fdata, line))
            return false;
        else if (scanned->entry.key.size)
            vector_push(&chunk->new_edges, (struct new_edge){scanned->id, fdata->last_edge});
    }
    return true;
}

static bool read_fdata(struct import *import)
{
    AUTO(fdata) fdata = {.import = import};
    fdata.sampled = header_has_flag(&import->profile->header, "sample");
    struct fdata_chunk *chunk = import->chunk;
    if (chunk && chunk->cache && !fdata.sampled && !read_with_cache(&fdata, chunk))
        return false;
    for (struct text line; input_line(import->input, &line);)
        if (!read_line(&fdata, line))
            return false;
    return true;
}

/* Whether a line starts as a record does. A whole one must also go on to an offset and a kind. */
static bool looks_like_record(struct text line, bool whole)
{
    AUTO(buffer) unescaped = {0};
    struct text kind = text_take_word(&line);
    if (kind.size != 1 || !text_only(kind, "012345"))
        return false;
    take_name(&line, &unescaped);
    return !whole || (text_only(text_take_word(&line), HEX_DIGITS "ABCDEF") &&
                      text_only(text_take_word(&line), "012345") && line.size);
}

static bool sniff(struct text head)
{
    head = text_trim_start(head);
    if (!memchr(head.data, '\n', head.size) && text_find(head, " ") &&
        looks_like_record(head, false))
        return true;
    for (int lines = 0; lines < LINES_TO_SNIFF && head.size; lines++) {
        struct text line = text_trim(text_take_until(&head, "\n"));
        if (looks_like_record(line, true) || is_header_line(line) ||
            (!lines && text_is(line, "symbols")))
            return true;
    }
    return false;
}

const struct importer fdata_importer = {
    .name = "fdata",
    .holds = "BOLT's branch counts or samples",
    .recorded_by = "perf2bolt prog -p perf.data -o prog.fdata",
    .traits = {.has_calls = true, .places = PLACES_ARE_OFFSETS},
    .sniff = sniff,
    .read = read_fdata,
    .read_header = read_header,
    .chunks = &fdata_chunk_hooks,
    .derive_costs = derive_fdata_costs,
};
