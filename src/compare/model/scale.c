#include "compare/model/scale.h"

#include "compare/model/statistics.h"
#include "compare/model/tuning.h"

#include <math.h>

struct factor common_factor(const double *before, const double *after, const double *shares,
                            size_t count)
{
    AUTO_FREE struct vote *votes = allocate(count + 1, sizeof *votes);
    const double tie = 1.001; /* goes to no change */
    size_t cast = 0;
    for (size_t i = 0; i < count; i++)
        if (before[i] > 0 && after[i] > 0)
            votes[cast++] =
                (struct vote){log(after[i] / before[i]), lesser(shares[i], tuning.largest_vote) *
                                                             (after[i] == before[i] ? tie : 1)};
    struct factor factor = {0};
    if (cast)
        factor.shift = robust_mean(votes, cast, tuning.outvoted, &factor.scatter);
    return factor;
}

/* What each member has of the things that vote. */
struct ballot {
    const struct members *members;
    VECTOR(double) figures; /* voter after voter */
    VECTOR(double) shares;  /* by voter */
};

static void ballot_free(struct ballot *ballot)
{
    free(ballot->figures.items);
    free(ballot->shares.items);
}

/* Gives the new voter's figures, by member. */
static double *add_voter(struct ballot *ballot)
{
    size_t first = ballot->figures.count;
    vector_push(&ballot->shares, 0);
    for (size_t i = 0; i < ballot->members->list.count; i++)
        vector_push(&ballot->figures, 0);
    return &ballot->figures.items[first];
}

/* Between two camps, the one that is nearer to no factor at all wins. */
static void add_vote_for_none(struct ballot *ballot)
{
    double *figures = add_voter(ballot);
    *vector_last(&ballot->shares) = tuning.largest_vote;
    for (size_t i = 0; i < ballot->members->list.count; i++)
        figures[i] = 1;
}

/* By voter: the figures of one member, or the mean of a side. The caller frees them. */
static double *figures_of(const struct ballot *ballot, const struct member *one, int side)
{
    const __auto_type members = &ballot->members->list;
    double *figures = allocate(ballot->shares.count, sizeof *figures);
    for (size_t i = 0; i < members->count; i++) {
        const struct member *member = &members->items[i];
        double weight = one ? member == one : member->side == side ? member->weight : 0;
        for (size_t voter = 0; weight > 0 && voter < ballot->shares.count; voter++)
            figures[voter] += weight * ballot->figures.items[voter * members->count + i];
    }
    return figures;
}

/* Each run is held against the mean of its side, and the sides against each other, since a mean
 * shows smaller changes than one run does. Gives each member's factor, which the caller frees. */
static double *count_votes(const struct ballot *ballot, struct factor *between)
{
    const struct members *members = ballot->members;
    const double *shares = ballot->shares.items;
    size_t count = ballot->shares.count;
    AUTO_FREE double *base = figures_of(ballot, NULL, BASE);
    AUTO_FREE double *new = figures_of(ballot, NULL, NEW);
    double *factors = allocate(members->list.count, sizeof *factors);
    *between = common_factor(base, new, shares, count);
    FOR_EACH (member, &members->list) {
        AUTO_FREE double *own = figures_of(ballot, member, NO_SIDE);
        bool is_new = member->side == NEW;
        factors[member - members->list.items] =
            exp(common_factor(is_new ? new : base, own, shares, count).shift +
                (is_new ? between->shift : 0));
    }
    return factors;
}

enum figure { SELF, INCLUSIVE, ALONG_ARC };

static double figure_of(const struct member *member, enum figure figure, uint32_t owner)
{
    if (figure == ALONG_ARC)
        return snapshot_arc(member->whole, owner).inclusive;
    struct node_figures figures = snapshot_node(member->whole, owner);
    return figure == SELF ? figures.self : figures.inclusive;
}

static double share_of(const struct members *members, enum figure figure, uint32_t owner)
{
    double share = 0;
    FOR_EACH (member, &members->list)
        if (member->side != NO_SIDE && member->whole->total > 0)
            share +=
                member->weight * figure_of(member, figure, owner) / member->whole->total / SIDES;
    return share;
}

/* Parts that are too small to be measured well vote together. */
static void add_part(struct ballot *ballot, enum figure figure, uint32_t owner)
{
    const struct members *members = ballot->members;
    const struct snapshot *last = members_last(members, NEW)->whole;
    double share = share_of(members, figure, owner),
           least = greater(tuning.few_events / (last->total * last->samples_per_unit),
                           tuning.min_impact / 100);
    if (share <= 0)
        return;
    if (share >= least)
        add_voter(ballot);
    else if (ballot->shares.items[0] >= least) { /* the first gathers the small ones */
        double *full = add_voter(ballot), *first = ballot->figures.items;
        memcpy(full, first, members->list.count * sizeof *full);
        memset(first, 0, members->list.count * sizeof *first);
        *vector_last(&ballot->shares) = ballot->shares.items[0];
        ballot->shares.items[0] = 0;
    }
    size_t voter = share >= least ? ballot->shares.count - 1 : 0;
    ballot->shares.items[voter] += share;
    for (size_t i = 0; i < members->list.count; i++)
        ballot->figures.items[voter * members->list.count + i] +=
            figure_of(&members->list.items[i], figure, owner) / members->list.items[i].work;
}

