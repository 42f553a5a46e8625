#include "profile/add.h"

#include "profile/pgo.h"
#include "profile/symbol.h"

#include <sys/param.h>

/* Stands in `positions` for a record that was left out. */
#define LEFT_OUT UINT32_MAX

/* For each record of the part, its position in the sum. */
struct addition {
    struct profile *sum;
    const struct profile *part;
    const struct renumbering *renumbering;
    bool ranks_otherwise; /* the part is of another kind, as a heap profile is to one of time */
    uint32_t *strings, *spans, *metrics, *label_sets, *positions[OWNER_COUNT];
};

static void addition_free(struct addition *addition)
{
    free(addition->strings);
    free(addition->spans);
    free(addition->metrics);
    free(addition->label_sets);
    for (int table = 0; table < OWNER_COUNT; table++)
        free(addition->positions[table]);
}

static inline struct fate fate_of(const struct addition *addition, uint32_t fid)
{
    return renumbering_fate(addition->renumbering, fid);
}

static void add_strings_and_spans(struct addition *addition)
{
    struct profile *sum = addition->sum;
    const struct profile *part = addition->part;
    addition->strings = allocate(part->strings.count, sizeof(uint32_t));
    for (size_t i = 1; i < part->strings.count; i++) {
        if (i + TABLE_LOOK_AHEAD < part->strings.count)
            table_prefetch(&sum->strings, &part->strings.items[i + TABLE_LOOK_AHEAD].key);
        struct string string = {part->strings.items[i].key, part->strings.items[i].text};
        struct string *own = table_intern(&sum->strings, string);
        if (own->text.data == string.text.data)
            own->text.data = arena_copy(&sum->arena, string.text.data, string.text.size);
        addition->strings[i] = table_id(&sum->strings, own);
    }
    addition->spans = allocate(part->spans.count, sizeof(uint32_t));
    for (size_t i = 1; i < part->spans.count; i++) {
        struct span_key span = part->spans.items[i].key;
        span.file = addition->strings[span.file];
        addition->spans[i] = profile_span(sum, span);
    }
}

static void add_functions(struct addition *addition)
{
    struct profile *sum = addition->sum;
    const struct profile *part = addition->part;
    uint32_t *positions = allocate(part->functions.count, sizeof *positions);
    addition->positions[OF_FUNCTION] = positions;

    /* A YAML function keeps the spelling that the sum has for it: f, or f(*2). */
    FOR_EACH (shape, &part->shapes) {
        const struct shape *own = table_find(&sum->shapes, fate_of(addition, shape->key).fid);
        if (own && symbol_same_function(profile_symbol(sum, own->function),
                                        profile_symbol(part, shape->function)))
            positions[shape->function] = own->function;
    }
    for (size_t i = 1; i < part->functions.count; i++) {
        if (positions[i])
            continue;
        struct function function = part->functions.items[i];
        function.key.symbol = addition->strings[function.key.symbol];
        function.key.module = addition->strings[function.key.module];
        function.key.span = addition->spans[function.key.span];
        function.name = addition->strings[function.name];
        positions[i] = table_intern_id(&sum->functions, function);
    }
}

static void add_metrics(struct addition *addition)
{
    const struct profile *part = addition->part;
    addition->metrics = allocate(part->metrics.count, sizeof(uint32_t));
    FOR_EACH (metric, &part->metrics) {
        uint32_t id = profile_metric(addition->sum, profile_string(part, metric->key),
                                     profile_string(part, metric->unit), metric->kind);
        struct metric *own = &addition->sum->metrics.items[id];
        own->by_maximum = metric->by_maximum;
        own->ranked_by = own->ranked_by ?: addition->strings[metric->ranked_by];
        if (metric->kind > own->kind) /* a sum is as noisy as its noisiest part */
            own->kind = metric->kind;
        profile_add_total(addition->sum, id, metric->total, metric->samples);
        addition->metrics[table_id(&part->metrics, metric)] = id;
    }
}

static void add_shapes(struct addition *addition)
{
    struct profile *sum = addition->sum;
    FOR_EACH (shape, &addition->part->shapes) {
        struct fate fate = fate_of(addition, shape->key);
        if (!fate.kept)
            continue;
        uint32_t function = addition->positions[OF_FUNCTION][shape->function];
        struct shape *own = table_intern(
            &sum->shapes, (struct shape){fate.fid, function, shape->hash, shape->nblocks, 0, 0});
        profile_count(sum, function, &own->entries, shape->entries);
        profile_count(sum, function, &own->external_entries, shape->external_entries);
    }
}

