#include "compare/model/workload.h"

#include "compare/model/effect.h"
#include "compare/model/statistics.h"
#include "compare/model/tuning.h"

#include <math.h>

const char *const workload_names[] = {"same", "differs", "unknown"};

/* The share of the cost that is in functions whose counts are equal to within `slack`, or NAN if
 * none has many. On another input only start-up code has them, which costs little. */
static double equal_share(const struct snapshot *a, const struct snapshot *b, bool of_calls,
                          double slack)
{
    double equal = 0, all = 0;
    for (uint32_t node = 1; node < a->nodes.count && node < b->nodes.count; node++) {
        const struct node_figures *one = &a->nodes.items[node], *other = &b->nodes.items[node];
        double before = of_calls ? one->calls : one->self,
               after = of_calls ? other->calls : other->self, cost = 1 + one->self + other->self;
        if (lesser(before, after) < tuning.counted_calls)
            continue;
        all += cost;
        equal += fabs(after - before) <= slack * before ? cost : 0;
    }
    return equal / all;
}

/* Exact costs that are equal show the same input too. Those that differ may be dearer code. */
static enum workload workload_between(const struct snapshot *a, const struct snapshot *b)
{
    double calls = equal_share(a, b, true, 0);
    bool are_exact = a->kind == KIND_EXACT && b->kind == KIND_EXACT;
    if (calls >= tuning.same_share ||
        (are_exact && equal_share(a, b, false, 0) >= tuning.same_share))
        return WORKLOAD_SAME;
    if (calls < tuning.other_share)
        return WORKLOAD_DIFFERS;
    /* One function often holds most of a heap, and its growth would pass for a larger input. */
    return a->is_heap ? WORKLOAD_SAME : WORKLOAD_UNKNOWN;
}

/* One pair of builds can be ambiguous, while the usual step of a series is not. */
enum workload workload_shown(const struct members *members)
{
    const struct snapshot *base = members_last(members, BASE)->whole,
                          *new = members_last(members, NEW)->whole;
    enum workload pair = workload_between(base, new);
    int votes[] = {
        [WORKLOAD_SAME] = 0, [WORKLOAD_DIFFERS] = pair == WORKLOAD_DIFFERS, [WORKLOAD_UNKNOWN] = 0};
    bool repeats_itself = false;
    FOR_EACH (member, &members->list) {
        if (!member->follows)
            continue;
        /* That one build repeats itself says nothing of the next one's input. */
        enum workload step = workload_between(member[-1].whole, member->whole);
        bool is_repeat = (member->side != NO_SIDE && member[-1].side == member->side) ||
                         (member->whole->run->build &&
                          same_string(member->whole->run->build, member[-1].whole->run->build));
        repeats_itself |= is_repeat && step == WORKLOAD_SAME;
        votes[step] += !is_repeat || step != WORKLOAD_SAME;
    }
    int others = votes[WORKLOAD_DIFFERS] + votes[WORKLOAD_UNKNOWN];
    if (pair == WORKLOAD_SAME || votes[WORKLOAD_SAME] > others)
        return WORKLOAD_SAME;
    if (repeats_itself && others <= 1) /* so the input may be fixed after all */
        return WORKLOAD_UNKNOWN;
    return others > votes[WORKLOAD_SAME] && !isnan(equal_share(base, new, true, 0))
               ? WORKLOAD_DIFFERS
               : pair;
}

static void observe_work(const void *context, uint32_t owner, const struct member *member,
                         struct observation *observation)
{
    (void)context, (void)owner;
    *observation = observation_of_factor(member->work);
}

bool is_more_than_input(const struct members *members)
{
    AUTO(family)
    family = family_of_whole(members, (struct observer){observe_work}, tuning.machine_spread);
    family_test(&family, tuning.whole_stake);
    const struct effect *work = family.effects.items;
    return members_steps(members) && effect_is_real(work) && work->shift > 0 &&
           equal_share(members_last(members, BASE)->whole, members_last(members, NEW)->whole, true,
                       tuning.other_calls) >= tuning.other_share;
}
