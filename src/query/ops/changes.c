/* changes: when each lasting change in a series began, and its cause. */
#include "base/sort.h"
#include "compare/commits.h"
#include "compare/comparing.h"
#include "compare/gate.h"
#include "compare/suite.h"
#include "compare/tables.h"
#include "query/ops/operations.h"

/* Whether the changes of any one night add up to a rise, as a mean over that many series. */
static bool any_night_is_slower(const struct judged_list *changes, double min_impact, size_t series)
{
    TABLE(struct night {
        uint64_t key;
        double net;
    }) nights = {0};
    FOR_EACH (change, &changes->list) {
        const char *name = series > 1 ? night_of(change) : change->run;
        if (change->verdict != ACCEPTED)
            table_intern(&nights, (struct night){text_digest(text_of(name))})->net +=
                change->impact_pct / (double)series;
    }
    bool is_slower = false;
    FOR_EACH (night, &nights)
        is_slower |= night->net > 0 && night->net >= min_impact;
    table_free(&nights);
    return is_slower;
}

static bool find_in_series(struct query *query, struct judged_list *changes)
{
    if (!query_prepare(
            query,
            (struct needs){"*", PART_CALLS | (query->request->repository ? PART_PLACES : 0)}))
        return false;
    struct compare_options rules = gate_rules(query);
    return query_find_changes(query, &query->runs, &rules, changes);
}

static int oldest_first(const struct judged *a, const struct judged *b)
{
    return strcmp(a->taken_at, b->taken_at);
}

/* `count` gets how many series were searched. */
static bool find_in_suite(struct query *query, struct answer *answer, size_t *count)
{
    AUTO(suite) suite = {0};
    struct judged_list *all = &answer->comparison->functions;
    if (!suite_split(&suite, query))
        return false;
    *count = 0;
    FOR_EACH (series, &suite.series) {
        AUTO(query) part = suite_query(&suite, series);
        AUTO(judged_list) changes = {0};
        if (find_in_series(&part, &changes)) {
            ++*count;
            judged_append(all, &changes);
        } else if (!suite_leaves_out(&part)) {
            suite_note_refusal(&suite, series, answer);
        }
    }
    answer->is_of_suite = true;
    judged_sort(all, oldest_first);
    return *count ||
           fail(query->error, "%s", answer->refusal ?: "the scope matches nothing in any series");
}

static bool answer_changes(struct query *query, struct answer *answer)
{
    struct answer_table *table = answer_add(answer, "changes");
    struct judged_list *changes = &answer_add_comparison(answer)->functions;
    size_t series = 1;
    if (!query_resolve(query, (struct needs){"*", .any_series = true}) ||
        !(runs_span_series(&query->runs) ? find_in_suite(query, answer, &series)
                                         : find_in_series(query, changes)))
        return false;
    answer->fails_gate =
        gate_fails(query, judged_worst(changes),
                   any_night_is_slower(changes, gate_rules(query).rules.min_impact, series));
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
