#include "compare/sides.h"

#include <math.h>

struct sides sides_new(const struct compare_options *options)
{
    return (struct sides){panel_new(options->query, options->metric, false), panel_new(options->query, options->metric, true)};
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
    if (!(inclusive ? whole->has_inclusive : whole->has_self))
        return fail(error, "%s has no %s cost in %s%s", name, inclusive ? "inclusive" : "self",
                    options->metric, inclusive ? "" : "; try --inclusive");
    return whole->total > 0 || fail(error, "%s has a total of 0 in %s, so it cannot be compared",
                                    name, options->metric);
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

/* The side that starts first comes first, so that the earlier runs lead up to it. */
static void order_sides(struct compared_runs runs, const struct runs *lists[SIDES + 1],
                        int sides[SIDES + 1])
{
    bool is_swapped = run_precedes(runs.new->list.items, runs.base->list.items);
    lists[0] = runs.earlier;
    lists[1] = is_swapped ? runs.new : runs.base;
    lists[2] = is_swapped ? runs.base : runs.new;
    sides[0] = NO_SIDE;
    sides[1] = is_swapped ? NEW : BASE;
    sides[2] = is_swapped ? BASE : NEW;
}

static bool add_members(struct sides *self, struct compared_runs runs, const struct runs *list,
                        int side, size_t *position, const struct compare_options *options,
                        struct error *error)
{
    FOR_EACH (run, &list->list) {
        if (*position == self->panel.snapshots.count ||
            self->panel.snapshots.items[*position].run != run)
            continue;
        struct member member = sides_member(self, (*position)++);
        if (side == NO_SIDE && member.whole->total <= 0)
            continue;
        if (side != NO_SIDE && !check_figures(member.whole, options, error))
            return false;
        const struct member *last =
            self->members.list.count ? vector_last(&self->members.list) : NULL;
        member.side = side;
        member.weight = side == NO_SIDE ? 0 : run->weight / runs_weight(list);
        member.follows =
            last &&
            (last->side == side ||
             (last->side == NO_SIDE && run_precedes(last->whole->run, run))) &&
            ((last->side == side && side != NO_SIDE) || may_be_noise(runs, last->whole->run, run));
        vector_push(&self->members.list, member);
    }
    return true;
}

bool sides_read(struct sides *sides, struct compared_runs runs,
                const struct compare_options *options, struct error *error)
{
    *sides = sides_new(options);
    if (runs_weight(runs.base) == 0 || runs_weight(runs.new) == 0)
        return fail(error, "every run of one side has the weight 0, so nothing is left to compare");
    const struct runs *lists[SIDES + 1];
    int side_of[SIDES + 1];
    order_sides(runs, lists, side_of);
    AUTO(runs) all = {0};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        runs_append(&all, lists[i]);
    if (!lineage_settle(options->query, &all))
        return false;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        FOR_EACH (run, &lists[i]->list) {
            enum opening outcome = run->weight > 0 ? sides_add_run(sides, run) : OPEN_DONE;
            if (outcome == OPEN_FAILED || (outcome == OPEN_OUT_OF_SCOPE && side_of[i] != NO_SIDE))
                return false;
        }
    }
    size_t position = 0;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (!add_members(sides, runs, lists[i], side_of[i], &position, options, error))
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
    double to_scale = member->weight / member->cost_scale,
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
        return (struct likeness){0};
    double overlap = 0, kept = 0;
    for (const struct mean_cost *cost = costs; cost < costs + count; cost++) {
        overlap +=
            lesser(cost->scaled[BASE] / sum.scaled[BASE], cost->scaled[NEW] / sum.scaled[NEW]);
        kept += lesser(cost->stretched[BASE], cost->stretched[NEW]);
    }
    return (struct likeness){100 * overlap, 100 * kept / sum.stretched[BASE]};
}
