/*
 * Valgrind's DHAT: JSON with the figures of each stack that allocated, which it calls a program
 * point. The table of frames comes after the points, so these wait for it.
 */
#include "importers/common/json_file.h"
#include "importers/heap/heap.h"

#include <inttypes.h>

enum { FILE_VERSION = 2 };

/* "mb" is not the peak: it is the most that one point held, at a time of its own. */
static const char *const keys[HEAP_METRICS] = {
    [HEAP_PEAK] = "gb", [HEAP_ALLOC] = "tb", [HEAP_ALLOCATIONS] = "tbk", [HEAP_LEAKED] = "eb"};

struct point {
    int64_t costs[HEAP_METRICS]; /* below 0 if one is missing, as it is in other modes */
    size_t first, end;           /* in `indexes` */
    int64_t line;
};

struct dhat {
    struct import *import;
    VECTOR(struct point) points;
    VECTOR(int64_t) indexes; /* into `entries`, the innermost frame of each point first */
    VECTOR(struct stack_entry) entries;
    struct stack stack;
};

static void dhat_free(struct dhat *self)
{
    free(self->points.items);
    free(self->indexes.items);
    free(self->entries.items);
    stack_free(&self->stack);
}

static int64_t integer_or_unknown(const struct json *value)
{
    return json_is(value, JSON_INTEGER) ? value->integer : UNKNOWN;
}

static bool on_point(const struct json *object, void *context)
{
    struct dhat *self = context;
    struct point point = {.first = self->indexes.count, .line = self->import->input->line};
    const struct json *frames;
    if (!json_member(self->import, object, "fs", JSON_ARRAY, &frames))
        return false;
    JSON_FOR_EACH (index, frames)
        vector_push(&self->indexes, integer_or_unknown(index));
    point.end = self->indexes.count;
    for (size_t metric = 0; metric < HEAP_METRICS; metric++)
        point.costs[metric] = integer_or_unknown(json_get(object, keys[metric]));
    vector_push(&self->points, point);
    return true;
}

static bool on_frame(const struct json *label, void *context)
{
    struct dhat *self = context;
    struct stack_entry *entry = vector_extend(&self->entries);
    *entry = (struct stack_entry){0};
    return text_is(json_as_text(label), "[root]") ||
           heap_valgrind_entry(self->import, json_as_text(label), entry);
}

static bool record_point(struct dhat *self, const struct point *point)
{
    struct import *import = self->import;
    import->input->line = point->line;
    for (size_t metric = 0; metric < HEAP_METRICS; metric++)
        if (point->costs[metric] < 0)
            return import_fail(import, "damaged profile: \"%s\" is missing, or is no count",
                               keys[metric]);
    for (size_t i = point->first; i < point->end; i++) {
        uint64_t index = (uint64_t)self->indexes.items[i];
        if (index >= self->entries.count)
            return import_fail(import,
                               "damaged profile: \"fs\" has a frame that is none of the %zu in "
                               "\"ftbl\"",
                               self->entries.count);
        struct stack_entry entry = self->entries.items[index];
        if (entry.function && !stack_push(import, &self->stack, entry))
            return false;
    }
    heap_add_costs(import, stack_take_frame(import, &self->stack, 0), point->costs);
    return import_check(import);
}

static bool check_header(struct import *import, const struct json *root)
{
    int64_t version;
    struct text mode;
    const struct json *list;
    import->input->line = 1;
    if (!json_count(import, root, "dhatFileVersion", &version) ||
        !json_text(import, root, "mode", &mode))
        return false;
    if (version != FILE_VERSION)
        return import_fail(import,
                           "this is version %" PRId64 " of DHAT's file, and profdb reads %d",
                           version, FILE_VERSION);
    if (!text_is(mode, "heap"))
        return import_fail(import,
                           "DHAT's mode is \"%.*s\", and profdb reads only \"heap\": record with "
                           "`valgrind --tool=dhat --mode=heap`",
                           TEXT_BRIEF(mode));
    return json_member(import, root, "pps", JSON_ARRAY, &list) &&
           json_member(import, root, "ftbl", JSON_ARRAY, &list);
}

static bool read_dhat(struct import *import)
{
    AUTO(dhat) self = {import};
    AUTO(json_document) document = {0};
    const struct json_stream streams[] = {
        {"pps", 1, on_point, &self}, {"ftbl", 1, on_frame, &self}, {0}};
    heap_begin(import, HEAP_LEAKED);
    if (!json_file_read(import, streams, &document) || !check_header(import, document.values.items))
        return false;
    FOR_EACH (point, &self.points)
        if (!record_point(&self, point))
            return false;
    stacks_finish(import, true);
    return true;
}

static bool sniff(struct text head)
{
    return json_file_has_key(json_file_after_output(head), "\"dhatFileVersion\"");
}

const struct importer dhat_importer = {
    .name = "dhat",
    .holds = "Stacks, with the heap's peak, allocations and leaks",
    .recorded_by = "valgrind --tool=dhat --dhat-out-file=dhat.out ./prog",
    .traits = {.has_stacks = true, .modules_are_binaries = true},
    .sniff = sniff,
    .read = read_dhat,
};
