/* Testing each function's cost beside the others', and what all of them have in common. */
#include "base/sort.h"
#include "compare/model/judgement.h"

#include <math.h>

struct noise assumed_noise(const struct judgement *judgement, bool is_counted_exactly)
{
    if (judgement->is_exact)
        return (struct noise){0};
    return (struct noise){1, tuning.spread * tuning.spread, tuning.freedom, !is_counted_exactly};
}

void weigh_evidence(struct measure *measure, const struct effect *effect)
{
    if (effect->chance >= measure->chance)
        return;
    measure->chance = effect->chance;
    measure->score = effect->score;
}

/* Whether the reading without the scale is the one to go by: it is far steadier, or about as steady
 * and shows far less. A cost that follows the input may come out equal by accident. */
static bool prefers_counted(const struct effect *scaled, const struct effect *counted)
{
    double steadier = tuning.steadier * tuning.steadier;
    if (scaled->own.value > steadier * counted->own.value)
        return true;
    return counted->own.value <= tuning.stray * tuning.stray * scaled->own.value &&
           fabs(counted->shift) * tuning.steadier < fabs(scaled->shift);
}

void test_over_scale(const struct judgement *judgement, struct family *family,
                     struct observer counted)
{
    family_learn(family);
    family_test(family, (1 - tuning.whole_stake) /
                            (judgement->has_calls && judgement->workload != WORKLOAD_SAME ? 3 : 2));
    if (!may_be_other_work(judgement))
        return;
    family->observer = counted;
    FOR_EACH (effect, &family->effects) {
        struct effect other = *effect;
        effect_test(&other, family);
        if (prefers_counted(effect, &other))
            *effect = other;
    }
}

struct costing {
    bool inclusive, scaled;
};

static void observe_cost(const void *context, uint32_t node, const struct member *member,
                         struct observation *observation)
{
    const struct costing *costing = context;
    struct node_figures figures = snapshot_node(member->snapshot, node);
    double rate = member->snapshot->samples_per_unit;
    *observation =
        (struct observation){rate * (costing->inclusive ? figures.inclusive : figures.self),
                             rate * (costing->scaled ? scale_of(member) : 1)};
}

static struct measure *measure_of(struct judgement *judgement, uint32_t node, bool inclusive)
{
    return inclusive ? &judgement->nodes[node].inclusive : &judgement->nodes[node].self;
}

static struct noise test_measures(struct judgement *judgement, bool inclusive)
{
    const struct costing scaled = {inclusive, true}, counted = {inclusive, false};
    AUTO(family)
    family = family_new(judgement->members, (struct observer){observe_cost, &scaled},
                        assumed_noise(judgement, judgement->kind == KIND_EXACT));
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        struct measure *measure = measure_of(judgement, node, inclusive);
        if (!is_negligible(judgement, measure->cost))
            family_add(&family, node, measure->cost[BASE] + measure->cost[NEW]);
        else if (judgement->is_exact)
            measure->change = measure->cost[NEW] - measure->cost[BASE];
    }
    test_over_scale(judgement, &family, (struct observer){observe_cost, &counted});
    FOR_EACH (effect, &family.effects) {
        struct measure *measure = measure_of(judgement, effect->owner, inclusive);
        double higher = greater(effect->level[BASE], effect->level[NEW]);
        memcpy(measure->cost, effect->level, sizeof effect->level);
        if (judgement->is_exact || effect_is_real(effect))
            measure->change = effect->level[NEW] - effect->level[BASE];
        measure->least = higher * effect->least;
        measure->margin = lesser(higher * effect_margin(effect),
                                 measure->change != 0 ? fabs(measure->change) : higher);
        weigh_evidence(measure, effect);
    }
    return family.noise;
}

void test_costs(struct judgement *judgement)
{
    judgement->noise = test_measures(judgement, false);
    if (judgement->has_inclusive)
        test_measures(judgement, true);
}

static double growth_of(const double cost[SIDES])
{
    return cost[NEW] - cost[BASE];
}

/* As much of `amount` as lies between 0 and `most`. */
static double within(double amount, double most)
{
    return middle_of(0, amount, most);
}

static int cheapest_first(const void *judgement, uint32_t a, uint32_t b)
{
    const struct finding *nodes = ((const struct judgement *)judgement)->nodes;
    const double *one = nodes[a].inclusive.cost, *other = nodes[b].inclusive.cost;
    return COMPARE(one[BASE] + one[NEW], other[BASE] + other[NEW]) ?: COMPARE(a, b);
}

/* What a function's callees have gained. One that only came from another caller has gained nothing.
 */
struct gain {
    double all;
    double found; /* the part that is a real change of some function at or below it */
};

