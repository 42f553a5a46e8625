/* Testing each function's scaled cost, and what the scale itself says. */
#include "compare/model/judgement.h"

#include <math.h>

/* A cost that moves this many times less than the scale does not follow the input. */
enum { STEADIER = 100 };

/* The usual bar allows for thousands of functions. Only a few can each move this share of the
 * total, so for them it is enough that chance would do so once in a hundred times. */
#define DOMINANT_SHARE 0.1
#define BAR_FOR_DOMINANT 2.33

static double cost_in(const struct judgement *judgement, struct node_figures figures)
{
    return judgement->rules.inclusive ? figures.inclusive : figures.self;
}

static bool measure_cost(const struct judgement *judgement, uint32_t node, bool is_scaled,
                         struct ratio *ratio)
{
    struct observation *next = judgement->members->observations;
    FOR_EACH (member, &judgement->members->list) {
        double rate = member->snapshot->samples_per_unit;
        double samples = rate * cost_in(judgement, snapshot_node(member->snapshot, node));
        *next++ =
            (struct observation){samples, rate * (is_scaled ? member->cost_scale : 1), samples};
    }
    return ratio_measure(ratio, judgement->members);
}

static bool is_called_equally(const struct members *members, uint32_t node)
{
    double calls = -1;
    FOR_EACH (member, &members->list) {
        if (member->side == NO_SIDE)
            continue;
        double own = snapshot_node(member->snapshot, node).calls;
        if (calls >= 0 && own != calls)
            return false;
        calls = own;
    }
    return true;
}

/* Whether a function's cost stayed as it was while the scale moved, over the series or between the
 * sides. `scaled` is how it moved over the scale. */
static bool is_fixed(const struct judgement *judgement, const struct ratio *scaled)
{
    const double *cost = judgement->nodes[scaled->owner].cost;
    struct ratio counted;
    if (judgement->scaling.method != NORMALIZE_MEDIAN || !judgement->scaling.has_calls ||
        judgement->noise.kind != KIND_EXACT || lesser(cost[BASE], cost[NEW]) <= 0 ||
        !measure_cost(judgement, scaled->owner, false, &counted))
        return false;
    bool in_series = judgement->noise.steps >= STEPS_TO_LEARN &&
                     counted.own.freedom >= STEPS_TO_LEARN / 2.0 &&
                     STEADIER * sqrt(counted.own.value) < sqrt(scaled->own.value);
    return in_series || (is_called_equally(judgement->members, scaled->owner) &&
                         STEADIER * fabs(counted.shift) < fabs(scaled->shift));
}

/* Scaling by the median has taken it out already. */
static double common_shift(const struct judgement *judgement, const struct ratio *family,
                           size_t count)
{
    if (judgement->scaling.method == NORMALIZE_MEDIAN || !count)
        return 0;
    AUTO_FREE double *shifts = allocate(count, sizeof *shifts);
    for (size_t i = 0; i < count; i++)
        shifts[i] = family[i].shift;
    return median(shifts, count);
}

static void test_dominant_costs(struct judgement *judgement, struct ratio *family, size_t count,
                                struct noise_rules rules)
{
    double large =
        DOMINANT_SHARE * fmin(judgement->totals[BASE], judgement->totals[NEW] / judgement->scale);
    rules.bar = score_for_many(BAR_FOR_DOMINANT, judgement->rules.comparisons ?: 1);
    noise_judge(family, count, rules);
    for (const struct ratio *ratio = family; ratio < family + count; ratio++) {
        struct finding *finding = &judgement->nodes[ratio->owner];
        double seen = finding->cost[NEW] - finding->cost[BASE];
        finding->least_rise =
            fmin(finding->least_rise, fmax(large, finding->cost[BASE] * expm1(ratio->least)));
        if (fabs(seen) >= large && fabs(ratio->score) >= rules.bar)
            finding->change = seen;
    }
}

