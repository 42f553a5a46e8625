/* pprof's profiles: stacks of locations, each with a value for every sample type. */
#include "base/bounds.h"
#include "importers/pprof/index.h"
#include "importers/pprof/labels.h"

#include <inttypes.h>

struct pprof {
    struct pprof_index index;
    struct pprof_labels labels;
    uint32_t type_count;            /* the profile's metrics are these types, in their order */
    int64_t records[LIMIT_METRICS]; /* with a value that is not 0 */
    /* The sample being read */
    struct stack stack;
    struct block_key leaf;
    VECTOR(uint64_t) locations, values;
};

static void pprof_free(struct pprof *pprof)
{
    pprof_index_free(&pprof->index);
    pprof_labels_free(&pprof->labels);
    stack_free(&pprof->stack);
    free(pprof->locations.items);
    free(pprof->values.items);
}

static bool read_type(struct pprof *pprof, struct text message)
{
    struct pprof_index *index = &pprof->index;
    struct profile *profile = index->import->profile;
    uint64_t fields[TYPE_FIELDS];
    struct text name, unit;
    if (!pprof_integers(index, message, fields, TYPE_FIELDS) ||
        !pprof_string(index, message, fields[TYPE_NAME], &name) ||
        !pprof_string(index, message, fields[TYPE_UNIT], &unit))
        return false;
    if ((text_is(name, "cpu") || text_is(name, "wall")) && text_is(unit, "nanoseconds") &&
        !profile_find_metric(profile, "time")) {
        profile->header.clock = text_is(name, "cpu") ? "cpu" : "wall";
        name = text_of("time");
    } else if (text_is(name, "alloc_space")) {
        name = text_of("alloc");
    }
    uint32_t metric;
    if (!record_metric(index->import, name, unit.size ? unit : text_of("count"), KIND_SAMPLED,
                       &metric))
        return false;
    if (metric != pprof->type_count)
        return pprof_fail(index, message.data, "two sample types have one name");
    pprof->type_count++;
    if (!index->settings[PROFILE_DEFAULT_TYPE] ||
        index->settings[PROFILE_DEFAULT_TYPE] == fields[TYPE_NAME] || !profile->header.metric)
        profile->header.metric = profile_string(profile, profile->metrics.items[metric].key);
    return true;
}

/* The name of the file that is mapped at a location; empty if there is none. */
static bool find_module(struct pprof_index *index, const uint64_t location[LOCATION_FIELDS],
                        struct text *module)
{
    uint64_t fields[MAPPING_FIELDS];
    const struct pprof_part *mapping = table_find(
        &index->parts, (struct pprof_part_key){PROFILE_MAPPING, location[LOCATION_MAPPING]});
    *module = text_of("");
    if (mapping && !(pprof_integers(index, mapping->message, fields, MAPPING_FIELDS) &&
                     pprof_string(index, mapping->message, fields[MAPPING_FILE], module)))
        return false;
    *module = module_of_path(*module);
    return true;
}

/* Its module is that of the first location that has it. */
static bool name_function(struct pprof_index *index, struct pprof_part *part,
                          const struct pprof_part *location)
{
    uint64_t fields[FUNCTION_FIELDS], location_fields[LOCATION_FIELDS];
    struct named_function named = {0};
    if (!pprof_integers(index, location->message, location_fields, LOCATION_FIELDS) ||
        !find_module(index, location_fields, &named.module) ||
        !pprof_integers(index, part->message, fields, FUNCTION_FIELDS) ||
        !pprof_string(index, part->message, fields[FUNCTION_NAME], &named.name) ||
        !pprof_string(index, part->message, fields[FUNCTION_SYMBOL] ?: fields[FUNCTION_NAME],
                      &named.symbol) ||
        !pprof_string(index, part->message, fields[FUNCTION_FILE], &named.file))
        return false;
    named.span.line = fields[FUNCTION_LINE] <= INT32_MAX ? (uint32_t)fields[FUNCTION_LINE] : 0;
    return record_function(index->import, named, &part->function);
}

