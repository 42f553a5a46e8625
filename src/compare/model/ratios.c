/*
 * Testing the two ratios that do not depend on how much work the input asked for: a function's own
 * cost per call, and for each callee its calls per call. Only those that changed are carried down
 * the call graph, which gives what each function would cost on the other side's input.
 *
 * A function that is seldom called, such as main, does its share of the whole input in each call.
 * Its ratios are taken over the run's scale in place of its calls.
 */
#include "compare/model/judgement.h"

#include <math.h>

struct testing {
    struct judgement *judgement;
    bool *works_per_call, *cost_changed; /* by node */
    double *arc_chances;                 /* see struct effect */
    double *least_cost_change;           /* by node, from the test of its cost as a whole */
};

static void testing_free(struct testing *self)
{
    free(self->works_per_call);
    free(self->cost_changed);
    free(self->arc_chances);
    free(self->least_cost_change);
}

/* With or without the scale, for a function whose calls do not measure its work. */
struct reading {
    const struct testing *testing;
    bool scaled;
};

static bool is_often_called(const struct finding *finding)
{
    for (int side = BASE; side < SIDES; side++)
        if (finding->calls[side] < tuning.few_events &&
            finding->self.cost[side] + finding->calls[side] > 0)
            return false;
    return finding->calls[BASE] + finding->calls[NEW] > 0;
}

/* Whether its calls measure its work: they are many, or their number follows the input. */
static bool works_per_call(const struct judgement *judgement, uint32_t node)
{
    const struct finding *finding = &judgement->nodes[node];
    bool calls_vary = false;
    FOR_EACH (member, &judgement->members->list)
        calls_vary |= member->follows && snapshot_node(member->snapshot, node).calls !=
                                             snapshot_node(member[-1].snapshot, node).calls;
    return is_often_called(finding) ||
           (calls_vary && finding->calls[BASE] > 0 && finding->calls[NEW] > 0);
}

static void observe_own_cost(const void *context, uint32_t node, const struct member *member,
                             struct observation *observation)
{
    const struct reading *reading = context;
    struct node_figures figures = snapshot_node(member->snapshot, node);
    double rate = member->snapshot->samples_per_unit, work = reading->testing->works_per_call[node]
                                                                 ? figures.calls
                                                             : reading->scaled ? member->work
                                                                               : 1;
    *observation = (struct observation){rate * figures.self, rate * work * member->price};
}

static void observe_arc(const void *context, uint32_t arc, const struct member *member,
                        struct observation *observation)
{
    const struct reading *reading = context;
    uint32_t caller = graph_ends(reading->testing->judgement->graph, arc).caller;
    double work = reading->testing->works_per_call[caller]
                      ? snapshot_node(member->snapshot, caller).calls
                  : reading->scaled ? member->work
                                    : 1;
    *observation = (struct observation){snapshot_arc(member->snapshot, arc).calls,
                                        work * member->whole->has_calls};
}

/* A ratio that only one side has belongs to code that came or went, and has changed. */
static void test_own_costs(struct testing *self)
{
    struct judgement *judgement = self->judgement;
    const struct reading scaled = {self, true}, counted = {self, false};
    AUTO(family)
    family = family_new(judgement->members, (struct observer){observe_own_cost, &scaled},
                        assumed_noise(judgement, judgement->kind == KIND_EXACT));
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        const double *cost = judgement->nodes[node].self.cost;
        self->cost_changed[node] =
            !is_negligible(judgement, cost) && !family_add(&family, node, cost[BASE] + cost[NEW]);
    }
    test_over_scale(judgement, &family, (struct observer){observe_own_cost, &counted});
    FOR_EACH (effect, &family.effects) {
        struct measure *measure = &judgement->nodes[effect->owner].self;
        self->cost_changed[effect->owner] = effect_is_real(effect);
        measure->least = lesser(measure->least, measure->cost[BASE] * effect->least);
        measure->margin = lesser(measure->margin, measure->cost[BASE] * effect_margin(effect));
        weigh_evidence(measure, effect);
    }
}

