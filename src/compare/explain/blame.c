/* From a function whose cost changed to its cause. A fall is traced as a rise with the sides
 * swapped. */
#include "compare/model/judgement.h"

#include <math.h>

struct walk {
    const struct judgement *judgement;
    const struct graph *graph;
    enum side low, high;
    VECTOR(uint32_t) visited;
};

static void walk_free(struct walk *walk)
{
    free(walk->visited.items);
}

static bool was_visited(const struct walk *walk, uint32_t node)
{
    FOR_EACH (visited, &walk->visited)
        if (*visited == node)
            return true;
    return false;
}

static double growth(const struct walk *walk, const double figures[SIDES])
{
    return figures[walk->high] - figures[walk->low];
}

static double ratio(const struct walk *walk, const double figures[SIDES])
{
    return figures[walk->low] > 0 ? figures[walk->high] / figures[walk->low] : INFINITY;
}

/* Nobody can look into code without a name, and what got cheaper is not to blame for a rise. */
static bool can_be_blamed(const struct walk *walk, uint32_t node)
{
    const struct finding *finding = &walk->judgement->nodes[node];
    bool went_the_other_way = finding->verdict <= IMPROVED && !finding->counterpart &&
                              (judged_change(walk->judgement, finding) > 0) != (walk->high == NEW);
    return !walk->graph->nodes.items[node].is_unnamed && !went_the_other_way;
}

/* Visits the node, and gives the arc from the caller that grew most, in calls if they are counted;
 * or 0 if blame cannot pass there. */
static uint32_t leading_caller(struct walk *walk, uint32_t node)
{
    const struct judgement *judgement = walk->judgement;
    uint32_t leader = 0;
    double most = 0;
    vector_push(&walk->visited, node);
    FOR_EACH_CALLER (arc, walk->graph, node) {
        const struct traffic *traffic = &judgement->arcs[arc];
        double grown = growth(walk, judgement->has_calls ? traffic->calls : traffic->inclusive);
        if (grown > most && !was_visited(walk, graph_ends(walk->graph, arc).caller)) {
            most = grown;
            leader = arc;
        }
    }
    return can_be_blamed(walk, graph_ends(walk->graph, leader).caller) ? leader : 0;
}

/* Whether the function ran on the low side. A root does, although nothing calls it. */
static bool ran_before(const struct walk *walk, uint32_t node)
{
    FOR_EACH_CALLEE (arc, walk->graph, node)
        if (walk->judgement->arcs[arc].calls[walk->low] > 0)
            return true;
    return walk->judgement->nodes[node].calls[walk->low] > 0;
}

/* A function is a symptom while its calls grew by at least the square root of what is to be
 * explained. */
static uint32_t climb_by_calls(struct walk *walk, uint32_t node, double grown_by)
{
    for (uint32_t arc; (arc = leading_caller(walk, node));) {
        uint32_t caller = graph_ends(walk->graph, arc).caller;
        const double *calls = walk->judgement->nodes[node].calls;
        /* New code is the cause, unless it is called from code that is new as well. */
        if (calls[walk->low] > 0 ? ratio(walk, calls) < sqrt(grown_by) : ran_before(walk, caller))
            break;
        grown_by = ratio(walk, walk->judgement->arcs[arc].calls);
        node = caller;
    }
    return node;
}

/* Whether the callee got dearer along that arc, and not under its other callers. */
static bool grew_only_there(const struct walk *walk, uint32_t arc, double grown_by)
{
    const struct judgement *judgement = walk->judgement;
    const double *callee = judgement->nodes[graph_ends(walk->graph, arc).callee].inclusive.cost,
                 *along = judgement->arcs[arc].inclusive;
    double elsewhere[] = {callee[BASE] - along[BASE], callee[NEW] - along[NEW]};
    return elsewhere[walk->low] >= along[walk->low] && ratio(walk, elsewhere) < sqrt(grown_by);
}

