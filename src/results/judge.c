#include "results/judge.h"

#include "base/sort.h"
#include "profile/results.h"

#include <math.h>

double allowance_for(const struct words *allowed, const char *name)
{
    double allowance = usual_allowance(name);
    FOR_EACH (pair, &allowed->list) {
        struct text value = text_of(*pair);
        if (text_is(text_take_until(&value, "="), name))
            allowance = strtod(value.data, NULL);
    }
    return allowance;
}

/* Results that start from the same assumption about their noise. */
enum tribe { REPEATED_TIMES, SINGLE_TIMES, AMOUNTS, TRIBES };

/* A result, as both sides have it. */
struct candidate {
    const struct ledger_line *line;
    const struct reading_of_result *readings; /* by member */
    double runs[SIDES], mean[SIDES];
    double events; /* that a count would have, if it were as steady as the repeats are */
    enum tribe tribe;
};

struct judging {
    const struct members *members;
    struct result_rules rules;
    VECTOR(struct candidate) candidates;
    struct judged_results *judged;
};

static void judging_free(struct judging *self)
{
    free(self->candidates.items);
}

static struct candidate candidate_of(const struct ledger_line *line, size_t first,
                                     const struct members *members)
{
    const double steadiest = 1e-12;
    struct candidate candidate = {line, line->readings + first};
    double variance = 0, repeats = 0;
    FOR_EACH (member, &members->list) {
        struct reading_of_result own = candidate.readings[member - members->list.items];
        if (member->side == NO_SIDE || own.repeats == 0)
            continue;
        candidate.runs[member->side] += member->weight;
        candidate.mean[member->side] += member->weight * own.mean;
        variance += own.mean > 0 ? (own.repeats - 1) * own.variance / (own.mean * own.mean) : 0;
        repeats += own.repeats - 1;
    }
    for (int side = BASE; side < SIDES; side++)
        candidate.mean[side] /= candidate.runs[side];
    candidate.events = 1 / (steadiest + (repeats > 0 ? variance / repeats : 0));
    candidate.tribe = !same_string(line->unit, "nanoseconds") ? AMOUNTS
                      : repeats > 0                           ? REPEATED_TIMES
                                                              : SINGLE_TIMES;
    return candidate;
}

static void observe_result(const void *context, uint32_t owner, const struct member *member,
                           struct observation *observation)
{
    const struct judging *self = context;
    const struct candidate *candidate = &self->candidates.items[owner];
    struct reading_of_result own = candidate->readings[member - self->members->list.items];
    double middle = (candidate->mean[BASE] + candidate->mean[NEW]) / SIDES;
    double rate = candidate->events / (middle > 0 ? middle : 1);
    *observation = (struct observation){rate * own.mean, own.repeats > 0 ? rate : 0};
}

static struct judged_result describe(const struct judging *self, const struct candidate *candidate)
{
    const struct ledger_line *line = candidate->line;
    return (struct judged_result){.key = line->key,
                                  .benchmark = line->benchmark,
                                  .measure = line->measure,
                                  .unit = line->unit,
                                  .base_value = candidate->mean[BASE],
                                  .new_value = candidate->mean[NEW],
                                  .delta_pct = NAN,
                                  .low_pct = NAN,
                                  .high_pct = NAN,
                                  .allowed_pct = allowance_for(self->rules.allowed, line->measure)};
}

static void give_verdict(const struct judging *self, const struct effect *effect)
{
    const struct candidate *candidate = &self->candidates.items[effect->owner];
    struct judged_result judged = describe(self, candidate);
    double base = effect->level[BASE], new = effect->level[NEW];
    double margin = base > 0 ? effect_margin(effect) : NAN;
    judged.base_value = base;
    judged.new_value = new;
    judged.delta_pct = percent_of(new - base, base);
    judged.low_pct = judged.delta_pct + (100 + judged.delta_pct) * expm1(-margin);
    judged.high_pct = judged.delta_pct + (100 + judged.delta_pct) * expm1(margin);
    bool is_doubtful = (candidate->tribe != AMOUNTS && self->judged->is_other_machine) ||
                       (candidate->tribe == SINGLE_TIMES && effect->own.freedom == 0);
    if (effect->chance * (double)(self->rules.comparisons ?: 1) >= tuning.error_rate ||
        percent_of(fabs(new - base), lesser(base, new)) <= judged.allowed_pct)
        judged.verdict = UNCHANGED;
    else if (isnan(judged.allowed_pct)) /* nothing says which way is better */
        judged.verdict = CHANGED;
    else
        judged.verdict = new < base ? IMPROVED : is_doubtful ? SUSPECT : REGRESSED;
    vector_push(&self->judged->list, judged);
}

/* How much one run differs from the next, as the shifts of a tribe show it. */
struct scatter {
    double all;       /* around their middle, so what they have in common is no part of it */
    double both_ways; /* what even a real change of many of them would not explain; 0 for a few */
};

