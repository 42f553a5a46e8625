/* Comparing two groups of runs. */
#include "base/sort.h"
#include "compare/accepted.h"
#include "compare/headline.h"
#include "compare/net.h"
#include "compare/sides.h"

#include <math.h>

enum { LEAST_OVERLAP = 5, LEAST_KEPT = 50 }; /* percent */

struct diffing {
    const struct compare_options *options;
    struct sides sides;
    struct judgement judgement;
    struct naming names;
    struct comparison *comparison;
};

static void diffing_free(struct diffing *self)
{
    naming_free(&self->names);
    judgement_free(&self->judgement);
    sides_free(&self->sides);
}

static void mark_renames(struct diffing *self)
{
    const struct judgement *judgement = &self->judgement;
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        struct finding *finding = &judgement->nodes[node];
        if (!is_renamed(&self->names, node) || finding->verdict != UNCHANGED)
            continue;
        finding->verdict = MOVED;
        finding->is_notable =
            100 * finding->cost[NEW] >= judgement->rules.min_impact * judgement->totals[BASE];
    }
}

/* A symptom that is too small for a verdict is still ignored, or accepted, with its cause. */
static void find_causes_of_small_rises(struct judgement *judgement)
{
    for (uint32_t node = 1; node < judgement->node_count; node++)
        if (judgement->nodes[node].change > 0 && !judgement->nodes[node].is_notable)
            judgement->nodes[node].cause = find_cause(judgement, node);
}

/* Reads the names, and with them tells what is ignored and what is accepted. */
static bool apply_triage(struct judgement *judgement, struct naming *names,
                         const struct compare_options *options, struct error *error)
{
    if (options->accepted || options->ignore_count)
        find_causes_of_small_rises(judgement);
    if (!naming_read(names, judgement, options, error))
        return false;
    for (uint32_t node = 1; node < judgement->node_count; node++)
        if (acceptances_rule(options->accepted, names, node).accepted_by)
            judgement->nodes[node].verdict = ACCEPTED;
    return true;
}

static int most_important_first(const struct judged *a, const struct judged *b)
{
    return COMPARE(a->verdict, b->verdict) ?: COMPARE(fabs(known_or_zero(b->change)), fabs(known_or_zero(a->change))) ?: strcmp(a->function ?: "", b->function ?: "");
}

static bool is_listed(const struct diffing *self, uint32_t node)
{
    bool has_row = false;
    FOR_EACH (member, &self->sides.members.list)
        has_row |= member->side != NO_SIDE && snapshot_node(member->snapshot, node).function;
    return (self->judgement.nodes[node].is_notable || (self->options->all && has_row)) &&
           !is_ignored(&self->names, node);
}

/* Its new cost is on equal work where it has a verdict for that, and otherwise as measured. */
static struct judged describe_function(const struct diffing *self, uint32_t node)
{
    const struct naming *names = &self->names;
    struct arena *arena = self->options->arena;
    struct finding finding = self->judgement.nodes[node];
    if (finding.is_notable && finding.change != 0)
        finding.cost[NEW] = finding.cost[BASE] + finding.change;
    if (self->judgement.rules.inclusive && self->judgement.graph->nodes.items[node].is_tangled)
        finding.cost[BASE] = finding.cost[NEW] = NAN;
    finding.change = finding.cost[NEW] - finding.cost[BASE];
    finding.cause = finding.is_notable ? finding.cause : 0;
    finding.counterpart = finding.is_notable && finding.verdict <= MOVED ? finding.counterpart : 0;

    struct judged judged = judged_of(names, node, &finding, self->judgement.totals[BASE], arena);
    struct ruling ruling = acceptances_rule(self->options->accepted, names, node);
    int edited = is_edited(&self->judgement, node);
    judged.series = self->comparison->summary.series;
    judged.edited = edited == UNKNOWN ? NAN : (double)edited;
    judged.cause = ruling.further_cause ?: judged.cause;
    if (is_renamed(names, node))
        judged.counterpart =
            arena_string(arena, value_as_string(naming_get(names, node, BASE, "stable_name")));
    if (ruling.accepted_by) {
        judged.reason = arena_string(arena, ruling.accepted_by->reason);
        judged.accepted_at = arena_string(arena, ruling.accepted_by->accepted_at);
    }
    return judged;
}

static void list_functions(struct diffing *self)
{
    struct comparison *comparison = self->comparison;
    for (uint32_t node = 1; node < self->judgement.node_count; node++) {
        const struct finding *finding = &self->judgement.nodes[node];
        if (!is_listed(self, node))
            continue;
        vector_push(&comparison->functions.list, describe_function(self, node));
        comparison->summary.counts[finding->verdict] += finding->is_notable;
    }
    judged_sort(&comparison->functions, most_important_first);
}

static int costliest_first(const struct judged *a, const struct judged *b)
{
    return COMPARE(b->base_pct, a->base_pct) ?: strcmp(a->function, b->function);
}

static void list_edited(struct diffing *self)
{
    const struct judgement *judgement = &self->judgement;
    struct judged_list *edited = &self->comparison->edited;
    struct summary *summary = &self->comparison->summary;
    double stale = 0, all = 0;
    bool can_tell = false;
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        double cost = judgement->nodes[node].cost[BASE];
        int has_changed = is_edited(judgement, node);
        all += cost;
        can_tell |= has_changed != UNKNOWN;
        if (has_changed != true)
            continue;
        stale += cost;
        vector_push(&edited->list, describe_function(self, node));
    }
    judged_sort(edited, costliest_first);
    summary->stale_pct = can_tell ? 100 * stale / all : NAN;
    summary->edited = isnan(summary->stale_pct) ? NAN : (double)edited->list.count;
}

