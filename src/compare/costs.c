/* Testing each function's scaled cost, and what the scale itself says. */
#include "compare/judgement.h"

#include <math.h>

static void observe_cost(const struct judgement *judgement, uint32_t node,
                         struct observation *observations)
{
    FOR_EACH (member, &judgement->members->list) {
        struct node_figures figures = snapshot_node(member->snapshot, node);
        double rate = member->snapshot->samples_per_unit;
        double samples = rate * (judgement->rules.inclusive ? figures.inclusive : figures.self);
        *observations++ = (struct observation){samples, rate * member->cost_scale, samples};
    }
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

void test_costs(struct judgement *judgement)
{
    AUTO_FREE struct observation *observations =
        allocate(judgement->members->list.count, sizeof *observations);
    AUTO_FREE struct ratio *family = allocate(judgement->node_count, sizeof *family);
    size_t count = 0;
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        struct finding *finding = &judgement->nodes[node];
        if (is_negligible(judgement, finding->cost)) {
            if (judgement->noise.is_deterministic)
                finding->change = finding->cost[NEW] - finding->cost[BASE];
            continue;
        }
        observe_cost(judgement, node, observations);
        family[count] =
            (struct ratio){node, .doubt = judgement->scaling.mix * judgement->scaling.mix / 2};
        count += ratio_measure(&family[count], judgement->members, observations);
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
}

/* With call counts it is the cost of a typical call. Without, it is the scale, which stands out
 * only in a series whose runs all do the same work. */
static bool measure_spread(const struct judgement *judgement, struct ratio *spread)
{
    const double many = 1e9; /* events: it is a median, whose noise is all between runs */
    AUTO_FREE struct observation *observations =
        allocate(judgement->members->list.count, sizeof *observations);
    struct observation *next = observations;
    FOR_EACH (member, &judgement->members->list) {
        double level = judgement->scaling.has_calls ? member->call_cost : member->cost_scale;
        bool can_tell = member->whole->has_calls || !judgement->scaling.has_calls;
        *next++ = (struct observation){many * level, can_tell, many};
    }
    return ratio_measure(spread, judgement->members, observations);
}

static bool is_real(const struct judgement *judgement, const struct ratio *spread)
{
    const struct noise_rules *noise = &judgement->noise;
    double size = fabs(spread->shift);
    if (judgement->scaling.has_calls && size <= noise->bar * judgement->scaling.call_cost_error)
        return false;
    if (noise->steps < STEPS_TO_LEARN) /* a time also follows the machine */
        return judgement->scaling.has_calls && noise->kind == KIND_EXACT;
    return spread->own.freedom > 0 && size > t_of_score(noise->bar, spread->own.freedom) *
                                                 sqrt(spread->own.value * noise->sides);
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