/* An arc stands for its part of what its callee costs. */
static void test_arcs(struct testing *self)
{
    struct judgement *judgement = self->judgement;
    const struct reading scaled = {self, true}, counted = {self, false};
    AUTO(family)
    family = family_new(judgement->members, (struct observer){observe_arc, &scaled},
                        assumed_noise(judgement, true));
    for (uint32_t arc = 1; arc < judgement->arc_count; arc++) {
        const struct finding *callee = &judgement->nodes[graph_ends(judgement->graph, arc).callee];
        const double *calls = judgement->arcs[arc].calls, *cost = callee->self.cost;
        double part = (calls[BASE] + calls[NEW]) / (callee->calls[BASE] + callee->calls[NEW]);
        bool matters = calls[BASE] + calls[NEW] >= tuning.few_events &&
                       !is_negligible(judgement, (double[]){part * cost[BASE], part * cost[NEW]});
        self->arc_chances[arc] =
            matters && !family_add(&family, arc, part * (cost[BASE] + cost[NEW])) ? 0 : INFINITY;
    }
    test_over_scale(judgement, &family, (struct observer){observe_arc, &counted});
    FOR_EACH (effect, &family.effects) {
        self->arc_chances[effect->owner] = effect->chance;
        if (effect_is_real(effect))
            weigh_evidence(
                &judgement->nodes[graph_ends(judgement->graph, effect->owner).callee].self, effect);
    }
}

static bool arc_has_changed(const struct testing *self, uint32_t arc)
{
    return self->arc_chances[arc] < tuning.error_rate;
}

/* What `figures` would be on the input of side `from`, with the code of the other side, given how
 * often its owner would then be called. */
static double project(const struct testing *self, const double figures[SIDES], bool has_changed,
                      uint32_t owner, double owner_calls, enum side from)
{
    const double *calls = self->judgement->nodes[owner].calls;
    if (!self->works_per_call[owner])
        return figures[has_changed ? !from : from];
    /* Calls that are many more or fewer are other calls, which need not be like the old ones. */
    bool has_other_calls =
        calls[!from] > 0 && fabs(owner_calls - calls[from]) > calls[from] * tuning.other_calls;
    enum side side = has_changed || has_other_calls ? !from : from;
    return calls[side] > 0 ? figures[side] * owner_calls / calls[side] : 0;
}

/* How often each arc and each node would be called, on the input of side `from`. */
struct carried {
    enum side from;
    double *arcs, *nodes;
    double *chances; /* by node: that noise alone has moved its calls */
};

static void carried_free(struct carried *carried)
{
    free(carried->arcs);
    free(carried->nodes);
    free(carried->chances);
}

/* In a cycle of calls a change feeds itself, so no arc may get far beyond what was seen on either
 * side. */
static void carry_along(const struct testing *self, struct carried *carried, uint32_t arc)
{
    const double beyond = 1.25, *seen = self->judgement->arcs[arc].calls;
    struct arc_key ends = graph_ends(self->judgement->graph, arc);
    double calls = project(self, seen, arc_has_changed(self, arc), ends.caller,
                           carried->nodes[ends.caller], carried->from);
    calls = greater(lesser(calls, beyond * greater(seen[BASE], seen[NEW])),
                    lesser(seen[BASE], seen[NEW]) / beyond);
    carried->nodes[ends.callee] =
        greater(0, carried->nodes[ends.callee] + calls - carried->arcs[arc]);
    if (calls != carried->arcs[arc]) /* a symptom is as sure as what it follows from */
        carried->chances[ends.callee] =
            lesser(carried->chances[ends.callee],
                   lesser(self->arc_chances[arc], carried->chances[ends.caller]));
    carried->arcs[arc] = calls;
}

