#include "importers/jfr/samples.h"

#include "importers/common/stacks.h"
#include "importers/jfr/frames.h"

#include <inttypes.h>

/* A profile ranks by the first of these that it has. */
enum { CPU, WALL, ALLOC, METRICS };
static const struct {
    const char *name, *unit;
} metrics[METRICS] = {{"samples", "count"}, {"wall_samples", "count"}, {"alloc", "bytes"}};

enum { EXECUTION, CPU_TIME, WALL_CLOCK, NEW_BUFFER, OUTSIDE_BUFFER, THROTTLED, SOURCES };
static const struct source {
    const char *event;
    uint32_t metric;
    enum jfr_role amount; /* JFR_UNREAD if an event counts as 1 */
} sources[SOURCES] = {
    [EXECUTION] = {"jdk.ExecutionSample", CPU},
    [CPU_TIME] = {"jdk.CPUTimeSample", CPU},
    [WALL_CLOCK] = {"profiler.WallClockSample", WALL, JFR_SAMPLES},
    [NEW_BUFFER] = {"jdk.ObjectAllocationInNewTLAB", ALLOC, JFR_BUFFER_SIZE},
    [OUTSIDE_BUFFER] = {"jdk.ObjectAllocationOutsideTLAB", ALLOC, JFR_OBJECT_SIZE},
    [THROTTLED] = {"jdk.ObjectAllocationSample", ALLOC, JFR_WEIGHT},
};

/* The events of one chunk that have the same source, thread and stack. */
struct tally {
    struct tally_key {
        uint64_t source, thread, stack;
    } key;
    struct jfr_value thread, stack;
    int64_t amount, events;
};

struct census {
    TABLE(struct tally) tallies;
    const struct jfr_type *types[SOURCES]; /* NULL where the chunk has none */
    bool seen[SOURCES];
};

static void census_free(struct census *census)
{
    table_free(&census->tallies);
}

static bool count_event(struct census *census, const struct jfr_chunk *chunk, size_t source,
                        struct text body)
{
    struct jfr_record event;
    if (!jfr_take_record(chunk, &body, census->types[source], &event))
        return false;
    enum jfr_role role = sources[source].amount;
    if (role && !event.values[role].field)
        return jfr_fail(chunk, body.data, "a sample does not say how much it stands for");
    uint64_t amount = role ? event.values[role].number : 1;
    if (amount > INT64_MAX)
        return jfr_fail(chunk, body.data, "a sample stands for a negative amount");
    struct jfr_value thread = event.values[JFR_THREAD], stack = event.values[JFR_STACK];
    struct tally *tally = table_intern(
        &census->tallies, (struct tally){{source, thread.number, stack.number}, thread, stack});
    /* async-profiler may not know the buffer's size. */
    profile_count(chunk->import->profile, 0, &tally->amount,
                  (int64_t)(amount ?: event.values[JFR_OBJECT_SIZE].number & INT64_MAX));
    tally->events++;
    census->seen[source] = true;
    return true;
}

static bool take_census(struct census *census, const struct jfr_chunk *chunk)
{
    for (size_t source = 0; source < SOURCES; source++)
        census->types[source] = jfr_type_named(&chunk->metadata, sources[source].event);
    struct text rest = jfr_chunk_events(chunk);
    for (struct jfr_event event; jfr_take_event(&rest, &event);)
        for (size_t source = 0; source < SOURCES; source++)
            if (census->types[source] && census->types[source]->key == event.type &&
                !count_event(census, chunk, source, event.body))
                return false;
    return true;
}

/* Whether other events stand for the same work. The throttled samples of allocation are a few of
 * the events in and outside buffers, weighted to stand for them all. */
static bool is_redundant(const struct census *census, uint64_t source)
{
    if (source == THROTTLED)
        return census->seen[NEW_BUFFER];
    if (source == OUTSIDE_BUFFER)
        return census->seen[THROTTLED] && !census->seen[NEW_BUFFER];
    return source == CPU_TIME && census->seen[EXECUTION];
}

bool jfr_samples_add(struct jfr_samples *samples, const struct jfr_chunk *chunk)
{
    AUTO(census) census = {0};
    if (!take_census(&census, chunk))
        return false;
    FOR_EACH (tally, &census.tallies) {
        struct jfr_leaf leaf;
        if (is_redundant(&census, tally->key.source))
            continue;
        if (!jfr_find_leaf(chunk, tally->thread, tally->stack, &leaf))
            return false;
        struct jfr_cost *cost = table_intern(
            &samples->costs, (struct jfr_cost){{leaf.frame, sources[tally->key.source].metric}});
        profile_count(chunk->import->profile, 0, &cost->amount, tally->amount);
        cost->samples += tally->events;
        samples->count += tally->events;
        samples->truncated += leaf.is_truncated ? tally->events : 0;
        samples->with_gaps += leaf.has_gaps ? tally->events : 0;
    }
    return true;
}

static void warn_of_stacks(const struct jfr_samples *samples, struct profile *profile)
{
    if (samples->truncated)
        profile_warn(profile, 0,
                     "%" PRId64 " of %" PRId64 " stacks are truncated, so their outermost callers "
                     "get too little inclusive cost; record with "
                     "-XX:FlightRecorderOptions=stackdepth=2048",
                     samples->truncated, samples->count);
    if (samples->with_gaps)
        profile_warn(profile, 0,
                     "the recording lacks all or part of %" PRId64 " of %" PRId64
                     " stacks; what is missing is named [unknown]",
                     samples->with_gaps, samples->count);
}

void jfr_samples_record(const struct jfr_samples *samples, struct import *import)
{
    struct profile *profile = import->profile;
    uint32_t first = samples->costs.count ? METRICS - 1 : CPU;
    FOR_EACH (cost, &samples->costs)
        first = cost->key.metric < first ? cost->key.metric : first;
    record_begin(import, metrics[first].name);
    profile_metric(profile, metrics[first].name, metrics[first].unit, KIND_SAMPLED);
    FOR_EACH (cost, &samples->costs) {
        uint32_t metric = profile_metric(profile, metrics[cost->key.metric].name,
                                         metrics[cost->key.metric].unit, KIND_SAMPLED);
        stack_add_cost(profile, cost->key.owner, metric, cost->amount, cost->samples);
    }
    stacks_finish(import, true);
    warn_of_stacks(samples, profile);
}

void jfr_samples_free(struct jfr_samples *samples)
{
    table_free(&samples->costs);
}
