#include "compare/model/judgement.h"

#include <math.h>

const char *const verdict_names[VERDICTS] = {"regressed", "suspect", "accepted", "improved",
                                             "moved",     "added",   "removed",  "unchanged"};

static void describe_sides(struct judgement *self)
{
    self->has_self = self->has_calls = self->has_inclusive = true;
    FOR_EACH (member, &self->members->list) {
        const struct snapshot *snapshot = member->snapshot;
        if (member->side == NO_SIDE)
            continue;
        self->kind = snapshot->kind > self->kind ? snapshot->kind : self->kind;
        self->has_calls &= member->whole->has_calls;
        self->has_self &= member->whole->has_self || member->whole->total == 0;
        self->has_inclusive &= snapshot->has_inclusive;
        self->is_partial |= member->side == NEW && snapshot->is_partial;
        self->totals[member->side] += member->weight * snapshot->total;
        self->samples_per_unit += member->weight * snapshot->samples_per_unit / SIDES;
    }
}

/* Whether every run of the sides says how much work it did. Sets whether that differs. */
static bool is_work_given(const struct members *members, bool *differs)
{
    bool is_given = true;
    *differs = false;
    FOR_EACH (member, &members->list) {
        is_given &= member->side == NO_SIDE || member->snapshot->work > 0;
        *differs |= member->side != NO_SIDE &&
                    member->snapshot->work != members_last(members, BASE)->snapshot->work;
    }
    *differs &= is_given;
    return is_given;
}

static enum workload settle_workload(const struct judgement *self)
{
    bool has_lost_input = false;
    FOR_EACH (member, &self->members->list)
        has_lost_input |= member->side != NO_SIDE && member->snapshot->is_partial;
    if (self->rules.normalize == NORMALIZE_NONE)
        return WORKLOAD_SAME;
    if (self->rules.normalize == NORMALIZE_TOTAL || has_lost_input)
        return WORKLOAD_DIFFERS;
    return self->rules.workload != WORKLOAD_UNKNOWN ? self->rules.workload
           : self->has_work                         ? WORKLOAD_SAME
                                                    : workload_shown(self->members);
}

/* With exact counts of the same work, a step between two builds is a real commit, and no noise. */
static void learn_from_repeats_alone(struct members *members)
{
    FOR_EACH (member, &members->list) {
        const char *build = member->follows ? member->snapshot->run->build : NULL;
        member->follows = build && same_string(build, member[-1].snapshot->run->build);
    }
}

static bool shows_noise(const struct members *members)
{
    FOR_EACH (member, &members->list)
        if (member->follows && member->whole->total != member[-1].whole->total)
            return true;
    return false;
}

/* Gives the factor by which everything costs more on equal work. */
static struct factor scale_members(const struct judgement *self)
{
    (self->has_work ? scale_by_given_work : scale_not_at_all)(self->members);
    if (self->rules.normalize == NORMALIZE_TOTAL)
        scale_by_totals(self->members);
    else if (!self->is_exact && self->rules.normalize != NORMALIZE_NONE)
        return (self->has_calls ? scale_by_calls : scale_by_costs)(self->members,
                                                                   may_be_other_work(self));
    return NO_FACTOR;
}

static void add_member(struct judgement *self, const struct member *member)
{
    const struct snapshot *snapshot = member->snapshot;
    int side = member->side;
    double of_costs = member->weight / scale_of(member), of_calls = member->weight / member->work;
    self->scale += side == NEW ? member->weight * scale_of(member) : 0;
    double toward = side == NEW ? member->weight : -member->weight, rest = snapshot->total;
    for (size_t node = 1; node < snapshot->nodes.count; node++) {
        const struct node_figures *figures = &snapshot->nodes.items[node];
        struct finding *finding = &self->nodes[node];
        finding->self.cost[side] += of_costs * figures->self;
        finding->inclusive.cost[side] += of_costs * figures->inclusive;
        finding->calls[side] += of_calls * figures->calls;
        finding->measured += toward * figures->self;
        rest -= figures->self;
    }
    self->nodes[0].measured += snapshot == member->whole ? toward * rest : 0;
    for (size_t arc = 0; arc < snapshot->arcs.count; arc++) {
        const struct arc_figures *figures = &snapshot->arcs.items[arc];
        self->arcs[arc].calls[side] += of_calls * figures->calls;
        self->arcs[arc].self[side] += of_costs * figures->self;
        self->arcs[arc].inclusive[side] += of_costs * figures->inclusive;
    }
}

