/* Comparing two groups of runs. */
#include "base/sort.h"
#include "compare/accepted.h"
#include "compare/headline.h"
#include "compare/net.h"
#include "compare/sides.h"

#include <math.h>

enum { LEAST_OVERLAP = 5, LEAST_KEPT = 50 }; /* percent */

enum verdict verdict_named(const char *name)
{
    enum verdict verdict = REGRESSED;
    while (verdict < VERDICTS && !same_string(verdict_names[verdict], name))
        verdict++;
    return verdict;
}

struct diffing {
    const struct compare_options *options;
    const char *series;
    struct sides sides;
    struct judgement judgement;
    struct naming names;
    struct comparison *comparison;
    int64_t counts[VERDICTS]; /* of notable functions: the same with --all as without */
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
    struct rows *renames = &self->comparison->renames;
    rows_add_columns(renames, "old_key new_key");
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        struct finding *finding = &judgement->nodes[node];
        if (!is_renamed(&self->names, node))
            continue;
        rows_add(renames, naming_get(&self->names, node, BASE, "stable_key"));
        rows_add(renames, naming_get(&self->names, node, NEW, "stable_key"));
        if (finding->verdict != UNCHANGED)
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

/* On equal work where the function has a verdict for that, and otherwise as it was measured. */
static double new_value_of(const struct finding *finding)
{
    return finding->is_notable && finding->change != 0 ? finding->cost[BASE] + finding->change
                                                       : finding->cost[NEW];
}

static int most_important_first(const void *context, uint32_t a, uint32_t b)
{
    const struct diffing *self = context;
    const struct finding *one = &self->judgement.nodes[a], *other = &self->judgement.nodes[b];
    return COMPARE(fabs(new_value_of(other) - other->cost[BASE]),
                   fabs(new_value_of(one) - one->cost[BASE]))
               ?: strcmp(value_as_string(name_of(&self->names, a)) ?: "",
                         value_as_string(name_of(&self->names, b)) ?: "");
}

static bool is_listed(const struct diffing *self, uint32_t node)
{
    bool has_row = false;
    FOR_EACH (member, &self->sides.members.list)
        has_row |= member->side != NO_SIDE && snapshot_node(member->snapshot, node).function;
    return (self->judgement.nodes[node].is_notable || (self->options->all && has_row)) &&
           !is_ignored(&self->names, node);
}

static void add_function(struct diffing *self, uint32_t node)
{
    const struct finding *finding = &self->judgement.nodes[node];
    const struct naming *names = &self->names;
    double base = finding->cost[BASE], new = new_value_of(finding);
    bool has_counterpart = finding->verdict <= MOVED && finding->is_notable;
    struct ruling ruling = acceptances_rule(self->options->accepted, names, node);
    const struct acceptance *accepted = ruling.accepted_by ?: &(struct acceptance){0};
    rows_add_row(
        &self->comparison->functions,
        (struct value[]){
            name_of(names, node), value_rounded(base), value_rounded(new),
            value_rounded(round(new) - round(base)), value_finite(100 * (new - base) / base),
            value_real(100 * (new - base) / self->judgement.totals[BASE]),
            value_text(verdict_names[finding->verdict]),
            ruling.further_cause ? value_text(ruling.further_cause)
                                 : name_of(names, finding->is_notable ? finding->cause : 0),
            is_renamed(names, node) ? naming_get(names, node, BASE, "stable_name")
                                    : name_of(names, has_counterpart ? finding->counterpart : 0),
            value_of_figure(is_edited(&self->judgement, node)), value_finite(finding->score),
            naming_get(names, node, NEW, "symbol"), naming_get(names, node, NEW, "module"),
            value_text(self->series), value_text(accepted->reason),
            value_text(accepted->accepted_at)});
    self->counts[finding->verdict] += finding->is_notable;
}

struct listing {
    const struct diffing *diffing;
    VECTOR(uint32_t) nodes;
};

static size_t verdict_at(const void *context, uint32_t item)
{
    const struct listing *listing = context;
    return listing->diffing->judgement.nodes[listing->nodes.items[item]].verdict;
}

static int compare_listed(const void *context, uint32_t a, uint32_t b)
{
    const struct listing *listing = context;
    return most_important_first(listing->diffing, listing->nodes.items[a], listing->nodes.items[b]);
}

static void list_functions(struct diffing *self)
{
    struct listing listing = {self};
    for (uint32_t node = 1; node < self->judgement.node_count; node++)
        if (is_listed(self, node))
            vector_push(&listing.nodes, node);
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){listing.nodes.count, &listing, verdict_at, VERDICTS, compare_listed});
    rows_add_columns(&self->comparison->functions, DIFF_COLUMNS);
    for (size_t i = 0; i < listing.nodes.count; i++)
        add_function(self, listing.nodes.items[order[i]]);
    free(listing.nodes.items);
}

static int costliest_first(const void *context, uint32_t a, uint32_t b)
{
    return COMPARE(rows_real(context, b, "base_pct"), rows_real(context, a, "base_pct"))
               ?: strcmp(rows_string(context, a, "function"), rows_string(context, b, "function"));
}

