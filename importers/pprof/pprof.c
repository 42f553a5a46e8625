/* pprof's profiles: stacks of locations, each with a value for every sample type. */
#include "importers/pprof/index.h"
#include "importers/pprof/labels.h"
#include "importers/pprof/prune.h"
#include "importers/pprof/types.h"

#include <inttypes.h>

struct pprof {
    struct pprof_index index;
    struct pprof_labels labels;
    struct pprof_types types;
    struct pprof_pruner pruner;
    VECTOR(struct stack_entry) entries; /* of the locations that are used */
    /* The sample being read */
    struct stack stack;
    struct pprof_sample sample;
};

static void pprof_free(struct pprof *pprof)
{
    pprof_index_free(&pprof->index);
    pprof_labels_free(&pprof->labels);
    free(pprof->entries.items);
    stack_free(&pprof->stack);
    pprof_pruner_free(&pprof->pruner);
    pprof_sample_free(&pprof->sample);
}

/* The name of the file that is mapped at a location, which is empty if there is none, and the
 * location's offset in it. Unlike the address, that is the same wherever the file was loaded. */
static bool find_module(struct pprof_index *index, const struct pprof_part *location,
                        struct text *module, uint64_t *offset)
{
    uint64_t place[LOCATION_FIELDS], fields[MAPPING_FIELDS] = {0};
    if (!pprof_integers(index, location->message, place, LOCATION_FIELDS))
        return false;
    const struct pprof_part *mapping = table_find(
        &index->parts, (struct pprof_part_key){PROFILE_MAPPING, place[LOCATION_MAPPING]});
    *module = text_of("");
    if (mapping && !(pprof_integers(index, mapping->message, fields, MAPPING_FIELDS) &&
                     pprof_string(index, mapping->message, fields[MAPPING_FILE], module)))
        return false;
    *module = module_of_path(*module);
    *offset = place[LOCATION_ADDRESS];
    if (*offset >= fields[MAPPING_START] && *offset < fields[MAPPING_LIMIT])
        *offset = *offset - fields[MAPPING_START] + fields[MAPPING_OFFSET];
    return true;
}

/* Its module is that of the first location that has it. */
static bool name_function(struct pprof_index *index, struct pprof_part *part,
                          const struct pprof_part *location)
{
    uint64_t fields[FUNCTION_FIELDS], offset;
    struct named_function named = {0};
    if (!find_module(index, location, &named.module, &offset) ||
        !pprof_integers(index, part->message, fields, FUNCTION_FIELDS) ||
        !pprof_string(index, part->message, fields[FUNCTION_NAME], &named.name) ||
        !pprof_string(index, part->message, fields[FUNCTION_SYMBOL] ?: fields[FUNCTION_NAME],
                      &named.symbol) ||
        !pprof_string(index, part->message, fields[FUNCTION_FILE], &named.file))
        return false;
    named.span.line = fields[FUNCTION_LINE] <= INT32_MAX ? (uint32_t)fields[FUNCTION_LINE] : 0;
    return record_function(index->import, named, &part->function);
}

/* A location that was never symbolized is named by its mapping and its offset there. */
static bool name_address(struct pprof_index *index, struct pprof_part *location)
{
    uint64_t offset;
    struct text module;
    if (!find_module(index, location, &module, &offset))
        return false;
    AUTO(buffer) name = {0};
    buffer_printf(&name, "0x%" PRIx64 "%s%.*s", offset, module.size ? " in " : "",
                  TEXT_BRIEF(module));
    return record_function(index->import,
                           (struct named_function){.symbol = buffer_text(&name), .module = module},
                           &location->function);
}

static bool push_line(struct pprof *pprof, const struct pprof_part *location, struct text message)
{
    struct pprof_index *index = &pprof->index;
    struct profile *profile = index->import->profile;
    uint64_t fields[LINE_FIELDS];
    struct pprof_part *part;
    if (!pprof_integers(index, message, fields, LINE_FIELDS) ||
        !(part = pprof_part(index, message, PROFILE_FUNCTION, fields[LINE_FUNCTION])) ||
        (!part->function && !name_function(index, part, location)))
        return false;
    uint32_t file =
        profile->spans.items[profile->functions.items[part->function].key.span].key.file;
    struct stack_entry entry = {part->function, true};
    if (file && fields[LINE_NUMBER] && fields[LINE_NUMBER] <= INT32_MAX)
        entry.span = profile_span(profile, (struct span_key){file, (uint32_t)fields[LINE_NUMBER]});
    return stack_push(index->import, &pprof->stack, entry);
}

/* A location's lines are functions inlined into one another, the innermost first. */
static bool decode_location(struct pprof *pprof, struct pprof_part *location)
{
    size_t before = pprof->stack.entries.count;
    uint32_t lines = 0;
    for (struct text rest = location->message, line; pprof_take(&rest, LOCATION_LINE, &line);)
        if (lines++ >= location->dropped_lines && !push_line(pprof, location, line))
            return false;
    if (pprof->stack.entries.count > before) {
        vector_last(&pprof->stack.entries)->inlined = false;
        return true;
    }
    return (location->function || name_address(&pprof->index, location)) &&
           stack_push(pprof->index.import, &pprof->stack,
                      (struct stack_entry){location->function, false});
}

