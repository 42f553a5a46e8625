#include "importers/v8/recording.h"

#include "base/sort.h"
#include "importers/common/scripts.h"
#include "importers/common/stacks.h"

#include <inttypes.h>
#include <sys/param.h>

void v8_recording_free(struct v8_recording *self)
{
    table_free(&self->nodes);
    free(self->samples.items);
    free(self->times.items);
    free(self->chunks.items);
    free(self->path.items);
}

static bool find_node(struct import *import, struct v8_recording *self, const struct json *id,
                      uint32_t *node)
{
    if (!json_is(id, JSON_INTEGER))
        return import_fail(import, "damaged profile: a node's id is missing, or is no integer");
    *node = table_intern_id(&self->nodes, (struct v8_node){id->integer});
    return true;
}

/* Lines and columns count from 0, with -1 for none. A trace leaves out a 0. */
static uint32_t from_one(const struct json *call_frame, const char *key)
{
    const struct json *number = json_get(call_frame, key);
    bool is_known =
        number ? json_as_real(number) >= 0 : json_text_if_any(call_frame, "url").size > 0;
    return is_known ? json_small_if_any(call_frame, key) + 1 : 0;
}

/* Before 2016 a node had no call frame, but its members, and these counted from 1. */
static bool read_function(struct import *import, const struct json *object,
                          struct function_key *function)
{
    const struct json *call_frame = json_get(object, "callFrame");
    uint32_t (*position)(const struct json *, const char *) =
        call_frame ? from_one : json_small_if_any;
    const struct json *place = call_frame ?: object;
    struct span_key span = {.line = position(place, "lineNumber"),
                            .column = position(place, "columnNumber")};
    struct text name;
    return json_text(import, place, "functionName", &name) &&
           script_function(import, name, json_text_if_any(place, "url"), span, function);
}

static bool describe(struct import *import, const struct json *object, struct v8_node *node)
{
    if (node->function.symbol)
        return import_fail(import, "damaged profile: two nodes have the id %" PRId64, node->key);
    return read_function(import, object, &node->function) &&
           (!json_get(object, "hitCount") || json_count(import, object, "hitCount", &node->hits)) &&
           (!json_get(object, "selfSize") || json_count(import, object, "selfSize", &node->bytes));
}

static bool adopt(struct import *import, struct v8_recording *self, uint32_t parent, uint32_t child)
{
    struct v8_node *node = &self->nodes.items[child];
    if (node->parent && node->parent != parent + 1)
        return import_fail(import, "damaged profile: node %" PRId64 " has two parents", node->key);
    node->parent = parent + 1;
    return true;
}

bool v8_add_node(struct import *import, const struct json *object, void *context)
{
    struct v8_recording *self = context;
    const struct json *parent = json_get(object, "parent"),
                      *children = json_get(object, "children");
    uint32_t node = 0, other = 0;
    if (!find_node(import, self, json_get(object, "id"), &node) ||
        !describe(import, object, &self->nodes.items[node]) ||
        (parent && !(find_node(import, self, parent, &other) && adopt(import, self, other, node))))
        return false;
    if (json_is(children, JSON_ARRAY))
        JSON_FOR_EACH (child, children)
            if (!find_node(import, self, child, &other) || !adopt(import, self, node, other))
                return false;
    return true;
}

bool v8_add_sample(struct import *import, const struct json *id, void *context)
{
    struct v8_recording *self = context;
    return find_node(import, self, id, vector_extend(&self->samples));
}

bool v8_add_delta(struct import *import, const struct json *delta, void *context)
{
    struct v8_recording *self = context;
    return json_microseconds(import, delta, "a time delta", vector_extend(&self->times));
}

static bool add_branch(struct import *import, const struct json *object, size_t depth,
                       void *context)
{
    struct v8_recording *self = context;
    /* Older heap profiles have no ids. */
    struct json unused_id = {.type = JSON_INTEGER, .integer = -1 - (int64_t)self->nodes.count};
    uint32_t node = 0;
    self->path.count = depth;
    if (!find_node(import, self, json_get(object, "id") ?: &unused_id, &node) ||
        !describe(import, object, &self->nodes.items[node]) ||
        (depth && !adopt(import, self, *vector_last(&self->path), node)))
        return false;
    vector_push(&self->path, node);
    return true;
}

bool v8_add_tree(struct import *import, const struct json *head, struct v8_recording *self)
{
    return json_walk(import, head, add_branch, self);
}

static bool check_times(struct import *import, size_t samples, size_t times)
{
    return samples == times ||
           import_fail(import, "damaged profile: %zu samples have %zu times", samples, times);
}

