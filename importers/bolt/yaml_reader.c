#include "importers/bolt/yaml_reader.h"

#include "base/bounds.h"
#include "base/utf8.h"
#include "base/yaml_text.h"

#include <inttypes.h>
#include <strings.h>

enum { MOST_UNKNOWN_KEYS = 32, LONGEST_SCANNED_FUNCTION = 4 * MEBIBYTE };

/* A symbol is any bytes, but libyaml takes only UTF-8. So a stray byte passes through it as a
 * stand-in: this character for private use, plus the byte. */
enum { STAND_INS = 0x10FF00 };

/* Characters that end a line to libyaml, besides CR and LF. */
enum { NEXT_LINE = 0x85, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029 };

/* libyaml holds a value whole, over however many lines. A line's own limit comes first. */
static bool is_value_too_long(const struct yaml_reader *reader)
{
    return reader->pending > LIMIT_LINE_MIB * MEBIBYTE && reader->pending > reader->line_size;
}

static size_t count_ascii(struct text text)
{
    size_t count = 0;
    for (uint64_t word; count + sizeof word <= text.size; count += sizeof word) {
        memcpy(&word, text.data + count, sizeof word);
        if (word & 0x8080808080808080)
            break;
    }
    while (count < text.size && !(text.data[count] & 0x80))
        count++;
    return count;
}

/* The size of the text up to the end of its first lead; 0 if it has none. */
static size_t size_through_lead(struct text text)
{
    /* Looking for its dash is far faster than memmem, which cannot skip runs of spaces. */
    size_t dash_offset = strcspn(LAYOUT_LEAD, "-");
    for (struct text rest = text; rest.size >= LAYOUT_LEAD_SIZE; rest = text_after(rest, 1)) {
        const char *dash = memchr(rest.data + dash_offset, '-', rest.size - LAYOUT_LEAD_SIZE + 1);
        if (!dash)
            break;
        rest = text_between(dash - dash_offset, text_end(text));
        if (!memcmp(rest.data, LAYOUT_LEAD, LAYOUT_LEAD_SIZE))
            return text.size - rest.size + LAYOUT_LEAD_SIZE;
    }
    return 0;
}

/* How much ASCII to hand over: up to the end of a lead, and never a part of one. */
static size_t measure_ascii(struct yaml_reader *reader, struct text bytes, size_t room)
{
    size_t size = count_ascii((struct text){bytes.data, bytes.size < room ? bytes.size : room});
    size_t through_lead = size_through_lead((struct text){bytes.data, size});
    reader->at_lead = through_lead > 0;
    if (through_lead)
        return through_lead;
    return size == room && size > LAYOUT_LEAD_SIZE ? size - LAYOUT_LEAD_SIZE : size;
}

/* Moves a run of ASCII, or else one character, out of the input. Returns the size written. */
static size_t take_characters(struct yaml_reader *reader, unsigned char *into, size_t room)
{
    struct input *input = reader->import->input;
    struct text bytes = input_peek(input, room), rest = bytes;
    size_t size = measure_ascii(reader, bytes, room);
    /* With other ends of lines, `newlines` would not tell which line libyaml is in. */
    reader->libyaml_only |= memchr(bytes.data, '\r', size) != NULL;
    if (!size && bytes.size) {
        int32_t c = utf8_take(&rest);
        if (c < 0 || c >= STAND_INS) {
            AUTO(buffer) stand_in = {0};
            utf8_add(&stand_in, STAND_INS + (unsigned char)bytes.data[0]);
            memcpy(into, stand_in.data, stand_in.size);
            input_skip(input, 1);
            reader->has_stand_ins = true;
            return stand_in.size;
        }
        reader->libyaml_only |= c == NEXT_LINE || c == LINE_SEPARATOR || c == PARAGRAPH_SEPARATOR;
        size = bytes.size - rest.size;
    }
    memcpy(into, bytes.data, size);
    input_skip(input, size);
    return size;
}

static void restore_stray_bytes(yaml_event_t *scalar)
{
    char *value = (char *)scalar->data.scalar.value, *end = value;
    for (struct text rest = {value, scalar->data.scalar.length}; rest.size;) {
        const char *start = rest.data;
        int32_t c = utf8_take(&rest);
        if (c >= STAND_INS)
            *end++ = (char)(c - STAND_INS);
        else
            while (start < rest.data)
                *end++ = *start++;
    }
    *end = '\0';
    scalar->data.scalar.length = (size_t)(end - value);
}

static size_t count_newlines(const unsigned char *start, const unsigned char *end)
{
    size_t count = 0;
    for (; (start = memchr(start, '\n', (size_t)(end - start))); start++)
        count++;
    return count;
}

