#include "compare/lineup.h"

/* The side that starts first stands where it belongs among the earlier runs, and the other last. */
struct members lineup_of(struct compared_runs runs)
{
    struct members all = {0};
    const struct runs *lists[SIDES] = {runs.base, runs.new};
    int first = run_precedes(runs.new->list.items, runs.base->list.items) ? NEW : BASE;
    size_t next = 0;
    for (int turn = 0, side = first; turn < SIDES; turn++, side = !side) {
        for (; next < runs.earlier->list.count; next++) {
            const struct run *earlier = &runs.earlier->list.items[next];
            if (!turn && !run_precedes(earlier, lists[side]->list.items))
                break;
            vector_push(&all.list, (struct member){.run = earlier, .side = NO_SIDE});
        }
        FOR_EACH (run, &lists[side]->list)
            if (run->weight > 0)
                vector_push(&all.list,
                            (struct member){.run = run,
                                            .side = side,
                                            .weight = run->weight / runs_weight(lists[side])});
    }
    return all;
}

/* A step between the two builds that are compared is the very change that is in question. */
static bool may_be_noise(const struct members *members, const char *from, const char *to)
{
    const char *base = members_last(members, BASE)->run->build,
               *new = members_last(members, NEW)->run->build;
    return !base || !new || same_string(from, to) ||
           !((same_string(from, base) && same_string(to, new)) ||
             (same_string(from, new) && same_string(to, base)));
}

/* That change lies somewhere after the first side, so only steps that lead up to it, or that stay
 * within one group of runs, are taken for noise. */
void lineup_link(struct members *members)
{
    bool has_side = false;
    for (size_t i = 1; i < members->list.count; i++) {
        struct member *member = &members->list.items[i], *last = member - 1;
        has_side |= last->side != NO_SIDE;
        member->follows =
            (last->side == member->side || !has_side) &&
            (last->side != NO_SIDE || may_be_noise(members, last->run->build, member->run->build));
    }
}
