#include "importers/trace_event/stack_frames.h"

#include "importers/common/scripts.h"

/* An id is a key in one place, and may be a number in another. Other names count down from -1. */
static bool read_id(struct import *import, struct text text, int64_t *id)
{
    uint32_t string = 0;
    if (text_to_count(text, id))
        return true;
    bool is_name = import_name(import, text, &string);
    *id = -1 - (int64_t)string;
    return is_name;
}

static bool find_node(struct import *import, const struct json *value,
                      struct v8_recording *recording, uint32_t *node)
{
    int64_t id = 0;
    if (json_is(value, JSON_INTEGER) && value->integer >= 0)
        id = value->integer;
    else if (!json_is(value, JSON_STRING))
        return import_fail(import, "damaged profile: a stack frame's id is missing or invalid");
    else if (!read_id(import, json_as_text(value), &id))
        return false;
    *node = table_intern_id(&recording->nodes, (struct v8_node){id});
    return true;
}

bool stack_frames_add_sample(struct import *import, const struct json *sample,
                             struct v8_recording *recording)
{
    return find_node(import, json_get(sample, "sf"), recording, vector_extend(&recording->samples));
}

bool stack_frames_index(struct import *import, const struct json *object, struct stack_frames *self)
{
    if (!json_is(object, JSON_OBJECT))
        return true;
    JSON_FOR_EACH (member, object) {
        struct stack_frame frame = {.object = member};
        if (!read_id(import, (struct text){member->key, member->key_size}, &frame.key))
            return false;
        table_intern_id(&self->by_id, frame);
    }
    return true;
}

/* Hermes writes name(file:line:column), with the place that was running. */
static struct text drop_file(struct text *name)
{
    struct text file = *name;
    if (!text_drop(&file, ")") || !text_drop_while(&file, DIGITS).size || !text_drop(&file, ":") ||
        !text_drop_while(&file, DIGITS).size || !text_drop(&file, ":") || !text_find(file, "("))
        return text_of("");
    *name = text_take_until(&file, "(");
    return file;
}

/* Hermes writes numbers as strings. 0 is unknown. */
static uint32_t position_of(const struct json *object, const char *key)
{
    int64_t number;
    return text_to_count(json_text_if_any(object, key), &number) && number <= INT32_MAX
               ? (uint32_t)number
               : json_small_if_any(object, key);
}

static bool describe(struct import *import, const struct json *object,
                     struct v8_recording *recording, uint32_t node)
{
    const struct json *parent = json_get(object, "parent");
    uint32_t caller = 0;
    if (parent && !find_node(import, parent, recording, &caller))
        return false;
    recording->nodes.items[node].parent = parent ? caller + 1 : 0;
    struct text name = json_text_if_any(object, "name"), file = drop_file(&name);
    struct span_key start = {.line = position_of(object, "funcLine"),
                             .column = position_of(object, "funcColumn")};
    return script_function(import, name, file, start, &recording->nodes.items[node].function);
}

bool stack_frames_describe(struct import *import, const struct stack_frames *self,
                           struct v8_recording *recording)
{
    /* Callers join the nodes on the way. One that is not listed is left for v8_settle to name. */
    for (uint32_t node = 0; node < recording->nodes.count; node++) {
        const struct stack_frame *frame =
            table_find(&self->by_id, recording->nodes.items[node].key);
        if (frame && !describe(import, frame->object, recording, node))
            return false;
    }
    return true;
}

void stack_frames_free(struct stack_frames *self)
{
    table_free(&self->by_id);
}
