/*
 * speedscope's JSON, with sampled and evented profiles.
 *
 * The frames may be listed after the profiles, and a profile's unit after its samples. So stacks
 * are first gathered in a tree of the file's own frame numbers and weights.
 */
#include "importers/common/json_file.h"
#include "importers/common/scripts.h"
#include "importers/common/stacks.h"

static const struct unit {
    const char *name, *metric, *base;
    double factor;
} units[] = {
    /* the first that a file has ranks it */
    {"nanoseconds", "time", "nanoseconds", 1},
    {"microseconds", "time", "nanoseconds", 1e3},
    {"milliseconds", "time", "nanoseconds", 1e6},
    {"seconds", "time", "nanoseconds", 1e9},
    {"bytes", "alloc", "bytes", 1},
    {"none", "samples", "count", 1},
};

/* The entry of a sample that has no frames. */
static const uint32_t no_entry = UINT32_MAX;

struct node {
    struct node_key {
        uint32_t parent; /* a position plus 1, or 0 */
        uint32_t entry, part;
    } key;
    uint32_t depth, frame;
    int64_t samples;
    long double weight; /* which holds any 64-bit count */
};

/* One of the file's frames. */
struct entry {
    struct function_key function;
    uint32_t span;
    bool is_own_time, is_heading;
};

/* One of the file's profiles. */
struct part {
    const struct unit *unit;
    uint32_t thread;
    bool is_evented;
};

struct speedscope {
    struct import *import;
    TABLE(struct node) nodes;
    VECTOR(struct entry) entries;
    VECTOR(struct part) parts;
    /* Of the part that is being read. */
    VECTOR(uint32_t) leaves;
    VECTOR(long double) weights;
    uint32_t open; /* the innermost frame, as a parent */
    size_t events;
    long double now;
};

static void speedscope_free(struct speedscope *self)
{
    table_free(&self->nodes);
    free(self->entries.items);
    free(self->parts.items);
    free(self->leaves.items);
    free(self->weights.items);
}

static bool read_number(struct speedscope *self, const struct json *value, const char *what,
                        long double *number)
{
    *number = json_is(value, JSON_INTEGER) ? (long double)value->integer : json_as_real(value);
    return json_is(value, JSON_INTEGER) || json_is(value, JSON_REAL) ||
           import_fail(self->import, "damaged profile: %s is missing, or is no number", what);
}

static bool read_index(struct speedscope *self, const struct json *value, uint32_t *entry)
{
    if (!json_is(value, JSON_INTEGER) || value->integer < 0 || value->integer >= no_entry)
        return import_fail(self->import, "damaged profile: a frame's number is missing or invalid");
    *entry = (uint32_t)value->integer;
    return true;
}

/* Moves `parent` down to its child for this entry. */
static bool descend(struct speedscope *self, uint32_t *parent, uint32_t entry)
{
    uint32_t depth = *parent ? self->nodes.items[*parent - 1].depth + 1 : 0;
    struct node node = {{*parent, entry, (uint32_t)self->parts.count}, depth};
    *parent = table_intern_id(&self->nodes, node) + 1;
    return stack_check_depth(self->import, depth);
}

static bool on_sample(const struct json *stack, void *context)
{
    struct speedscope *self = context;
    uint32_t leaf = 0, entry = 0;
    if (!json_is(stack, JSON_ARRAY))
        return import_fail(self->import, "damaged profile: sample %zu is no list of frames",
                           self->leaves.count + 1);
    JSON_FOR_EACH (index, stack)
        if (!read_index(self, index, &entry) || !descend(self, &leaf, entry))
            return false;
    if (!leaf && !descend(self, &leaf, no_entry))
        return false;
    vector_push(&self->leaves, leaf - 1);
    return true;
}

static bool on_weight(const struct json *value, void *context)
{
    struct speedscope *self = context;
    long double *weight = vector_extend(&self->weights);
    return read_number(self, value, "a weight", weight) &&
           (*weight >= 0 || import_fail(self->import, "damaged profile: weight %zu is negative",
                                        self->weights.count));
}

