#include "compare/sides.h"

#include <math.h>

struct sides sides_new(const struct compare_options *options)
{
    return (struct sides){panel_new(options->query, options->metric, false),
                          panel_new(options->query, options->metric, true)};
}

void sides_free(struct sides *sides)
{
    panel_free(&sides->panel);
    panel_free(&sides->whole);
    members_free(&sides->members);
}

enum opening sides_add_run(struct sides *sides, const struct run *run)
{
    enum opening outcome = panel_add(&sides->panel, run);
    return outcome == OPEN_DONE && sides->panel.query->is_narrowed ? panel_add(&sides->whole, run)
                                                                   : outcome;
}

const struct graph *sides_whole_graph(const struct sides *sides)
{
    return sides->whole.snapshots.count ? &sides->whole.graph : &sides->panel.graph;
}

struct member sides_member(const struct sides *sides, size_t position)
{
    const struct panel *whole = sides->whole.snapshots.count ? &sides->whole : &sides->panel;
    return (struct member){&sides->panel.snapshots.items[position],
                           &whole->snapshots.items[position], NO_SIDE};
}

static bool check_figures(const struct snapshot *whole, const struct compare_options *options,
                          struct error *error)
{
    const char *name = whole->run->name;
    bool inclusive = options->rules.inclusive;
    if (!whole->run->metric)
        return fail(error, "%s is empty, so it cannot be compared", name);
    if (whole->total == 0) /* a measured zero, unless the run has nothing else */
        return !same_string(whole->run->metric, options->metric) ||
               fail(error, "%s has a total of 0 in %s, so it cannot be compared", name,
                    options->metric);
    if (!(inclusive ? whole->has_inclusive : whole->has_self))
        return fail(error, "%s has no %s cost in %s%s", name, inclusive ? "inclusive" : "self",
                    options->metric, inclusive ? "" : "; try --inclusive");
    return true;
}

/* A step between the two builds that are compared is the very change that is in question. */
static bool may_be_noise(struct compared_runs runs, const struct run *from, const struct run *to)
{
    const char *base = vector_last(&runs.base->list)->build,
               *new = vector_last(&runs.new->list)->build;
    return !base || !new || same_string(from->build, to->build) ||
           !((same_string(from->build, base) && same_string(to->build, new)) ||
             (same_string(from->build, new) && same_string(to->build, base)));
}

/* A run, before it is read. */
struct entry {
    const struct run *run;
    int side;
    double weight;
};

struct entries {
    VECTOR(struct entry) list;
};

static void entries_free(struct entries *entries)
{
    free(entries->list.items);
}

/* The side that starts first stands where it belongs among the earlier runs, and the other last. */
static struct entries order_runs(struct compared_runs runs)
{
    struct entries all = {0};
    const struct runs *lists[SIDES] = {runs.base, runs.new};
    int first = run_precedes(runs.new->list.items, runs.base->list.items) ? NEW : BASE;
    const struct run *earlier = runs.earlier->list.items, *end = earlier + runs.earlier->list.count;
    for (int turn = 0, side = first; turn < SIDES; turn++, side = !side) {
        for (; earlier < end && (turn || run_precedes(earlier, lists[side]->list.items)); earlier++)
            vector_push(&all.list, (struct entry){earlier, NO_SIDE});
        FOR_EACH (run, &lists[side]->list)
            if (run->weight > 0)
                vector_push(&all.list,
                            (struct entry){run, side, run->weight / runs_weight(lists[side])});
    }
    return all;
}

/* The change that is in question lies somewhere after the first side, so only steps that lead up to
 * that, or that stay within one group of runs, are taken for noise. */
static bool add_member(struct sides *self, struct compared_runs runs, struct entry entry,
                       size_t position, bool *has_side, const struct compare_options *options,
                       struct error *error)
{
    struct member member = sides_member(self, position);
    const struct member *last = self->members.list.count ? vector_last(&self->members.list) : NULL;
    if (entry.side == NO_SIDE && member.whole->total <= 0)
        return true;
    if (entry.side != NO_SIDE && !check_figures(member.whole, options, error))
        return false;
    member.side = entry.side;
    member.weight = entry.weight;
    member.follows = last && (last->side == entry.side || !*has_side) &&
                     (last->side != NO_SIDE || may_be_noise(runs, last->whole->run, entry.run));
    *has_side |= entry.side != NO_SIDE;
    vector_push(&self->members.list, member);
    return true;
}

bool sides_read(struct sides *sides, struct compared_runs runs,
                const struct compare_options *options, struct error *error)
{
    *sides = sides_new(options);
    if (runs_weight(runs.base) == 0 || runs_weight(runs.new) == 0)
        return fail(error, "every run of one side has the weight 0, so nothing is left to compare");
    AUTO(entries) entries = order_runs(runs);
    AUTO(runs) all = {0};
    FOR_EACH (entry, &entries.list)
        runs_add(&all, *entry->run);
    if (!lineage_settle(options->query, &all))
        return false;
    size_t count = 0;
    FOR_EACH (entry, &entries.list) {
        enum opening outcome = sides_add_run(sides, entry->run);
        if (outcome == OPEN_FAILED || (outcome == OPEN_OUT_OF_SCOPE && entry->side != NO_SIDE))
            return false;
        if (outcome == OPEN_DONE)
            entries.list.items[count++] = *entry;
    }
    bool has_side = false;
    sides->members.whole_graph = sides_whole_graph(sides);
    for (size_t i = 0; i < count; i++)
        if (!add_member(sides, runs, entries.list.items[i], i, &has_side, options, error))
            return false;
    return true;
}

/* Of a node on each side: at the base's scale, and with only a shorter run scaled. */
struct mean_cost {
    double scaled[SIDES], stretched[SIDES];
};

static void add_costs(struct mean_cost *costs, struct mean_cost *sum, const struct member *member,
                      bool inclusive)
{
    int side = member->side;
    double to_scale = member->weight / scale_of(member),
           to_stretch = fmax(to_scale, member->weight);
    for (size_t node = 0; node < member->whole->nodes.count; node++) {
        const struct node_figures *figures = &member->whole->nodes.items[node];
        double cost = inclusive ? figures->inclusive : figures->self;
        costs[node].scaled[side] += cost * to_scale;
        costs[node].stretched[side] += cost * to_stretch;
        sum->scaled[side] += cost * to_scale;
        sum->stretched[side] += cost * to_stretch;
    }
}

struct likeness sides_likeness(const struct members *members, bool inclusive)
{
    size_t count = 0;
    FOR_EACH (member, &members->list)
        count = member->whole->nodes.count > count ? member->whole->nodes.count : count;
    AUTO_FREE struct mean_cost *costs = allocate(count, sizeof *costs);
    struct mean_cost sum = {0};
    FOR_EACH (member, &members->list)
        if (member->side != NO_SIDE)
            add_costs(costs, &sum, member, inclusive);
    if (sum.scaled[BASE] <= 0 || sum.scaled[NEW] <= 0)
        return (struct likeness){NAN, NAN};
    double overlap = 0, kept = 0;
    for (const struct mean_cost *cost = costs; cost < costs + count; cost++) {
        overlap +=
            lesser(cost->scaled[BASE] / sum.scaled[BASE], cost->scaled[NEW] / sum.scaled[NEW]);
        kept += lesser(cost->stretched[BASE], cost->stretched[NEW]);
    }
    return (struct likeness){100 * overlap, 100 * kept / sum.stretched[BASE]};
}
