#include "compare/net.h"

#include <math.h>

/* Typical is the median, if each function counts by its cost. */
double least_detectable(const struct judgement *judgement)
{
    AUTO_FREE struct vote *votes = allocate(judgement->node_count, sizeof *votes);
    double total = judgement->totals[BASE];
    size_t count = 0;
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        const struct measure *measure = judged_cost(judgement, &judgement->nodes[node]);
        double cost = measure->cost[BASE];
        if (cost > 0 && !is_negligible(judgement, measure->cost))
            votes[count++] =
                (struct vote){fmax(measure->least, least_counted(judgement->rules, cost, total)),
                              lesser(cost / total, tuning.largest_vote / 2)};
    }
    double least =
        count && !judgement->is_thin ? percent_of(weighted_median(votes, count), total) : NAN;
    return isfinite(least) ? least : NAN;
}

/* Sums over the functions, in the metric's unit. */
struct sums_of_changes {
    double open, accepted, ignored;
    double measured; /* `open` before any test or scale */
    double spread;   /* the sure part of `open`, without the rises that have a verdict */
    double cost;     /* on the new side */
    double doubt;    /* the squares of the margins */
};

static struct sums_of_changes add_up(const struct judgement *judgement, const struct naming *names)
{
    struct sums_of_changes sums = {0};
    bool has_price = stands_out(judgement, judgement->price.chance);
    for (uint32_t node = 0; node < judgement->node_count; node++) {
        const struct finding *finding = &judgement->nodes[node];
        bool is_noise = finding->verdict == MOVED && judgement->kind != KIND_EXACT;
        double change = is_noise ? 0 : added_change(finding);
        if (names && is_ignored(names, node)) {
            sums.ignored += change;
        } else if (finding->verdict == ACCEPTED) {
            sums.accepted += change;
        } else {
            bool has_verdict = finding->verdict <= SUSPECT && !judgement->rules.inclusive;
            sums.open += change;
            sums.measured += finding->measured;
            sums.spread += !has_verdict && (change < 0 || has_price || is_sure(judgement, finding))
                               ? change
                               : 0;
            sums.cost += finding->self.cost[BASE] + change;
            sums.doubt += finding->self.margin * finding->self.margin;
        }
    }
    return sums;
}

struct net net_of(const struct judgement *judgement, const struct naming *names)
{
    const struct judge_rules *rules = &judgement->rules;
    const struct effect *price = &judgement->price;
    if (!judgement->has_self)
        return (struct net){NAN, NAN, NAN, .may_be_slower = true, .spread_verdict = UNCHANGED};
    struct sums_of_changes sums = add_up(judgement, names);

    /* A factor that is common to all may hide in its noise, even if it does not stand out. */
    double total = judgement->totals[BASE], margin = sqrt(sums.doubt);
    double hidden = effect_is_real(price) ? 0 : price->shift, unsure = effect_margin(price);
    double low = sums.open - hypot(margin, sums.cost * lesser(expm1(hidden - unsure), 0)),
           high = sums.open + hypot(margin, sums.cost * greater(expm1(hidden + unsure), 0));
    double least_spread = total * rules->least_spread / 100;
    enum verdict spread_verdict = UNCHANGED;
    if (sums.spread > (effect_is_real(price) ? 0 : margin) && sums.spread >= least_spread)
        spread_verdict = judgement->is_thin ? SUSPECT : REGRESSED;

    /* The interval covers both, and the net is the one that was measured. */
    if (judgement->has_two_readings) {
        low = lesser(low, sums.measured);
        high = greater(high, sums.measured);
        sums.spread += sums.measured - sums.open;
        sums.open = sums.measured;
        if (spread_verdict == UNCHANGED && sums.spread > 0 && sums.spread >= least_spread)
            spread_verdict = SUSPECT;
    }
    if (judgement->is_partial) { /* what it lost may have cost anything */
        sums.open = greater(sums.open, 0);
        high = greater(high, sums.open);
    }
    bool is_allowed = rules->allowed > 0 && sums.open <= total * rules->allowed / 100;
    /* Where no step tells the noise, a rise is shown only as far as its whole interval is. */
    double least = total * rules->min_impact / 100, shown = judgement->is_thin ? low : sums.open;
    return (struct net){.all = percent_of(sums.open + sums.accepted, total),
                        .low = percent_of(greater(low + sums.accepted, -total), total),
                        .high = percent_of(high + sums.accepted, total),
                        .accepted = percent_of(sums.accepted, total),
                        .ignored = percent_of(sums.ignored, total),
                        .spread = percent_of(sums.spread, total),
                        .spread_verdict = spread_verdict,
                        .is_slower = !is_allowed && shown > 0 && shown >= least,
                        .may_be_slower =
                            judgement->is_partial || (!is_allowed && high > 0 && high >= least)};
}
