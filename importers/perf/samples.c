#include "importers/perf/samples.h"

/* perf prints no object for an inlined frame, but its host follows with the same address. */
static void take_modules_from_hosts(struct perf_sample *sample)
{
    for (size_t i = sample->entries.count; i-- > 1;) {
        struct perf_entry *host = &sample->entries.items[i], *entry = host - 1;
        if (entry->inlined && !entry->module && entry->address == host->address)
            entry->module = host->module;
    }
}

void perf_samples_add(struct profile *profile, struct perf_samples *samples,
                      struct perf_sample *sample)
{
    uint32_t node = table_intern_id(&samples->nodes, (struct perf_node){0});
    if (!sample->entries.count)
        vector_push(&sample->entries, (struct perf_entry){0});
    take_modules_from_hosts(sample);
    for (; sample->entries.count; sample->entries.count--) {
        const struct perf_entry *entry = vector_last(&sample->entries);
        const struct perf_node_key *caller = &samples->nodes.items[node].key;
        /* Two frames in a row without a symbol are no recursion. */
        if (node && !entry->symbol && !caller->symbol && entry->module == caller->module)
            continue;
        /* The parent counts from 1, so that no frame has the root's key. */
        struct perf_node_key key = {node + 1,      sample->thread, entry->symbol,
                                    entry->module, entry->span,    entry->inlined};
        node = table_intern_id(&samples->nodes, (struct perf_node){key});
    }
    struct perf_tally *tally =
        table_intern(&samples->tallies, (struct perf_tally){{node, sample->event}});
    tally->samples++;
    profile_count(profile, 0, &tally->weight, sample->weight);
    samples->events.items[sample->event].samples++;
}

static struct text text_of_string(const struct profile *profile, uint32_t string)
{
    return text_of(profile_string(profile, string));
}

static bool is_clock(struct text event)
{
    return text_is(event, "cpu-clock") || text_is(event, "task-clock");
}

static bool is_time(const struct profile *profile, const struct perf_event *event)
{
    struct text name = text_of_string(profile, event->key);
    return is_clock(name) || text_is(name, "cycles") || text_is(name, "cpu-cycles");
}

/* The event whose samples are counted, or NULL if there is no sample. */
static const struct perf_event *main_event(const struct profile *profile,
                                           const struct perf_samples *samples)
{
    const struct perf_event *best = NULL;
    FOR_EACH (event, &samples->events)
        if (event->is_certain && (!best || (is_time(profile, event) != is_time(profile, best)
                                                ? is_time(profile, event)
                                                : event->samples > best->samples)))
            best = event;
    return best;
}

static bool record_events(struct import *import, struct perf_samples *samples)
{
    FOR_EACH (event, &samples->events) {
        struct text name = text_of_string(import->profile, event->key);
        const char *unit = is_clock(name) && event->has_periods ? "nanoseconds" : "count";
        if (event->is_certain &&
            !record_metric(import, name, text_of(unit), KIND_SAMPLED, &event->metric))
            return false;
    }
    return true;
}

/* By symbol. An inlined frame has no host where the symbol table has another name for it, such as
 * f.isra.0. It then belongs to the module that has its symbol, if only one does. */
struct home {
    uint32_t module;
    bool is_one_of_many;
};

static struct home *find_homes(const struct profile *profile, const struct perf_samples *samples)
{
    struct home *homes = allocate(profile->strings.count, sizeof *homes);
    FOR_EACH (node, &samples->nodes) {
        struct home *home = &homes[node->key.symbol];
        if (!node->key.module)
            continue;
        home->is_one_of_many |= home->module && home->module != node->key.module;
        home->module = node->key.module;
    }
    return homes;
}

/* What has no symbol is kept apart by object. */
static bool name_function(struct import *import, uint32_t symbol, uint32_t module,
                          uint32_t *function)
{
    AUTO(buffer) name = {0};
    struct named_function named = {.symbol = symbol ? text_of_string(import->profile, symbol)
                                                    : text_of("[unknown]"),
                                   .module = text_of_string(import->profile, module)};
    if (!symbol && module) {
        buffer_printf(&name, "[unknown] in %.*s", TEXT_BRIEF(named.module));
        named.name = buffer_text(&name);
    }
    return record_function(import, named, function);
}

/* Leaves out the nodes that only a program's output led to, which have no children. */
static bool record_frames(struct import *import, struct perf_samples *samples)
{
    AUTO_FREE struct home *homes = find_homes(import->profile, samples);
    AUTO_FREE bool *is_used = allocate(samples->nodes.count, sizeof *is_used);
    FOR_EACH (tally, &samples->tallies)
        is_used[tally->key.node] |= samples->events.items[tally->key.event].is_certain;
    for (size_t id = 1; id < samples->nodes.count; id++)
        is_used[samples->nodes.items[id].key.parent - 1] = true;

    for (size_t id = 1; id < samples->nodes.count; id++) {
        struct perf_node_key node = samples->nodes.items[id].key;
        struct frame_key frame = {samples->nodes.items[node.parent - 1].frame,
                                  .thread = node.thread, .inlined = node.inlined,
                                  .span = node.span};
        if (!is_used[id])
            continue;
        if (node.inlined && !node.module && !homes[node.symbol].is_one_of_many)
            node.module = homes[node.symbol].module;
        if (!name_function(import, node.symbol, node.module, &frame.function))
            return false;
        samples->nodes.items[id].frame = profile_frame(import->profile, frame);
    }
    return true;
}

bool perf_samples_record(struct import *import, struct perf_samples *samples)
{
    struct profile *profile = import->profile;
    if (!record_events(import, samples) || !record_frames(import, samples))
        return false;
    uint32_t counts = profile_metric(profile, "samples", "count", KIND_SAMPLED);
    const struct perf_event *counted = main_event(profile, samples);
    if (!counted)
        return true;
    bool has_stacks = false;
    FOR_EACH (tally, &samples->tallies) {
        const struct perf_event *event = &samples->events.items[tally->key.event];
        uint32_t frame = samples->nodes.items[tally->key.node].frame;
        has_stacks |= event->has_stacks;
        if (event->is_certain)
            stack_add_cost(profile, frame, event->metric, tally->weight, tally->samples);
        if (event == counted && event->metric != counts)
            stack_add_cost(profile, frame, counts, tally->samples, tally->samples);
    }
    stacks_finish(import, has_stacks);
    profile->header.events = profile_string(profile, counted->key);
    return true;
}

void perf_samples_free(struct perf_samples *samples)
{
    table_free(&samples->events);
    table_free(&samples->nodes);
    table_free(&samples->tallies);
}
