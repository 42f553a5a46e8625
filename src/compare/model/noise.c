#include "compare/model/noise.h"

#include <math.h>

enum { MOST_STEPS = 64, FEWEST_MEMBERS = 20, MOST_HOT = 200 };
enum { FEWEST_EVENTS = 10, WELL_MEASURED = 25, MOST_COLD_EVENTS = 100 };
enum { ASSUMED_FREEDOM = 4, MOST_FREEDOM = 30 };
/* A variance of so many times the usual one is not drawn toward it. */
enum { UNLIKE_ITS_FAMILY = 4 };
/* One that is so many times smaller is not luck: the code fixes that ratio, whatever the input. */
enum { FIXED_BY_THE_CODE = 1000 };

/* One pair of runs cannot tell which ratios are noisier than the usual one. */
#define ALLOWANCE_FOR_ONE_PAIR 3.0

static double ratio_in(struct observation observation)
{
    return (observation.count + 0.5) / observation.divisor;
}

/* The logarithm of the one ratio over the other, in one division. */
static double step_between(struct observation before, struct observation after)
{
    return log((after.count + 0.5) * before.divisor / ((before.count + 0.5) * after.divisor));
}

/* The steps to learn from. Those into or out of nothing are changes, unless it comes and goes. */
static struct variance learn_own(const struct members *members)
{
    double steps[MOST_STEPS], arrivals[MOST_STEPS];
    size_t count = 0, arrival_count = 0;
    for (size_t i = members->list.count; i-- > 1 && count + arrival_count < MOST_STEPS;) {
        struct observation before = members->observations[i - 1], after = members->observations[i];
        if (!members->list.items[i].follows || before.divisor <= 0 || after.divisor <= 0 ||
            before.count + after.count <= 0)
            continue;
        bool is_arrival =
            lesser(before.count, after.count) <= 0 && before.events + after.events >= WELL_MEASURED;
        *(is_arrival ? &arrivals[arrival_count++] : &steps[count++]) = step_between(before, after);
    }
    if (arrival_count <= A_CHANGE_AND_ITS_UNDOING)
        return variance_of_steps(steps, count, !members->is_deterministic);
    memcpy(steps + count, arrivals, arrival_count * sizeof *arrivals);
    return variance_of_steps(steps, count + arrival_count, !members->is_deterministic);
}

bool ratio_measure(struct ratio *ratio, const struct members *members)
{
    const struct observation *observations = members->observations;
    double means[SIDES] = {0}, weights[SIDES] = {0}, counts[SIDES] = {0};
    ratio->events = 0;
    for (size_t i = 0; i < members->list.count; i++) {
        const struct member *member = &members->list.items[i];
        if (member->side == NO_SIDE || observations[i].divisor <= 0)
            continue;
        means[member->side] += member->weight * log(ratio_in(observations[i]));
        weights[member->side] += member->weight;
        counts[member->side] += observations[i].count;
        ratio->events += member->weight * observations[i].events / SIDES;
    }
    if (weights[BASE] <= 0 || weights[NEW] <= 0)
        return false;
    ratio->shift = means[NEW] / weights[NEW] - means[BASE] / weights[BASE];
    ratio->own = learn_own(members);
    /* That nothing is not something needs no estimate of how much something varies. */
    if (ratio->own.freedom < STEPS_TO_LEARN && fmin(counts[BASE], counts[NEW]) <= 0)
        ratio->own.freedom = (double)members_steps(members);
    return true;
}

bool stands_out(const struct ratio *ratio, const struct members *members, double bar)
{
    double sides = 0;
    FOR_EACH (member, &members->list)
        sides += member->weight * member->weight;
    return ratio->own.freedom > 0 && fabs(ratio->shift) > t_of_score(bar, ratio->own.freedom) *
                                                              sqrt(ratio->own.value * sides);
}

/* What is usual in a family: a variance of dispersion / events + floor. */
struct usual_noise {
    double dispersion; /* how many events come at a time */
    double floor;      /* how much runs differ, however long they are */
    double freedom;    /* how far a member's own variance is drawn toward it */
};

static double usual_variance(struct usual_noise usual, const struct ratio *ratio)
{
    return usual.dispersion / ratio->events + usual.floor;
}

/* An estimate of the ratio's variance whose median is right, or -1. Without steps, most ratios have
 * not changed, so their shifts scatter as steps would. */
static double estimate_of(const struct ratio *ratio, struct noise_rules rules)
{
    double stray = ratio->shift - rules.common_shift;
    struct variance variance = rules.steps >= STEPS_TO_LEARN
                                   ? ratio->own
                                   : (struct variance){stray * stray / rules.sides, 1};
    double root = 1 - 2 / (9 * variance.freedom); /* Wilson and Hilferty's */
    return variance.freedom > 0 ? variance.value / (root * root * root) : -1;
}

/* Cold members show how events cluster. */
static double learn_dispersion(const struct ratio *family, size_t count, struct noise_rules rules,
                               double *scratch)
{
    size_t cold = 0;
    for (const struct ratio *ratio = family; ratio < family + count; ratio++)
        if (ratio->events >= FEWEST_EVENTS && ratio->events <= MOST_COLD_EVENTS &&
            estimate_of(ratio, rules) >= 0)
            scratch[cold++] = estimate_of(ratio, rules) * ratio->events;
    return cold >= FEWEST_MEMBERS ? fmax(1, median(scratch, cold)) : 1;
}