/* A location that was never symbolized is named by its mapping and address. */
static bool name_address(struct pprof_index *index, struct pprof_part *location)
{
    uint64_t fields[LOCATION_FIELDS];
    struct text module;
    if (!pprof_integers(index, location->message, fields, LOCATION_FIELDS) ||
        !find_module(index, fields, &module))
        return false;
    AUTO(buffer) name = {0};
    buffer_printf(&name, "0x%" PRIx64 "%s%.*s", fields[LOCATION_ADDRESS], module.size ? " in " : "",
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
    if (!pprof->stack.entries.count)
        pprof->leaf = (struct block_key){entry.function, .span = entry.span};
    return stack_push(index->import, &pprof->stack, entry);
}

/* A location's lines are functions inlined into one another, the innermost first. */
static bool push_location(struct pprof *pprof, struct pprof_part *location)
{
    size_t before = pprof->stack.entries.count;
    struct text rest = location->message;
    for (struct protobuf_field field; protobuf_take_field(&rest, &field);)
        if (field.number == LOCATION_LINE && field.is_bytes &&
            !push_line(pprof, location, field.bytes))
            return false;
    if (pprof->stack.entries.count > before) {
        vector_last(&pprof->stack.entries)->inlined = false;
        return true;
    }
    return (location->function || name_address(&pprof->index, location)) &&
           stack_push(pprof->index.import, &pprof->stack,
                      (struct stack_entry){location->function, false});
}

/* A list of numbers comes packed, or one to a field, or both. */
static bool read_lists(struct pprof *pprof, struct text message)
{
    pprof->locations.count = pprof->values.count = 0;
    for (struct protobuf_field field; protobuf_take_field(&message, &field);) {
        if (field.number > SAMPLE_VALUE)
            continue;
        __auto_type list = field.number == SAMPLE_LOCATION ? &pprof->locations : &pprof->values;
        if (!field.is_bytes)
            vector_push(list, field.integer);
        while (list->count <= LIMIT_TREE_DEPTH &&
               protobuf_take_integer(&field.bytes, &field.integer))
            vector_push(list, field.integer);
        if (field.bytes.size && list->count <= LIMIT_TREE_DEPTH)
            return false;
    }
    return !message.size && pprof->values.count == pprof->type_count;
}

static bool read_sample(struct pprof *pprof, struct text message)
{
    struct pprof_index *index = &pprof->index;
    struct import *import = index->import;
    if (!read_lists(pprof, message))
        return pprof_fail(index, message.data,
                          "a sample is malformed, or lacks a value for some sample type");
    if (!pprof_read_labels(&pprof->labels, index, message, &pprof->stack.labels))
        return false;
    pprof->leaf = (struct block_key){0};
    FOR_EACH (id, &pprof->locations) {
        struct pprof_part *location = pprof_part(index, message, PROFILE_LOCATION, *id);
        if (!location || !push_location(pprof, location))
            return false;
    }
    uint32_t frame = stack_take_frame(import, &pprof->stack, 0);
    for (uint32_t i = 0; i < pprof->type_count; i++) {
        int64_t value = (int64_t)pprof->values.items[i];
        if (value < 0)
            return import_fail(import,
                               "byte %td: a value is negative, as in a difference of profiles; "
                               "ingest the two and use `profdb diff`",
                               message.data - index->whole.data);
        profile_add_cost(import->profile, OF_FRAME, (struct cost){{frame, i}, value, UNKNOWN});
        profile_add_total(import->profile, i, value, UNKNOWN);
        pprof->records[i] += value > 0;
        if (value && pprof->leaf.span)
            profile_add_place_cost(import->profile, pprof->leaf, i, value);
    }
    return true;
}

/* How many samples stand behind each type. A heap profile that records every allocation is
 * exact. */
static void judge_metrics(struct pprof *pprof)
{
    struct profile *profile = pprof->index.import->profile;
    const struct metric *counted =
        profile_find_metric(profile, "samples") ?: profile_find_metric(profile, "ticks");
    int64_t period = (int64_t)(pprof->index.settings[PROFILE_PERIOD] & INT64_MAX);
    FOR_EACH (metric, &profile->metrics) {
        bool is_time = same_string(profile_string(profile, metric->unit), "nanoseconds");
        int64_t by_period =
            period > 1 && !same_string(profile_string(profile, metric->unit), "count")
                ? metric->total / period
                : 0;
        int64_t records = pprof->records[table_id(&profile->metrics, metric)];
        if (counted)
            metric->samples = counted->total;
        else if (period <= 1)
            metric->kind = is_time ? KIND_TIMED : KIND_EXACT;
        else
            metric->samples = by_period > records ? by_period : records;
    }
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

static bool read_each(struct pprof *pprof, unsigned number,
                      bool (*read)(struct pprof *pprof, struct text message))
{
    struct text rest = pprof->index.whole;
    for (struct protobuf_field field; protobuf_take_field(&rest, &field);)
        if (field.number == number && field.is_bytes && !read(pprof, field.bytes))
            return false;
    return true;
}

static bool read_pprof(struct import *import)
{
    AUTO(pprof) pprof = {0};
    struct pprof_index *index = &pprof.index;
    struct text comment;
    if (!pprof_index_build(index, import) || !read_each(&pprof, PROFILE_SAMPLE_TYPE, read_type) ||
        !pprof_string(index, index->whole, index->settings[PROFILE_COMMENT], &comment))
        return false;
    if (!pprof.type_count)
        return pprof_fail(index, index->whole.data, "it has no sample types");
    if (!read_each(&pprof, PROFILE_SAMPLE, read_sample))
        return false;
    if (index->settings[PROFILE_DROP_FRAMES])
        profile_warn(import->profile, 0,
                     "kept the frames that the profile's drop_frames would hide");
    judge_metrics(&pprof);
    stacks_finish(import, !text_is(comment, PPROF_NO_STACKS));
    import->profile->header.events = contention_event(import->profile);
    return true;
}

/* There is no magic number. But text does not parse as fields for long, least of all as a sample
 * type of two string numbers, or as the empty string that starts the strings. */
static bool sniff(struct text head)
{
    for (struct protobuf_field field;
         protobuf_take_field(&head, &field) && field.number <= PROFILE_FIELDS;) {
        uint64_t integers[TYPE_FIELDS] = {0};
        if (field.number == PROFILE_STRING)
            return field.is_bytes && !field.bytes.size;
        if (field.number == PROFILE_SAMPLE_TYPE)
            return field.bytes.size < ' ' &&
                   protobuf_read_integers(field.bytes, integers, TYPE_FIELDS) &&
                   integers[TYPE_NAME];
    }
    return false;
}

const struct importer pprof_importer = {
    .name = "pprof",
    .traits = {.has_stacks = true, .modules_are_binaries = true},
    .sniff = sniff,
    .read = read_pprof,
};
