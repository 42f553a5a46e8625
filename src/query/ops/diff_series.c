/* diff within one series: its results, and each kind of profile that its runs hold. */
#include "compare/comparing.h"
#include "compare/gate.h"
#include "compare/headline.h"
#include "embedded.h"
#include "profile/periods.h"
#include "query/ops/diff.h"
#include "results/comparing.h"
#include "results/judge.h"

static bool read_metrics(struct query *query, const struct runs *runs, struct rows *metrics)
{
    const struct run *run = vector_last(&runs->list);
    return store_query(run->store, sql_compare_metrics, PARAMETERS({"run", value_integer(run->id)}),
                       metrics, query->error);
}

bool has_profile(const struct runs *runs)
{
    FOR_EACH (run, &runs->list)
        if (run->metric)
            return true;
    return false;
}

static void describe_results(struct query *query, struct comparison *comparison)
{
    struct summary *summary = &comparison->summary;
    *summary = summary_of_sides(&query->base, &query->runs, query->arena);
    summary->net = net_of_times(&comparison->results, gate_rules(query).rules.min_impact);
    summary->is_timed = true;
}

/* `metric` is its row of sql_compare_metrics. */
static bool compare_profiles(struct query *query, const struct judged_results *results,
                             const struct rows *metric, struct compare_options *options,
                             struct comparison *comparison)
{
    const struct judged_result *rise = accepted_rise(results, rows_string(metric, 0, "unit"));
    options->rules.allowed = allowance_for(&query->request->comparison.allow, options->metric);
    options->accepted_result = rise ? name_of_result(rise) : NULL;
    return query_compare(query, &query->base, &query->runs, options, comparison);
}

/* A profile of a benchmark that runs for a fixed time looks alike however slow that gets. */
static bool compare_leading_profiles(struct query *query, const struct rows *metrics,
                                     struct comparison *comparison)
{
    AUTO(comparison) own = {0};
    struct compare_options options = gate_rules(query);
    struct net timed = net_of_times(&comparison->results, options.rules.min_impact);
    options.all |= query->request->function != NULL;
    AUTO(rows) metric = rows_where(metrics, "metric", query->metric);
    if (!isnan(timed.all) && rows_integer(&metric, 0, "is_time")) {
        options.timed = &timed;
        if (options.rules.workload == WORKLOAD_UNKNOWN)
            options.rules.workload = WORKLOAD_DIFFERS;
    }
    if (!compare_profiles(query, &comparison->results, &metric, &options, &own))
        return false;
    own.results = comparison->results;
    *comparison = own;
    own = (struct comparison){0};
    return true;
}

static bool is_allowance_given(const struct query *query, const char *metric)
{
    FOR_EACH (pair, &query->request->comparison.allow.list) {
        struct text rest = text_of(*pair);
        if (text_is(text_take_until(&rest, "="), metric))
            return true;
    }
    return false;
}

bool list_other_metrics(struct query *query, const struct runs *runs, bool is_chosen,
                        struct words *metrics)
{
    AUTO(rows) all = {0};
    if (!read_metrics(query, runs, &all))
        return false;
    for (size_t row = 0; row < rows_count(&all); row++) {
        const char *metric = rows_string(&all, row, "metric");
        /* Samples that are compared by their periods are not compared by their count too. */
        bool leads =
            rows_integer(&all, row, "leads") &&
            !same_string(periods_metric(metric, rows_string(&all, row, "events")), query->metric);
        if (!same_string(metric, query->metric) &&
            ((!is_chosen && leads) || is_allowance_given(query, metric)))
            vector_push(&metrics->list, arena_string(query->arena, metric));
    }
    return true;
}

static void take_worse_verdict(struct summary *summary, unsigned verdict)
{
    if (series_rank(verdict) < series_rank(summary->verdict)
            ? verdict != UNCHANGED
            : summary->verdict == UNCHANGED && verdict == IMPROVED)
        summary->verdict = verdict;
}

struct others {
    VECTOR(struct comparison) list;
};

static void others_free(struct others *others)
{
    FOR_EACH (other, &others->list)
        comparison_free(other);
    free(others->list.items);
}

static bool compare_other_profiles(struct query *query, const struct rows *metrics, bool is_chosen,
                                   const struct judged_results *results, struct others *others)
{
    AUTO(words) names = {0};
    if (!query->request->function && !list_other_metrics(query, &query->base, is_chosen, &names))
        return false;
    FOR_EACH (name, &names.list) {
        struct compare_options options = gate_rules(query);
        AUTO(rows) metric = rows_where(metrics, "metric", *name);
        options.metric = *name;
        vector_push(&others->list, (struct comparison){0});
        if (!compare_profiles(query, results, &metric, &options, vector_last(&others->list)))
            return false;
    }
    return true;
}