/* With stacks, the parts are the branches off the trunk of the call graph: a change of one branch
 * may not show in any of its many small functions. */
static void add_parts(struct ballot *ballot)
{
    const struct members *members = ballot->members;
    const struct graph *graph = members->whole_graph;
    bool has_branches = true;
    FOR_EACH (member, &members->list)
        has_branches &= member->whole->has_call_costs;
    add_voter(ballot);
    for (uint32_t node = 1; node < graph->nodes.count; node++) {
        bool is_trunk = !has_branches || share_of(members, INCLUSIVE, node) > tuning.largest_vote;
        if (is_trunk || !graph->nodes.items[node].first_in)
            add_part(ballot, is_trunk ? SELF : INCLUSIVE, node);
        FOR_EACH_CALLEE (arc, graph, has_branches && is_trunk ? node : 0)
            if (share_of(members, INCLUSIVE, graph_ends(graph, arc).callee) <= tuning.largest_vote)
                add_part(ballot, ALONG_ARC, arc);
    }
}

static void centre_on_base(struct members *members)
{
    double work = 0, price = 0;
    FOR_EACH (member, &members->list) {
        work += member->side == BASE ? member->weight * member->work : 0;
        price += member->side == BASE ? member->weight * member->price : 0;
    }
    FOR_EACH (member, &members->list) {
        member->work /= work;
        member->price /= price;
    }
}

void scale_not_at_all(struct members *members)
{
    FOR_EACH (member, &members->list)
        member->work = member->price = 1;
}

void scale_by_given_work(struct members *members)
{
    const struct snapshot *base = members_last(members, BASE)->snapshot;
    FOR_EACH (member, &members->list) {
        member->work = member->snapshot->work > 0 ? member->snapshot->work : base->work;
        member->price = 1;
        member->follows =
            member->follows && member->snapshot->work > 0 && member[-1].snapshot->work > 0;
    }
    centre_on_base(members);
}

void scale_by_totals(struct members *members)
{
    scale_not_at_all(members);
    FOR_EACH (member, &members->list)
        member->work = member->whole->total != 0 ? member->whole->total : 1;
    centre_on_base(members);
}

struct factor scale_by_costs(struct members *members, bool is_work)
{
    AUTO(ballot) parts = {members};
    struct factor between;
    add_parts(&parts);
    if (!is_work)
        add_vote_for_none(&parts);
    AUTO_FREE double *factors = count_votes(&parts, &between);
    FOR_EACH (member, &members->list)
        *(is_work ? &member->work : &member->price) *= factors[member - members->list.items];
    centre_on_base(members);
    return is_work ? NO_FACTOR : between;
}

/* The outermost function that is called often, on the way by which most calls reach this one. A
 * loop near the root calls the hot code more often, but is not itself called more. */
static uint32_t entry_of(const struct graph *graph, const struct snapshot *snapshot, uint32_t node)
{
    enum { DEEPEST = 64 }; /* a longer chain of callers is a cycle */
    uint32_t entry = node;
    for (int depth = 0; depth < DEEPEST; depth++) {
        uint32_t chief = 0;
        FOR_EACH_CALLER (arc, graph, entry)
            if (snapshot_arc(snapshot, arc).calls > snapshot_arc(snapshot, chief).calls)
                chief = arc;
        uint32_t caller = graph_ends(graph, chief).caller;
        if (!caller || snapshot_node(snapshot, caller).calls < tuning.few_events)
            return entry;
        entry = caller;
    }
    return node;
}

struct factor scale_by_calls(struct members *members, bool is_work)
{
    AUTO(ballot) works = {members};
    AUTO(ballot) prices = {members};
    const struct member *first = members->list.items;
    while (first->side == NO_SIDE) /* which side is the base must make no difference */
        first++;
    for (uint32_t node = 1; node < first->whole->nodes.count; node++) {
        double share = share_of(members, SELF, node);
        if (100 * share < tuning.min_impact ||
            snapshot_node(first->whole, node).calls < tuning.few_events)
            continue;
        uint32_t entry = entry_of(members->whole_graph, first->whole, node);
        double *work = add_voter(&works), *price = add_voter(&prices);
        *vector_last(&works.shares) = *vector_last(&prices.shares) = share;
        FOR_EACH (member, &members->list) {
            struct node_figures figures = snapshot_node(member->whole, node);
            *work++ = snapshot_node(member->whole, entry).calls;
            *price++ = figures.calls > 0 ? figures.self / figures.calls : 0;
        }
    }
    if (!works.shares.count)
        return scale_by_costs(members, is_work);
    if (!is_work)
        add_vote_for_none(&prices);
    struct factor between;
    AUTO_FREE double *work = count_votes(&works, &between);
    AUTO_FREE double *price = count_votes(&prices, &between);
    FOR_EACH (member, &members->list) {
        member->work = is_work ? work[member - members->list.items] : member->work;
        member->price = price[member - members->list.items];
    }
    centre_on_base(members);
    return between;
}
