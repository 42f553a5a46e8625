#include "importers/pprof/index.h"

#include "base/bounds.h"

bool pprof_fail(const struct pprof_index *index, const char *position, const char *cause)
{
    return import_fail(index->import, "byte %td: damaged pprof profile: %s",
                       position - index->whole.data, cause);
}

bool pprof_integers(const struct pprof_index *index, struct text message, uint64_t *integers,
                    size_t count)
{
    memset(integers, 0, count * sizeof *integers);
    return protobuf_read_integers(message, integers, count) ||
           pprof_fail(index, message.data, "a message is malformed");
}

static void list_locations(struct pprof_index *index)
{
    index->locations = allocate(index->parts.count, sizeof(struct pprof_part *));
    FOR_EACH (part, &index->parts)
        if (part->key.field == PROFILE_LOCATION && part->key.id < index->parts.count)
            index->locations[part->key.id] = part;
}

bool pprof_index_build(struct pprof_index *index, struct import *import)
{
    index->import = import;
    if (!input_whole(import->input, &index->whole))
        return false;
    struct text rest = index->whole;
    for (struct protobuf_field field; protobuf_take_field(&rest, &field);) {
        uint64_t integers[ANY_ID + 1];
        if (!field.is_bytes) {
            if (field.number < PROFILE_FIELDS)
                index->settings[field.number] = field.integer;
        } else if (field.number == PROFILE_STRING) {
            vector_push(&index->strings, field.bytes);
        } else if (field.number >= PROFILE_MAPPING && field.number <= PROFILE_FUNCTION) {
            if (!pprof_integers(index, field.bytes, integers, COUNT_OF(integers)))
                return false;
            (void)table_intern(&index->parts,
                               (struct pprof_part){{field.number, integers[ANY_ID]}, field.bytes});
        }
    }
    list_locations(index);
    if (rest.size)
        return pprof_fail(index, rest.data, "a field is malformed or cut short");
    return (index->strings.count && !index->strings.items[0].size) ||
           pprof_fail(index, rest.data, "it ends without its strings");
}

void pprof_index_free(struct pprof_index *index)
{
    free(index->strings.items);
    free(index->locations);
    table_free(&index->parts);
}

bool pprof_string(const struct pprof_index *index, struct text user, uint64_t number,
                  struct text *string)
{
    *string = number < index->strings.count ? index->strings.items[number] : text_of("");
    return number < index->strings.count ||
           pprof_fail(index, user.data, "this refers to a string that is not there");
}

struct pprof_part *pprof_part(const struct pprof_index *index, struct text user, unsigned field,
                              uint64_t id)
{
    if (field == PROFILE_LOCATION && id < index->parts.count && index->locations[id])
        return index->locations[id];
    struct pprof_part *part = table_find(&index->parts, (struct pprof_part_key){field, id});
    if (!part)
        pprof_fail(index, user.data,
                   field == PROFILE_LOCATION ? "this refers to a location that is not there"
                                             : "this refers to a function that is not there");
    return part;
}

bool pprof_take(struct text *rest, unsigned number, struct text *message)
{
    for (struct protobuf_field field; protobuf_take_field(rest, &field);)
        if (field.number == number && field.is_bytes) {
            *message = field.bytes;
            return true;
        }
    return false;
}

/* A list of numbers comes packed, or one to a field, or both. */
static bool read_lists(struct text message, struct pprof_sample *sample)
{
    sample->locations.count = sample->values.count = 0;
    for (struct protobuf_field field; protobuf_take_field(&message, &field);) {
        if (field.number > SAMPLE_VALUE)
            continue;
        __auto_type list = field.number == SAMPLE_LOCATION ? &sample->locations : &sample->values;
        if (!field.is_bytes)
            vector_push(list, field.integer);
        while (list->count <= LIMIT_TREE_DEPTH &&
               protobuf_take_integer(&field.bytes, &field.integer))
            vector_push(list, field.integer);
        if (field.bytes.size && list->count <= LIMIT_TREE_DEPTH)
            return false;
    }
    return !message.size;
}

bool pprof_read_sample(const struct pprof_index *index, struct text message, size_t type_count,
                       struct pprof_sample *sample)
{
    if (!read_lists(message, sample) || sample->values.count != type_count)
        return pprof_fail(index, message.data,
                          "a sample is malformed, or lacks a value for some sample type");
    return !sample->locations.count ||
           stack_check_depth(index->import, sample->locations.count - 1);
}

void pprof_sample_free(struct pprof_sample *sample)
{
    free(sample->locations.items);
    free(sample->values.items);
}
