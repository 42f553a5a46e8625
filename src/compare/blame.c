#include "compare/blame.h"

#include <math.h>

struct walk {
    struct blame rules;
    enum side low, high;
    bool *visited; /* by node */
};

static double growth(const struct walk *walk, const double figures[SIDES])
{
    return figures[walk->high] - figures[walk->low];
}

static double ratio(const struct walk *walk, const double figures[SIDES])
{
    return figures[walk->low] > 0 ? figures[walk->high] / figures[walk->low] : INFINITY;
}

/* The arc from an unvisited caller that grew most, in calls if they are counted; or NULL. */
static const struct arc *leading_caller(const struct walk *walk, uint32_t node)
{
    const struct graph *graph = walk->rules.graph;
    const struct arc *leader = NULL;
    double most = 0;
    FOR_EACH_CALLER (arc, graph, node) {
        double grown = growth(walk, graph->has_calls ? arc->calls : arc->inclusive);
        if (!walk->visited[arc->key.caller] && grown > most) {
            most = grown;
            leader = arc;
        }
    }
    return leader;
}

/* Whether the function ran on the low side. A root does, although nothing calls it. */
static bool ran_before(const struct walk *walk, uint32_t node)
{
    FOR_EACH_CALLEE (arc, walk->rules.graph, node)
        if (arc->calls[walk->low] > 0)
            return true;
    return walk->rules.graph->nodes.items[node].calls[walk->low] > 0;
}

/* A function is a symptom while its calls grew by at least the square root of what is to be
 * explained. */
static uint32_t climb_by_calls(struct walk *walk, uint32_t node, double grown_by)
{
    for (const struct arc *arc; walk->visited[node] = true, arc = leading_caller(walk, node);
         node = arc->key.caller) {
        const double *calls = walk->rules.graph->nodes.items[node].calls;
        /* New code is the cause, unless it is called from code that is new as well. */
        if (calls[walk->low] > 0 ? ratio(walk, calls) < sqrt(grown_by)
                                 : ran_before(walk, arc->key.caller))
            break;
        grown_by = ratio(walk, arc->calls);
    }
    return node;
}

/* Without call counts, a caller that loops more shows it in its own samples. */
static uint32_t climb_by_samples(struct walk *walk, uint32_t node)
{
    for (const struct arc *arc; walk->visited[node] = true, arc = leading_caller(walk, node);
         node = arc->key.caller) {
        const double *self = walk->rules.graph->nodes.items[arc->key.caller].self;
        double rate = walk->rules.samples_per_unit;
        if (growth(walk, self) * rate <= 2 * sqrt((self[BASE] + self[NEW]) * rate))
            break;
    }
    return node;
}

/* An inclusive cost grows in every ancestor: go down for as long as one callee brings most of
 * it. */
static uint32_t descend(struct walk *walk, uint32_t node, const double **cost)
{
    for (const struct arc *leader = NULL;; node = leader->key.callee, leader = NULL) {
        walk->visited[node] = true;
        FOR_EACH_CALLEE (arc, walk->rules.graph, node)
            if (!walk->visited[arc->key.callee] &&
                growth(walk, arc->inclusive) >
                    (leader ? growth(walk, leader->inclusive) : growth(walk, *cost) / 2))
                leader = arc;
        if (!leader)
            break;
        *cost = leader->inclusive;
    }
    memset(walk->visited, 0, walk->rules.graph->nodes.count * sizeof *walk->visited);
    return node;
}

uint32_t blame(struct blame rules, uint32_t node, const double cost[SIDES])
{
    AUTO_FREE bool *visited = allocate(rules.graph->nodes.count, sizeof *visited);
    bool rose = cost[NEW] > cost[BASE];
    struct walk walk = {rules, rose ? BASE : NEW, rose ? NEW : BASE, visited};
    if (rules.inclusive)
        node = descend(&walk, node, &cost);
    return rules.graph->has_calls ? climb_by_calls(&walk, node, ratio(&walk, cost))
                                  : climb_by_samples(&walk, node);
}
