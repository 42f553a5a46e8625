#include "profile/profile.h"

#include "base/hash.h"

const char *const metric_kind_names[] = {"exact", "sampled", "timed", NULL};

enum metric_kind metric_kind_named(const char *name)
{
    enum metric_kind kind = KIND_EXACT;
    while (kind < KIND_TIMED && !same_string(metric_kind_names[kind], name))
        kind++;
    return kind;
}

struct profile *profile_new(void)
{
    struct profile *profile = allocate(1, sizeof *profile);
    profile_intern(profile, text_of(""));
    profile_span(profile, (struct span_key){0});
    profile_function(profile, (struct function_key){0});
    profile_label_set(profile, (struct label_set_key){0});
    vector_push(&profile->frames, (struct frame){0});
    return profile;
}

void profile_delete(struct profile *profile)
{
    if (!profile)
        return;
    table_free(&profile->strings);
    table_free(&profile->spans);
    table_free(&profile->functions);
    table_free(&profile->metrics);
    for (int table = 0; table < OWNER_COUNT; table++)
        table_free(&profile->costs[table]);
    table_free(&profile->shapes);
    table_free(&profile->blocks);
    table_free(&profile->edges);
    table_free(&profile->place_spans);
    table_free(&profile->label_sets);
    free(profile->frames.items);
    table_free(&profile->forks);
    table_free(&profile->probes);
    table_free(&profile->pgo.records);
    free(profile->pgo.loose.items);
    free(profile->pgo.loose_counters.items);
    results_free(&profile->results);
    free(profile->warnings.items);
    free(profile->loose_edges.items);
    arena_free(&profile->arena);
    free(profile);
}

static struct string_key key_of(struct text text)
{
    XXH128_hash_t digest = XXH3_128bits(text.data, text.size);
    return (struct string_key){digest.low64, digest.high64};
}

uint32_t profile_intern(struct profile *profile, struct text text)
{
    struct string *string = table_intern(&profile->strings, (struct string){.key = key_of(text)});
    if (!string->text.data)
        string->text = (struct text){arena_copy(&profile->arena, text.data, text.size), text.size};
    return table_id(&profile->strings, string);
}

uint32_t profile_span(struct profile *profile, struct span_key span)
{
    return table_intern_id(&profile->spans, (struct span){span});
}

uint32_t profile_function(struct profile *profile, struct function_key function)
{
    return table_intern_id(&profile->functions, (struct function){.key = function});
}

uint32_t profile_linker_function(struct profile *profile, uint32_t symbol, enum symbol_kind kind)
{
    uint32_t *shortcut = &profile->strings.items[symbol].function;
    if (kind == SYMBOL_LINKER && *shortcut)
        return *shortcut;
    uint32_t function =
        profile_function(profile, (struct function_key){.symbol = symbol, .kind = kind});
    if (kind == SYMBOL_LINKER)
        *shortcut = function;
    return function;
}

uint32_t profile_label_set(struct profile *profile, struct label_set_key labels)
{
    return table_intern_id(&profile->label_sets, (struct label_set){labels});
}

/* A new stack brings a chain of frames, so most follow their parents, and need no hashing. */
uint32_t profile_frame(struct profile *profile, struct frame_key frame)
{
    uint32_t id = frame.parent + 1, count = (uint32_t)profile->frames.count;
    if (id < count && memcmp(&profile->frames.items[id].key, &frame, sizeof frame) != 0)
        id = table_intern(&profile->forks, (struct fork){frame, count})->frame;
    if (id == count)
        vector_push(&profile->frames, (struct frame){frame});
    return id;
}

void profile_drop_frames(struct profile *profile)
{
    table_free(&profile->costs[OF_FRAME]);
    memset(&profile->costs[OF_FRAME], 0, sizeof profile->costs[OF_FRAME]);
    table_clear(&profile->forks);
    profile->frames.count = 1;
}

uint32_t profile_metric(struct profile *profile, const char *name, const char *unit,
                        enum metric_kind kind)
{
    struct metric metric = {.kind = kind, .total = UNKNOWN, .samples = UNKNOWN};
    metric.key = profile_intern(profile, text_of(name));
    metric.unit = profile_intern(profile, text_of(unit));
    return table_intern_id(&profile->metrics, metric);
}

const struct metric *profile_find_metric(const struct profile *profile, const char *name)
{
    const struct string *string = table_find(&profile->strings, key_of(text_of(name)));
    return string ? table_find(&profile->metrics, table_id(&profile->strings, string)) : NULL;
}

bool profile_check(const struct profile *profile, struct error *error)
{
    if (!profile->overflowed)
        return true;
    if (!profile->overflowed_function)
        return fail(error, "count overflow: a sum passes the limit of 2^63-1");
    return fail(error, "count overflow in function %.*s: a sum passes the limit of 2^63-1",
                TEXT_BRIEF(profile_symbol(profile, profile->overflowed_function)));
}

