/* diff within one series: its results, and each kind of profile that its runs hold. */
#include "compare/comparing.h"
#include "compare/earlier.h"
#include "compare/gate.h"
#include "compare/headline.h"
#include "embedded.h"
#include "profile/periods.h"
#include "query/ops/diff.h"
#include "results/judge.h"

/* One question to the last run of each side, which may lie in different warehouses. */
static bool ask_both(struct query *query, const char *sql, struct rows answers[SIDES])
{
    for (int side = BASE; side < SIDES; side++) {
        const struct run *run = vector_last(side == BASE ? &query->base.list : &query->runs.list);
        if (!store_query(run->store, sql, PARAMETERS({"run", value_integer(run->id)}),
                         &answers[side], query->error))
            return false;
    }
    return true;
}

/* What the last run of each side says of itself. */
struct headers {
    struct rows rows[SIDES];
};

static void headers_free(struct headers *headers)
{
    rows_free(&headers->rows[BASE]);
    rows_free(&headers->rows[NEW]);
}

/* Results are of the whole, and so have no say about a part. A profile that is tried as a file need
 * not bring any. */
static bool compare_results(struct query *query, struct comparison *comparison)
{
    AUTO(headers) headers = {0};
    AUTO(runs) earlier = {0};
    AUTO(ledger) ledger = {0};
    if (query->request->function || scope_drops_cost(&query->request->scope) ||
        runs_weight(&query->base) == 0 || runs_weight(&query->runs) == 0)
        return true;
    if (!ask_both(query, sql_compare_has_results, headers.rows))
        return false;
    if (!rows_integer(&headers.rows[NEW], 0, "has_results") &&
        (vector_last(&query->runs.list)->is_file ||
         !rows_integer(&headers.rows[BASE], 0, "has_results")))
        return true;
    if (!find_earlier(query, &query->base, &query->runs, &earlier))
        return false;
    AUTO(members) members = lineup_of((struct compared_runs){&earlier, &query->base, &query->runs});
    lineup_link(&members);
    const char *base = rows_string(&headers.rows[BASE], 0, "machine"),
               *new = rows_string(&headers.rows[NEW], 0, "machine");
    comparison->results.is_other_machine = base && new && !same_string(base, new);
    if (!ledger_read(&ledger, &members, query->arena, query->error))
        return false;
    judge_results(&ledger, &members,
                  (struct result_rules){&query->request->comparison.allow,
                                        gate_rules(query).rules.comparisons,
                                        comparison->results.is_other_machine},
                  &comparison->results);
    FOR_EACH (result, &comparison->results.list)
        result->series = arena_string(query->arena, result->series);
    return true;
}

static bool has_profile(const struct runs *runs)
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

static bool compare_profiles(struct query *query, struct compare_options *options,
                             struct comparison *comparison, bool *fails)
{
    options->rules.allowed = allowance_for(&query->request->comparison.allow, options->metric);
    if (!query_compare(query, &query->base, &query->runs, options, comparison))
        return false;
    *fails |= !query->request->function &&
              gate_fails(query, comparison_worst(comparison), &comparison->summary.net);
    return true;
}

/* A profile of a benchmark that runs for a fixed time looks alike however slow that gets. */
static bool compare_leading_profiles(struct query *query, struct comparison *comparison,
                                     bool *fails)
{
    AUTO(comparison) own = {0};
    AUTO(headers) totals = {0};
    struct compare_options options = gate_rules(query);
    struct net timed = net_of_times(&comparison->results, options.rules.min_impact);
    options.all |= query->request->function != NULL;
    if (!ask_both(query, sql_compare_metrics, totals.rows))
        return false;
    AUTO(rows) metric = rows_where(&totals.rows[NEW], "metric", query->metric);
    if (!isnan(timed.all) && rows_integer(&metric, 0, "is_time")) {
        options.timed = &timed;
        if (options.rules.workload == WORKLOAD_UNKNOWN)
            options.rules.workload = WORKLOAD_DIFFERS;
    }
    if (!compare_profiles(query, &options, &own, fails))
        return false;
    struct comparison with_results = *comparison;
    *comparison = own;
    comparison->results = with_results.results;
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

/* The metrics that lead the runs' other kinds of profile, and those that --allow names. */
static bool list_other_metrics(struct query *query, bool is_chosen, struct words *metrics)
{
    AUTO(headers) totals = {0};
    if (!ask_both(query, sql_compare_metrics, totals.rows))
        return false;
    const struct rows *base = &totals.rows[BASE];
    for (size_t row = 0; row < rows_count(base); row++) {
        const char *metric = rows_string(base, row, "metric");
        /* Samples that are compared by their periods are not compared by their count too. */
        bool leads =
            rows_integer(base, row, "leads") &&
            !same_string(periods_metric(metric, rows_string(base, row, "events")), query->metric);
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

static bool compare_other_profiles(struct query *query, bool is_chosen, struct others *others,
                                   bool *fails)
{
    AUTO(words) metrics = {0};
    if (!query->request->function && !list_other_metrics(query, is_chosen, &metrics))
        return false;
    FOR_EACH (metric, &metrics.list) {
        struct compare_options options = gate_rules(query);
        options.metric = *metric;
        vector_push(&others->list, (struct comparison){0});
        if (!compare_profiles(query, &options, vector_last(&others->list), fails))
            return false;
    }
    return true;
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

/* Each result is a whole in itself. A gate on the net looks only at the time. */
static bool results_fail(const struct query *query, const struct comparison *comparison)
{
    const struct net whole = {.may_be_slower = true};
    bool fails =
        comparison->summary.is_timed && gate_fails(query, UNCHANGED, &comparison->summary.net);
    FOR_EACH (result, &comparison->results.list)
        fails |= result->verdict == MISSING
                     ? query->request->comparison.gate != GATE_OPEN
                     : result->verdict < VERDICTS &&
                           gate_fails(query, (enum verdict)result->verdict, &whole);
    return fails;
}

bool diff_series(struct query *query, struct comparison *comparison, bool *fails)
{
    bool has_places = query->request->function, has_grown = false;
    AUTO(others) others = {0};
    *fails = false;
    if (!query_narrow(query, (struct needs){.parts = PART_CALLS | (has_places ? PART_PLACES : 0),
                                            .purpose = FOR_DIFF}) ||
        !compare_results(query, comparison))
        return false;
    bool is_chosen = query->metric;
    if (comparison->results.list.count && !has_profile(&query->base))
        describe_results(query, comparison);
    else if (!query_choose_metric(query) || !compare_leading_profiles(query, comparison, fails) ||
             !compare_other_profiles(query, is_chosen, &others, fails))
        return false;
    unite(query, comparison, &others);
    if (!gate_check_total(query, &comparison->summary, &has_grown))
        return false;
    *fails |= has_grown || results_fail(query, comparison);
    return true;
}