/* Most are in many stacks, so each is decoded once. */
static bool push_location(struct pprof *pprof, struct pprof_part *location)
{
    struct stack *stack = &pprof->stack;
    size_t before = stack->entries.count;
    if (location->entry_count) {
        for (uint32_t i = 0; i < location->entry_count; i++)
            vector_push(&stack->entries, pprof->entries.items[location->first_entry + i]);
        return stack_check_depth(pprof->index.import, stack->entries.count - 1);
    }
    if (!decode_location(pprof, location))
        return false;
    location->first_entry = (uint32_t)pprof->entries.count;
    location->entry_count = (uint32_t)(stack->entries.count - before);
    for (size_t i = before; i < stack->entries.count; i++)
        vector_push(&pprof->entries, stack->entries.items[i]);
    return true;
}

static bool add_values(struct pprof *pprof, struct text message, uint32_t frame)
{
    struct profile *profile = pprof->index.import->profile;
    for (size_t i = 0; i < pprof->types.count; i++) {
        const struct pprof_type *type = &pprof->types.items[i];
        int64_t value;
        if (type->negative)
            continue;
        if (__builtin_mul_overflow(pprof->sample.values.items[i], type->unit.factor, &value))
            return pprof_fail(&pprof->index, message.data,
                              "in nanoseconds or bytes, a value passes the limit of 2^63-1");
        stack_add_cost(profile, frame, type->metric, value, UNKNOWN);
    }
    return true;
}

static bool read_sample(struct pprof *pprof, struct text message)
{
    struct pprof_index *index = &pprof->index;
    struct pprof_sample *sample = &pprof->sample;
    size_t dropped;
    if (!pprof_read_sample(index, message, pprof->types.count, sample) ||
        !pprof_read_labels(&pprof->labels, index, message, &pprof->stack.labels) ||
        !pprof_prune(&pprof->pruner, message, sample, &dropped))
        return false;
    for (size_t i = dropped; i < sample->locations.count; i++) {
        struct pprof_part *location =
            pprof_part(index, message, PROFILE_LOCATION, sample->locations.items[i]);
        if (!location || !push_location(pprof, location))
            return false;
    }
    return add_values(pprof, message, stack_take_frame(index->import, &pprof->stack, 0));
}

/* Go's block and mutex profiles have the same sample types, and nothing else to mark them. But a
 * mutex profile charges a delay to the unlock that ends it, where no goroutine ever blocks. */
static const char *contention_event(const struct profile *profile)
{
    if (!profile_find_metric(profile, "contentions"))
        return NULL;
    const char *event = NULL;
    FOR_EACH (cost, &profile->costs[OF_FUNCTION]) {
        struct text leaf = profile_symbol(profile, cost->key.owner);
        text_skip(&leaf, "internal/");
        if (cost->self <= 0 || !(text_starts(leaf, "sync.") || text_starts(leaf, "runtime.")))
            continue;
        if (text_find(leaf, "Unlock") || text_find(leaf, "unlock") ||
            text_find(leaf, "LostContended"))
            return "mutex";
        event = "block";
    }
    return event;
}

static bool read_pprof(struct import *import)
{
    AUTO(pprof) pprof = {0};
    struct pprof_index *index = &pprof.index;
    struct text comment;
    if (!pprof_index_build(index, import) || !pprof_read_types(&pprof.types, index) ||
        !pprof_pruner_init(&pprof.pruner, index) ||
        !pprof_string(index, index->whole, index->settings[PROFILE_COMMENT], &comment))
        return false;
    for (struct text rest = index->whole, sample; pprof_take(&rest, PROFILE_SAMPLE, &sample);)
        if (!read_sample(&pprof, sample))
            return false;
    pprof_judge_types(&pprof.types, import->profile);
    stacks_finish(import, !text_is(comment, PPROF_NO_STACKS));
    import->profile->header.events = contention_event(import->profile);
    return true;
}

/* There is no magic number. But text does not parse as fields for long, least of all as a sample
 * type of two string numbers, which may be 0 or left out, or as the empty string that starts the
 * strings. */
static bool sniff(struct text head)
{
    enum { LONGEST_UNNAMED_TYPE = 6 };
    for (struct protobuf_field field;
         protobuf_take_field(&head, &field) && field.number <= PROFILE_FIELDS;) {
        uint64_t integers[TYPE_FIELDS] = {0};
        if (field.number == PROFILE_STRING)
            return field.is_bytes && !field.bytes.size;
        if (field.number == PROFILE_SAMPLE_TYPE)
            return field.is_bytes && field.bytes.size < ' ' &&
                   protobuf_read_integers(field.bytes, integers, TYPE_FIELDS) &&
                   (integers[TYPE_NAME] || field.bytes.size <= LONGEST_UNNAMED_TYPE);
    }
    return false;
}

const struct importer pprof_importer = {
    .name = "pprof",
    .holds = "Stacks, with time, memory or any count",
    .recorded_by = "go test -cpuprofile cpu.pb.gz",
    .traits = {.has_stacks = true, .modules_are_binaries = true},
    .sniff = sniff,
    .read = read_pprof,
};
