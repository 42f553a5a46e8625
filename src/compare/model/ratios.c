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

enum { OFTEN_CALLED = 25 };

struct testing {
    struct judgement *judgement;
    bool *works_per_call, *cost_changed; /* by node */
    bool *arc_changed;
    double *least_cost_rise; /* by node, from the test of its cost as a whole */
};

static void testing_free(struct testing *self)
{
    free(self->works_per_call);
    free(self->cost_changed);
    free(self->arc_changed);
    free(self->least_cost_rise);
}

static bool is_often_called(const struct finding *finding)
{
    for (int side = BASE; side < SIDES; side++)
        if (finding->calls[side] < OFTEN_CALLED && finding->cost[side] + finding->calls[side] > 0)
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

static void observe_own_cost(struct testing *self, uint32_t node)
{
    struct observation *next = self->judgement->members->observations;
    FOR_EACH (member, &self->judgement->members->list) {
        const struct snapshot *snapshot = member->snapshot;
        struct node_figures figures = snapshot_node(snapshot, node);
        double samples = figures.self * snapshot->samples_per_unit;
        double work =
            self->works_per_call[node] ? figures.calls * member->call_cost : member->cost_scale;
        *next++ = (struct observation){samples, snapshot->samples_per_unit * work, samples};
    }
}

static void observe_arc(struct testing *self, uint32_t arc)
{
    uint32_t caller = graph_ends(self->judgement->graph, arc).caller;
    struct observation *next = self->judgement->members->observations;
    FOR_EACH (member, &self->judgement->members->list) {
        const struct snapshot *snapshot = member->snapshot;
        double calls = snapshot_arc(snapshot, arc).calls;
        double work = self->works_per_call[caller] ? snapshot_node(snapshot, caller).calls
                                                   : member->call_scale * snapshot->has_calls;
        *next++ = (struct observation){calls, work, calls};
    }
}

/* The scale says little about one part of the work if the input's mix has changed. */
static struct ratio ratio_of(const struct testing *self, uint32_t owner, uint32_t function)
{
    double mix = self->works_per_call[function] ? 0 : self->judgement->scaling.mix;
    return (struct ratio){owner, .doubt = mix * mix / 2};
}

static void keep_best_score(struct finding *finding, double score)
{
    if (fabs(score) > fabs(finding->score))
        finding->score = score;
}

/* A ratio that only one side has belongs to code that came or went, and has changed. */
static void test_own_costs(struct testing *self)
{
    struct judgement *judgement = self->judgement;
    AUTO_FREE struct ratio *family = allocate(judgement->node_count, sizeof *family);
    size_t count = 0;
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        if (is_negligible(judgement, judgement->nodes[node].cost))
            continue;
        observe_own_cost(self, node);
        family[count] = ratio_of(self, node, node);
        if (ratio_measure(&family[count], judgement->members))
            count++;
        else
            self->cost_changed[node] = true;
    }
    noise_judge(family, count, judgement->noise);
    for (const struct ratio *ratio = family; ratio < family + count; ratio++) {
        struct finding *finding = &judgement->nodes[ratio->owner];
        self->cost_changed[ratio->owner] = fabs(ratio->score) >= judgement->noise.bar;
        finding->least_rise = finding->cost[BASE] * expm1(ratio->least);
        keep_best_score(finding, ratio->score);
    }
}

/* One that brings its callee a hundredth of its calls or less can change little. */
static bool is_small(const struct testing *self, uint32_t arc)
{
    const struct judgement *judgement = self->judgement;
    const struct finding *callee = &judgement->nodes[graph_ends(judgement->graph, arc).callee];
    const double *calls = judgement->arcs[arc].calls;
    return calls[BASE] + calls[NEW] < OFTEN_CALLED ||
           100 * (calls[BASE] + calls[NEW]) <= callee->calls[BASE] + callee->calls[NEW];
}

static void test_arcs(struct testing *self)
{
    struct judgement *judgement = self->judgement;
    AUTO_FREE struct ratio *family = allocate(judgement->arc_count, sizeof *family);
    size_t count = 0;
    for (uint32_t arc = 1; arc < judgement->arc_count; arc++) {
        if (is_small(self, arc))
            continue;
        observe_arc(self, arc);
        family[count] = ratio_of(self, arc, graph_ends(judgement->graph, arc).caller);
        if (ratio_measure(&family[count], judgement->members))
            count++;
        else
            self->arc_changed[arc] = true;
    }
    noise_judge(family, count, judgement->noise);
    for (const struct ratio *ratio = family; ratio < family + count; ratio++) {
        if (fabs(ratio->score) < judgement->noise.bar)
            continue;
        self->arc_changed[ratio->owner] = true;
        keep_best_score(&judgement->nodes[graph_ends(judgement->graph, ratio->owner).callee],
                        ratio->score);
    }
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
    bool has_other_calls = calls[!from] > 0 && fabs(owner_calls - calls[from]) > calls[from] / 10;
    enum side side = has_changed || has_other_calls ? !from : from;
    return calls[side] > 0 ? figures[side] * owner_calls / calls[side] : 0;
}