bool v8_add_chunk(struct import *import, const struct json *part, const struct json *deltas,
                  int64_t time, struct v8_recording *self)
{
    size_t first = self->samples.count;
    if ((json_get(part, "nodes") && !json_each(import, part, "nodes", v8_add_node, self)) ||
        (json_get(part, "samples") && !json_each(import, part, "samples", v8_add_sample, self)))
        return false;
    if (json_is(deltas, JSON_ARRAY))
        JSON_FOR_EACH (delta, deltas)
            if (!v8_add_delta(import, delta, self))
                return false;
    vector_push(&self->chunks, (struct v8_chunk){time, first, self->samples.count - first});
    return check_times(import, self->samples.count - first, self->times.count - first);
}

bool v8_check_nodes(struct import *import, const struct v8_recording *self)
{
    FOR_EACH (node, &self->nodes)
        if (!node->function.symbol)
            return import_fail(import, "damaged profile: node %" PRId64 " is used, but is missing",
                               node->key);
    return true;
}

static int by_writing(const void *first, const void *second)
{
    const struct v8_chunk *a = first, *b = second;
    return COMPARE(a->time, b->time) ?: COMPARE(a->first, b->first);
}

static bool add_up_deltas(struct import *import, struct v8_recording *self)
{
    if (!self->chunks.count)
        vector_push(&self->chunks, (struct v8_chunk){.count = self->samples.count});
    qsort(self->chunks.items, self->chunks.count, sizeof *self->chunks.items, by_writing);
    int64_t time = self->start;
    FOR_EACH (chunk, &self->chunks) {
        for (size_t i = chunk->first; i < chunk->first + chunk->count; i++) {
            if (!json_add_time(import, &time, self->times.items[i]))
                return false;
            self->times.items[i] = time;
        }
    }
    return true;
}

static int by_time(const void *context, uint32_t a, uint32_t b)
{
    const int64_t *times = context;
    return COMPARE(times[a], times[b]) ?: COMPARE(a, b);
}

/* Moves each sample to its place, one cycle of the permutation at a time. */
static void sort_samples(struct v8_recording *self)
{
    int64_t *times = self->times.items;
    uint32_t *samples = self->samples.items;
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){.count = self->samples.count, .context = times, .compare = by_time});
    for (uint32_t first = 0; first < self->samples.count; first++) {
        int64_t time = times[first];
        uint32_t sample = samples[first], to = first;
        for (uint32_t from; (from = order[to]) != first; to = from) {
            times[to] = times[from];
            samples[to] = samples[from];
            order[to] = to;
        }
        times[to] = time;
        samples[to] = sample;
        order[to] = to;
    }
}

bool v8_settle(struct import *import, struct v8_recording *self)
{
    size_t count = self->samples.count;
    if (!v8_check_nodes(import, self) || !check_times(import, count, self->times.count) ||
        !add_up_deltas(import, self))
        return false;
    if (!count)
        return true;
    sort_samples(self);
    int64_t end = *vector_last(&self->times);
    int64_t last =
        count > 1 ? (end - self->times.items[0]) / (int64_t)(count - 1) : self->end - end;
    if (__builtin_add_overflow(end, MAX(last, 0), &end) || !json_add_time(import, &end, 0))
        return import_fail(import, "the last sample ends past the limit of 4e15 microseconds");
    vector_push(&self->times, end);
    return true;
}

static bool is_named(const struct profile *profile, const struct v8_node *node, const char *name)
{
    return same_string(profile_string(profile, node->function.symbol), name);
}

bool v8_is_placeholder(const struct profile *profile, const struct v8_node *node)
{
    return is_named(profile, node, "(root)") || is_named(profile, node, "(program)") ||
           is_named(profile, node, "(idle)");
}

/* NULL for a node at the top. */
static const struct v8_node *caller_of(const struct profile *profile,
                                       const struct v8_recording *self, const struct v8_node *node)
{
    if (!node->parent)
        return NULL;
    const struct v8_node *parent = &self->nodes.items[node->parent - 1];
    return parent->parent || !is_named(profile, parent, "(root)") ? parent : NULL;
}

bool v8_frame(struct import *import, struct v8_recording *self, uint32_t node, struct v8_base base,
              uint32_t *frame)
{
    struct profile *profile = import->profile;
    const struct v8_node *known = &self->nodes.items[node];
    self->path.count = 0;
    for (; known && !(known->frame && known->base == base.frame);
         known = caller_of(profile, self, known)) {
        if (self->path.count == self->nodes.count)
            return import_fail(import, "damaged profile: node %" PRId64 " is its own ancestor",
                               known->key);
        vector_push(&self->path, table_id(&self->nodes, known));
    }
    *frame = known ? known->frame : base.frame;
    for (uint32_t depth = known ? known->depth : base.depth; self->path.count; self->path.count--) {
        struct v8_node *callee = &self->nodes.items[*vector_last(&self->path)];
        if (!stack_check_depth(import, depth))
            return false;
        uint32_t function = profile_function(profile, callee->function);
        *frame = profile_frame(profile, (struct frame_key){*frame, function, base.thread});
        callee->base = base.frame;
        callee->frame = *frame;
        callee->depth = ++depth;
    }
    return true;
}
