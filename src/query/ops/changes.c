/* changes: when each lasting change in a series began, and its cause. */
#include "base/sort.h"
#include "compare/commits.h"
#include "compare/comparing.h"
#include "compare/gate.h"
#include "compare/suite.h"
#include "compare/tables.h"
#include "embedded.h"
#include "query/ops/diff.h"
#include "query/ops/operations.h"
#include "query/settings.h"
#include "results/comparing.h"
#include "results/judge.h"

/* What one night's changes of one metric come to, in a series or as a mean over several. */
struct night {
    struct night_key {
        uint64_t name, position, metric; /* the leading metrics of all series are one */
    } key;
    double net, doubt, allowed;
    enum verdict worst;
};

/* Each night is held to the gate as `diff` would hold it. Several series count by their mean. */
static bool any_night_fails(struct query *query, const struct judged_list *changes, size_t series)
{
    bool is_of_mean = series > 1, fails = false;
    TABLE(struct night) nights = {0};
    FOR_EACH (change, &changes->list) {
        struct night_key key = {
            text_digest(text_of(is_of_mean ? night_of(change) : change->series)),
            is_of_mean ? 0 : change->night,
            text_digest(text_of(change->is_of_other_profile ? change->metric : change->measure))};
        struct night *night = table_intern(&nights, (struct night){key, .worst = UNCHANGED});
        night->net += change->rest_pct +
                      (change->verdict == ACCEPTED || change->measure ? 0 : change->added_pct);
        night->doubt += change->measure ? INFINITY : change->doubt_pct;
        night->allowed =
            allowance_for(&query->request->comparison.allow, change->metric ?: change->measure);
        night->worst = change->verdict < night->worst ? change->verdict : night->worst;
    }
    FOR_EACH (night, &nights) {
        double least = fmax(gate_rules(query).rules.min_impact, night->allowed);
        double net = night->net / (double)series;
        fails |= gate_fails(query, night->worst,
                            &(struct net){.is_slower = net > 0 && net >= least,
                                          .may_be_slower = !(net + night->doubt < least)});
    }
    table_free(&nights);
    return fails;
}

static bool find_in_metric(struct query *query, const char *metric, struct judged_list *changes)
{
    AUTO(judged_list) own = {0};
    struct compare_options options = gate_rules(query);
    options.metric = metric;
    options.rules.allowed = allowance_for(&query->request->comparison.allow, metric);
    AUTO(rows) metrics = {0};
    if (!query_find_changes(query, &query->runs, &options, &own) ||
        !query_rows(query, sql_catalog_metrics, NULL, &metrics))
        return false;
    AUTO(rows) described = rows_where(&metrics, "metric", metric);
    FOR_EACH (change, &own.list) {
        change->metric = metric;
        change->unit = arena_string(query->arena, rows_string(&described, 0, "unit"));
        change->is_of_other_profile = !same_string(metric, query->metric);
    }
    judged_append(changes, &own);
    return true;
}

static bool find_in_profiles(struct query *query, struct judged_list *changes)
{
    AUTO(words) others = {0};
    bool is_chosen = query->metric;
    if (!query_choose_metric(query) || !find_in_metric(query, query->metric, changes) ||
        !list_other_metrics(query, &query->runs, is_chosen, &others))
        return false;
    FOR_EACH (metric, &others.list)
        if (!find_in_metric(query, *metric, changes))
            return false;
    return true;
}

static int oldest_first(const struct judged *a, const struct judged *b)
{
    return strcmp(a->taken_at, b->taken_at);
}

/* Runs may have been taken at the same time, and each search counts only the runs that it reads. */
static void number_nights(const struct runs *runs, struct judged_list *changes)
{
    FOR_EACH (change, &changes->list)
        while (!same_string(runs->list.items[change->night].name, change->run))
            change->night++;
}

static int by_night(const struct judged *a, const struct judged *b)
{
    return COMPARE(a->night, b->night);
}

static bool find_in_series(struct query *query, struct judged_list *changes)
{
    bool has_results;
    if (!query_narrow(query, (struct needs){"*", PART_CALLS, .purpose = FOR_CHANGES,
                                            .skips_damaged = true}) ||
        !run_has_results(vector_last(&query->runs.list), &has_results, query->error))
        return false;
    bool wants_results = query_wants_results(query);
    if ((has_profile(&query->runs) || !has_results || !wants_results) &&
        !find_in_profiles(query, changes))
        return false;
    if (wants_results && !results_find_changes(query, changes))
        return false;
    number_nights(&query->runs, changes);
    judged_sort(changes, by_night);
    return true;
}

/* The series of a suite that are gated by their mean net. */
struct pool {
    struct judged_list changes;
    size_t series;
    double min_impacts; /* the sum of theirs */
};

static void pool_free(struct pool *pool)
{
    judged_list_free(&pool->changes);
}

static void pool_add(struct pool *pool, struct query *part, const struct judged_list *changes)
{
    judged_append(&pool->changes, changes);
    pool->series++;
    pool->min_impacts += gate_rules(part).rules.min_impact;
}

static bool pool_fails(const struct pool *pool, struct context *context)
{
    AUTO(request) request = request_new();
    request.comparison.gate = GATE_NET;
    request.comparison.min_impact = pool->min_impacts / (double)(pool->series ?: 1);
    AUTO(query) query = query_new(context, &request);
    return any_night_fails(&query, &pool->changes, pool->series);
}

static bool find_in_suite(struct query *query, struct answer *answer)
{
    AUTO(suite) suite = {0};
    AUTO(pool) pool = {0};
    struct judged_list *all = &answer->comparison->functions;
    bool has_searched = false;
    if (!suite_split(&suite, query) || !query_apply_suite_settings(query, FOR_CHANGES))
        return false;
    FOR_EACH (series, &suite.series) {
        AUTO(query) part = suite_query(&suite, series);
        AUTO(judged_list) changes = {0};
        if (find_in_series(&part, &changes)) {
            has_searched = true;
            if (part.request->comparison.gate == GATE_NET)
                pool_add(&pool, &part, &changes);
            else
                answer->fails_gate |= any_night_fails(&part, &changes, 1);
            judged_append(all, &changes);
        } else if (!suite_leaves_out(&part)) {
            suite_note_refusal(&suite, series, answer);
        }
    }
    answer->is_of_suite = true;
    answer->fails_gate |= pool_fails(&pool, query->context);
    judged_sort(all, oldest_first);
    return has_searched ||
           fail(query->error, "%s", answer->refusal ?: "the scope matches nothing in any series");
}

static bool answer_changes(struct query *query, struct answer *answer)
{
    struct answer_table *table = answer_add(answer, "changes");
    struct judged_list *changes = &answer_add_comparison(answer)->functions;
    if (!query_resolve(query, (struct needs){"*", .any_series = true}) ||
        !(runs_span_series(&query->runs) ? find_in_suite(query, answer)
                                         : find_in_series(query, changes)))
        return false;
    answer->fails_gate |= !answer->is_of_suite && any_night_fails(query, changes, 1);
    table->left_out = judged_keep_last(changes, (size_t)query->request->limit);
    if (!find_commits(query, changes, &answer_add(answer, "commits")->rows))
        return false;
    table->rows = tabulate_judged(changes, with_commits(query, CHANGES_COLUMNS));
    return true;
}

const struct operation changes_operation = {
    .name = "changes",
    .operands = {OPERAND_RUNS},
    .table = "changes",
    .columns = CHANGES_COLUMNS,
    .add_options = request_add_gate_options,
    .answer = answer_changes,
};