/* A block's count is its cost in the metric that ranks the profile, and 0 if it has none. */
static int64_t count_in_sum(const struct addition *addition, uint32_t block)
{
    const struct profile *part = addition->part;
    const struct metric *ranking = profile_find_metric(part, addition->sum->header.metric);
    return ranking
               ? MAX(profile_cost(part, OF_BLOCK, block, table_id(&part->metrics, ranking)).self, 0)
               : 0;
}

static void add_blocks(struct addition *addition)
{
    const struct profile *part = addition->part;
    uint32_t *positions = reallocate(NULL, part->blocks.count, sizeof *positions);
    addition->positions[OF_BLOCK] = positions;
    for (size_t i = 0; i < part->blocks.count; i++) {
        struct block block = part->blocks.items[i];
        struct fate fate = fate_of(addition, block.key.fid);
        block.key.fid = fate.fid;
        block.key.function = addition->positions[OF_FUNCTION][block.key.function];
        block.key.span = addition->spans[block.key.span];
        if (addition->ranks_otherwise)
            block.count = count_in_sum(addition, (uint32_t)i);
        positions[i] = fate.kept ? profile_add_block(addition->sum, block) : LEFT_OUT;
    }
}

static void add_edges(struct addition *addition)
{
    const struct profile *part = addition->part;
    uint32_t *positions = reallocate(NULL, part->edges.count, sizeof *positions);
    addition->positions[OF_EDGE] = positions;
    for (size_t i = 0; i < part->edges.count; i++) {
        struct edge edge = part->edges.items[i];
        struct fate fate = fate_of(addition, edge.key.from_fid);
        edge.key.from_fid = fate.fid;
        edge.key.to_fid = fate_of(addition, edge.key.to_fid).fid;
        if (addition->renumbering && addition->renumbering->calls) {
            struct call_fate call = addition->renumbering->calls[i];
            edge.key.call_offset = call.offset;
            edge.key.to_fid = call.to_fid;
            fate.kept &= call.kept;
        }
        edge.key.from = addition->positions[OF_FUNCTION][edge.key.from];
        edge.key.to = addition->positions[OF_FUNCTION][edge.key.to];
        positions[i] = fate.kept ? profile_add_edge(addition->sum, edge) : LEFT_OUT;
    }
}

static void add_loose_edges(struct addition *addition)
{
    enum { BATCH = 256 };
    const struct profile *part = addition->part;
    const uint32_t *functions = addition->positions[OF_FUNCTION];
    for (size_t first = 0; first < part->loose_edges.count; first += BATCH) {
        struct edge batch[BATCH];
        size_t count = MIN(part->loose_edges.count - first, BATCH);
        for (size_t i = 0; i < count; i++) {
            batch[i] = part->loose_edges.items[first + i];
            batch[i].key.from = functions[batch[i].key.from];
            batch[i].key.to = functions[batch[i].key.to];
        }
        profile_add_edges(addition->sum, batch, count);
    }
}

static void add_place_spans(struct addition *addition)
{
    FOR_EACH (given, &addition->part->place_spans) {
        struct place_span place = {given->key, addition->spans[given->span]};
        struct fate fate = fate_of(addition, place.key.fid);
        place.key.fid = fate.fid;
        place.key.function = addition->positions[OF_FUNCTION][place.key.function];
        if (fate.kept)
            (void)table_intern(&addition->sum->place_spans, place);
    }
}

static void add_label_sets(struct addition *addition)
{
    const struct profile *part = addition->part;
    addition->label_sets = allocate(part->label_sets.count, sizeof(uint32_t));
    for (size_t i = 1; i < part->label_sets.count; i++) {
        struct label_set_key labels = part->label_sets.items[i].key;
        labels.rest = addition->label_sets[labels.rest];
        labels.name = addition->strings[labels.name];
        labels.value = addition->strings[labels.value];
        addition->label_sets[i] = profile_label_set(addition->sum, labels);
    }
}

static void add_frames(struct addition *addition)
{
    const struct profile *part = addition->part;
    uint32_t *positions = allocate(part->frames.count, sizeof *positions);
    addition->positions[OF_FRAME] = positions;
    for (size_t i = 1; i < part->frames.count; i++) {
        struct frame_key frame = part->frames.items[i].key;
        frame.parent = positions[frame.parent];
        frame.function = addition->positions[OF_FUNCTION][frame.function];
        frame.thread = addition->strings[frame.thread];
        frame.labels = addition->label_sets[frame.labels];
        frame.span = addition->spans[frame.span];
        positions[i] = profile_frame(addition->sum, frame);
    }
}

static void add_costs(struct addition *addition, enum cost_owner table)
{
    FOR_EACH (cost, &addition->part->costs[table]) {
        struct cost_key key = {addition->positions[table][cost->key.owner],
                               addition->metrics[cost->key.metric]};
        if (key.owner != LEFT_OUT)
            profile_add_cost(addition->sum, table, (struct cost){key, cost->self, cost->inclusive});
    }
}

