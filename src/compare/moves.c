#include "compare/moves.h"

#include <math.h>

/* What one fall can give to the rise at hand. */
struct offer {
    struct shift *fall;
    double amount;
};

struct search {
    const struct graph *graph;
    struct shift **falls; /* by node */
    VECTOR(struct offer) offers;
};

static void search_free(struct search *search)
{
    free(search->falls);
    free(search->offers.items);
}

/* How much more work passes along an arc than before: calls if they are counted, else cost. */
static double traffic_growth(const struct graph *graph, const struct arc *arc)
{
    const double *traffic = graph->has_calls ? arc->calls : arc->self;
    return traffic[NEW] - traffic[BASE];
}

static void offer(struct search *search, struct shift *fall, double share)
{
    struct offer *own = NULL;
    FOR_EACH (earlier, &search->offers)
        own = earlier->fall == fall ? earlier : own;
    if (!own) {
        vector_push(&search->offers, (struct offer){fall, 0});
        own = vector_last(&search->offers);
    }
    own->amount = fmin(own->amount - fall->delta * share, -fall->delta - fall->passed_on);
}

/* Each function that `caller` now calls less offers that caller's part of what it lost. A function
 * that is called as often as before merely got faster, and offers nothing. */
static void offer_callees(struct search *search, uint32_t caller)
{
    const struct graph *graph = search->graph;
    FOR_EACH_CALLEE (arc, graph, caller) {
        struct shift *fall = search->falls[arc->key.callee];
        if (!fall || traffic_growth(graph, arc) >= 0)
            continue;
        double lost = 0, before = 0;
        FOR_EACH_CALLER (other, graph, fall->node) {
            lost += fmax(0, -traffic_growth(graph, other));
            before += graph->has_calls ? other->calls[BASE] : other->self[BASE];
        }
        if (lost >= before / 10)
            offer(search, fall, -traffic_growth(graph, arc) / lost);
    }
}

static void collect_offers(struct search *search, uint32_t node)
{
    const struct graph *graph = search->graph;
    search->offers.count = 0;
    offer_callees(search, node); /* inlined into it */
    FOR_EACH_CALLER (arc, graph, node) {
        if (traffic_growth(graph, arc) <=
            (graph->has_calls ? arc->calls[BASE] : arc->self[BASE]) / 2)
            continue;
        offer_callees(search, arc->key.caller); /* replaced by it */
        if (search->falls[arc->key.caller])     /* outlined into it */
            offer(search, search->falls[arc->key.caller], 1);
    }
}

static void settle(struct search *search, struct shift *rise, double least_delta)
{
    const struct offer *largest = NULL;
    double offered = 0;
    FOR_EACH (made, &search->offers) {
        offered += made->amount;
        largest = largest && largest->amount >= made->amount ? largest : made;
    }
    if (!largest || offered < rise->delta / 2 ||
        rise->delta - offered >= fmax(least_delta, rise->delta / 5))
        return;
    rise->counterpart = largest->fall;
    FOR_EACH (made, &search->offers) {
        made->fall->passed_on += made->amount * fmin(1, rise->delta / offered);
        if (!made->fall->counterpart && made->fall->passed_on >= -made->fall->delta / 2)
            made->fall->counterpart = rise;
    }
}

void find_moves(const struct graph *graph, struct shift *shifts, size_t count, double least_delta)
{
    AUTO(search) search = {graph, allocate(graph->nodes.count, sizeof(struct shift *))};
    for (struct shift *fall = shifts; fall < shifts + count; fall++)
        if (fall->node && fall->delta < 0)
            search.falls[fall->node] = fall;
    for (struct shift *rise = shifts; rise < shifts + count; rise++) {
        if (rise->node && rise->delta > 0) {
            collect_offers(&search, rise->node);
            settle(&search, rise, least_delta);
        }
    }
}
