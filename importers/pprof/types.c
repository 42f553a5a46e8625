#include "importers/pprof/types.h"

#include <sys/param.h>

static bool read_type(const struct pprof_index *index, struct text message, struct pprof_type *type)
{
    uint64_t fields[TYPE_FIELDS];
    struct text unit;
    if (!pprof_integers(index, message, fields, TYPE_FIELDS) ||
        !pprof_string(index, message, fields[TYPE_NAME], &type->name) ||
        !pprof_string(index, message, fields[TYPE_UNIT], &unit))
        return false;
    type->message = message;
    type->unit = base_unit_of(unit);
    return true;
}

static bool list_types(struct pprof_types *types, const struct pprof_index *index)
{
    struct text message;
    for (struct text rest = index->whole; pprof_take(&rest, PROFILE_SAMPLE_TYPE, &message);) {
        if (!record_check_metrics(index->import, types->count + 1) ||
            !read_type(index, message, &types->items[types->count++]))
            return false;
    }
    if (!types->count)
        return pprof_fail(index, index->whole.data, "it has no sample types");
    struct text rest = index->whole;
    types->period = (int64_t)(index->settings[PROFILE_PERIOD] & INT64_MAX);
    return !pprof_take(&rest, PROFILE_PERIOD_TYPE, &message) ||
           read_type(index, message, &types->period_type);
}

static bool survey_values(struct pprof_types *types, const struct pprof_index *index)
{
    AUTO(pprof_sample) sample = {0};
    for (struct text rest = index->whole, message; pprof_take(&rest, PROFILE_SAMPLE, &message);) {
        if (!pprof_read_sample(index, message, types->count, &sample))
            return false;
        for (size_t i = 0; i < types->count; i++) {
            int64_t value = (int64_t)sample.values.items[i];
            types->items[i].records += value > 0;
            if (value < 0 && !types->items[i].negative)
                types->items[i].negative = message.data;
        }
    }
    return true;
}

static bool has_costs(const struct pprof_type *type)
{
    return type->records && !type->negative;
}

/* A heap profile over an interval has negative values for memory in use, and its other types are
 * whole. In a difference of two profiles, none is. */
static bool check_negative(const struct pprof_types *types, const struct pprof_index *index)
{
    const char *negative = NULL;
    FOR_EACH (type, types) {
        if (has_costs(type))
            return true;
        negative = negative ?: type->negative;
    }
    return !negative || import_fail(index->import,
                                    "byte %td: a value is negative, as in a difference of "
                                    "profiles; ingest the two and use `profdb diff`",
                                    negative - index->whole.data);
}

static bool is_time(const struct pprof_type *type)
{
    return text_is(type->unit.name, "nanoseconds");
}

static bool is_clock(const struct pprof_type *type)
{
    return is_time(type) && (text_is(type->name, "cpu") || text_is(type->name, "wall"));
}

/* The first clock is `time`. A type without a name is named after its unit. */
static struct text metric_name(const struct pprof_type *type, const struct profile *profile)
{
    if (is_clock(type) && !profile_find_metric(profile, "time"))
        return text_of("time");
    if (text_is(type->name, "alloc_space"))
        return text_of("alloc");
    if (type->name.size)
        return type->name;
    return text_is(type->unit.name, "count") ? text_of("samples") : type->unit.name;
}

static bool record_type(struct pprof_type *type, const struct pprof_index *index)
{
    struct profile *profile = index->import->profile;
    struct text name = metric_name(type, profile);
    size_t known = profile->metrics.count;
    if (type->negative) {
        profile_warn(profile, 0, "left out the sample type %.*s, which has negative values",
                     TEXT_BRIEF(type->name));
        return true;
    }
    if (is_clock(type) && text_is(name, "time"))
        profile->header.clock = text_is(type->name, "cpu") ? "cpu" : "wall";
    return record_metric(index->import, name, type->unit.name, KIND_SAMPLED, &type->metric) &&
           (type->metric == known ||
            pprof_fail(index, type->message.data, "two sample types have one name"));
}

/* As in pprof: the type that the file names, or its last if it names none, or else its first. */
static const struct pprof_type *default_type(const struct pprof_types *types,
                                             const struct pprof_index *index)
{
    uint64_t name = index->settings[PROFILE_DEFAULT_TYPE];
    FOR_EACH (type, types)
        if (name && name < index->strings.count &&
            text_equal(type->name, index->strings.items[name]))
            return type;
    return name ? types->items : vector_last(types);
}

/* A ranking of zeros says nothing, so it gives way to a clock, or to the last type with costs. */
static const struct pprof_type *ranking_type(const struct pprof_types *types,
                                             const struct pprof_type *by_default)
{
    const struct pprof_type *best = by_default;
    FOR_EACH (type, types)
        if (has_costs(type) && !(has_costs(best) && (best == by_default || is_clock(best))))
            best = type;
    return best;
}

/* The default type says what kind of profile this is even where another ranks it, so that it can
 * still be added to others of its kind. */
static bool choose_ranking(const struct pprof_types *types, const struct pprof_index *index)
{
    struct profile *profile = index->import->profile;
    const struct pprof_type *by_default = default_type(types, index);
    const struct metric *metrics = profile->metrics.items;
    uint32_t kind = metrics[by_default->metric].key;
    if (by_default->negative && !import_name(index->import, by_default->name, &kind))
        return false;
    FOR_EACH (metric, &profile->metrics)
        metric->ranked_by = kind;
    record_begin(index->import,
                 profile_string(profile, metrics[ranking_type(types, by_default)->metric].key));
    return true;
}

bool pprof_read_types(struct pprof_types *types, const struct pprof_index *index)
{
    if (!list_types(types, index) || !survey_values(types, index) || !check_negative(types, index))
        return false;
    FOR_EACH (type, types)
        if (!record_type(type, index))
            return false;
    return choose_ranking(types, index);
}

/* In nanoseconds or bytes. A period without a unit of its own is taken to have the type's. */
static int64_t period_of(const struct pprof_types *types, const struct pprof_type *type)
{
    int64_t period, factor = types->period_type.message.size ? types->period_type.unit.factor
                             : types->period > 1             ? type->unit.factor
                                                             : 1;
    return __builtin_mul_overflow(types->period, factor, &period) ? INT64_MAX : period;
}

/* A heap profile that records every allocation is exact. */
void pprof_judge_types(const struct pprof_types *types, struct profile *profile)
{
    const struct metric *counted = profile_find_metric(profile, "samples")
                                       ?: profile_find_metric(profile, "sample")
                                              ?: profile_find_metric(profile, "ticks");
    FOR_EACH (type, types) {
        struct metric *metric = &profile->metrics.items[type->metric];
        int64_t period = period_of(types, type);
        if (type->negative)
            continue;
        if (counted)
            metric->samples = counted->total;
        else if (period <= 1)
            metric->kind = is_time(type) ? KIND_TIMED : KIND_EXACT;
        else if (text_is(type->unit.name, "count"))
            metric->samples = type->records;
        else
            metric->samples = MAX(metric->total / period, type->records);
    }
}
