/* history: one function's cost in each run, or one benchmark's results. */
#include "embedded.h"
#include "query/find_function.h"
#include "query/ops/operations.h"

static bool follow_function(struct query *query, struct answer *answer)
{
    struct answer_table *table = answer_add(answer, "runs");
    struct found_function function;
    if (!query_choose_metric(query) || !find_function(query, query->request->function, &function) ||
        !store_expect_scattered_reads(query->store, query->error) ||
        !lineage_follow(query, &query->runs, &function.ids) ||
        !query_rows(query, query_history, PARAMETERS({"functions", function.ids}), &table->rows))
        return false;
    answer_keep_last(table, query->request->limit);
    answer_add_function(answer, &function);
    return true;
}

static bool answer_history(struct query *query, struct answer *answer)
{
    return query_narrow(query, (struct needs){"*", .skips_damaged = true}) &&
           follow_function(query, answer);
}

/* The limit counts runs, which have a row for each measure. */
static bool follow_results(struct query *query, const char *measure, struct rows *rows)
{
    size_t newest = 0;
    int64_t limit = query->request->limit;
    FOR_EACH (run, &query->runs.list) {
        AUTO(rows) own = {0};
        if (!store_query(run->store, query_result_history,
                         PARAMETERS({"run", value_integer(run->id)},
                                    {"name", value_text(query->request->function)},
                                    {"measure", value_text(measure)}),
                         &own, query->error))
            return false;
        rows_append(rows, &own);
        newest += vector_last(&query->runs.list) - run < limit ? rows_count(&own) : 0;
    }
    if (newest)
        rows_keep_last(rows, newest);
    return true;
}

static bool answer_any_history(struct query *query, struct answer *answer)
{
    const char *measure = query->request->metric; /* a series' setting names no measure */
    AUTO(rows) results = {0};
    if (!query_narrow(query, (struct needs){"*", .skips_damaged = true}) ||
        !follow_results(query, measure, &results))
        return false;
    if (!rows_count(&results))
        return follow_function(query, answer);
    answer_add(answer, "runs")->rows = rows_take(&results);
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

/* No SQL function, since its columns depend on what the name stands for. */
const struct operation any_history_operation = {
    .name = "history",
    .operands = {OPERAND_FUNCTION, OPERAND_RUNS},
    .needed_operands = 1,
    .add_options = request_add_rename_option,
    .answer = answer_any_history,
};