static int hand_over(void *context, unsigned char *into, size_t room, size_t *size)
{
    struct yaml_reader *reader = context;
    struct input *input = reader->import->input;
    *size = take_characters(reader, into, room);
    reader->at_end = !*size;
    reader->newlines += count_newlines(into, into + *size);

    const unsigned char *newline = memrchr(into, '\n', *size);
    reader->line_size = newline ? (size_t)(into + *size - newline - 1) : reader->line_size + *size;
    if (reader->line_size > LIMIT_LINE_MIB * MEBIBYTE) {
        input->line = (int64_t)(reader->parser.mark.line + reader->skipped_lines);
        input_fail_long_line(input);
    }
    reader->pending += *size;
    return !input->failed && !is_value_too_long(reader);
}

void yaml_reader_open(struct yaml_reader *reader, struct import *import)
{
    *reader = (struct yaml_reader){.import = import};
    memory_check(yaml_parser_initialize(&reader->parser) ? reader : NULL);
    yaml_parser_set_input(&reader->parser, hand_over, reader);
}

void yaml_reader_free(struct yaml_reader *reader)
{
    if (!reader->next_event)
        yaml_event_delete(&reader->event);
    yaml_layout_free(&reader->layout);
    yaml_parser_delete(&reader->parser);
    FOR_EACH (key, &reader->unknown_keys)
        free(*key);
    free(reader->unknown_keys.items);
}

static bool fail_syntax(struct yaml_reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    memory_check(parser->problem ? reader : NULL);
    if (is_value_too_long(reader))
        return import_fail(reader->import, "longer than the limit of %d MiB for a value",
                           LIMIT_LINE_MIB);
    size_t line = parser->problem_mark.line;
    if (parser->error == YAML_READER_ERROR) /* which is ahead of the scanner */
        line = parser->mark.line + count_newlines(parser->buffer.pointer, parser->buffer.last);
    bool at_end = reader->at_end && parser->unread <= 1 && parser->error != YAML_READER_ERROR;
    if (at_end && line && line == parser->mark.line && !parser->mark.column) /* past the last */
        line--;
    reader->import->input->line = (int64_t)(line + reader->skipped_lines) + 1;
    return import_fail(reader->import, "%s: %s", at_end ? "unexpected end of file" : "invalid YAML",
                       parser->problem);
}

bool yaml_blame_cut(struct yaml_reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    /* On reaching the end, libyaml moves to the start of a line past the last. */
    bool at_end = reader->at_end && !parser->mark.column && parser->mark.line > reader->newlines;
    if (parser->error || !at_end || !reader->depth || !reader->line_size)
        return false;
    struct error symptom = *reader->import->error;
    reader->import->input->line = (int64_t)(parser->mark.line + reader->skipped_lines);
    return import_fail(reader->import, "unexpected end of file: %s", symptom.cause);
}

/* Most events own a scalar's text or nothing. yaml_event_delete would also clear them, as the
 * parser does again, and that takes a twentieth of all the time. */
static void release_event(yaml_event_t *event)
{
    if (event->type == YAML_SCALAR_EVENT && !event->data.scalar.anchor && !event->data.scalar.tag)
        free(event->data.scalar.value);
    else if (event->type != YAML_MAPPING_END_EVENT && event->type != YAML_SEQUENCE_END_EVENT)
        yaml_event_delete(event);
}

/* Whether libyaml has just opened the mapping of the lead that it was last handed. */
static bool has_opened_function(const struct yaml_reader *reader)
{
    const yaml_event_t *event = &reader->event;
    return reader->at_lead && event->type == YAML_MAPPING_START_EVENT &&
           event->data.mapping_start.style == YAML_BLOCK_MAPPING_STYLE &&
           event->start_mark.column == LAYOUT_FUNCTION_COLUMN &&
           event->start_mark.line == reader->newlines + reader->skipped_lines;
}

/* Takes a function out of the input, if it has LLVM's layout and another one follows it. */
static bool scan_function(struct yaml_reader *reader)
{
    struct input *input = reader->import->input;
    struct text bytes = input_peek(input, 1);
    size_t size;
    while (!(size = size_through_lead(bytes)) && input->stream &&
           bytes.size < LONGEST_SCANNED_FUNCTION)
        bytes = input_peek(input, 2 * bytes.size);
    if (!size || size > LONGEST_SCANNED_FUNCTION ||
        !yaml_layout_scan(&reader->layout, (struct text){bytes.data, size}))
        return false;
    input_skip(input, size);
    return true;
}

static bool track_depth(struct yaml_reader *reader)
{
    yaml_event_type_t type = reader->event.type;
    reader->depth += (type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT) -
                     (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT);
    return reader->depth <= LIMIT_NESTING ||
           import_fail(reader->import, "nested deeper than the limit of %d levels", LIMIT_NESTING);
}