static bool fail_event(struct speedscope *self, const char *fault)
{
    return import_fail(self->import, "damaged profile: event %zu %s", self->events, fault);
}

static bool on_event(const struct json *event, void *context)
{
    struct speedscope *self = context;
    struct node *open = self->open ? &self->nodes.items[self->open - 1] : NULL;
    struct text type = json_text_if_any(event, "type");
    long double at;
    uint32_t entry = 0;
    if (!read_number(self, json_get(event, "at"), "an event's \"at\"", &at) ||
        !read_index(self, json_get(event, "frame"), &entry))
        return false;
    if (self->events++ && at < self->now)
        return fail_event(self, "is earlier than the one before it");
    if (open)
        open->weight += at - self->now;
    self->now = at;
    if (text_is(type, "O"))
        return descend(self, &self->open, entry);
    if (!text_is(type, "C"))
        return fail_event(self, "has neither the type \"O\" nor \"C\"");
    if (!open || open->key.entry != entry)
        return fail_event(self, "closes a frame that is not the innermost open one");
    self->open = open->key.parent;
    return true;
}

static bool weigh_samples(struct speedscope *self)
{
    if (self->leaves.count != self->weights.count)
        return import_fail(self->import, "damaged profile: %zu samples have %zu weights",
                           self->leaves.count, self->weights.count);
    for (size_t i = 0; i < self->leaves.count; i++) {
        struct node *leaf = &self->nodes.items[self->leaves.items[i]];
        leaf->weight += self->weights.items[i];
        leaf->samples++;
    }
    self->leaves.count = self->weights.count = 0;
    return true;
}

/* py-spy's names hold ids that change from run to run: Process 7 Thread 0x7F3A "MainThread". */
static struct text thread_name(struct text name)
{
    struct text quoted = name;
    if (!(text_starts(name, "Thread ") || text_starts(name, "Process ")) ||
        !text_drop(&quoted, "\""))
        return name;
    text_take_until(&quoted, "\"");
    return quoted.size ? quoted : name;
}

static bool on_profile(const struct json *object, void *context)
{
    struct speedscope *self = context;
    struct import *import = self->import;
    struct text type, unit;
    const struct json *records;
    if (!json_text(import, object, "type", &type) || !json_text(import, object, "unit", &unit))
        return false;
    struct part part = {units, .is_evented = text_is(type, "evented")};
    if (!part.is_evented && !text_is(type, "sampled"))
        return import_fail(import, "a profile has the unknown type \"%.*s\"", TEXT_BRIEF(type));
    while (!text_is(unit, part.unit->name))
        if (++part.unit == units + COUNT_OF(units))
            return import_fail(import, "a profile has the unknown unit \"%.*s\"", TEXT_BRIEF(unit));
    if (self->open)
        return fail_event(self, "is the last, and leaves a frame open");
    if (!json_member(import, object, part.is_evented ? "events" : "samples", JSON_ARRAY,
                     &records) ||
        !import_name(import, thread_name(json_text_if_any(object, "name")), &part.thread))
        return false;
    vector_push(&self->parts, part);
    self->events = 0;
    return weigh_samples(self);
}

/* With a column, the place is where the function starts. Samplers give only a line: the one that
 * was running, which does not tell functions apart. */
static bool on_frame(const struct json *object, void *context)
{
    struct speedscope *self = context;
    struct profile *profile = self->import->profile;
    struct span_key place = {.line = json_small_if_any(object, "line"),
                             .column = json_small_if_any(object, "col")};
    struct entry entry = {0};
    struct text name;
    if (!json_text(self->import, object, "name", &name) ||
        !script_function(self->import, name, json_text_if_any(object, "file"),
                         place.column ? place : (struct span_key){0}, &entry.function))
        return false;
    place.file = profile->spans.items[entry.function.span].key.file;
    entry.is_own_time = !place.file && script_is_own_time(name);
    entry.is_heading = !place.file && script_is_heading(name);
    if (place.file && place.line && !place.column)
        entry.span = profile_span(profile, place);
    vector_push(&self->entries, entry);
    return true;
}

