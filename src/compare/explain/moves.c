/*
 * Telling cost that is new from cost that only moved.
 *
 * Cost moves along a call that is made less or more often: between its callee and its caller, by
 * inlining or outlining, or between two callees of one caller, when one replaces the other. A
 * function that is called as often as before merely got faster, and gives nothing away. Rises and
 * falls are treated alike, so a move stays a move when the sides are swapped.
 */
#include "base/sort.h"
#include "compare/model/judgement.h"

#include <math.h>

enum { MOST_CALLERS_PASSED = 64 };

/* Up to `amount` may have moved between two functions. */
struct passage {
    uint32_t ends[2];
    double amount;
};

struct search {
    struct judgement *judgement;
    double *shifts; /* by node: its change, or a likely one that is too faint to count alone */
    double *shares; /* by arc: the part of its callee's shift that it accounts for */
    VECTOR(struct passage) passages;
};

static void search_free(struct search *self)
{
    free(self->shifts);
    free(self->shares);
    free(self->passages.items);
}

static double shift_of(const struct judgement *judgement, const struct finding *finding)
{
    const double *cost = finding->self.cost;
    bool is_likely = fabs(finding->self.score) > tuning.likely ||
                     lesser(cost[BASE], cost[NEW]) * 2 < greater(cost[BASE], cost[NEW]);
    if (is_negligible(judgement, judged_cost(judgement, finding)->cost))
        return 0;
    return own_change(finding) == 0 && is_likely ? cost[NEW] - cost[BASE] : own_change(finding);
}

/* The work that passes along an arc: calls if they are counted, else cost. */
static const double *traffic_of(const struct judgement *judgement, uint32_t arc)
{
    const struct traffic *traffic = &judgement->arcs[arc];
    if (judgement->has_calls)
        return traffic->calls;
    bool is_beneath = judgement->nodes[graph_ends(judgement->graph, arc).callee].beneath != 0;
    return is_beneath ? traffic->inclusive : traffic->self;
}

/* How much more of it there is in the direction of the callee's shift. */
static double growth_of(const struct search *self, uint32_t arc, uint32_t callee)
{
    const double *traffic = traffic_of(self->judgement, arc);
    double growth = copysign(1, self->shifts[callee]) * (traffic[NEW] - traffic[BASE]);
    return growth >= greater(traffic[BASE], traffic[NEW]) * tuning.other_calls ? growth : 0;
}

static void share_among_callers(struct search *self, uint32_t node)
{
    const struct graph *graph = self->judgement->graph;
    double growth = 0;
    FOR_EACH_CALLER (arc, graph, node)
        growth += growth_of(self, arc, node);
    FOR_EACH_CALLER (arc, graph, growth > 0 ? node : 0)
        self->shares[arc] = self->shifts[node] * growth_of(self, arc, node) / growth;
}

static void add_passage(struct search *self, uint32_t one, uint32_t other, double amount)
{
    const struct finding *nodes = self->judgement->nodes;
    if (amount > 0 && self->shifts[one] * self->shifts[other] < 0 &&
        (own_change(&nodes[one]) != 0 || own_change(&nodes[other]) != 0))
        vector_push(&self->passages,
                    (struct passage){{one, other}, lesser(amount, fabs(self->shifts[other]))});
}

static bool ran_on_one_side(const struct finding *finding)
{
    return (finding->self.cost[BASE] + finding->calls[BASE] > 0) !=
           (finding->self.cost[NEW] + finding->calls[NEW] > 0);
}