static inline bool take_scanned_event(struct yaml_reader *reader)
{
    const struct layout_event *scanned = &reader->layout.events.items[reader->next_event++];
    reader->event.type = scanned->type;
    reader->import->input->line =
        (int64_t)(reader->newlines + reader->skipped_lines + scanned->line) + 1;
    if (scanned->type != YAML_SCALAR_EVENT)
        return track_depth(reader);
    char *value = reader->layout.text.data + scanned->start;
    value[scanned->size] = '\0';
    reader->event.data.scalar.value = (yaml_char_t *)value;
    reader->event.data.scalar.length = scanned->size;
    return true;
}

static bool take_parsed_event(struct yaml_reader *reader)
{
    if (!yaml_parser_parse(&reader->parser, &reader->event))
        return fail_syntax(reader);
    reader->pending = 0;
    reader->event.start_mark.line += reader->skipped_lines;
    reader->import->input->line = (int64_t)reader->event.start_mark.line + 1;

    yaml_event_type_t type = reader->event.type;
    if (reader->has_stand_ins && type == YAML_SCALAR_EVENT)
        restore_stray_bytes(&reader->event);
    if (type == YAML_ALIAS_EVENT)
        return import_fail(reader->import, "a BOLT profile cannot hold YAML aliases");
    return track_depth(reader);
}

/* Moves on when no scanned event is waiting. Kept apart, so that yaml_advance can be inlined. */
__attribute__((noinline)) static bool read_on(struct yaml_reader *reader)
{
    bool at_function = reader->next_event || has_opened_function(reader);
    if (reader->next_event)
        reader->skipped_lines += reader->layout.events.items[reader->next_event - 1].line;
    else
        release_event(&reader->event);
    reader->next_event = reader->layout.events.count = 0;
    if (at_function && !reader->libyaml_only && scan_function(reader))
        return take_scanned_event(reader);
    return take_parsed_event(reader);
}

bool yaml_advance(struct yaml_reader *reader)
{
    return reader->next_event < reader->layout.events.count ? take_scanned_event(reader)
                                                            : read_on(reader);
}

static struct text scalar_text(const struct yaml_reader *reader)
{
    return (struct text){(const char *)reader->event.data.scalar.value,
                         reader->event.data.scalar.length};
}

static bool is_collection_start(const struct yaml_reader *reader)
{
    return reader->event.type == YAML_MAPPING_START_EVENT ||
           reader->event.type == YAML_SEQUENCE_START_EVENT;
}

static bool skip_value(struct yaml_reader *reader)
{
    int outside = reader->depth - is_collection_start(reader);
    while (reader->depth > outside)
        if (!yaml_advance(reader))
            return false;
    return true;
}

static void warn_of_unknown_key(struct yaml_reader *reader)
{
    struct text key = scalar_text(reader);
    FOR_EACH (known, &reader->unknown_keys)
        if (!strcmp(key.data, *known))
            return;
    if (reader->unknown_keys.count == MOST_UNKNOWN_KEYS)
        return;
    vector_push(&reader->unknown_keys, memory_check(strdup(key.data)));
    profile_warn(reader->import->profile, reader->import->input->line,
                 "skipped the unknown key '%.*s', here and wherever else it occurs",
                 TEXT_BRIEF(key));
}

static const struct yaml_field *find_field(const struct yaml_field *fields, const char *key)
{
    /* To a YAML 1.1 library such as PyYAML, `off` is a boolean, which it saves as `false`. */
    if (key[0] == 'f' && !strcmp(key, "false"))
        key = "off";
    while (fields->key && (fields->key[0] != key[0] || strcmp(fields->key, key) != 0))
        fields++;
    return fields->key ? fields : NULL;
}

bool yaml_read_mapping(struct yaml_reader *reader, const struct yaml_field *fields, void *record)
{
    struct import *import = reader->import;
    int64_t first_line = import->input->line;
    uint32_t seen = 0;
    if (reader->event.type != YAML_MAPPING_START_EVENT)
        return import_fail(import, "expected a mapping with the key '%s'", fields->key);
    for (;;) {
        if (!yaml_advance(reader))
            return false;
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            break;
        if (reader->event.type != YAML_SCALAR_EVENT)
            return import_fail(import, "expected a key");
        const struct yaml_field *field = find_field(fields, scalar_text(reader).data);
        uint32_t bit = field ? 1U << (field - fields) : 0;
        if (seen & bit)
            return import_fail(import, "the key '%s' is repeated", field->key);
        seen |= bit;
        if (!field)
            warn_of_unknown_key(reader);
        if (!yaml_advance(reader) ||
            !(field ? field->read(reader, field, record) : skip_value(reader)))
            return false;
    }
    import->input->line = first_line; /* for what is wrong with the mapping as a whole */
    for (const struct yaml_field *field = fields; field->key; field++)
        if (field->required && !(seen & 1U << (field - fields)))
            return import_fail(import, "the key '%s' is missing", field->key);
    return true;
}

