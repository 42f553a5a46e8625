#include "importers/jfr/samples.h"

#include "importers/common/stacks.h"
#include "importers/jfr/frames.h"

#include <inttypes.h>
#include <sys/param.h>

/* A profile ranks by the first of these that it has. */
enum { CPU, WALL, ALLOC, NATIVE_ALLOC, LOCK, CPU_PERIODS, WALL_PERIODS, METRICS };
static const struct {
    const char *name, *unit;
} metrics[METRICS] = {
    {"samples", "count"},         {"wall_samples", "count"},    {"alloc", "bytes"},
    {"native_alloc", "bytes"},    {"lock_time", "nanoseconds"}, {"time", "nanoseconds"},
    {"wall_time", "nanoseconds"},
};

enum {
    EXECUTION,
    CPU_TIME,
    WALL_CLOCK,
    NEW_BUFFER,
    OUTSIDE_BUFFER,
    THROTTLED,
    MALLOC,
    MONITOR,
    PARK,
    SOURCES
};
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
    [MALLOC] = {"profiler.Malloc", NATIVE_ALLOC, JFR_WEIGHT},
    [MONITOR] = {"jdk.JavaMonitorEnter", LOCK, JFR_DURATION},
    [PARK] = {"jdk.ThreadPark", LOCK, JFR_DURATION},
};

/* The events of one chunk that have the same source, thread, stack and state. */
struct tally {
    struct tally_key {
        uint64_t source, thread, stack, state;
    } key;
    struct jfr_value thread, stack, state;
    int64_t amount, events;
    int64_t periods; /* in ticks, where the events give their own */
};

/* A thread's earliest throttled sample. */
struct first_sample {
    uint64_t key; /* the thread */
    uint64_t time;
    int64_t weight;
    uint32_t tally;
};

struct census {
    TABLE(struct tally) tallies;
    TABLE(struct first_sample) firsts;
    int64_t heaviest;                      /* of the other throttled samples */
    const struct jfr_type *types[SOURCES]; /* NULL where the chunk has none */
    bool seen[SOURCES];
    bool is_from_jdk;
    bool has_wall; /* among its execution samples */
};

static void census_free(struct census *census)
{
    table_free(&census->tallies);
    table_free(&census->firsts);
}

static void note_throttled(struct census *census, struct first_sample sample)
{
    size_t known = census->firsts.count;
    struct first_sample *first = table_intern(&census->firsts, sample);
    if (census->firsts.count > known)
        return;
    census->heaviest =
        MAX(census->heaviest, sample.time < first->time ? first->weight : sample.weight);
    if (sample.time < first->time)
        *first = sample;
}

/* A thread's first sample also stands for all that it allocated before the recording began. */
static void limit_first_samples(struct census *census)
{
    FOR_EACH (first, &census->firsts)
        if (census->heaviest && first->weight > census->heaviest)
            census->tallies.items[first->tally].amount -= first->weight - census->heaviest;
}

static bool count_event(struct census *census, const struct jfr_chunk *chunk, size_t source,
                        struct text body)
{
    struct profile *profile = chunk->import->profile;
    struct jfr_record event;
    if (!jfr_take_record(chunk, &body, census->types[source], &event))
        return false;
    enum jfr_role role = sources[source].amount;
    if (role && !event.values[role].field)
        return jfr_fail(chunk, body.data, "a sample does not say how much it stands for");
    uint64_t amount = role ? event.values[role].number : 1,
             period = event.values[JFR_PERIOD].number;
    if (amount > INT64_MAX || period > INT64_MAX)
        return jfr_fail(chunk, body.data, "a sample stands for a negative amount");
    struct jfr_value thread = event.values[JFR_THREAD], stack = event.values[JFR_STACK],
                     state = event.values[JFR_STATE];
    struct tally *tally = table_intern(
        &census->tallies,
        (struct tally){{source, thread.number, stack.number, state.number}, thread, stack, state});
    /* async-profiler may not know the buffer's size. */
    profile_count(profile, 0, &tally->amount,
                  (int64_t)(amount ?: event.values[JFR_OBJECT_SIZE].number & INT64_MAX));
    profile_count(profile, 0, &tally->periods, (int64_t)period);
    tally->events++;
    census->seen[source] = true;
    if (source == THROTTLED)
        note_throttled(census,
                       (struct first_sample){thread.number, event.values[JFR_START].number,
                                             (int64_t)amount, table_id(&census->tallies, tally)});
    return import_check(chunk->import);
}

static bool take_census(struct census *census, const struct jfr_chunk *chunk)
{
    census->is_from_jdk = jfr_type_named(&chunk->metadata, "jdk.NativeMethodSample");
    /* The JDK records only long waits, and those of idle threads among them. */
    for (size_t source = 0; source < SOURCES; source++)
        if (sources[source].metric != LOCK || !census->is_from_jdk)
            census->types[source] = jfr_type_named(&chunk->metadata, sources[source].event);
    struct text rest = jfr_chunk_events(chunk);
    for (struct jfr_event event; jfr_take_event(&rest, &event);)
        for (size_t source = 0; source < SOURCES; source++)
            if (census->types[source] && census->types[source]->key == event.type &&
                !count_event(census, chunk, source, event.body))
                return false;
    limit_first_samples(census);
    return true;
}

static bool has_state(const struct jfr_chunk *chunk, const struct tally *tally, const char *state)
{
    AUTO(buffer) name = {0};
    jfr_add_text(chunk, tally->state, &name);
    return tally->key.source == EXECUTION && text_is(buffer_text(&name), state);
}

