#include "importers/common/record.h"

#include "base/bounds.h"
#include "base/utf8.h"

int64_t round_figure(struct import *import, double figure)
{
    if (figure < 0x1p63)
        return figure > 0 ? (int64_t)(figure + 0.5) : 0;
    import->profile->overflowed = true;
    return INT64_MAX;
}

void record_begin(struct import *import, const char *metric)
{
    import->profile->header.metric = metric;
}

/* Text that was left out of a struct has no data at all. */
static bool intern(struct import *import, struct text text, uint32_t *string)
{
    *string = 0;
    return !text.size || import_name(import, text, string);
}

bool record_span(struct import *import, struct text file, struct span_key span, uint32_t *id)
{
    if (!intern(import, file, &span.file))
        return false;
    *id = profile_span(import->profile, span);
    return true;
}

bool record_function(struct import *import, struct named_function named, uint32_t *function)
{
    struct function record = {.key.kind = SYMBOL_LABEL};
    if (!intern(import, named.symbol.size ? named.symbol : text_of("[unnamed]"),
                &record.key.symbol) ||
        !intern(import, named.name, &record.name) ||
        !intern(import, named.module, &record.key.module) ||
        !record_span(import, named.file, named.span, &record.key.span))
        return false;
    *function = table_intern_id(&import->profile->functions, record);
    return true;
}

void record_cost(struct import *import, uint32_t function, uint32_t metric, int64_t self,
                 int64_t inclusive)
{
    profile_add_cost(import->profile, OF_FUNCTION,
                     (struct cost){{function, metric}, self, inclusive});
}

uint32_t record_call(struct import *import, uint32_t caller, uint32_t callee, int64_t calls)
{
    return profile_add_edge(import->profile,
                            (struct edge){{caller, callee, .kind = EDGE_CALL}, calls, UNKNOWN});
}

void record_limit_inclusive(struct import *import)
{
    static const enum cost_owner tables[] = {OF_FUNCTION, OF_EDGE, OF_FRAME};
    struct profile *profile = import->profile;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        FOR_EACH (cost, &profile->costs[tables[i]]) {
            int64_t total = profile->metrics.items[cost->key.metric].total;
            if (total > 0 && cost->inclusive > total)
                cost->inclusive = total;
        }
    }
}

bool tree_path_add(struct import *import, struct tree_path *path, size_t depth, uint32_t function,
                   uint32_t *frame)
{
    if (depth >= LIMIT_TREE_DEPTH)
        return import_fail(import, "the call tree is deeper than the limit of %d frames",
                           LIMIT_TREE_DEPTH);
    if (depth > path->frames.count)
        return import_fail(import, "damaged report: this row is indented past any parent");
    path->frames.count = depth;
    *frame =
        profile_frame(import->profile, (struct frame_key){depth ? *vector_last(&path->frames) : 0,
                                                          function, path->thread, false});
    vector_push(&path->frames, *frame);
    return true;
}

void tree_path_free(struct tree_path *path)
{
    free(path->frames.items);
}

struct text module_of_path(struct text path)
{
    const char *slash = text_find_last(path, "/");
    return slash ? text_between(slash + 1, text_end(path)) : path;
}

bool record_check_metrics(struct import *import, size_t count)
{
    return count <= LIMIT_METRICS ||
           import_fail(import, "more events than the limit of %d", LIMIT_METRICS);
}

bool record_metric_name(struct import *import, struct text name, uint32_t *string)
{
    if (name.size && utf8_is_valid(name))
        return import_name(import, name, string);
    import_fail(import, "damaged profile: an event has no readable name");
    return false;
}

bool record_metric(struct import *import, struct text name, struct text unit, enum metric_kind kind,
                   uint32_t *metric)
{
    struct profile *profile = import->profile;
    uint32_t name_id, unit_id;
    if (!record_metric_name(import, name, &name_id) || !import_name(import, unit, &unit_id))
        return false;
    *metric = profile_metric(profile, profile_string(profile, name_id),
                             profile_string(profile, unit_id), kind);
    return record_check_metrics(import, *metric + 1);
}
