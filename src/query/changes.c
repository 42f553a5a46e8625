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

static bool answer_changes(struct query *query, struct answer *answer)
{
    struct answer_table *table = answer_add(answer, "changes");
    if (!query_prepare(query, (struct needs){"*", PART_CALLS}) || !check_one_series(query))
        return false;
    struct compare_options rules = gate_rules(query);
    if (!compare_series(query->store, &query->runs, &rules, &table->rows, query->error))
        return false;
    answer->fails_gate = gate_fails(query, &table->rows);
    answer_keep_last(table, query->request->limit);
    return true;
}

const struct operation changes_operation = {
    .name = "changes",
    .operands = {OPERAND_RUNS},
    .table = "changes",
    .columns = "run build taken_at function before after delta_pct impact_pct verdict cause "
               "counterpart runs z symbol module series",
    .add_options = request_add_gate_options,
    .answer = answer_changes,
};