bool yaml_read_list(struct yaml_reader *reader, const struct yaml_field *field,
                    yaml_read_value *read, void *record)
{
    if (reader->event.type == YAML_SCALAR_EVENT &&
        (!scalar_text(reader).size || text_is(scalar_text(reader), "null")))
        return true;
    if (reader->event.type != YAML_SEQUENCE_START_EVENT)
        return import_fail(reader->import, "'%s' must be a list", field->key);
    while (yaml_advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (!read(reader, field, record))
            break;
    }
    return false;
}

/* Decimal, hex after 0x, or octal after 0, as LLVM reads numbers. */
static inline bool parse_number(struct text text, uint64_t *number)
{
    if (text.size < 2 || text.data[0] != '0')
        return text_take_digits(&text, 10, number) && !text.size;
    if (text.data[1] != 'x' && text.data[1] != 'X')
        return text_take_digits(&text, 8, number) && !text.size;
    text = text_after(text, 2);
    return text_take_digits(&text, 16, number) && !text.size;
}

/* Numbers get one spelling, so that equal values make equal text. */
static void copy_scalar(struct text scalar, struct buffer *flow)
{
    uint64_t number;
    if (parse_number(scalar, &number))
        buffer_printf(flow, number >= UINT32_MAX ? "0x%" PRIX64 : "%" PRIu64, number);
    else if (text_only(scalar, "-0123456789abcdefghijklmnopqrstuvwxyz_") && !text_ends(scalar, "-"))
        buffer_add_text(flow, scalar);
    else
        yaml_add_quoted(flow, scalar);
}

bool yaml_copy_value(struct yaml_reader *reader, struct buffer *flow)
{
    struct level {
        bool is_mapping;
        size_t values;
    } levels[LIMIT_NESTING + 1] = {{0}}, *level = levels;
    do {
        yaml_event_type_t type = reader->event.type;
        if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT) {
            buffer_add(flow, (level--)->is_mapping ? " }" : " ]");
            continue;
        }
        if (level->values++)
            buffer_add(flow, level->is_mapping && level->values % 2 == 0 ? ": " : ", ");
        if (type == YAML_SCALAR_EVENT) {
            copy_scalar(scalar_text(reader), flow);
        } else {
            *++level = (struct level){type == YAML_MAPPING_START_EVENT, 0};
            buffer_add(flow, level->is_mapping ? "{ " : "[ ");
        }
    } while (level > levels && yaml_advance(reader));
    return level == levels;
}

bool yaml_read_scalar(struct yaml_reader *reader, const struct yaml_field *field, struct text *text)
{
    if (reader->event.type != YAML_SCALAR_EVENT)
        return import_fail(reader->import, "'%s' must be a single value", field->key);
    *text = scalar_text(reader);
    return true;
}

static bool read_number(struct yaml_reader *reader, const struct yaml_field *field, uint64_t most,
                        uint64_t *number)
{
    struct text text = {0};
    if (!yaml_read_scalar(reader, field, &text))
        return false;
    if (parse_number(text, number) && *number <= most)
        return true;
    if (text_only(text, DIGITS) && text.data[0] != '0')
        return import_fail(reader->import, "overflow: '%s' is %.*s, past the limit of %" PRIu64,
                           field->key, TEXT_BRIEF(text), most);
    return import_fail(reader->import, "'%s' must be a number from 0 to %" PRIu64 ", not '%.*s'",
                       field->key, most, TEXT_BRIEF(text));
}

static void *target(const struct yaml_field *field, void *record)
{
    return (char *)record + field->offset;
}

bool yaml_read_u32(struct yaml_reader *reader, const struct yaml_field *field, void *record)
{
    uint64_t number = 0;
    bool read = read_number(reader, field, UINT32_MAX, &number);
    *(uint32_t *)target(field, record) = (uint32_t)number;
    return read;
}

bool yaml_read_u64(struct yaml_reader *reader, const struct yaml_field *field, void *record)
{
    return read_number(reader, field, UINT64_MAX, target(field, record));
}

bool yaml_read_count(struct yaml_reader *reader, const struct yaml_field *field, void *record)
{
    return read_number(reader, field, INT64_MAX, target(field, record));
}

bool yaml_read_name(struct yaml_reader *reader, const struct yaml_field *field, void *record)
{
    struct text text = {0};
    return yaml_read_scalar(reader, field, &text) &&
           import_name(reader->import, text, target(field, record));
}

bool yaml_read_string(struct yaml_reader *reader, const struct yaml_field *field, void *record)
{
    uint32_t string = 0;
    if (!yaml_read_name(reader, &(struct yaml_field){.key = field->key}, &string))
        return false;
    *(const char **)target(field, record) = profile_string(reader->import->profile, string);
    return true;
}