/* async-profiler may write samples of the wall clock as execution samples. Those of the CPU then
 * have STATE_DEFAULT. The JDK's, and those of the CPU before version 3, have STATE_RUNNABLE. */
static bool has_wall(const struct census *census, const struct jfr_chunk *chunk)
{
    FOR_EACH (tally, &census->tallies)
        if (has_state(chunk, tally, "STATE_DEFAULT") ||
            (!census->is_from_jdk && has_state(chunk, tally, "STATE_SLEEPING")))
            return true;
    return false;
}

/* Whether other events stand for the same work. The throttled samples of allocation are a few of
 * the events in and outside buffers, weighted to stand for them all. Of the JDK's two samplers,
 * only that of CPU time sees native code. */
static bool is_redundant(const struct census *census, uint64_t source)
{
    if (source == THROTTLED)
        return census->seen[NEW_BUFFER];
    if (source == OUTSIDE_BUFFER)
        return census->seen[THROTTLED] && !census->seen[NEW_BUFFER];
    return source == EXECUTION && census->seen[CPU_TIME];
}

static int64_t nanoseconds(const struct jfr_chunk *chunk, int64_t ticks)
{
    return chunk->ticks_per_second
               ? round_figure(chunk->import, (double)ticks * 1e9 / (double)chunk->ticks_per_second)
               : 0;
}

static void add_cost(struct jfr_samples *samples, struct profile *profile, struct jfr_cost cost)
{
    struct jfr_cost *sum = table_intern(&samples->costs, (struct jfr_cost){cost.key});
    profile_count(profile, 0, &sum->amount, cost.amount);
    sum->samples += cost.samples;
}

static void add_periods(struct jfr_samples *samples, const struct jfr_chunk *chunk,
                        const struct tally *tally, struct cost_key key)
{
    int64_t period =
        key.metric == CPU ? samples->settings.cpu_period : samples->settings.wall_period;
    int64_t time = tally->key.source == CPU_TIME
                       ? nanoseconds(chunk, tally->periods)
                       : round_figure(chunk->import, (double)tally->amount * (double)period);
    key.metric = key.metric == CPU ? CPU_PERIODS : WALL_PERIODS;
    samples->partial |= time ? 0 : 1U << key.metric;
    add_cost(samples, chunk->import->profile, (struct jfr_cost){key, time, tally->events});
}

static bool add_tally(struct jfr_samples *samples, const struct census *census,
                      const struct jfr_chunk *chunk, const struct tally *tally)
{
    struct jfr_leaf leaf;
    if (!jfr_find_leaf(chunk, tally->thread, tally->stack, &leaf))
        return false;
    bool is_wall = tally->key.source == EXECUTION && census->has_wall &&
                   !has_state(chunk, tally, "STATE_DEFAULT");
    struct cost_key key = {leaf.frame, is_wall ? WALL : sources[tally->key.source].metric};
    int64_t amount = key.metric == LOCK ? nanoseconds(chunk, tally->amount) : tally->amount;
    add_cost(samples, chunk->import->profile, (struct jfr_cost){key, amount, tally->events});
    if (key.metric == CPU || key.metric == WALL)
        add_periods(samples, chunk, tally, key);
    leaf.is_truncated |= samples->settings.depth && leaf.depth >= (uint64_t)samples->settings.depth;
    samples->count += tally->events;
    samples->truncated += leaf.is_truncated ? tally->events : 0;
    samples->with_gaps += leaf.has_gaps ? tally->events : 0;
    return true;
}

/* For a chunk without samples. */
static void name_unread_event(struct jfr_samples *samples, const struct jfr_chunk *chunk)
{
    struct text rest = jfr_chunk_events(chunk);
    for (struct jfr_event event; !samples->unread.size && jfr_take_event(&rest, &event);) {
        const struct jfr_type *type = table_find(&chunk->metadata.types, event.type);
        if (type && event.type > JFR_CONSTANTS_EVENT &&
            !text_starts(text_of(type->name), "jdk.Active"))
            for (size_t i = 0; i < type->field_count && !samples->unread.size; i++)
                if (chunk->metadata.fields.items[type->first_field + i].role == JFR_STACK)
                    buffer_add(&samples->unread, type->name);
    }
}

bool jfr_samples_add(struct jfr_samples *samples, const struct jfr_chunk *chunk)
{
    AUTO(census) census = {0};
    if (!jfr_read_settings(chunk, &samples->settings) || !take_census(&census, chunk))
        return false;
    census.has_wall = samples->settings.wall_period || has_wall(&census, chunk);
    if (!census.tallies.count)
        name_unread_event(samples, chunk);
    FOR_EACH (tally, &census.tallies)
        if (!is_redundant(&census, tally->key.source) && !add_tally(samples, &census, chunk, tally))
            return false;
    return true;
}

static void warn_of_stacks(const struct jfr_samples *samples, struct profile *profile)
{
    if (samples->truncated)
        profile_warn(
            profile, 0,
            "%" PRId64 " of %" PRId64 " stacks are truncated, so their outermost callers "
            "get too little inclusive cost; record with "
            "-XX:FlightRecorderOptions=stackdepth=2048, or a higher jstackdepth in async-profiler",
            samples->truncated, samples->count);
    if (!samples->count && samples->unread.size)
        profile_warn(profile, 0,
                     "the recording has no samples, only events that profdb does not read, such as "
                     "%.*s; record with settings=profile",
                     TEXT_BRIEF(buffer_text(&samples->unread)));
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
        if (samples->partial >> cost->key.metric & 1)
            continue;
        if (cost->key.metric == CPU_PERIODS)
            profile->header.clock = "cpu";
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
    buffer_free(&samples->unread);
}