static void average_sides(struct judgement *self)
{
    self->node_count = self->graph->nodes.count;
    self->arc_count = self->graph->arcs.count;
    self->nodes = allocate(self->node_count, sizeof *self->nodes);
    self->arcs = allocate(self->arc_count, sizeof *self->arcs);
    for (size_t node = 0; node < self->node_count; node++)
        self->nodes[node].self.chance = self->nodes[node].inclusive.chance = INFINITY;
    FOR_EACH (member, &self->members->list)
        if (member->side != NO_SIDE)
            add_member(self, member);
    self->nodes[0].self.change = self->is_exact ? self->nodes[0].measured : 0;
}

double least_counted(struct judge_rules rules, double cost, double total)
{
    double by_function = rules.threshold >= 0
                             ? rules.threshold * cost
                             : fmin(tuning.threshold * cost, tuning.large_impact * total);
    return fmax(by_function, rules.min_impact * total) / 100;
}

/* A fall is held to the floors of the rise that it would be with the sides swapped. */
static double floor_for(const struct judgement *self, double cost, double change)
{
    const double rounding = 1 - 1e-9;
    return rounding * (change >= 0 ? least_counted(self->rules, cost, self->totals[BASE])
                                   : least_counted(self->rules, cost + change,
                                                   self->totals[NEW] / self->scale));
}

/* Most of it has, and what is left is under the floors, within the noise or a small part of it. */
static bool has_moved(const struct judgement *self, const struct finding *finding, double floor)
{
    double size = fabs(own_change(finding)), left = size - finding->moved;
    double small = fmin(size * tuning.unmoved, self->totals[BASE] * tuning.large_impact / 100);
    return !self->rules.inclusive && finding->moved >= left &&
           left < fmax(fmax(small, floor), judged_cost(self, finding)->least);
}

bool is_sure(const struct judgement *self, const struct finding *finding)
{
    const struct measure *judged = judged_cost(self, finding);
    return (self->is_exact && judged->margin == 0) ||
           stands_out(self, lesser(judged->chance, finding->self.chance));
}

static void give_verdict(const struct judgement *self, struct finding *finding)
{
    const struct measure *judged = judged_cost(self, finding);
    const double *cost = judged->cost;
    double change = judged_change(self, finding), floor = floor_for(self, cost[BASE], change);
    finding->is_notable = change != 0 && fabs(change) >= floor;
    if (finding->is_notable && has_moved(self, finding, floor)) {
        finding->verdict = MOVED;
    } else if (finding->is_notable && is_sure(self, finding) && (change > 0 || !self->is_partial)) {
        finding->verdict = change < 0 ? IMPROVED : self->is_thin ? SUSPECT : REGRESSED;
    } else if (self->kind == KIND_EXACT && (cost[BASE] > 0) != (cost[NEW] > 0)) {
        finding->verdict = cost[NEW] > 0 ? ADDED : REMOVED;
        finding->is_notable =
            cost[BASE] + cost[NEW] >= self->totals[BASE] * self->rules.min_impact / 100;
    } else {
        finding->verdict = UNCHANGED;
        finding->is_notable = false;
    }
}

struct judgement judge(const struct graph *graph, struct members *members, struct judge_rules rules)
{
    struct judgement self = {graph, members, rules};
    describe_sides(&self);
    self.has_work = is_work_given(members, &self.is_per_work);
    self.workload = settle_workload(&self);
    self.is_exact = self.workload == WORKLOAD_SAME && self.kind == KIND_EXACT && !self.is_per_work;
    if (self.is_exact)
        learn_from_repeats_alone(members);
    self.has_two_readings =
        self.workload == WORKLOAD_UNKNOWN && self.kind == KIND_EXACT && !shows_noise(members);
    self.is_thin = self.kind != KIND_EXACT && !members_steps(members);
    struct factor price = scale_members(&self);
    if (rules.workload == WORKLOAD_UNKNOWN && rules.normalize == NORMALIZE_MEDIAN &&
        self.workload == WORKLOAD_DIFFERS && is_more_than_input(members)) {
        self.workload = WORKLOAD_UNKNOWN;
        price = scale_members(&self);
    }
    average_sides(&self);

    test_costs(&self);
    if (self.has_calls && may_be_other_work(&self))
        test_ratios(&self);
    else if (self.has_inclusive && !self.is_exact)
        test_subtrees(&self);
    find_moves(&self);
    test_price(&self, price);
    self.nodes[0].verdict = UNCHANGED;
    for (uint32_t node = 1; node < self.node_count; node++)
        give_verdict(&self, &self.nodes[node]);
    for (uint32_t node = 1; node < self.node_count; node++)
        if (self.nodes[node].verdict <= IMPROVED)
            self.nodes[node].cause = find_cause(&self, node);
    return self;
}

void judgement_free(struct judgement *judgement)
{
    free(judgement->nodes);
    free(judgement->arcs);
}
