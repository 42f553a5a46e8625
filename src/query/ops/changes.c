/* changes: when each lasting change in a series began, and its cause. */
#include "base/sort.h"
#include "compare/comparing.h"
#include "compare/findings.h"
#include "compare/gate.h"
#include "compare/suite.h"
#include "query/ops/operations.h"
#include "source/commits.h"

/* Whether the changes of any one night add up to a rise, as a mean over that many series. */
static bool any_night_is_slower(const struct rows *changes, double min_impact, size_t series)
{
    TABLE(struct night {
        uint64_t key;
        double net;
    }) nights = {0};
    for (size_t row = 0; row < rows_count(changes); row++) {
        const char *name = series > 1 ? night_of(changes, row) : rows_string(changes, row, "run");
        if (verdict_named(rows_string(changes, row, "verdict")) != ACCEPTED)
            table_intern(&nights, (struct night){text_digest(text_of(name))})->net +=
                rows_real(changes, row, "impact_pct") / (double)series;
    }
    bool is_slower = false;
    FOR_EACH (night, &nights)
        is_slower |= night->net > 0 && night->net >= min_impact;
    table_free(&nights);
    return is_slower;
}

static bool find_in_series(struct query *query, struct rows *changes)
{
    if (!query_prepare(
            query,
            (struct needs){"*", PART_CALLS | (query->request->repository ? PART_PLACES : 0)}))
        return false;
    struct compare_options rules = gate_rules(query);
    return query_find_changes(query, &query->runs, &rules, changes);
}

static int oldest_first(const void *changes, uint32_t a, uint32_t b)
{
    return strcmp(rows_string(changes, a, "taken_at"), rows_string(changes, b, "taken_at"))
               ?: COMPARE(a, b);
}

/* `count` gets how many series were searched. */
static bool find_in_suite(struct query *query, struct answer *answer, size_t *count)
{
    AUTO(suite) suite = {0};
    AUTO(rows) all = {0};
    if (!suite_split(&suite, query))
        return false;
    rows_add_columns(&all, CHANGES_COLUMNS);
    *count = 0;
    FOR_EACH (series, &suite.series) {
        AUTO(query) part = suite_query(&suite, series);
        AUTO(rows) changes = {0};
        if (find_in_series(&part, &changes))
            ++*count;
        else if (!suite_leaves_out(&part))
            suite_note_refusal(&suite, series, answer);
        rows_append(&all, &changes);
    }
    answer->is_of_suite = true;
    *answer_rows(answer, "changes") = rows_sorted(&all, oldest_first);
    return *count ||
           fail(query->error, "%s", answer->refusal ?: "the scope matches nothing in any series");
}

static bool answer_changes(struct query *query, struct answer *answer)
{
    struct answer_table *table = answer_add(answer, "changes");
    size_t series = 1;
    if (!query_resolve(query, (struct needs){"*", .any_series = true}) ||
        !(runs_span_series(&query->runs) ? find_in_suite(query, answer, &series)
                                         : find_in_series(query, &table->rows)))
        return false;
    answer->fails_gate =
        gate_fails(query, &table->rows,
                   any_night_is_slower(&table->rows, gate_rules(query).rules.min_impact, series));
    answer_keep_last(table, query->request->limit);
    return answer_add_commits(query, &table->rows, answer);
}

const struct operation changes_operation = {
    .name = "changes",
    .operands = {OPERAND_RUNS},
    .table = "changes",
    .columns = CHANGES_COLUMNS,
    .add_options = request_add_gate_options,
    .answer = answer_changes,
};