void profile_add_cost(struct profile *profile, enum cost_owner table, struct cost cost)
{
    struct cost *sum =
        table_intern(&profile->costs[table], (struct cost){cost.key, UNKNOWN, UNKNOWN});
    uint32_t function = table == OF_FUNCTION ? cost.key.owner : 0;
    profile_combine(profile, cost.key.metric, function, &sum->self, cost.self);
    profile_combine(profile, cost.key.metric, function, &sum->inclusive, cost.inclusive);
}

bool profile_measures_nothing(const struct profile *profile)
{
    if (profile->results.list.count)
        return false;
    if (!profile->shapes.count)
        return profile_is_empty(profile);
    FOR_EACH (metric, &profile->metrics)
        if (metric->total > 0)
            return false;
    FOR_EACH (edge, &profile->edges)
        if (edge->count > 0)
            return false;
    return true;
}

void profile_list_all_functions(struct profile *profile)
{
    const struct metric *ranking = profile_find_metric(profile, profile->header.metric);
    for (uint32_t function = 1; ranking && function < profile->functions.count; function++)
        profile_add_cost(
            profile, OF_FUNCTION,
            (struct cost){{function, table_id(&profile->metrics, ranking)}, UNKNOWN, UNKNOWN});
}

void profile_add_total(struct profile *profile, uint32_t metric, int64_t total, int64_t samples)
{
    profile_combine(profile, metric, 0, &profile->metrics.items[metric].total, total);
    profile_count(profile, 0, &profile->metrics.items[metric].samples, samples);
}

uint32_t profile_add_block(struct profile *profile, struct block block)
{
    size_t known = profile->blocks.count;
    struct block *sum = table_intern(&profile->blocks, block);
    if (profile->blocks.count == known) {
        profile_count(profile, block.key.function, &sum->count, block.count);
        profile_count(profile, block.key.function, &sum->entries, block.entries);
        profile_count(profile, block.key.function, &sum->events, block.events);
    }
    return table_id(&profile->blocks, sum);
}

void profile_add_place_cost(struct profile *profile, struct block_key place, uint32_t metric,
                            int64_t self)
{
    bool ranks = same_string(profile_string(profile, profile->metrics.items[metric].key),
                             profile->header.metric);
    uint32_t block = profile_add_block(profile, (struct block){place, ranks ? self : 0});
    profile_add_cost(profile, OF_BLOCK, (struct cost){{block, metric}, self, UNKNOWN});
}

ALWAYS_INLINE uint32_t add_edge(struct profile *profile, struct edge edge)
{
    size_t known = profile->edges.count;
    struct edge *sum = table_intern(&profile->edges, edge);
    if (profile->edges.count == known) {
        profile_count(profile, edge.key.from, &sum->count, edge.count);
        profile_count(profile, edge.key.from, &sum->mispredicts, edge.mispredicts);
    }
    return table_id(&profile->edges, sum);
}

uint32_t profile_add_edge(struct profile *profile, struct edge edge)
{
    return add_edge(profile, edge);
}

void profile_add_edges(struct profile *profile, const struct edge *edges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i + TABLE_LOOK_AHEAD < count)
            table_prefetch(&profile->edges, &edges[i + TABLE_LOOK_AHEAD].key);
        add_edge(profile, edges[i]);
    }
}

void profile_settle(struct profile *profile)
{
    profile_add_edges(profile, profile->loose_edges.items, profile->loose_edges.count);
    free(profile->loose_edges.items);
    memset(&profile->loose_edges, 0, sizeof profile->loose_edges);
}

struct cost profile_cost(const struct profile *profile, enum cost_owner table, uint32_t owner,
                         uint32_t metric)
{
    struct cost_key key = {owner, metric};
    if (table == OF_FRAME) { /* in a run that is read back, each metric has all frames in order */
        size_t likely = metric * (profile->frames.count - 1) + owner - 1;
        if (likely < profile->costs[table].count &&
            !memcmp(&profile->costs[table].items[likely].key, &key, sizeof key))
            return profile->costs[table].items[likely];
    }
    const struct cost *cost = table_find(&profile->costs[table], key);
    return cost ? *cost : (struct cost){key, UNKNOWN, UNKNOWN};
}

uint32_t profile_edge_target(const struct profile *profile, const struct edge *edge)
{
    const struct shape *callee =
        edge->key.to_fid ? table_find(&profile->shapes, edge->key.to_fid) : NULL;
    return callee ? callee->function : edge->key.to;
}

uint32_t profile_place_span(const struct profile *profile, struct place_key place)
{
    const struct place_span *found = table_find(&profile->place_spans, place);
    return found ? found->span : 0;
}

bool profile_has_lines_in_frames(const struct profile *profile)
{
    FOR_EACH (frame, &profile->frames)
        if (frame->key.span)
            return true;
    return false;
}

bool profile_has_lines_in_blocks(const struct profile *profile)
{
    FOR_EACH (block, &profile->blocks)
        if (block->key.span)
            return true;
    return false;
}

void profile_warn(struct profile *profile, int64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *message = allocate_formatted(format, arguments);
    va_end(arguments);
    vector_push(&profile->warnings,
                (struct warning){NULL, line, arena_string(&profile->arena, message)});
}
