#include "compare/sides.h"
#include "store/seal.h"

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
                           &whole->snapshots.items[position], NO_SIDE,
                           .run = whole->snapshots.items[position].run};
}

static bool check_figures(const struct snapshot *whole, const struct compare_options *options,
                          struct error *error)
{
    const char *name = whole->run->name;
    bool inclusive = options->rules.inclusive;
    if (!whole->run->metric)
        return fail(error, "%s is empty or has only results, so it cannot be compared", name);
    if (!whole->unit)
        return fail(
            error,
            "%s has no profile of %s, which the base has: name the metric to compare with --metric",
            name, options->metric);
    /* A measured zero, unless the run has nothing else, or nothing was sampled at all. */
    if (whole->total == 0 && (whole->has_self || whole->kind != KIND_SAMPLED))
        return !same_string(whole->run->metric, options->metric) ||
               fail(error, "%s has a total of 0 in %s, so it cannot be compared", name,
                    options->metric);
    if (!(inclusive ? whole->has_inclusive : whole->has_self))
        return fail(error, "%s has no %s cost in %s%s", name, inclusive ? "inclusive" : "self",
                    options->metric, inclusive ? "" : "; try --inclusive");
    return true;
}

static void keep_first(struct panel *panel, size_t count)
{
    while (panel->snapshots.count > count)
        snapshot_free(&panel->snapshots.items[--panel->snapshots.count]);
}

/* A run that is only learned from must not block the comparison by its damage. */
static enum opening read_member(struct sides *sides, const struct member *member)
{
    size_t count = sides->panel.snapshots.count;
    enum opening outcome = sides_add_run(sides, member->run);
    if (outcome != OPEN_FAILED || member->side != NO_SIDE || !store_met_damage(member->run->store))
        return outcome;
    keep_first(&sides->panel, count);
    keep_first(&sides->whole, count);
    return OPEN_OUT_OF_SCOPE;
}

bool sides_read(struct sides *sides, struct compared_runs runs,
                const struct compare_options *options, struct error *error)
{
    *sides = sides_new(options);
    if (runs_weight(runs.base) == 0 || runs_weight(runs.new) == 0)
        return fail(error, "every run of one side has the weight 0, so nothing is left to compare");
    AUTO(members) lineup = lineup_of(runs);
    AUTO(runs) all = {0};
    FOR_EACH (member, &lineup.list)
        runs_add(&all, *member->run);
    if (!lineage_settle(options->query, &all))
        return false;
    size_t count = 0;
    FOR_EACH (member, &lineup.list) {
        enum opening outcome = read_member(sides, member);
        if (outcome == OPEN_FAILED || (outcome == OPEN_OUT_OF_SCOPE && member->side != NO_SIDE))
            return false;
        if (outcome == OPEN_DONE)
            lineup.list.items[count++] = *member;
    }
    for (size_t i = 0; i < count; i++) {
        struct member member = sides_member(sides, i);
        member.side = lineup.list.items[i].side;
        member.weight = lineup.list.items[i].weight;
        if (member.side != NO_SIDE && !check_figures(member.whole, options, error))
            return false;
        if (member.side != NO_SIDE || member.whole->total > 0)
            vector_push(&sides->members.list, member);
    }
    sides->members.whole_graph = sides_whole_graph(sides);
    lineup_link(&sides->members);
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
