#include "profile/results.h"

#include "base/bounds.h"
#include "profile/units.h"

#include <math.h>

struct measure_unit {
    uint64_t key;
    const char *unit;
};

static const struct known_measure {
    const char *name, *unit;
    double allowance;
} known_measures[] = {
    {"wall", "nanoseconds", 5}, {"cpu", "nanoseconds", 5},   {"peak_rss", "bytes", 5},
    {"alloc", "bytes", 1},      {"allocations", "count", 1}, {NULL, NULL, NAN},
};

static const struct known_measure *known_measure(struct text name)
{
    const struct known_measure *known = known_measures;
    while (known->name && !text_is(name, known->name))
        known++;
    return known;
}

double usual_allowance(const char *measure)
{
    return known_measure(text_of(measure))->allowance;
}

static const char *keep(struct results *results, struct text text)
{
    return text.size ? arena_copy(&results->arena, text.data, text.size) : "";
}

static bool is_name(struct text name)
{
    return name.size <= LIMIT_NAME_MIB * MEBIBYTE &&
           (!name.size || !memchr(name.data, 0, name.size));
}

bool results_add(struct results *results, struct repeat repeat, struct error *error)
{
    struct base_unit unit = base_unit_of(repeat.unit);
    double value = repeat.value * (double)unit.factor;
    if (!is_name(repeat.benchmark) || !is_name(repeat.group) || !is_name(repeat.measure) ||
        !is_name(repeat.unit))
        return fail(error, "a name holds a NUL byte, or is longer than %d MiB", LIMIT_NAME_MIB);
    if (!isfinite(value) || value < 0)
        return fail(error, "%.*s is %g, and not a number of 0 or more", TEXT_BRIEF(repeat.measure),
                    value);
    uint64_t measure = text_digest(repeat.measure);
    struct measure_unit *own = table_intern(&results->measures, (struct measure_unit){measure});
    own->unit = own->unit ?: known_measure(repeat.measure)->unit ?: keep(results, unit.name);
    if (!text_is(unit.name, own->unit))
        return fail(error, "%.*s is measured in %.200s, and so cannot be in %.*s",
                    TEXT_BRIEF(repeat.measure), own->unit, TEXT_BRIEF(unit.name));

    enum { MIXER = 31 };
    uint64_t benchmark = text_digest(repeat.benchmark) * MIXER + text_digest(repeat.group);
    struct result *result =
        table_intern(&results->list, (struct result){benchmark * MIXER + measure});
    if (!result->unit)
        *result =
            (struct result){result->key, keep(results, repeat.benchmark),
                            keep(results, repeat.measure), own->unit, keep(results, repeat.group)};
    vector_push(&result->repeats, value);
    return true;
}

bool results_add_text(struct results *results, const char *text, struct error *error)
{
    struct text value = text_of(text), name = text_take_until(&value, "=");
    char *unit;
    double number = strtod(value.data, &unit);
    if (unit == value.data || strpbrk(unit, "0123456789,."))
        return fail(error, "'%s' is not a number with a unit, such as 0.21s or 1.2MiB", value.data);
    return results_add(results, (struct repeat){.measure = name, text_trim(text_of(unit)), number},
                       error);
}

static bool add_repeats(struct results *results, const struct result *result, const char *benchmark,
                        const char *group, struct error *error)
{
    FOR_EACH (value, &result->repeats)
        if (!results_add(results,
                         (struct repeat){text_of(benchmark), text_of(result->measure),
                                         text_of(result->unit), *value, text_of(group)},
                         error))
            return false;
    return true;
}

bool results_take(struct results *results, struct results *more, struct error *error)
{
    AUTO(results) taken = *more;
    *more = (struct results){0};
    results->work += taken.work;
    FOR_EACH (result, &taken.list)
        if (!add_repeats(results, result, result->benchmark, result->group, error))
            return false;
    return true;
}

struct benchmark_name {
    uint64_t key;
    const char *group; /* the first that has it */
    bool is_shared;
};

bool results_tell_apart(struct results *results, struct error *error)
{
    AUTO(results) grouped = *results;
    *results = (struct results){.work = grouped.work};
    TABLE(struct benchmark_name) names = {0};
    FOR_EACH (result, &grouped.list) {
        struct benchmark_name own = {text_digest(text_of(result->benchmark)), result->group};
        if (*result->group) {
            struct benchmark_name *name = table_intern(&names, own);
            name->is_shared |= !same_string(name->group, result->group);
        }
    }
    bool ok = true;
    FOR_EACH (result, &grouped.list) {
        const char *own = result->benchmark;
        const struct benchmark_name *name = table_find(&names, text_digest(text_of(own)));
        if (*result->group && name->is_shared)
            own = arena_printf(&grouped.arena, "%s (%s)", own, result->group);
        ok = ok && add_repeats(results, result, own, "", error);
    }
    table_free(&names);
    return ok;
}

void results_free(struct results *results)
{
    FOR_EACH (result, &results->list)
        free(result->repeats.items);
    table_free(&results->list);
    table_free(&results->measures);
    arena_free(&results->arena);
    *results = (struct results){0};
}
