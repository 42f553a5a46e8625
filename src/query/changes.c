/* changes: when each lasting change in a series began, and its cause. */
#include "query/gate.h"

static bool check_one_series(struct query *query)
{
    const char *series = query->runs.list.items[0].series;
    FOR_EACH (run, &query->runs.list)
        if (strcmp(run->series, series) != 0)
            return fail(query->error, "changes follows one series, but these runs are of %s and %s",
                        series, run->series);
    return true;
}

/* Whether the changes of any one run add up to a rise. */
static bool any_run_is_slower(const struct rows *changes, double min_impact)
{
    double net = 0;
    for (size_t row = 0; row < rows_count(changes); row++) {
        net += rows_real(changes, row, "impact_pct");
        if (same_string(rows_string(changes, row, "run"), rows_string(changes, row + 1, "run")))
            continue;
        if (net > 0 && net >= min_impact)
            return true;
        net = 0;
    }
    return false;
}

static bool answer_changes(struct query *query, struct answer *answer)
{
    struct answer_table *table = answer_add(answer, "changes");
    if (!query_prepare(query, (struct needs){"*", PART_CALLS}) || !check_one_series(query))
        return false;
    struct compare_options rules = gate_rules(query);
    if (!compare_series(&query->runs, &rules, &table->rows, query->error))
        return false;
    answer->fails_gate =
        gate_fails(query, &table->rows, any_run_is_slower(&table->rows, rules.rules.min_impact));
    answer_keep_last(table, query->request->limit);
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