/* Sets `hot` to the members with the most events, and returns how many. */
static size_t choose_hot(const struct ratio *family, size_t count, struct noise_rules rules,
                         double *scratch, const struct ratio *hot[MOST_HOT])
{
    for (size_t i = 0; i < count; i++)
        scratch[i] = family[i].events;
    double least = least_of_largest(scratch, count, MOST_HOT);
    size_t chosen = 0;
    for (const struct ratio *ratio = family; ratio < family + count && chosen < MOST_HOT; ratio++)
        if (ratio->events >= fmax(least, WELL_MEASURED) && estimate_of(ratio, rules) >= 0)
            hot[chosen++] = ratio;
    return chosen;
}

/* The logarithm of a variance with n degrees of freedom scatters by about 2 / (n - 1). What the
 * members scatter beyond that is how much they really differ. */
static double learn_freedom(struct usual_noise usual, const struct ratio *const *hot, size_t count,
                            double *scratch)
{
    const double quartiles_of_normal = 1.349, nearly_none = 1e-12;
    double freedom = 0;
    for (size_t i = 0; i < count; i++) {
        scratch[i] = log((hot[i]->own.value + nearly_none) / usual_variance(usual, hot[i]));
        freedom += hot[i]->own.freedom / (double)count;
    }
    double scatter =
        (percentile(scratch, count, 75) - percentile(scratch, count, 25)) / quartiles_of_normal;
    double excess = scatter * scatter - 2 / fmax(freedom - 1, 1);
    return excess > 0 ? fmin(1 + 2 / excess, MOST_FREEDOM) : MOST_FREEDOM;
}

static struct usual_noise learn_usual(const struct ratio *family, size_t count,
                                      struct noise_rules rules)
{
    AUTO_FREE double *scratch = allocate(count, sizeof *scratch);
    const struct ratio *hot[MOST_HOT];
    struct usual_noise usual = {learn_dispersion(family, count, rules, scratch), 0,
                                ASSUMED_FREEDOM};
    size_t hot_count = choose_hot(family, count, rules, scratch, hot);
    for (size_t i = 0; i < hot_count; i++)
        scratch[i] = estimate_of(hot[i], rules) - usual.dispersion / hot[i]->events;
    double learned = hot_count ? fmax(0, median(scratch, hot_count)) : 0;
    double assumed = pow(rules.kind == KIND_EXACT ? 0.05 : 0.10, 2);

    bool has_many = hot_count >= FEWEST_MEMBERS;
    if (rules.steps >= STEPS_TO_LEARN)
        usual.floor = hot_count ? learned : assumed;
    else
        usual.floor = fmax(has_many ? ALLOWANCE_FOR_ONE_PAIR * learned : 0,
                           has_many && rules.kind == KIND_EXACT ? 0 : assumed);
    if (rules.steps >= STEPS_TO_LEARN && has_many)
        usual.freedom = learn_freedom(usual, hot, hot_count, scratch);
    return usual;
}

static struct variance variance_of(const struct ratio *ratio, struct usual_noise usual,
                                   struct noise_rules rules)
{
    struct variance own = ratio->own;
    if (rules.is_deterministic) /* a function that differs in most steps is the exception */
        return (struct variance){rules.steps >= STEPS_TO_LEARN ? own.value : 0, INFINITY};
    if (rules.steps >= STEPS_TO_LEARN && own.freedom >= STEPS_TO_LEARN &&
        FIXED_BY_THE_CODE * own.value < usual.floor)
        usual.floor /= FIXED_BY_THE_CODE;
    double freedom = usual.freedom + own.freedom, expected = usual_variance(usual, ratio);
    double drawn = (usual.freedom * expected + own.freedom * own.value) / freedom;
    if (own.value > UNLIKE_ITS_FAMILY * expected)
        drawn = own.value;
    if (rules.steps < STEPS_TO_LEARN) /* so few may widen the noise, but not narrow it */
        return (struct variance){fmax(drawn, expected), INFINITY};
    return (struct variance){fmax(drawn, rules.kind == KIND_EXACT ? 0 : 1 / ratio->events),
                             freedom};
}

void noise_judge(struct ratio *family, size_t count, struct noise_rules rules)
{
    struct usual_noise usual = learn_usual(family, count, rules);
    for (struct ratio *ratio = family; ratio < family + count; ratio++) {
        struct variance variance = variance_of(ratio, usual, rules);
        variance.value = fmax(variance.value, ratio->doubt);
        double shift = ratio->shift, deviation = sqrt(variance.value * rules.sides);
        ratio->least = t_of_score(rules.bar, variance.freedom) * deviation;
        if (shift == 0) {
            ratio->score = 0;
            continue;
        }
        /* The logarithm overstates the step from very few events to some more. */
        double stretch = pow(shift / 2 / tanh(shift / 2), 2) - 1;
        double counting = rules.is_deterministic ? 0 : usual.dispersion / ratio->events;
        ratio->score = score_of_t(shift / sqrt((variance.value + stretch * counting) * rules.sides),
                                  variance.freedom);
    }
}
