#include "compare/model/scale.h"

#include "compare/model/noise.h"

#include <math.h>

/* Only the hottest count: start-up code runs equally often in a short run and a long one. */
#define HOT_SHARE 0.001
enum { MOST_HOT = 200, FEWEST_HOT = 20, FEWEST_SHARED = 10, WELL_MEASURED = 25 };
enum { DEEPEST = 64 }; /* a longer chain of callers is taken for a cycle */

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
    return lesser(samples[BASE], samples[NEW]) >= WELL_MEASURED;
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

/* Each hot function's figure in one run over that in another, where both have it. */
static size_t list_factors(const struct yardstick *yardstick, const struct snapshot *from,
                           const struct snapshot *to, enum measure measure, double *factors)
{
    size_t count = 0;
    for (size_t i = 0; i < yardstick->count; i++) {
        double before = figure_of(from, yardstick->nodes[i], measure),
               after = figure_of(to, yardstick->nodes[i], measure);
        if (before > 0 && after > 0)
            factors[count++] = after / before;
    }
    return count;
}

static double median_ratio(const struct yardstick *yardstick, const struct snapshot *from,
                           const struct snapshot *to, enum measure measure, double otherwise)
{
    double factors[MOST_HOT];
    size_t count = list_factors(yardstick, from, to, measure, factors);
    return count >= FEWEST_SHARED ? median_factor(factors, count) : otherwise;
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
    *count = list_factors(yardstick, from, to, measure, shifts);
    if (*count < FEWEST_SHARED)
        return 0;
    double centre = median_factor(shifts, *count);
    for (size_t i = 0; i < *count; i++)
        shifts[i] = log(shifts[i] / centre);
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

/* Takes each run's scale from the calls of these functions alone, if there are any. */
static bool scale_by_calls(struct members *members, const struct yardstick *yardstick,
                           const struct snapshot *reference)
{
    FOR_EACH (member, &members->list) {
        double factors[MOST_HOT];
        size_t count = list_factors(yardstick, reference, member->whole, CALLS, factors);
        if (!count)
            continue;
        member->call_scale = median_factor(factors, count);
        member->cost_scale = member->call_scale * member->call_cost;
    }
    return yardstick->count > 0;
}

/* How the calls of a function moved, as counted or over each run's scale. With no function, how the
 * scale did. */
static bool measure_calls(const struct members *members, uint32_t node, bool is_scaled,
                          struct ratio *ratio)
{
    struct observation *next = members->observations;
    FOR_EACH (member, &members->list) {
        double calls =
            node ? figure_of(member->whole, node, CALLS) : MANY_EVENTS * member->call_scale;
        double divisor = is_scaled ? member->call_scale : 1;
        *next++ = (struct observation){calls, calls > 0 ? divisor : 0, calls};
    }
    return ratio_measure(ratio, members);
}

/* The outermost function that is called often, on the way by which most calls reach this one. */
static uint32_t entry_of(const struct graph *graph, const struct snapshot *snapshot, uint32_t node)
{
    for (int depth = 0; depth < DEEPEST; depth++) {
        uint32_t chief = 0;
        FOR_EACH_CALLER (arc, graph, node)
            if (snapshot_arc(snapshot, arc).calls > snapshot_arc(snapshot, chief).calls)
                chief = arc;
        uint32_t caller = graph_ends(graph, chief).caller;
        if (!caller || figure_of(snapshot, caller, CALLS) == 0)
            return node;
        node = caller;
    }
    return 0;
}

/* Whether a function follows the scale, and its entry no longer does. */
static bool has_left_entry(const struct members *members, uint32_t node, uint32_t entry)
{
    struct ratio own, outer;
    return measure_calls(members, entry, true, &outer) && stands_out(&outer, members, USUAL_BAR) &&
           measure_calls(members, node, true, &own) && fabs(own.shift) < fabs(outer.shift) / 2;
}

/* A function near the root that loops more looks like a larger input, but is called no more often
 * itself. So if most functions that follow the scale have entries that do not, those give it. */
static bool scale_by_entries(const struct graph *graph, struct members *members,
                             const struct yardstick *yardstick, const struct snapshot *reference)
{
    if (members->list.items->whole != members->list.items->snapshot) /* it has another graph */
        return false;
    struct yardstick entries = {.count = 0};
    size_t called = 0;
    for (size_t i = 0; i < yardstick->count; i++) {
        uint32_t node = yardstick->nodes[i], entry = entry_of(graph, reference, node);
        called += figure_of(reference, node, CALLS) > 0;
        if (entry && has_left_entry(members, node, entry))
            entries.nodes[entries.count++] = entry;
    }
    return 2 * entries.count > called && scale_by_calls(members, &entries, reference);
}

/* Whether a function's calls kept in step with the size of the earlier runs, and are as many as
 * usual now. */
static bool shows_usual_input(const struct members *members, uint32_t node,
                              const struct ratio *scale)
{
    struct ratio counted, scaled;
    return measure_calls(members, node, false, &counted) &&
           measure_calls(members, node, true, &scaled) && scaled.own.freedom > 0 &&
           scaled.own.value <= scale->own.value / 4 &&
           fabs(counted.shift) < fabs(scale->shift) / 2 &&
           !stands_out(&counted, members, USUAL_BAR);
}

/* A root that loops more has no calls to tell by. But if the scale stands out in the series, and
 * some functions show the usual input, they give the scale. */
static bool scale_by_input(struct members *members, const struct yardstick *yardstick,
                           const struct snapshot *reference)
{
    struct ratio scale;
    if (!measure_calls(members, 0, false, &scale) || !stands_out(&scale, members, USUAL_BAR))
        return false;
    struct yardstick steady = {.count = 0};
    for (size_t i = 0; i < yardstick->count; i++)
        if (shows_usual_input(members, yardstick->nodes[i], &scale))
            steady.nodes[steady.count++] = yardstick->nodes[i];
    return scale_by_calls(members, &steady, reference);
}

/* The last run of the side that comes first. Medians against another run would differ a little, so
 * it must not depend on which side is the base. */
static const struct snapshot *reference_of(const struct members *members,
                                           const struct snapshot *const last[SIDES])
{
    const struct member *first = members->list.items;
    while (first->side == NO_SIDE)
        first++;
    return last[first->side];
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

struct scaling scale_members(const struct graph *graph, struct members *members,
                             enum normalization method)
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
    const struct snapshot *reference = reference_of(members, last);
    FOR_EACH (member, &members->list) {
        scale_member(member, &yardstick, reference, scaling.method);
        if (member->follows && scaling.is_deterministic)
            member->follows = are_deterministic(&yardstick, member[-1].whole, member->whole);
    }
    if (scaling.method == NORMALIZE_MEDIAN && scaling.has_calls && !scaling.is_deterministic &&
        members_steps(members) >= STEPS_TO_LEARN)
        scaling.is_overruled = scale_by_entries(graph, members, &yardstick, reference) ||
                               scale_by_input(members, &yardstick, reference);
    centre_on_base(members);
    return scaling;
}