/* Accepts the results that accepted functions account for. */
static bool accept_explained(struct query *query, struct comparison *comparison,
                             const struct others *others)
{
    AUTO(judged_list) functions = {0};
    judged_append(&functions, &comparison->functions);
    FOR_EACH (other, &others->list)
        judged_append(&functions, &other->functions);
    if (!results_accept(query, &query->base, &query->runs, &functions, &comparison->results))
        return false;
    if (comparison->summary.is_timed)
        comparison->summary.net =
            net_of_times(&comparison->results, gate_rules(query).rules.min_impact);
    return true;
}

/* A misspelt name would leave ungated what it was meant to gate. A suite or a setting may well name
 * what these runs lack. */
static bool check_allowances(struct query *query, const struct rows *metrics,
                             const struct judged_results *results)
{
    if (query->suite_size || query->settings.comparison.allow.list.count ||
        !query_wants_results(query))
        return true;
    FOR_EACH (pair, &query->request->comparison.allow.list) {
        const char *name = arena_copy(query->arena, *pair, strcspn(*pair, "="));
        AUTO(rows)
        metric = rows_count(metrics) ? rows_where(metrics, "metric", name) : (struct rows){0};
        bool is_known = rows_count(&metric) || !isnan(usual_allowance(name));
        FOR_EACH (result, &results->list)
            is_known |= same_string(result->measure, name);
        if (!is_known)
            return fail(query->error,
                        "--allow names %s, which is no metric or measure of these runs", name);
    }
    return true;
}

static bool profile_fails(const struct query *query, const struct comparison *comparison)
{
    return !query->request->function &&
           gate_fails(query, comparison_worst(comparison), &comparison->summary.net);
}

static int by_verdict(const struct judged *a, const struct judged *b)
{
    return (int)a->verdict - (int)b->verdict;
}

/* The summary keeps the figures of the leading profile, but speaks for everything. */
static void unite(struct query *query, struct comparison *comparison, const struct others *others)
{
    struct summary *summary = &comparison->summary;
    AUTO(buffer) headline = {0};
    if (summary->is_timed)
        take_worse_verdict(summary, summary->net.spread_verdict);
    FOR_EACH (result, &comparison->results.list)
        if (result->verdict <= IMPROVED || result->verdict == MISSING)
            take_worse_verdict(summary, result->verdict);
    FOR_EACH (other, &others->list) {
        take_worse_verdict(summary, other->summary.verdict);
        if (verdict_is_worse(comparison_worst(other)) || other->summary.net.is_slower)
            buffer_printf(&headline, "%s ", other->summary.headline);
    }
    add_headline(&headline, comparison);
    summary->headline =
        arena_copy(query->arena, headline.data, text_trim_end(buffer_text(&headline)).size);
    FOR_EACH (other, &others->list) {
        judged_append(&comparison->functions, &other->functions);
        for (int verdict = REGRESSED; verdict < VERDICTS; verdict++)
            summary->counts[verdict] += other->summary.counts[verdict];
    }
    judged_sort(&comparison->functions, by_verdict);
}

/* Each result is a whole in itself. */
static bool results_fail(const struct query *query, const struct comparison *comparison)
{
    const struct net whole = {.may_be_slower = true};
    bool fails = false;
    FOR_EACH (result, &comparison->results.list)
        fails |= result->verdict == MISSING
                     ? query->request->comparison.gate != GATE_OPEN
                     : result->verdict < VERDICTS &&
                           gate_fails(query, (enum verdict)result->verdict, &whole);
    return fails;
}

bool diff_narrowed(struct query *query, struct comparison *comparison, bool *fails)
{
    bool has_grown = false;
    AUTO(others) others = {0};
    AUTO(rows) metrics = {0};
    if ((query_wants_results(query) &&
         !results_compare(query, &query->base, &query->runs, &comparison->results)) ||
        !results_accept(query, &query->base, &query->runs, &comparison->functions,
                        &comparison->results))
        return false;
    bool is_chosen = query->metric;
    if (comparison->results.list.count && !has_profile(&query->base))
        describe_results(query, comparison);
    else if (!query_choose_metric(query) || !read_metrics(query, &query->runs, &metrics) ||
             !compare_leading_profiles(query, &metrics, comparison) ||
             !compare_other_profiles(query, &metrics, is_chosen, &comparison->results, &others) ||
             !accept_explained(query, comparison, &others))
        return false;
    if (!check_allowances(query, &metrics, &comparison->results))
        return false;
    *fails = profile_fails(query, comparison) || results_fail(query, comparison);
    FOR_EACH (other, &others.list)
        *fails |= profile_fails(query, other);
    unite(query, comparison, &others);
    if (!gate_check_total(query, &comparison->summary, &has_grown))
        return false;
    *fails |= has_grown;
    return true;
}

bool diff_series(struct query *query, struct comparison *comparison, bool *fails)
{
    unsigned parts = PART_CALLS | (query->request->function ? PART_PLACES : 0);
    return query_narrow(query, (struct needs){.parts = parts, .purpose = FOR_DIFF}) &&
           diff_narrowed(query, comparison, fails);
}