/* Whether the caller shows more than that its callee got dearer: it is new, loops more, or has
 * grown elsewhere too. One without a cost on the heap may well have run, and so shows nothing. */
static bool caller_has_changed(const struct walk *walk, uint32_t arc, double grown_by,
                               bool loops_more)
{
    const struct judgement *judgement = walk->judgement;
    const double *caller = judgement->nodes[graph_ends(walk->graph, arc).caller].inclusive.cost,
                 *along = judgement->arcs[arc].inclusive;
    if (caller[walk->low] <= 0)
        return !members_last(judgement->members, NEW)->snapshot->is_heap;
    double beside[] = {caller[BASE] - along[BASE], caller[NEW] - along[NEW]};
    double dispersion = judgement->noise.dispersion;
    double rate = judgement->samples_per_unit / (dispersion > 0 ? dispersion : 1);
    bool grew_beside =
        ratio(walk, beside) >= sqrt(grown_by) &&
        growth(walk, beside) * rate > tuning.likely * sqrt((beside[BASE] + beside[NEW]) * rate);
    return loops_more || grew_beside;
}

/* Without call counts, blame rises for as long as a caller's inclusive cost grew by the square root
 * of what is to be explained. It stays with the last that has more to show than its callee. */
static uint32_t climb_by_samples(struct walk *walk, uint32_t node)
{
    const struct judgement *judgement = walk->judgement;
    uint32_t cause = node;
    for (uint32_t arc; (arc = leading_caller(walk, node));) {
        uint32_t caller = graph_ends(walk->graph, arc).caller;
        double grown_by = ratio(walk, judgement->arcs[arc].inclusive);
        const double *own = judgement->nodes[caller].self.cost;
        double rate = judgement->samples_per_unit;
        bool loops_more = growth(walk, own) * rate > 2 * sqrt((own[BASE] + own[NEW]) * rate);
        if (!loops_more && ratio(walk, judgement->nodes[caller].inclusive.cost) < sqrt(grown_by))
            break;
        if (caller_has_changed(walk, arc, grown_by, loops_more) ||
            grew_only_there(walk, arc, grown_by))
            cause = caller;
        node = caller;
    }
    return cause;
}

/* An inclusive cost grows in every ancestor: go down for as long as one callee brings most of it.
 */
static uint32_t descend(struct walk *walk, uint32_t node, const double **cost)
{
    const struct traffic *arcs = walk->judgement->arcs;
    for (uint32_t leader = 0;; node = graph_ends(walk->graph, leader).callee, leader = 0) {
        vector_push(&walk->visited, node);
        FOR_EACH_CALLEE (arc, walk->graph, node) {
            uint32_t callee = graph_ends(walk->graph, arc).callee;
            double most = leader ? growth(walk, arcs[leader].inclusive) : growth(walk, *cost) / 2;
            if (growth(walk, arcs[arc].inclusive) > most && !was_visited(walk, callee) &&
                can_be_blamed(walk, callee))
                leader = arc;
        }
        if (!leader)
            break;
        *cost = arcs[leader].inclusive;
    }
    walk->visited.count = 0;
    return node;
}

uint32_t find_cause(const struct judgement *judgement, uint32_t node)
{
    const struct finding *finding = &judgement->nodes[node];
    double change = judged_change(judgement, finding),
           before = judged_cost(judgement, finding)->cost[BASE];
    AUTO(walk)
    walk = {judgement, judgement->graph, change > 0 ? BASE : NEW, change > 0 ? NEW : BASE};
    const double *cost = (double[]){before, before + change};
    if (judged_cost(judgement, finding) == &finding->inclusive)
        node = descend(&walk, node, &cost);
    node = judgement->has_calls ? climb_by_calls(&walk, node, ratio(&walk, cost))
                                : climb_by_samples(&walk, node);
    return walk.graph->nodes.items[node].is_unnamed ? 0 : node;
}
