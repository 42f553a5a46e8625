#include "compare/model/judgement.h"

#include <math.h>

#define BAR_FOR_SUSPECTS 3.0

const char *const verdict_names[VERDICTS] = {"regressed", "suspect", "accepted", "improved",
                                             "moved",     "added",   "removed",  "unchanged"};

static void add_member(struct judgement *self, const struct member *member)
{
    const struct snapshot *snapshot = member->snapshot;
    int side = member->side;
    double of_costs = member->weight / member->cost_scale,
           of_calls = member->weight / member->call_scale;
    self->totals[side] += member->weight * snapshot->total;
    self->scale += side == NEW ? member->weight * member->cost_scale : 0;
    self->samples_per_unit += member->weight * snapshot->samples_per_unit / SIDES;
    for (size_t node = 0; node < snapshot->nodes.count; node++) {
        const struct node_figures *figures = &snapshot->nodes.items[node];
        struct finding *finding = &self->nodes[node];
        finding->cost[side] +=
            of_costs * (self->rules.inclusive ? figures->inclusive : figures->self);
        finding->self[side] += of_costs * figures->self;
        finding->calls[side] += of_calls * figures->calls;
    }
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
    FOR_EACH (member, &self->members->list)
        if (member->side != NO_SIDE)
            add_member(self, member);
}

/* Among a few steps, a real change cannot be told from noise. Only the runs of one side are sure to
 * be of one build. */
static void distrust_short_history(struct members *members)
{
    if (members_steps(members) < STEPS_TO_LEARN)
        FOR_EACH (member, &members->list)
            member->follows =
                member->follows && member->side != NO_SIDE && member->side == member[-1].side;
}

static void settle_noise_rules(struct judgement *self)
{
    struct noise_rules *noise = &self->noise;
    size_t runs[SIDES + 1] = {0};
    distrust_short_history(self->members);
    *noise = (struct noise_rules){KIND_EXACT, self->scaling.is_deterministic,
                                  members_steps(self->members)};
    FOR_EACH (member, &self->members->list) {
        runs[member->side]++;
        noise->sides += member->weight * member->weight;
        if (member->side != NO_SIDE && member->snapshot->kind > noise->kind)
            noise->kind = member->snapshot->kind;
    }
    self->is_thin = noise->kind != KIND_EXACT && (runs[BASE] == 1 || runs[NEW] == 1) &&
                    noise->steps < STEPS_TO_LEARN && !self->rules.trusts_one_run;
    noise->bar =
        score_for_many(self->is_thin ? BAR_FOR_SUSPECTS : USUAL_BAR, self->rules.comparisons ?: 1);
}

double least_counted(struct judge_rules rules, double cost, double total)
{
    double by_function = rules.threshold >= 0 ? rules.threshold * cost
                                              : fmin(USUAL_THRESHOLD * cost, LARGE_IMPACT * total);
    return fmax(by_function, rules.min_impact * total) / 100;
}

/* A fall is held to the floors of the rise that it would be with the sides swapped. */
static double floor_for(const struct judgement *self, const struct finding *finding)
{
    const double rounding = 1 - 1e-9;
    if (finding->change >= 0)
        return rounding * least_counted(self->rules, finding->cost[BASE], self->totals[BASE]);
    return rounding * least_counted(self->rules, finding->cost[BASE] + finding->change,
                                    self->totals[NEW] / self->scale);
}

/* A change has moved if all but a fifth of it has, and what is left is no large part of the total.
 */
static bool has_moved(const struct judgement *self, const struct finding *finding)
{
    double size = fabs(finding->change), left = size - finding->moved;
    double allowed = fmin(size / 5, self->totals[BASE] * LARGE_IMPACT / 100);
    return finding->moved >= size / 2 && left < fmax(allowed, floor_for(self, finding));
}

/* Step 7. */
static void give_verdict(const struct judgement *self, struct finding *finding)
{
    const double *cost = finding->cost;
    finding->is_notable = finding->change != 0 && fabs(finding->change) >= floor_for(self, finding);
    if (finding->is_notable && has_moved(self, finding)) {
        finding->verdict = MOVED;
    } else if (finding->is_notable) {
        finding->verdict = finding->change < 0 ? IMPROVED : self->is_thin ? SUSPECT : REGRESSED;
    } else if (self->noise.kind == KIND_EXACT && (cost[BASE] > 0) != (cost[NEW] > 0)) {
        finding->verdict = cost[NEW] > 0 ? ADDED : REMOVED;
        finding->is_notable =
            cost[BASE] + cost[NEW] >= self->totals[BASE] * self->rules.min_impact / 100;
    } else {
        finding->verdict = UNCHANGED;
    }
}

struct judgement judge(const struct graph *graph, struct members *members, struct judge_rules rules)
{
    struct judgement self = {graph, members, rules, .spread = 1};
    members->observations =
        reallocate(members->observations, members->list.count, sizeof *members->observations);
    self.scaling = scale_members(graph, members, rules.normalize);
    average_sides(&self);
    settle_noise_rules(&self);
    test_costs(&self);
    /* Ratios differ too much in their noise for one pair of runs to tell it. */
    if (self.scaling.has_calls && self.noise.steps >= STEPS_TO_LEARN &&
        !self.noise.is_deterministic && !rules.inclusive)
        test_ratios(&self);
    test_spread(&self);
    test_fixed_costs(&self);
    if (!rules.inclusive)
        find_moves(&self);
    for (uint32_t node = 0; node < self.node_count; node++)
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