static uint32_t metric_of(struct profile *profile, const struct part *part)
{
    bool is_timed = part->is_evented && same_string(part->unit->metric, "time");
    return profile_metric(profile, part->unit->metric, part->unit->base,
                          is_timed ? KIND_TIMED : KIND_SAMPLED);
}

/* A node that is no function gets its parent's frame, which is 0 at the top. */
static bool record_frame(struct speedscope *self, struct node *node, uint32_t thread)
{
    struct profile *profile = self->import->profile;
    node->frame = node->key.parent ? self->nodes.items[node->key.parent - 1].frame : 0;
    if (node->key.entry == no_entry)
        return true;
    if (node->key.entry >= self->entries.count)
        return import_fail(self->import,
                           "damaged profile: frame %u is used, but only %zu are listed",
                           node->key.entry, self->entries.count);
    const struct entry *entry = &self->entries.items[node->key.entry];
    if (!entry->is_own_time && (node->frame || !entry->is_heading))
        node->frame = profile_frame(
            profile, (struct frame_key){node->frame, profile_function(profile, entry->function),
                                        thread, .span = entry->span});
    return true;
}

static bool record_node(struct speedscope *self, struct node *node)
{
    struct profile *profile = self->import->profile;
    if (node->key.part == self->parts.count)
        return import_fail(self->import, "damaged profile: there are stacks outside \"profiles\"");
    const struct part *part = &self->parts.items[node->key.part];
    if (!record_frame(self, node, part->thread))
        return false;
    if (!node->frame && !node->samples && node->weight == 0)
        return true;
    AUTO(stack) empty = {0};
    uint32_t frame = node->frame ?: stack_take_frame(self->import, &empty, part->thread);
    long double exact = node->weight * part->unit->factor + 0.5L;
    if (!(exact < 0x1p63L))
        return import_fail(self->import, "a stack's weight is past the limit of 2^63-1");
    int64_t cost = (int64_t)exact, samples = part->is_evented ? UNKNOWN : node->samples;
    stack_add_cost(profile, frame, metric_of(profile, part), cost,
                   same_string(part->unit->metric, "samples") ? cost : samples);
    return true;
}

static bool read_speedscope(struct import *import)
{
    AUTO(speedscope) self = {import};
    AUTO(json_document) document = {0};
    const struct json_stream streams[] = {
        {"profiles", 1, on_profile, &self}, {"frames", 2, on_frame, &self},
        {"samples", 3, on_sample, &self},   {"weights", 3, on_weight, &self},
        {"events", 3, on_event, &self},     {0}};
    const struct json *profiles;
    if (!json_file_read(import, streams, &document) ||
        !json_member(import, document.values.items, "profiles", JSON_ARRAY, &profiles))
        return false;
    struct part ranking = self.parts.count ? self.parts.items[0] : (struct part){units};
    FOR_EACH (part, &self.parts)
        if (part->unit < ranking.unit)
            ranking = *part;
    record_begin(import, ranking.unit->metric);
    metric_of(import->profile, &ranking);
    FOR_EACH (node, &self.nodes)
        if (!record_node(&self, node))
            return false;
    stacks_finish(import, true);
    return true;
}

static bool sniff(struct text head)
{
    head = json_file_after_output(head);
    if (json_file_has_key(head, "\"$schema\"") && text_find(head, "speedscope.app"))
        return true;
    return json_file_has_key(head, "\"shared\"") ? json_file_has_key(head, "\"frames\"")
                                                 : json_file_has_key(head, "\"profiles\"") &&
                                                       json_file_has_key(head, "\"startValue\"");
}

const struct importer speedscope_importer = {
    .name = "speedscope",
    .holds = "Stacks, with time, memory or samples",
    .recorded_by = "py-spy record -f speedscope -o app.json -- python3 app.py",
    .traits = {.has_stacks = true},
    .sniff = sniff,
    .read = read_speedscope,
};