/* Inclusive costs overlap, so the net is always that of self costs. */
static bool find_net(struct diffing *self, struct net *net, struct error *error)
{
    struct judge_rules rules = self->judgement.rules;
    *net = net_of(&self->judgement, &self->names);
    if (!rules.inclusive)
        return true;
    double detectable = net->detectable;
    *net = (struct net){NAN, .detectable = detectable};
    FOR_EACH (member, &self->sides.members.list)
        if (member->side != NO_SIDE && !member->whole->has_self)
            return true;
    rules.inclusive = false;
    AUTO(judgement) of_self = judge(&self->sides.panel.graph, &self->sides.members, rules);
    AUTO(naming) names = {0};
    if (!apply_triage(&of_self, &names, self->options, error))
        return false;
    *net = net_of(&of_self, &names);
    net->detectable = detectable;
    return true;
}

static double count_side(const struct members *members, enum side side)
{
    double count = 0;
    FOR_EACH (member, &members->list)
        count += member->side == (int)side;
    return count;
}

static struct summary describe_sides(const struct diffing *self, struct compared_runs runs)
{
    const struct judgement *judgement = &self->judgement;
    const double *totals = judgement->totals;
    struct arena *arena = self->options->arena;
    return (struct summary){
        .series = arena_string(arena, vector_last(&runs.new->list)->series),
        .base = runs_describe(runs.base, arena),
        .new = runs_describe(runs.new, arena),
        .base_build = arena_string(arena, runs_build(runs.base)),
        .new_build = arena_string(arena, runs_build(runs.new)),
        .metric = arena_string(arena, self->options->metric),
        .unit = arena_string(arena, vector_last(&self->sides.members.list)->snapshot->unit),
        .kind = metric_kind_names[judgement->noise.kind],
        .normalize = normalization_names[judgement->scaling.method],
        .cost = judgement->rules.inclusive ? "inclusive" : "self",
        .base_runs = count_side(judgement->members, BASE),
        .new_runs = count_side(judgement->members, NEW),
        .base_total = round(totals[BASE]),
        .new_total = round(totals[NEW]),
        .total_pct = 100 * (totals[NEW] - totals[BASE]) / totals[BASE],
        .scale = judgement->scale,
        .thin = judgement->is_thin,
        .is_compared = true,
        .is_inclusive = judgement->rules.inclusive,
        .is_scaled = judgement->scaling.method != NORMALIZE_NONE};
}

static enum verdict verdict_of_whole(const struct diffing *self, struct net net)
{
    if (net.is_spread_thinly && !self->options->rules.inclusive) /* there, its callers show it */
        return REGRESSED;
    for (enum verdict verdict = REGRESSED; verdict <= IMPROVED; verdict++)
        if (self->comparison->summary.counts[verdict] > 0)
            return verdict;
    if (net.all - net.open >= LARGE_IMPACT)
        return ACCEPTED;
    return net.all <= -LARGE_IMPACT && !self->judgement.is_thin ? IMPROVED : UNCHANGED;
}

static void summarize(struct diffing *self, struct compared_runs runs, double overlap,
                      struct net net)
{
    struct comparison *comparison = self->comparison;
    struct summary *summary = &comparison->summary;
    *summary = describe_sides(self, runs);
    list_functions(self);
    list_edited(self);
    summary->verdict = verdict_of_whole(self, net);
    summary->overlap_pct = overlap;
    summary->net_pct = net.all;
    summary->detectable_pct = isfinite(net.detectable) ? net.detectable : NAN;
    summary->open_net = self->judgement.is_thin ? 0 : net.open;
    summary->is_slower = net.is_slower;
    summary->is_spread_thinly = net.is_spread_thinly;

    AUTO(buffer) headline = {0};
    add_headline(&headline, comparison, self->sides.whole.snapshots.count);
    summary->headline = arena_string(self->options->arena, buffer_string(&headline));
}

/* A vast rise leaves the sides little overlap, but the base is still there underneath it. The same
 * does not excuse a vast fall, which looks just like a job that died as it started. */
static bool is_swamped(struct likeness likeness)
{
    return likeness.overlap < LEAST_OVERLAP && likeness.kept >= LEAST_KEPT;
}

static struct likeness judge_sides(struct diffing *self)
{
    struct sides *sides = &self->sides;
    struct judge_rules rules = self->options->rules;
    self->judgement = judge(&sides->panel.graph, &sides->members, rules);
    struct likeness likeness = sides_likeness(&sides->members, rules.inclusive);
    if (self->judgement.is_thin && is_swamped(likeness)) {
        rules.trusts_one_run = true;
        judgement_free(&self->judgement);
        self->judgement = judge(&sides->panel.graph, &sides->members, rules);
    }
    return likeness;
}

bool compare_runs(struct compared_runs runs, const struct compare_options *options,
                  struct comparison *comparison, struct error *error)
{
    AUTO(diffing) self = {options, .comparison = comparison};
    if (!sides_read(&self.sides, runs, options, error))
        return false;
    struct likeness likeness = judge_sides(&self);
    double overlap = likeness.overlap;
    if (overlap < LEAST_OVERLAP && !is_swamped(likeness) && !options->force)
        return fail(error,
                    "%s and %s share only %.1f%% of their cost, so they seem to be of different "
                    "programs, or one did hardly any of its work; give --force to compare them all "
                    "the same",
                    vector_last(&runs.base->list)->name, vector_last(&runs.new->list)->name,
                    overlap);
    struct net net;
    if (!apply_triage(&self.judgement, &self.names, options, error))
        return false;
    mark_renames(&self);
    if (!find_net(&self, &net, error))
        return false;
    summarize(&self, runs, overlap, net);
    return true;
}
