#include "importers/jfr/chunk.h"

#include "base/bounds.h"

#include <inttypes.h>

bool jfr_fail(const struct jfr_chunk *chunk, const char *position, const char *cause)
{
    return import_fail(chunk->import, "byte %" PRIu64 ": damaged JFR recording: %s",
                       chunk->offset + (uint64_t)(position - chunk->bytes.data), cause);
}

static const struct jfr_field *field_of(const struct jfr_chunk *chunk, const struct jfr_type *type,
                                        size_t number)
{
    return &chunk->metadata.fields.items[type->first_field + number];
}

static enum jfr_form form_of(const struct jfr_field *field)
{
    return field->is_pooled ? JFR_INTEGER : field->type->form;
}

/* Anything but a record. `number` is set for integers and bytes. */
static bool take_plain(struct text *rest, enum jfr_form form, uint64_t *number)
{
    struct text bytes;
    struct jfr_string string;
    if (form == JFR_INTEGER)
        return jfr_take_integer(rest, number);
    if (form == JFR_STRING)
        return jfr_take_string(rest, &string);
    if (form != JFR_BYTE)
        return jfr_take_bytes(rest, form == JFR_FLOAT ? sizeof(float) : sizeof(double), &bytes);
    if (!jfr_take_bytes(rest, 1, &bytes))
        return false;
    *number = (unsigned char)bytes.data[0];
    return true;
}

/* Passes over `count` items of a field. A record without fields is refused, so that every item
 * takes a byte and the work follows the size of the input. */
static bool skip_items(const struct jfr_chunk *chunk, struct text *rest,
                       const struct jfr_field *field, uint64_t count)
{
    struct level {
        const struct jfr_field *field;
        uint64_t items_left;
        size_t next_field; /* of the record being passed over */
    } levels[LIMIT_NESTING];
    levels[0] = (struct level){field, count};
    for (size_t depth = 1; depth;) {
        struct level *level = &levels[depth - 1];
        const struct jfr_type *type = level->field->type;
        uint64_t number = 1;
        if (!level->items_left) {
            depth--;
        } else if (form_of(level->field) != JFR_RECORD) {
            if (!take_plain(rest, form_of(level->field), &number))
                return false;
            level->items_left--;
        } else if (level->next_field < type->field_count) {
            const struct jfr_field *inner = field_of(chunk, type, level->next_field++);
            if (depth == LIMIT_NESTING || (inner->is_array && !jfr_take_integer(rest, &number)))
                return false;
            levels[depth++] = (struct level){inner, number};
        } else if (type->field_count) {
            *level = (struct level){level->field, level->items_left - 1};
        } else {
            return false;
        }
    }
    return true;
}

static bool take_value(const struct jfr_chunk *chunk, struct text *rest,
                       const struct jfr_field *field, struct jfr_value *value)
{
    *value = (struct jfr_value){field};
    bool ok = !field->is_array || jfr_take_integer(rest, &value->number);
    const char *start = rest->data;
    if (field->is_array || form_of(field) == JFR_RECORD)
        ok = ok && skip_items(chunk, rest, field, field->is_array ? value->number : 1);
    else
        ok = take_plain(rest, form_of(field), &value->number);
    value->bytes = text_between(start, rest->data);
    return ok || jfr_fail(chunk, rest->data, "a value does not fit its type");
}

bool jfr_take_record(const struct jfr_chunk *chunk, struct text *rest, const struct jfr_type *type,
                     struct jfr_record *record)
{
    *record = (struct jfr_record){0};
    if (type->form != JFR_RECORD || !type->field_count)
        return jfr_fail(chunk, rest->data, "a record's type has no fields");
    for (size_t i = 0; i < type->field_count; i++) {
        const struct jfr_field *field = field_of(chunk, type, i);
        if (!take_value(chunk, rest, field, &record->values[field->role]))
            return false;
    }
    return true;
}

