/* Comparing two groups of runs. */
#include "base/sort.h"
#include "compare/accepted.h"
#include "compare/headline.h"
#include "compare/net.h"
#include "compare/sides.h"

#include <math.h>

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
            100 * finding->self.cost[NEW] >= judgement->rules.min_impact * judgement->totals[BASE];
    }
}

/* A symptom that is too small for a verdict is still ignored, or accepted, with its cause. */
static void find_causes_of_small_rises(struct judgement *judgement)
{
    for (uint32_t node = 1; node < judgement->node_count; node++)
        if (own_change(&judgement->nodes[node]) > 0 && !judgement->nodes[node].is_notable)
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

static struct judged describe_function(const struct diffing *self, uint32_t node)
{
    const struct naming *names = &self->names;
    struct arena *arena = self->options->arena;
    struct judged judged =
        judged_of(names, node, &self->judgement.nodes[node], self->judgement.totals[BASE], arena);
    struct ruling ruling = acceptances_rule(self->options->accepted, names, node);
    int edited = is_edited(&self->judgement, node);
    judged.metric = self->comparison->summary.metric;
    judged.unit = self->comparison->summary.unit;
    judged.is_of_other_profile = !same_string(judged.metric, self->options->query->metric);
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
        double cost = judged_cost(judgement, &judgement->nodes[node])->cost[BASE];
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

static void add_figures(const struct diffing *self, struct summary *summary)
{
    const struct judgement *judgement = &self->judgement;
    const struct compare_options *options = self->options;
    const double *totals = judgement->totals;
    summary->metric = arena_string(options->arena, options->metric);
    summary->unit =
        arena_string(options->arena, vector_last(&self->sides.members.list)->snapshot->unit);
    summary->kind = metric_kind_names[judgement->kind];
    summary->normalize =
        normalization_names[judgement->is_exact ? NORMALIZE_NONE : judgement->rules.normalize];
    summary->workload =
        workload_names[judgement->is_per_work ? WORKLOAD_DIFFERS : judgement->workload];
    summary->cost = judgement->rules.inclusive ? "inclusive" : "self";
    summary->base_total = round(totals[BASE]);
    summary->new_total = round(totals[NEW]);
    summary->total_pct = percent_of(totals[NEW] - totals[BASE], totals[BASE]);
    summary->scale = judgement->scale;
    summary->noise = judgement->noise;
    summary->samples_per_unit = judgement->samples_per_unit;
    summary->thin = judgement->is_thin;
    summary->is_inclusive = judgement->rules.inclusive;
    summary->is_narrowed = self->sides.whole.snapshots.count;
    summary->is_partial = judgement->is_partial;
    summary->detectable_pct = least_detectable(judgement);
    summary->is_timed = options->timed;
    summary->net = options->timed ? *options->timed : net_of(judgement, &self->names);
}

/* The total decides, and functions explain. */
static enum verdict verdict_of_whole(const struct comparison *comparison)
{
    const struct summary *summary = &comparison->summary;
    const struct net *net = &summary->net;
    enum verdict worst = comparison_worst(comparison);
    if (verdict_is_worse(worst) && net->may_be_slower)
        return worst;
    if (!(net->all < 0) && (summary->counts[ACCEPTED] > 0 || net->accepted >= tuning.large_impact))
        return ACCEPTED;
    if (summary->counts[IMPROVED] > 0 ? !(net->all >= 0) : net->high <= -tuning.large_impact)
        return IMPROVED;
    return summary->counts[ACCEPTED] > 0 ? ACCEPTED : UNCHANGED;
}

/* A vast rise leaves the sides little overlap, but the base is still there underneath it. A vast
 * fall looks just like a job that died as it started. */
static bool are_comparable(const struct diffing *self, struct likeness likeness)
{
    return !(likeness.overlap < tuning.least_overlap) || likeness.kept >= tuning.least_kept ||
           self->options->force;
}

bool compare_runs(struct compared_runs runs, const struct compare_options *options,
                  struct comparison *comparison, struct error *error)
{
    AUTO(diffing) self = {options, .comparison = comparison};
    struct summary *summary = &comparison->summary;
    if (!sides_read(&self.sides, runs, options, error))
        return false;
    self.judgement = judge(&self.sides.panel.graph, &self.sides.members, options->rules);
    struct likeness likeness = sides_likeness(&self.sides.members, options->rules.inclusive);
    if (!are_comparable(&self, likeness))
        return fail(error,
                    "%s and %s share only %.1f%% of their cost, so they seem to be of different "
                    "programs, or one did hardly any of its work; give --force to compare them all "
                    "the same",
                    vector_last(&runs.base->list)->name, vector_last(&runs.new->list)->name,
                    likeness.overlap);
    if (!apply_triage(&self.judgement, &self.names, options, error))
        return false;
    mark_renames(&self);
    *summary = summary_of_sides(runs.base, runs.new, options->arena);
    add_figures(&self, summary);
    summary->overlap_pct = likeness.overlap;
    list_functions(&self);
    list_edited(&self);
    summary->verdict = verdict_of_whole(comparison);
    AUTO(buffer) headline = {0};
    add_headline(&headline, comparison);
    summary->headline = arena_string(options->arena, buffer_string(&headline));
    return true;
}
