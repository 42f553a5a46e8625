#include "compare/model/effect.h"

#include <math.h>

/* Added to a count, so that 0 has a logarithm. */
#define HALF 0.5

struct family family_new(const struct members *members, struct observer observer,
                         struct noise assumed)
{
    return (struct family){members,
                           observer,
                           assumed,
                           tuning.stray,
                           tuning.largest_stake,
                           .observations =
                               allocate(members->list.count, sizeof(struct observation))};
}

void family_free(struct family *family)
{
    free(family->effects.items);
    free(family->observations);
}

static void observe(const struct family *family, uint32_t owner)
{
    struct observation *next = family->observations;
    FOR_EACH (member, &family->members->list)
        family->observer.observe(family->observer.context, owner, member, next++);
}

/* How many events a step between two counts rests on. With this mean, a test of logarithms is one
 * of square roots where counting is all the noise, and so holds for very few events too. */
static double events_between(double a, double b)
{
    double shift = log((b + HALF) / (a + HALF)), roots = sqrt(b + HALF) - sqrt(a + HALF);
    return fabs(shift) < 1e-6 ? a + HALF : pow(2 * roots / shift, 2);
}

static double usual_variance(struct noise noise, double events)
{
    return noise.dispersion / events + noise.floor;
}

static void measure_steps(struct effect *effect, const struct family *family, double least_stray)
{
    const struct members *members = family->members;
    AUTO_FREE double *steps = allocate(members->list.count, sizeof *steps);
    size_t count = 0;
    double events = 0, counted = 0;
    for (size_t i = 1; i < members->list.count; i++) {
        struct observation before = family->observations[i - 1], after = family->observations[i];
        if (!members->list.items[i].follows || before.divisor <= 0 || after.divisor <= 0)
            continue;
        if (before.count + after.count <= 0) { /* which is steady, unless samples have missed it */
            count += !family->noise.is_sampled;
            continue;
        }
        counted++;
        steps[count++] =
            log((after.count + HALF) * before.divisor / ((before.count + HALF) * after.divisor));
        events += (before.count + after.count) / 2 + HALF;
    }
    effect->own = variance_of_steps(steps, count, family->stray, least_stray);
    effect->step_events = counted > 0 ? events / counted : HALF;
}

/* The variance of one run, if it has so many events. */
static struct variance variance_of(const struct effect *effect, struct noise noise, double events)
{
    struct variance own = effect->own;
    if (noise.freedom == 0)
        return own.freedom > 0 && own.value >= noise.is_sampled / events
                   ? own
                   : (struct variance){noise.is_sampled / events, INFINITY};
    /* One that is far less steady than is usual is not of the family, and is hardly drawn to it. */
    double times = own.value / usual_variance(noise, effect->step_events),
           prior = 1 / (1 / noise.freedom + times / (tuning.unsteady)),
           freedom = prior + own.freedom,
           drawn = usual_variance(noise, events) * (prior + own.freedom * times) / freedom;
    return (struct variance){greater(drawn, noise.is_sampled / events), freedom};
}

/* The mean of a side's runs. */
struct level {
    double ratio, count;
    double runs; /* how many of equal weight would tell as much; 0 if none can tell */
};

/* Whether the run lies too far from the middle one of its side. */
static bool strays(const struct effect *effect, const struct family *family, struct observation own,
                   double middle)
{
    double usual = middle * own.divisor;
    return pow(log((own.count + HALF) / (usual + HALF)) / family->stray, 2) >
           variance_of(effect, family->noise, events_between(own.count, usual)).value + 1e-20;
}

/* Without `effect`, no run is taken for a stray. */
static struct level level_of(const struct effect *effect, const struct family *family, int side)
{
    enum { FEWEST_TO_OUTVOTE = 3 };
    const struct member *members = family->members->list.items;
    size_t count = family->members->list.count, told = 0;
    AUTO_FREE double *ratios = allocate(count, sizeof *ratios);
    for (size_t i = 0; i < count; i++)
        if (members[i].side == side && family->observations[i].divisor > 0)
            ratios[told++] = family->observations[i].count / family->observations[i].divisor;
    bool has_middle = effect && told >= FEWEST_TO_OUTVOTE;
    double middle = has_middle ? least_of_largest(ratios, told, (told + 1) / 2) : 0;
    struct level sum = {0};
    double weight = 0;
    for (size_t i = 0; i < count; i++) {
        struct observation own = family->observations[i];
        if (members[i].side != side || own.divisor <= 0 ||
            (has_middle && strays(effect, family, own, middle)))
            continue;
        sum.ratio += members[i].weight * own.count / own.divisor;
        sum.count += members[i].weight * own.count;
        sum.runs += members[i].weight * members[i].weight;
        weight += members[i].weight;
    }
    return weight > 0
               ? (struct level){sum.ratio / weight, sum.count / weight, weight * weight / sum.runs}
               : sum;
}

/* A level of 0 gets the part of an event that the other side would have for it. */
static double shift_between(struct level base, struct level new)
{
    double event = (base.ratio + new.ratio) / (base.count + new.count);
    if (base.ratio == new.ratio)
        return 0;
    return log((new.ratio + event *HALF / new.runs) / (base.ratio + event * HALF / base.runs));
}

bool family_add(struct family *family, uint32_t owner, double cost)
{
    struct effect effect = {owner, cost};
    observe(family, owner);
    struct level base = level_of(NULL, family, BASE), new = level_of(NULL, family, NEW);
    if (base.runs == 0 || new.runs == 0)
        return false;
    measure_steps(&effect, family, 0);
    /* Most ratios have not changed, so to the family a shift is one more step, unless it strays. */
    double own = effect.own.freedom, events = events_between(base.count, new.count),
           variance = pow(shift_between(base, new), 2) / (1 / base.runs + 1 / new.runs);
    if (variance <= family->stray * family->stray * usual_variance(family->noise, events)) {
        effect.own = (struct variance){(own * effect.own.value + variance) / (own + 1), own + 1};
        effect.step_events = (own * effect.step_events + events) / (own + 1);
    }
    vector_push(&family->effects, effect);
    return true;
}