/* A constant that is written again keeps its first value, as in the JDK's reader. */
static bool take_pool(struct jfr_chunk *chunk, struct text *rest)
{
    struct jfr_constant_key key;
    uint64_t count;
    if (!jfr_take_integer(rest, &key.type) || !jfr_take_integer(rest, &count))
        return jfr_fail(chunk, rest->data, "a pool of constants is missing");
    struct jfr_field field = {.type = table_find(&chunk->metadata.types, key.type)};
    if (count && !field.type)
        return jfr_fail(chunk, rest->data, "constants have a type that is not described");
    for (struct jfr_value value; count; count--) {
        if (!jfr_take_integer(rest, &key.id))
            return jfr_fail(chunk, rest->data, "a constant is missing");
        if (!take_value(chunk, rest, &field, &value))
            return false;
        table_intern_id(&chunk->constants, (struct jfr_constant){key, value.bytes});
    }
    return true;
}

static bool read_pools(struct jfr_chunk *chunk, struct text rest)
{
    enum { UNREAD_INTEGERS = 3 }; /* a time, a duration and the way to the previous such event */
    struct text flags;
    uint64_t count;
    if (!jfr_skip_integers(&rest, UNREAD_INTEGERS) || !jfr_take_bytes(&rest, 1, &flags) ||
        !jfr_take_integer(&rest, &count))
        return jfr_fail(chunk, rest.data, "an event of constants is too short");
    for (; count; count--)
        if (!take_pool(chunk, &rest))
            return false;
    return !rest.size || jfr_fail(chunk, rest.data, "constants do not fill their event");
}

static bool read_metadata(struct jfr_chunk *chunk, uint64_t offset)
{
    if (offset < JFR_HEADER_SIZE || offset >= chunk->bytes.size)
        return jfr_fail(chunk, chunk->bytes.data, "a chunk's metadata lies outside it");
    struct text rest = text_after(chunk->bytes, offset);
    struct jfr_event event;
    if (!jfr_take_event(&rest, &event) || event.type != JFR_METADATA_EVENT)
        return jfr_fail(chunk, chunk->bytes.data + offset, "a chunk's metadata is missing");
    if (!jfr_take_metadata(&event.body, &chunk->metadata))
        return jfr_fail(chunk, event.body.data, "the metadata is malformed");
    chunk->string_type = jfr_type_named(&chunk->metadata, "java.lang.String");
    return true;
}

bool jfr_chunk_index(struct jfr_chunk *chunk, uint64_t metadata_offset)
{
    if (!read_metadata(chunk, metadata_offset))
        return false;
    for (struct text rest = jfr_chunk_events(chunk); rest.size;) {
        const char *start = rest.data;
        struct jfr_event event;
        if (!jfr_take_event(&rest, &event))
            return jfr_fail(chunk, start, "an event's size is wrong");
        if (event.type == JFR_CONSTANTS_EVENT && !read_pools(chunk, event.body))
            return false;
    }
    return true;
}

void jfr_chunk_free(struct jfr_chunk *chunk)
{
    jfr_metadata_free(&chunk->metadata);
    table_free(&chunk->constants);
}

struct jfr_constant *jfr_constant(const struct jfr_chunk *chunk, struct jfr_value value)
{
    if (!value.field || !value.field->is_pooled || value.field->is_array)
        return NULL;
    return table_find(&chunk->constants,
                      (struct jfr_constant_key){value.field->type_id, value.number});
}

bool jfr_follow(const struct jfr_chunk *chunk, struct jfr_value value, struct jfr_record *record)
{
    const struct jfr_constant *constant = jfr_constant(chunk, value);
    if (!constant) {
        *record = (struct jfr_record){0};
        return true;
    }
    struct text rest = constant->bytes;
    return jfr_take_record(chunk, &rest, value.field->type, record);
}

void jfr_add_text(const struct jfr_chunk *chunk, struct jfr_value value, struct buffer *buffer)
{
    const struct jfr_constant *constant = jfr_constant(chunk, value);
    if (!constant && (!value.field || form_of(value.field) != JFR_STRING))
        return;
    struct text rest = constant ? constant->bytes : value.bytes;
    struct jfr_string string;
    if (!jfr_take_string(&rest, &string))
        return;
    if (string.encoding == JFR_POOLED && chunk->string_type) {
        constant = table_find(&chunk->constants,
                              (struct jfr_constant_key){chunk->string_type->key, string.id});
        rest = constant ? constant->bytes : text_of("");
        if (!jfr_take_string(&rest, &string))
            return;
    }
    jfr_add_string(buffer, string);
}
