/* history: one function's cost in each run. */
#include "embedded.h"
#include "query/find_function.h"
#include "query/ops/operations.h"

static bool answer_history(struct query *query, struct answer *answer)
{
    struct answer_table *table = answer_add(answer, "runs");
    struct found_function function;
    if (!query_prepare(query, (struct needs){"*"}) ||
        !find_function(query, query->request->function, &function) ||
        !store_expect_scattered_reads(query->store, query->error) ||
        !lineage_follow(query, &query->runs, &function.ids) ||
        !query_rows(query, query_history, PARAMETERS({"functions", function.ids}), &table->rows))
        return false;
    answer_keep_last(table, query->request->limit);
    answer_add_function(answer, &function);
    return true;
}

const struct operation history_operation = {
    .name = "history",
    .operands = {OPERAND_FUNCTION, OPERAND_RUNS},
    .needed_operands = 1,
    .table = "runs",
    .columns = "run build taken_at self self_pct inclusive inclusive_pct series",
    .add_options = request_add_rename_option,
    .answer = answer_history,
};