struct family family_of_whole(const struct members *members, struct observer observer,
                              double spread)
{
    const double rounding = 1e-12;
    struct family family = family_new(
        members, observer, (struct noise){1, spread * spread + rounding, tuning.freedom});
    family.stray = INFINITY;
    family.largest_stake = 1;
    family_add(&family, 0, 1);
    return family;
}

/* Of its variance, so that the median of many such estimates is right. By Wilson and Hilferty. */
static double estimate_of(const struct effect *effect)
{
    return effect->own.value / pow(1 - 2 / (9 * effect->own.freedom), 3);
}

/* The logarithm of a variance with n degrees of freedom has a variance of 2 / n. What the members'
 * scatter upward beyond that is how much they really differ. */
static double learn_freedom(const struct family *family, double *scratch)
{
    const double ninth_decile = 1.282; /* of the normal distribution */
    size_t count = 0;
    double expected = 0;
    FOR_EACH (effect, &family->effects) {
        if (effect->step_events < tuning.few_events)
            continue;
        scratch[count++] = estimate_of(effect) / usual_variance(family->noise, effect->step_events);
        expected += 2 / effect->own.freedom;
    }
    double spread = count ? log(greater(percentile(scratch, count, 90), 1)) / ninth_decile : 0;
    double excess =
        greater(spread * spread * (double)count - expected, tuning.unresolved * expected);
    excess = (excess + tuning.few_events * 2 / family->noise.freedom) /
             ((double)count + tuning.few_events);
    return greater(2 / excess, tuning.least_freedom);
}

/* Cold members show how events cluster, and costly ones how runs differ. What was assumed has a
 * vote too, which decides in a small family. */
void family_learn(struct family *family)
{
    struct noise *noise = &family->noise;
    AUTO_FREE struct vote *votes = allocate(family->effects.count + 1, sizeof *votes);
    size_t count = 0;
    double cost = 0;
    if (noise->freedom == 0)
        return;
    votes[count++] = (struct vote){noise->dispersion, tuning.few_events / 2};
    FOR_EACH (effect, &family->effects) {
        cost += effect->stake;
        if (effect->step_events >= tuning.few_events / 2 &&
            effect->step_events <= tuning.many_events)
            votes[count++] = (struct vote){estimate_of(effect) * effect->step_events, 1};
    }
    noise->dispersion = greater(noise->dispersion, weighted_median(votes, count));
    double runs = 1 + (double)members_steps(family->members);
    votes[0] = (struct vote){noise->floor, tuning.largest_vote * (1 + 1 / (runs * runs))};
    count = 1;
    FOR_EACH (effect, &family->effects)
        if (effect->step_events >= tuning.few_events)
            votes[count++] =
                (struct vote){estimate_of(effect) - noise->dispersion / effect->step_events,
                              lesser(effect->stake / cost,
                                     runs > 1 ? family->largest_stake : tuning.largest_stake)};
    /* All may be steady together for a step or two, by chance. */
    double least = noise->floor / (runs * runs);
    noise->floor = greater(weighted_median(votes, count), 0);
    AUTO_FREE double *scratch = allocate(family->effects.count, sizeof *scratch);
    noise->freedom = learn_freedom(family, scratch) + tuning.generous / (runs * runs);
    noise->floor = greater(noise->floor, least);
}

static void judge_levels(struct effect *effect, struct noise noise, struct level base,
                         struct level new)
{
    double sides = 1 / base.runs + 1 / new.runs;
    struct variance variance = variance_of(effect, noise, events_between(base.count, new.count));
    effect->level[BASE] = base.ratio;
    effect->level[NEW] = new.ratio;
    effect->shift = shift_between(base, new);
    effect->error = sqrt(variance.value * sides);
    effect->freedom = variance.freedom;
    effect->score =
        effect->shift == 0 ? 0 : score_of_t(effect->shift / effect->error, variance.freedom);
    effect->chance = chance_of_score(fabs(effect->score)) / effect->stake;
    double bar = t_of_score(score_of_chance(tuning.error_rate * effect->stake), variance.freedom);
    effect->least =
        expm1(bar * sqrt(sides *
                         variance_of(effect, noise, greater(base.count, new.count) + HALF).value));
}

void effect_test(struct effect *effect, const struct family *family)
{
    observe(family, effect->owner);
    measure_steps(effect, family, sqrt(2 * usual_variance(family->noise, effect->step_events)));
    judge_levels(effect, family->noise, level_of(effect, family, BASE),
                 level_of(effect, family, NEW));
}

void family_test(struct family *family, double stake)
{
    double cost = 0;
    FOR_EACH (effect, &family->effects)
        cost += effect->stake;
    FOR_EACH (effect, &family->effects) {
        effect->stake = stake * lesser(effect->stake / cost, family->largest_stake);
        effect_test(effect, family);
    }
}

struct effect effect_between(struct noise noise, const double counts[SIDES],
                             const double runs[SIDES], double stake)
{
    struct effect effect = {.stake = stake, .step_events = 1};
    judge_levels(&effect, noise, (struct level){counts[BASE], counts[BASE], runs[BASE]},
                 (struct level){counts[NEW], counts[NEW], runs[NEW]});
    return effect;
}

double effect_margin(const struct effect *effect)
{
    return t_of_score(score_of_chance(CONFIDENCE), effect->freedom) * effect->error;
}