static struct scatter scatter_of(const struct judging *self, enum tribe tribe)
{
    const double quartile = 0.6745; /* of the normal distribution */
    AUTO_FREE double *shifts = allocate(self->candidates.count, sizeof *shifts);
    size_t count = 0;
    FOR_EACH (candidate, &self->candidates)
        if (candidate->tribe == tribe && candidate->mean[BASE] > 0 && candidate->mean[NEW] > 0)
            shifts[count++] =
                log(candidate->mean[NEW] / candidate->mean[BASE]) / M_SQRT2 / quartile;
    if (!count)
        return (struct scatter){0};
    double fall = -percentile(shifts, count, 25), rise = percentile(shifts, count, 75),
           all = (fall + rise) / 2;
    return (struct scatter){
        all, (double)count < tuning.few_events ? 0 : lesser(all, 2 * lesser(fall, rise))};
}

/* Repeats within one process do not show how much processes differ, so a time has a prior too. */
static void judge_tribe(const struct judging *self, enum tribe tribe)
{
    double spread = tribe == REPEATED_TIMES ? tuning.process_spread : tuning.machine_spread;
    bool has_steps = members_steps(self->members);
    struct scatter scatter = scatter_of(self, tribe);
    if (!has_steps)
        spread = greater(spread, scatter.both_ways);
    struct noise assumed = {1, tribe == AMOUNTS ? 0 : spread * spread,
                            tribe == AMOUNTS ? 0 : tuning.freedom, true};
    AUTO(family)
    family = family_new(self->members, (struct observer){observe_result, self}, assumed);
    double all = 0, own = 0;
    FOR_EACH (candidate, &self->candidates) {
        bool is_gated = !isnan(allowance_for(self->rules.allowed, candidate->line->measure));
        all += is_gated;
        if (candidate->tribe == tribe)
            own +=
                family_add(&family, (uint32_t)(candidate - self->candidates.items), 1) && is_gated;
    }
    family.largest_stake = 1;
    family_learn(&family);
    if (!has_steps) /* it has learned from the shifts alone, and a rise of all is no noise */
        family.noise.floor = lesser(family.noise.floor, pow(greater(spread, scatter.all), 2));
    family_test(&family, greater(own, 1) / greater(all, 1));
    FOR_EACH (effect, &family.effects)
        give_verdict(self, effect);
}

static int rank_of(unsigned verdict)
{
    return verdict == MISSING   ? 2 * REGRESSED + 1
           : verdict == CHANGED ? 2 * IMPROVED + 1
                                : 2 * (int)verdict;
}

static int worst_first(const void *one, const void *other)
{
    const struct judged_result *a = one, *b = other;
    return COMPARE(rank_of(a->verdict), rank_of(b->verdict))
               ?: COMPARE(fabs(known_or_zero(b->delta_pct)), fabs(known_or_zero(a->delta_pct)))
               ?: strcmp(a->benchmark ?: "", b->benchmark ?: "")
               ?: strcmp(a->measure, b->measure);
}

void results_sort(struct judged_results *judged)
{
    if (judged->list.count)
        qsort(judged->list.items, judged->list.count, sizeof *judged->list.items, worst_first);
}

void judge_results(const struct ledger *ledger, const struct members *members,
                   struct result_rules rules, struct judged_results *judged)
{
    AUTO(judging) self = {members, rules, .judged = judged};
    size_t last_of_base = (size_t)(members_last(members, BASE) - members->list.items);
    size_t last_of_new = (size_t)(members_last(members, NEW) - members->list.items);
    const char *base = ledger->machines.items[ledger->first + last_of_base],
               *new = ledger->machines.items[ledger->first + last_of_new];
    judged->is_other_machine = base && new && !same_string(base, new);
    FOR_EACH (line, &ledger->lines) {
        struct candidate candidate = candidate_of(line, ledger->first, members);
        struct judged_result lone = describe(&self, &candidate);
        bool was_dropped = candidate.readings[last_of_base].repeats == 0 || isnan(lone.allowed_pct);
        lone.verdict = candidate.runs[NEW] > 0 ? ADDED : was_dropped ? REMOVED : MISSING;
        if (candidate.runs[BASE] > 0 && candidate.runs[NEW] > 0)
            vector_push(&self.candidates, candidate);
        else if (candidate.runs[BASE] + candidate.runs[NEW] > 0)
            vector_push(&judged->list, lone);
    }
    for (enum tribe tribe = REPEATED_TIMES; tribe < TRIBES; tribe++)
        judge_tribe(&self, tribe);
    results_sort(judged);
}

/* Benchmarks of one run share their machine, so their errors are taken to add up. */
struct net net_of_times(const struct judged_results *judged, double min_impact)
{
    struct net net = {.spread_verdict = UNCHANGED};
    double count = 0, allowed = min_impact;
    FOR_EACH (result, &judged->list) {
        if (!is_time_for_one(result))
            continue;
        net.all += log1p(result->delta_pct / 100);
        net.accepted += result->verdict == ACCEPTED ? log1p(result->delta_pct / 100) : 0;
        net.low += log1p(result->low_pct / 100);
        net.high += log1p(result->high_pct / 100);
        allowed = greater(allowed, result->allowed_pct);
        count++;
    }
    double *figures[] = {&net.all, &net.accepted, &net.low, &net.high};
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        *figures[i] = 100 * expm1(*figures[i] / count);
    net.is_slower = net.low > net.accepted && net.all - net.accepted > allowed;
    if (count > 1 && net.is_slower &&
        net.low - net.accepted > allowed / 2) /* which all of them share */
        net.spread_verdict = judged->is_other_machine ? SUSPECT : REGRESSED;
    net.may_be_slower = !(net.high - net.accepted < min_impact);
    return net;
}
