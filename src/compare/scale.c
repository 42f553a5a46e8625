#include "compare/scale.h"

#include "compare/statistics.h"

#include <math.h>

/* Only the hottest count: start-up code runs equally often in a short run and a long one. */
#define HOT_SHARE 0.001
enum { MOST_HOT = 200, FEWEST_HOT = 20, FEWEST_SHARED = 10, WELL_MEASURED = 25 };

struct yardstick {
    uint32_t nodes[MOST_HOT];
    size_t count;
};

/* On the two sides together. */
static double share_of(const struct members *members, uint32_t node)
{
    double share = 0;
    FOR_EACH (member, &members->list)
        if (member->side != NO_SIDE)
            share +=
                member->weight * snapshot_node(member->whole, node).self / member->whole->total;
    return share;
}

static bool is_well_measured(const struct members *members, uint32_t node)
{
    double samples[SIDES] = {0};
    FOR_EACH (member, &members->list)
        if (member->side != NO_SIDE)
            samples[member->side] += member->weight * snapshot_node(member->whole, node).self *
                                     member->whole->samples_per_unit;
    return fmin(samples[BASE], samples[NEW]) >= WELL_MEASURED;
}

static void choose_yardstick(const struct members *members, struct yardstick *yardstick)
{
    size_t nodes = SIZE_MAX, count = 0;
    FOR_EACH (member, &members->list)
        if (member->side != NO_SIDE && member->whole->nodes.count < nodes)
            nodes = member->whole->nodes.count;
    AUTO_FREE double *shares = allocate(nodes, sizeof *shares);
    AUTO_FREE double *scratch = allocate(nodes, sizeof *scratch);
    for (uint32_t node = 1; node < nodes; node++)
        if (is_well_measured(members, node))
            scratch[count++] = shares[node] = share_of(members, node);
    double least = fmax(least_of_largest(scratch, count, MOST_HOT),
                        fmin(least_of_largest(scratch, count, FEWEST_HOT), HOT_SHARE));
    yardstick->count = 0;
    for (uint32_t node = 1; node < nodes && yardstick->count < MOST_HOT; node++)
        if (shares[node] > 0 && shares[node] >= least)
            yardstick->nodes[yardstick->count++] = node;
}

enum measure { COST, CALLS, CALL_COST };

/* 0 if it is not known well enough. */
static double figure_of(const struct snapshot *snapshot, uint32_t node, enum measure measure)
{
    struct node_figures figures = snapshot_node(snapshot, node);
    if (measure == COST)
        return figures.self;
    if (figures.calls < WELL_MEASURED)
        return 0;
    return measure == CALLS ? figures.calls : figures.self / figures.calls;
}

/* The logarithm of each hot function's figure in one run over that in another, where both have it.
 */
static size_t list_shifts(const struct yardstick *yardstick, const struct snapshot *from,
                          const struct snapshot *to, enum measure measure, double *shifts)
{
    size_t count = 0;
    for (size_t i = 0; i < yardstick->count; i++) {
        double before = figure_of(from, yardstick->nodes[i], measure),
               after = figure_of(to, yardstick->nodes[i], measure);
        if (before > 0 && after > 0)
            shifts[count++] = log(after / before);
    }
    return count;
}

static double median_ratio(const struct yardstick *yardstick, const struct snapshot *from,
                           const struct snapshot *to, enum measure measure, double otherwise)
{
    double shifts[MOST_HOT];
    size_t count = list_shifts(yardstick, from, to, measure, shifts);
    return count >= FEWEST_SHARED ? exp(median(shifts, count)) : otherwise;
}

static bool are_deterministic(const struct yardstick *yardstick, const struct snapshot *a,
                              const struct snapshot *b)
{
    size_t equal = 0;
    for (size_t i = 0; i < yardstick->count; i++)
        equal += snapshot_node(a, yardstick->nodes[i]).self ==
                 snapshot_node(b, yardstick->nodes[i]).self;
    return a->kind == KIND_EXACT && b->kind == KIND_EXACT && equal && 2 * equal >= yardstick->count;
}

/* How far a typical hot function's figure strays from what they all do. Sets how many have one. */
static double scatter_of(const struct yardstick *yardstick, const struct snapshot *from,
                         const struct snapshot *to, enum measure measure, size_t *count)
{
    double shifts[MOST_HOT];
    *count = list_shifts(yardstick, from, to, measure, shifts);
    if (*count < FEWEST_SHARED)
        return 0;
    double centre = median(shifts, *count);
    for (size_t i = 0; i < *count; i++)
        shifts[i] -= centre;
    return typical_deviation(shifts, *count);
}

static void scale_member(struct member *member, const struct yardstick *yardstick,
                         const struct snapshot *base, enum normalization method)
{
    const struct snapshot *own = member->whole;
    double by_total = method == NORMALIZE_NONE ? 1 : own->total / base->total;
    member->cost_scale = member->call_scale = by_total;
    member->call_cost = 1;
    if (method != NORMALIZE_MEDIAN)
        return;
    member->cost_scale = median_ratio(yardstick, base, own, COST, by_total);
    member->call_cost = median_ratio(yardstick, base, own, CALL_COST, 1);
    /* A slower machine scales time, but not calls. */
    member->call_scale =
        median_ratio(yardstick, base, own, CALLS, own->kind == KIND_EXACT ? member->cost_scale : 1);
}

static void centre_on_base(struct members *members)
{
    double cost_scale = 0, call_scale = 0, call_cost = 0;
    FOR_EACH (member, &members->list) {
        double weight = member->side == BASE ? member->weight : 0;
        cost_scale += weight * member->cost_scale;
        call_scale += weight * member->call_scale;
        call_cost += weight * member->call_cost;
    }
    FOR_EACH (member, &members->list) {
        member->cost_scale /= cost_scale;
        member->call_scale /= call_scale;
        member->call_cost /= call_cost;
    }
}

struct scaling scale_members(struct members *members, enum normalization method)
{
    struct yardstick yardstick;
    choose_yardstick(members, &yardstick);
    const struct snapshot *last[SIDES + 1] = {0};
    struct scaling scaling = {method, .has_calls = true};
    FOR_EACH (member, &members->list) {
        last[member->side] = member->whole;
        scaling.has_calls &= member->side == NO_SIDE || member->snapshot->has_calls;
    }
    if (method == NORMALIZE_MEDIAN && yardstick.count < FEWEST_HOT)
        scaling.method = NORMALIZE_NONE;
    scaling.is_deterministic = members->is_deterministic =
        are_deterministic(&yardstick, last[BASE], last[NEW]);
    size_t count;
    scaling.mix = scatter_of(&yardstick, last[BASE], last[NEW], CALLS, &count);
    double scatter = scatter_of(&yardstick, last[BASE], last[NEW], CALL_COST, &count);
    scaling.call_cost_error =
        count < FEWEST_SHARED ? INFINITY : scatter * sqrt(M_PI_2 / (double)count);
    FOR_EACH (member, &members->list) {
        scale_member(member, &yardstick, last[BASE], scaling.method);
        if (member->follows && scaling.is_deterministic)
            member->follows = are_deterministic(&yardstick, member[-1].whole, member->whole);
    }
    centre_on_base(members);
    return scaling;
}