/* Returns their share of the base's cost, or a null if the format does not tell. */
static struct value list_edited(struct diffing *self)
{
    const struct judgement *judgement = &self->judgement;
    AUTO(rows) edited = {0};
    double stale = 0, all = 0;
    bool can_tell = false;
    rows_add_columns(&edited, EDITED_COLUMNS);
    for (uint32_t node = 1; node < judgement->node_count; node++) {
        double cost = judgement->nodes[node].cost[BASE];
        int has_changed = is_edited(judgement, node);
        all += cost;
        can_tell |= has_changed != UNKNOWN;
        if (has_changed != true)
            continue;
        stale += cost;
        rows_add(&edited, name_of(&self->names, node));
        rows_add(&edited, value_real(100 * cost / judgement->totals[BASE]));
        rows_add(&edited, value_text(self->series));
    }
    self->comparison->edited = rows_sorted(&edited, costliest_first);
    return can_tell ? value_finite(100 * stale / all) : value_null();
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

static int64_t count_side(const struct members *members, enum side side)
{
    int64_t count = 0;
    FOR_EACH (member, &members->list)
        count += member->side == (int)side;
    return count;
}

static void describe_sides(struct diffing *self, struct compared_runs runs, struct rows *summary)
{
    const struct judgement *judgement = &self->judgement;
    const double *totals = judgement->totals;
    const struct snapshot *last = vector_last(&self->sides.members.list)->snapshot;
    rows_set(summary, 0, "base", value_text(runs_describe(runs.base, &summary->arena)));
    rows_set(summary, 0, "new", value_text(runs_describe(runs.new, &summary->arena)));
    rows_set(summary, 0, "base_build", value_text(runs_build(runs.base)));
    rows_set(summary, 0, "new_build", value_text(runs_build(runs.new)));
    rows_set(summary, 0, "metric", value_text(self->options->metric));
    rows_set(summary, 0, "unit", value_text(last->unit));
    rows_set(summary, 0, "kind", value_text(metric_kind_names[judgement->noise.kind]));
    rows_set(summary, 0, "base_runs", value_integer(count_side(judgement->members, BASE)));
    rows_set(summary, 0, "new_runs", value_integer(count_side(judgement->members, NEW)));
    rows_set(summary, 0, "base_total", value_rounded(totals[BASE]));
    rows_set(summary, 0, "new_total", value_rounded(totals[NEW]));
    rows_set(summary, 0, "total_pct",
             value_real(100 * (totals[NEW] - totals[BASE]) / totals[BASE]));
    rows_set(summary, 0, "scale", value_real(judgement->scale));
    rows_set(summary, 0, "normalize", value_text(normalization_names[judgement->scaling.method]));
}

static enum verdict verdict_of_whole(const struct diffing *self, struct net net)
{
    if (net.is_spread_thinly && !self->options->rules.inclusive) /* there, its callers show it */
        return REGRESSED;
    for (enum verdict verdict = REGRESSED; verdict <= IMPROVED; verdict++)
        if (self->counts[verdict])
            return verdict;
    if (net.all - net.open >= LARGE_IMPACT)
        return ACCEPTED;
    return net.all <= -LARGE_IMPACT && !self->judgement.is_thin ? IMPROVED : UNCHANGED;
}

static void summarize(struct diffing *self, struct compared_runs runs, double overlap,
                      struct net net)
{
    struct comparison *comparison = self->comparison;
    struct rows *summary = &comparison->summary;
    struct value stale = list_edited(self);
    comparison->is_slower = net.is_slower;
    comparison->is_spread_thinly = net.is_spread_thinly;
    comparison->open_net = self->judgement.is_thin ? 0 : net.open;
    rows_add_columns(summary, SUMMARY_COLUMNS);
    rows_add_nulls(summary);
    rows_set(summary, 0, "verdict", value_text(verdict_names[verdict_of_whole(self, net)]));
    describe_sides(self, runs, summary);
    rows_set(summary, 0, "overlap_pct", value_real(overlap));
    rows_set(summary, 0, "stale_pct", stale);
    rows_set(summary, 0, "edited",
             stale.type == VALUE_NULL ? stale
                                      : value_integer((int64_t)rows_count(&comparison->edited)));
    rows_set(summary, 0, "cost", value_text(self->options->rules.inclusive ? "inclusive" : "self"));
    rows_set(summary, 0, "thin", value_integer(self->judgement.is_thin));
    for (enum verdict verdict = REGRESSED; verdict < UNCHANGED; verdict++)
        rows_set(summary, 0, verdict_names[verdict], value_integer(self->counts[verdict]));
    rows_set(summary, 0, "net_pct", value_finite(net.all));
    rows_set(summary, 0, "detectable_pct", value_finite(net.detectable));

    AUTO(buffer) headline = {0};
    add_headline(&headline, summary, &comparison->functions, self->sides.whole.snapshots.count);
    rows_set(summary, 0, "headline", value_text(buffer_string(&headline)));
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
    AUTO(diffing) self = {options, vector_last(&runs.new->list)->series, .comparison = comparison};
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
    list_functions(&self);
    summarize(&self, runs, overlap, net);
    return true;
}

void comparison_free(struct comparison *comparison)
{
    rows_free(&comparison->summary);
    rows_free(&comparison->functions);
    rows_free(&comparison->edited);
    rows_free(&comparison->renames);
}