/* A caller that came or went was itself inlined or replaced, so its own callers are tried too. */
static void add_passages_along(struct search *self, uint32_t arc)
{
    const struct judgement *judgement = self->judgement;
    const struct graph *graph = judgement->graph;
    uint32_t callee = graph_ends(graph, arc).callee;
    uint32_t callers[MOST_CALLERS_PASSED] = {graph_ends(graph, arc).caller};
    double amount = fabs(self->shares[arc]);
    for (size_t at = 0, count = 1; at < count; at++) {
        if (!callers[at]) /* the outside calls everything, which makes no two functions kin */
            continue;
        add_passage(self, callee, callers[at], amount);
        FOR_EACH_CALLEE (sibling, graph, callers[at])
            add_passage(self, callee, graph_ends(graph, sibling).callee,
                        lesser(amount, fabs(self->shares[sibling])));
        FOR_EACH_CALLER (above, graph,
                         ran_on_one_side(&judgement->nodes[callers[at]]) ? callers[at] : 0)
            if (count < MOST_CALLERS_PASSED)
                callers[count++] = graph_ends(graph, above).caller;
    }
}

/* Where a profile names no caller, a function that came may still stand for one that went. */
static void add_passages_between_strangers(struct search *self)
{
    const struct judgement *judgement = self->judgement;
    VECTOR(uint32_t) strangers = {0};
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        bool has_caller = false;
        FOR_EACH_CALLER (arc, judgement->graph, node)
            has_caller |= graph_ends(judgement->graph, arc).caller;
        if (!has_caller && ran_on_one_side(&judgement->nodes[node]) &&
            100 * fabs(self->shifts[node]) >= tuning.min_impact * judgement->totals[BASE])
            vector_push(&strangers, node);
    }
    FOR_EACH (one, &strangers)
        FOR_EACH (other, &strangers) {
            double size = fabs(self->shifts[*one]),
                   slack = greater(size * tuning.unmoved, judgement->nodes[*one].self.least);
            if (fabs(self->shifts[*one] + self->shifts[*other]) <= slack)
                add_passage(self, *one, *other, size);
        }
    free(strangers.items);
}

static int widest_first(const void *context, uint32_t a, uint32_t b)
{
    const struct search *self = context;
    const struct passage *one = &self->passages.items[a], *other = &self->passages.items[b];
    const struct node *nodes = self->judgement->graph->nodes.items;
    return COMPARE(other->amount, one->amount)
               ?: COMPARE(nodes[one->ends[0]].key, nodes[other->ends[0]].key)
               ?: COMPARE(nodes[one->ends[1]].key, nodes[other->ends[1]].key);
}

static void pass(struct search *self, const struct passage *passage)
{
    struct finding *nodes = self->judgement->nodes;
    double amount = passage->amount;
    for (int end = 0; end < 2; end++)
        amount = lesser(amount,
                        fabs(self->shifts[passage->ends[end]]) - nodes[passage->ends[end]].moved);
    if (amount <= 0)
        return;
    for (int end = 0; end < 2; end++) {
        struct finding *finding = &nodes[passage->ends[end]];
        finding->moved += amount;
        finding->counterpart = finding->counterpart ?: passage->ends[!end];
    }
}

void find_moves(struct judgement *judgement)
{
    AUTO(search)
    self = {judgement, allocate(judgement->node_count, sizeof(double)),
            allocate(judgement->arc_count, sizeof(double))};
    for (uint32_t node = 1; node < judgement->node_count; node++)
        if ((self.shifts[node] = shift_of(judgement, &judgement->nodes[node])) != 0)
            share_among_callers(&self, node);
    for (uint32_t arc = 1; arc < judgement->arc_count; arc++)
        if (self.shares[arc] != 0)
            add_passages_along(&self, arc);
    add_passages_between_strangers(&self);
    AUTO_FREE uint32_t *order =
        sort_positions((struct ordering){self.passages.count, &self, .compare = widest_first});
    for (size_t i = 0; i < self.passages.count; i++)
        pass(&self, &self.passages.items[order[i]]);

    /* A faint change that made up for a real one is as real. */
    for (uint32_t node = 1; node < judgement->node_count; node++)
        if (own_change(&judgement->nodes[node]) == 0)
            judgement->nodes[node].self.change =
                copysign(judgement->nodes[node].moved, self.shifts[node]);
}