/* Starts from the arcs that changed, and goes on from each function whose calls that moves. */
static struct carried carry_calls(const struct testing *self, enum side from)
{
    const double easing = 1.4;
    const struct judgement *judgement = self->judgement;
    struct carried carried = {from, allocate(judgement->arc_count, sizeof(double)),
                              allocate(judgement->node_count, sizeof(double)),
                              allocate(judgement->node_count, sizeof(double))};
    AUTO_FREE double *passed_on = allocate(judgement->node_count, sizeof *passed_on);
    for (uint32_t node = 0; node < judgement->node_count; node++) {
        carried.nodes[node] = passed_on[node] = judgement->nodes[node].calls[from];
        carried.chances[node] = INFINITY;
    }
    for (uint32_t arc = 1; arc < judgement->arc_count; arc++) {
        carried.arcs[arc] = judgement->arcs[arc].calls[from];
        if (arc_has_changed(self, arc))
            carry_along(self, &carried, arc);
    }
    /* A large cycle may never come to rest, so each sweep asks for a larger move. */
    double settled = 1e-5;
    for (bool moving = true; moving && settled < 1; settled *= easing) {
        moving = false;
        for (uint32_t node = 1; node < judgement->node_count; node++) {
            if (fabs(carried.nodes[node] - passed_on[node]) <= settled * passed_on[node])
                continue;
            passed_on[node] = carried.nodes[node];
            moving = true;
            FOR_EACH_CALLEE (arc, judgement->graph, node)
                carry_along(self, &carried, arc);
        }
    }
    return carried;
}

/* On each side's input in turn, so that swapping the sides changes nothing. */
static void carry_changes(struct testing *self)
{
    struct judgement *judgement = self->judgement;
    AUTO(carried) base = carry_calls(self, BASE);
    AUTO(carried) new = carry_calls(self, NEW);
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        struct finding *finding = &judgement->nodes[node];
        struct measure *measure = &finding->self;
        const double *cost = measure->cost;
        bool changed = self->cost_changed[node];
        double change = (project(self, cost, changed, node, base.nodes[node], BASE) - cost[BASE] +
                         cost[NEW] - project(self, cost, changed, node, new.nodes[node], NEW)) /
                        2;
        /* What it leaves unexplained must be within the noise of the whole cost. */
        double seen = cost[NEW] - cost[BASE];
        bool is_found = measure->change != 0 || fabs(change) > 1e-9 * cost[BASE];
        change = is_found && fabs(change - seen) > self->least_cost_change[node] ? seen : change;
        bool is_measured =
            (cost[BASE] + cost[NEW]) * judgement->samples_per_unit >= tuning.few_events;
        measure->change = is_found && is_measured ? fmax(change, -cost[BASE]) : 0;
        measure->chance = lesser(measure->chance, lesser(base.chances[node], new.chances[node]));
        double *calls = finding->calls;
        calls[NEW] = (base.nodes[node] + calls[BASE] + calls[NEW] - new.nodes[node]) / 2;
    }
    for (uint32_t arc = 1; arc < judgement->arc_count; arc++) {
        double *calls = judgement->arcs[arc].calls;
        calls[NEW] = (base.arcs[arc] + calls[BASE] + calls[NEW] - new.arcs[arc]) / 2;
    }
}

void test_ratios(struct judgement *judgement)
{
    size_t nodes = judgement->node_count;
    AUTO(testing)
    self = {judgement, allocate(nodes, sizeof(bool)), allocate(nodes, sizeof(bool)),
            allocate(judgement->arc_count, sizeof(double)), allocate(nodes, sizeof(double))};
    for (uint32_t node = 1; node < nodes; node++) {
        self.works_per_call[node] = works_per_call(judgement, node);
        const struct measure *measure = &judgement->nodes[node].self;
        self.least_cost_change[node] = is_negligible(judgement, measure->cost)
                                           ? INFINITY
                                           : measure->least *
                                                 lesser(measure->cost[BASE], measure->cost[NEW]) /
                                                 greater(measure->cost[BASE], measure->cost[NEW]);
    }
    test_own_costs(&self);
    test_arcs(&self);
    carry_changes(&self);
}