/* Probes hold indexes into their profile's pseudo_probe_desc, and mean nothing beside another. */
static bool probes_fit(const struct addition *addition)
{
    FOR_EACH (probe, &addition->part->probes) {
        if (probe->key.scope != PROBE_OF_PROFILE)
            continue;
        const struct probe *own = table_find(
            &addition->sum->probes, (struct probe_key){.name = addition->strings[probe->key.name]});
        if (own && own->value != addition->strings[probe->value])
            return false;
    }
    return true;
}

static void add_probes(struct addition *addition)
{
    if (!probes_fit(addition)) {
        profile_warn(addition->sum, 0,
                     "left out pseudo probes that refer to another pseudo_probe_desc");
        return;
    }
    FOR_EACH (given, &addition->part->probes) {
        struct probe probe = {given->key, addition->strings[given->value]};
        struct fate fate = fate_of(addition, probe.key.fid);
        probe.key.fid = fate.fid;
        probe.key.to_fid = fate_of(addition, probe.key.to_fid).fid;
        probe.key.name = addition->strings[probe.key.name];
        if (fate.kept)
            (void)table_intern(&addition->sum->probes, probe);
    }
}

void profile_add_warnings(struct profile *sum, const struct profile *part)
{
    FOR_EACH (warning, &part->warnings)
        vector_push(&sum->warnings,
                    (struct warning){arena_string(&sum->arena, warning->path), warning->line,
                                     arena_string(&sum->arena, warning->message)});
}

void profile_add(struct profile *sum, const struct profile *part,
                 const struct renumbering *renumbering)
{
    AUTO(addition) addition = {.sum = sum, .part = part, .renumbering = renumbering};
    addition.ranks_otherwise = !places_belong_to_binary(sum->header.traits) &&
                               !same_string(sum->header.metric, part->header.metric);
    profile_add_warnings(sum, part);
    header_add(sum, &part->header);
    add_strings_and_spans(&addition);
    add_functions(&addition);
    add_metrics(&addition);
    add_shapes(&addition);
    add_blocks(&addition);
    add_edges(&addition);
    add_loose_edges(&addition);
    add_place_spans(&addition);
    add_label_sets(&addition);
    add_frames(&addition);
    add_probes(&addition);
    pgo_add(sum, part, addition.positions[OF_FUNCTION], addition.strings);
    for (int table = 0; table < OWNER_COUNT; table++)
        add_costs(&addition, (enum cost_owner)table);
    if (addition.ranks_otherwise)
        profile_list_all_functions(sum);
    sum->overflowed |= part->overflowed;
}

struct scaling {
    struct profile *profile;
    long double multiplier;
    int64_t divisor;
};

static void scale(const struct scaling *scaling, int64_t *figure)
{
    if (*figure <= 0)
        return;
    long double scaled = (long double)*figure * scaling->multiplier / scaling->divisor + 0.5L;
    if (scaled < 0x1p63L)
        *figure = (int64_t)scaled;
    else
        scaling->profile->overflowed = true;
}

static void scale_pgo(const struct scaling *scaling, struct pgo_record *records, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pgo_takes_weight(records[i].key.kind))
            scale(scaling, &records[i].count);
}

void profile_scale(struct profile *profile, long double multiplier, int64_t divisor)
{
    profile_settle(profile);
    const struct scaling scaling = {profile, multiplier, divisor};
    FOR_EACH (metric, &profile->metrics)
        if (!metric->by_maximum)
            scale(&scaling, &metric->total);
    for (int table = 0; table < OWNER_COUNT; table++) {
        FOR_EACH (cost, &profile->costs[table]) {
            if (profile->metrics.items[cost->key.metric].by_maximum)
                continue;
            scale(&scaling, &cost->self);
            scale(&scaling, &cost->inclusive);
        }
    }
    FOR_EACH (shape, &profile->shapes) {
        scale(&scaling, &shape->entries);
        scale(&scaling, &shape->external_entries);
    }
    FOR_EACH (block, &profile->blocks) {
        scale(&scaling, &block->count);
        scale(&scaling, &block->entries);
        scale(&scaling, &block->events);
    }
    FOR_EACH (edge, &profile->edges) {
        scale(&scaling, &edge->count);
        scale(&scaling, &edge->mispredicts);
    }
    scale_pgo(&scaling, profile->pgo.records.items, profile->pgo.records.count);
    scale_pgo(&scaling, profile->pgo.loose.items, profile->pgo.loose.count);
    FOR_EACH (counter, &profile->pgo.loose_counters)
        scale(&scaling, counter);
}
