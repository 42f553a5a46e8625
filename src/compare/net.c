#include "compare/net.h"

#include <math.h>

/* The hot functions are the costliest, up to this many, or until they have this share of the cost.
 */
enum { TYPICAL_HOT = 20, HOT_PERCENT = 90 };

static double least_seen(const struct judgement *judgement, const struct finding *finding)
{
    return fmax(finding->least_rise,
                least_counted(judgement->rules, finding->cost[BASE], judgement->totals[BASE]));
}

static double least_hot_cost(double *costs, size_t count)
{
    double all = 0, hot = 0, least = 0;
    for (size_t i = 0; i < count; i++)
        all += costs[i];
    if (count > TYPICAL_HOT) {
        least_of_largest(costs, count, TYPICAL_HOT); /* which leaves those at the end */
        costs += count - TYPICAL_HOT;
        count = TYPICAL_HOT;
    }
    for (size_t rank = 1; rank <= TYPICAL_HOT && 100 * hot < HOT_PERCENT * all; rank++)
        hot += least = least_of_largest(costs, count, rank);
    return least;
}

static double find_detectable(const struct judgement *judgement)
{
    AUTO_FREE double *figures = allocate(judgement->node_count, sizeof *figures);
    size_t count = 0;
    for (uint32_t node = 1; node < judgement->node_count; node++)
        if (judgement->nodes[node].cost[BASE] > 0)
            figures[count++] = judgement->nodes[node].cost[BASE];
    if (judgement->is_thin || !count)
        return NAN;
    double least_hot = least_hot_cost(figures, count);
    count = 0;
    for (uint32_t node = 1; node < judgement->node_count; node++)
        if (judgement->nodes[node].cost[BASE] >= least_hot)
            figures[count++] = least_seen(judgement, &judgement->nodes[node]);
    return median(figures, count);
}

/* Floors that a user has raised to let a function pass must not send it to the spread instead. */
static bool has_a_verdict_of_its_own(const struct judgement *judgement,
                                     const struct finding *finding)
{
    const struct judge_rules usual = {.threshold = -1, .min_impact = USUAL_MIN_IMPACT};
    return finding->verdict <= ACCEPTED ||
           (!finding->is_notable && judgement->spread == 1 &&
            finding->change >= least_counted(usual, finding->cost[BASE], judgement->totals[BASE]));
}

struct net net_of(const struct judgement *judgement, const struct naming *names)
{
    const struct judge_rules *rules = &judgement->rules;
    double percent = 100 / judgement->totals[BASE];
    struct net net = {.detectable = percent * find_detectable(judgement)};
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        const struct finding *finding = &judgement->nodes[node];
        if (finding->change == 0 || (names && is_ignored(names, node)))
            continue;
        net.all += percent * finding->change;
        net.open += finding->verdict == ACCEPTED ? 0 : percent * finding->change;
        net.spread += has_a_verdict_of_its_own(judgement, finding) ? 0 : percent * finding->change;
    }
    net.is_slower = !judgement->is_thin && net.open > 0 && net.open >= rules->min_impact;
    net.is_spread_thinly =
        !judgement->is_thin &&
        net.spread >= fmax(LARGE_IMPACT, fmax(rules->min_impact, rules->threshold));
    return net;
}