void test_costs(struct judgement *judgement)
{
    AUTO_FREE struct ratio *family = allocate(judgement->node_count, sizeof *family);
    size_t count = 0;
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        struct finding *finding = &judgement->nodes[node];
        if (is_negligible(judgement, finding->cost)) {
            if (judgement->noise.is_deterministic)
                finding->change = finding->cost[NEW] - finding->cost[BASE];
            continue;
        }
        family[count] =
            (struct ratio){node, .doubt = judgement->scaling.mix * judgement->scaling.mix / 2};
        if (!measure_cost(judgement, node, true, &family[count]))
            continue;
        finding->is_fixed = is_fixed(judgement, &family[count]);
        count += !finding->is_fixed; /* over the scale, it would pass for noise */
    }
    struct noise_rules rules = judgement->noise;
    rules.common_shift = common_shift(judgement, family, count);
    noise_judge(family, count, rules);
    for (const struct ratio *ratio = family; ratio < family + count; ratio++) {
        struct finding *finding = &judgement->nodes[ratio->owner];
        finding->score = ratio->score;
        finding->least_rise = finding->cost[BASE] * expm1(ratio->least);
        if (fabs(ratio->score) >= judgement->noise.bar)
            finding->change = finding->cost[NEW] - finding->cost[BASE];
    }
    /* Inclusive costs overlap, so any number of them can be that large. */
    if (rules.kind != KIND_EXACT && !judgement->rules.inclusive)
        test_dominant_costs(judgement, family, count, rules);
}

/* With call counts it is the cost of a typical call. Without, it is the scale, which stands out
 * only in a series whose runs all do the same work. */
static bool measure_spread(const struct judgement *judgement, struct ratio *spread)
{
    struct observation *next = judgement->members->observations;
    FOR_EACH (member, &judgement->members->list) {
        double level = judgement->scaling.has_calls ? member->call_cost : member->cost_scale;
        bool can_tell = member->whole->has_calls || !judgement->scaling.has_calls;
        *next++ = (struct observation){MANY_EVENTS * level, can_tell, MANY_EVENTS};
    }
    return ratio_measure(spread, judgement->members);
}

static bool is_real(const struct judgement *judgement, const struct ratio *spread)
{
    const struct noise_rules *noise = &judgement->noise;
    double size = fabs(spread->shift);
    if (judgement->scaling.has_calls && size <= noise->bar * judgement->scaling.call_cost_error)
        return false;
    if (noise->steps < STEPS_TO_LEARN) /* a time also follows the machine */
        return judgement->scaling.has_calls && noise->kind == KIND_EXACT;
    return stands_out(spread, judgement->members, noise->bar);
}

void test_spread(struct judgement *judgement)
{
    struct ratio spread;
    if (judgement->scaling.method != NORMALIZE_MEDIAN || !measure_spread(judgement, &spread) ||
        !is_real(judgement, &spread))
        return;
    double factor = judgement->spread = exp(spread.shift);
    judgement->scale /= factor;
    for (struct finding *finding = judgement->nodes;
         finding < judgement->nodes + judgement->node_count; finding++) {
        finding->change = (finding->cost[BASE] + finding->change) * factor - finding->cost[BASE];
        finding->cost[NEW] *= factor;
    }
}

static void judge_fixed_cost(struct judgement *judgement, uint32_t node,
                             const struct ratio *counted)
{
    struct finding *finding = &judgement->nodes[node];
    *finding = (struct finding){.is_fixed = true};
    FOR_EACH (member, &judgement->members->list) {
        if (member->side == NO_SIDE)
            continue;
        struct node_figures figures = snapshot_node(member->snapshot, node);
        finding->cost[member->side] += member->weight * cost_in(judgement, figures);
        finding->self[member->side] += member->weight * figures.self;
        finding->calls[member->side] += member->weight * figures.calls;
    }
    if (judgement->noise.steps < STEPS_TO_LEARN)
        return;
    double deviation = sqrt(counted->own.value * judgement->noise.sides);
    finding->least_rise = finding->cost[BASE] *
                          expm1(t_of_score(judgement->noise.bar, counted->own.freedom) * deviation);
    if (!stands_out(counted, judgement->members, judgement->noise.bar))
        return;
    finding->change = finding->cost[NEW] - finding->cost[BASE];
    finding->score = score_of_t(counted->shift / deviation, counted->own.freedom);
}

void test_fixed_costs(struct judgement *judgement)
{
    struct ratio counted;
    for (uint32_t node = 1; node < judgement->node_count; node++)
        if (judgement->nodes[node].is_fixed && measure_cost(judgement, node, false, &counted))
            judge_fixed_cost(judgement, node, &counted);
}