static struct gain gain_of(const struct judgement *judgement, const struct gain *gains,
                           uint32_t node)
{
    const struct finding *finding = &judgement->nodes[node];
    struct gain gain = {growth_of(finding->self.cost), finding->self.change};
    FOR_EACH_CALLEE (arc, judgement->graph, node) {
        uint32_t callee = graph_ends(judgement->graph, arc).callee;
        const struct measure *below = &judgement->nodes[callee].inclusive;
        /* One that costs just as much may come later, and will find its own change then. */
        bool is_tied = below->cost[BASE] == finding->inclusive.cost[BASE] &&
                       below->cost[NEW] == finding->inclusive.cost[NEW] && callee > node;
        gain.all += within(growth_of(judgement->arcs[arc].inclusive), gains[callee].all);
        gain.found += within(growth_of(judgement->arcs[arc].inclusive),
                             is_tied ? below->change : gains[callee].found);
    }
    return gain;
}

/* Each change is found once, at the lowest function that shows it. Most callees cost less than
 * their callers, and so come first. For those that have other callers too, there is a round before.
 */
void test_subtrees(struct judgement *judgement)
{
    AUTO_FREE struct gain *gains = allocate(judgement->node_count, sizeof *gains);
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){judgement->node_count, judgement, .compare = cheapest_first});
    for (size_t node = 0; node < judgement->node_count; node++)
        gains[node] = (struct gain){growth_of(judgement->nodes[node].inclusive.cost),
                                    judgement->nodes[node].self.change};
    for (size_t i = 0; i < judgement->node_count; i++)
        gains[order[i]].found = gain_of(judgement, gains, order[i]).found;
    for (size_t i = 0; i < judgement->node_count; i++) {
        struct finding *finding = &judgement->nodes[order[i]];
        struct gain gain = gain_of(judgement, gains, order[i]);
        double rest = growth_of(finding->inclusive.cost) - gain.found;
        if (finding->inclusive.change * rest > 0 && fabs(rest) > finding->inclusive.margin &&
            (gain.all - gain.found) / rest > 0.5)
            gain.found += finding->beneath = rest;
        gains[order[i]] = gain;
    }
}

static void observe_price(const void *context, uint32_t owner, const struct member *member,
                          struct observation *observation)
{
    (void)context, (void)owner;
    *observation = observation_of_factor(member->price);
}

/* All that the real changes leave unexplained, so that no rise falls between their tests and this.
 */
static void observe_rest(const void *context, uint32_t owner, const struct member *member,
                         struct observation *observation)
{
    (void)owner;
    const struct judgement *judgement = context;
    double rest = 0, rate = member->snapshot->samples_per_unit;
    for (uint32_t node = 1; node < judgement->node_count; node++)
        rest += judgement->nodes[node].self.change == 0 ? snapshot_node(member->snapshot, node).self
                                                        : 0;
    *observation = (struct observation){rate * rest, rate * member->work};
}

/* Where a change is known only by a caller's sum, or only for each call, the rest cannot be told.
 */
static bool is_rest_known(const struct judgement *judgement)
{
    bool is_known = judgement->has_self && !may_be_other_work(judgement);
    for (uint32_t node = 1; node < judgement->node_count; node++)
        is_known &= judgement->nodes[node].beneath == 0;
    return is_known;
}

static void raise_measure(struct measure *measure, double factor, bool as_measured)
{
    double new = as_measured ? measure->cost[NEW] : measure->cost[BASE] + measure->change;
    measure->change = new *factor - measure->cost[BASE];
    measure->cost[NEW] *= factor;
}

/* A time also follows the machine, and unknown work its input. A count has only the noise that its
 * votes and its steps show. */
void test_price(struct judgement *judgement, struct factor price)
{
    bool is_steady = judgement->kind == KIND_EXACT && judgement->workload != WORKLOAD_UNKNOWN,
         is_of_rest = is_rest_known(judgement);
    judgement->price = (struct effect){.freedom = INFINITY, .chance = INFINITY};
    if (isnan(price.shift))
        return;
    AUTO(family)
    family = family_of_whole(
        judgement->members, (struct observer){is_of_rest ? observe_rest : observe_price, judgement},
        is_steady ? price.scatter : tuning.machine_spread);
    if (is_steady) /* there, a large step is a commit */
        family.stray = tuning.stray;
    family_test(&family, tuning.whole_stake);
    judgement->price = family.effects.items[0];
    if (!effect_is_real(&judgement->price))
        return;
    double factor = 0;
    FOR_EACH (member, &judgement->members->list)
        factor += member->side == NEW ? member->weight * member->price : 0;
    judgement->scale /= factor;
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        struct finding *finding = &judgement->nodes[node];
        raise_measure(&finding->self, factor, is_of_rest);
        raise_measure(&finding->inclusive, factor, is_of_rest);
        finding->beneath *= factor;
    }
}