/* How often each arc and each node would be called, on the input of side `from`. */
struct carried {
    enum side from;
    double *arcs, *nodes;
};

static void carried_free(struct carried *carried)
{
    free(carried->arcs);
    free(carried->nodes);
}

/* In a cycle of calls a change feeds itself, so no arc may get far beyond what was seen on either
 * side. */
static void carry_along(const struct testing *self, struct carried *carried, uint32_t arc)
{
    const double beyond = 1.25, *seen = self->judgement->arcs[arc].calls;
    struct arc_key ends = graph_ends(self->judgement->graph, arc);
    double calls = project(self, seen, self->arc_changed[arc], ends.caller,
                           carried->nodes[ends.caller], carried->from);
    calls = greater(lesser(calls, beyond * greater(seen[BASE], seen[NEW])),
                    lesser(seen[BASE], seen[NEW]) / beyond);
    carried->nodes[ends.callee] =
        greater(0, carried->nodes[ends.callee] + calls - carried->arcs[arc]);
    carried->arcs[arc] = calls;
}

/* Step 4: starts from the arcs that changed, and goes on from each function whose calls that moves.
 */
static struct carried carry_calls(const struct testing *self, enum side from)
{
    const double easing = 1.4;
    const struct judgement *judgement = self->judgement;
    struct carried carried = {from, allocate(judgement->arc_count, sizeof(double)),
                              allocate(judgement->node_count, sizeof(double))};
    AUTO_FREE double *passed_on = allocate(judgement->node_count, sizeof *passed_on);
    for (uint32_t node = 0; node < judgement->node_count; node++)
        carried.nodes[node] = passed_on[node] = judgement->nodes[node].calls[from];
    for (uint32_t arc = 1; arc < judgement->arc_count; arc++) {
        carried.arcs[arc] = judgement->arcs[arc].calls[from];
        if (self->arc_changed[arc])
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

/* Then its calls may well have changed, but what they cost is not known. */
static bool has_few_samples(const struct judgement *judgement, const struct finding *finding)
{
    enum { FEWEST_SAMPLES = 10 };
    return judgement->noise.kind != KIND_EXACT &&
           (finding->cost[BASE] + finding->cost[NEW]) * judgement->samples_per_unit <
               FEWEST_SAMPLES;
}

/* On each side's input in turn, so that swapping the sides changes nothing. */
static void carry_changes(struct testing *self)
{
    struct judgement *judgement = self->judgement;
    AUTO(carried) base = carry_calls(self, BASE);
    AUTO(carried) new = carry_calls(self, NEW);
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        struct finding *finding = &judgement->nodes[node];
        const double *cost = finding->cost;
        bool changed = self->cost_changed[node];
        double change = (project(self, cost, changed, node, base.nodes[node], BASE) - cost[BASE] +
                         cost[NEW] - project(self, cost, changed, node, new.nodes[node], NEW)) /
                        2;
        /* What it leaves unexplained must be within the noise of the whole cost. A cost of next to
         * nothing has no such measure, so there one of the two tests must have found something. */
        double seen = cost[NEW] - cost[BASE];
        bool is_found = finding->change != 0 || fabs(change) > 1e-9 * cost[BASE];
        change = is_found && fabs(change - seen) > self->least_cost_rise[node] ? seen : change;
        if (finding->change == 0 && has_few_samples(judgement, finding))
            change = 0;
        finding->change = fabs(change) > 1e-9 * cost[BASE] ? fmax(change, -cost[BASE]) : 0;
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
            allocate(judgement->arc_count, sizeof(bool)), allocate(nodes, sizeof(double))};
    for (uint32_t node = 1; node < nodes; node++) {
        self.works_per_call[node] = works_per_call(judgement, node);
        self.least_cost_rise[node] = is_negligible(judgement, judgement->nodes[node].cost)
                                         ? INFINITY
                                         : judgement->nodes[node].least_rise;
    }
    test_own_costs(&self);
    test_arcs(&self);
    carry_changes(&self);
}
