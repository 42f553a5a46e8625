/* runs: the runs, oldest first, each with its total. */
#include "embedded.h"
#include "query/query.h"

static bool has_metric(const struct rows *runs)
{
    for (size_t row = 0; row < rows_count(runs); row++)
        if (rows_string(runs, row, "kind"))
            return true;
    return !rows_count(runs);
}

static bool answer_runs(struct query *query, struct answer *answer)
{
    struct answer_table *table = answer_add(answer, "runs");
    bool wants_all = !query->request->runs && !query->context->series; /* which may be none */
    if (!(wants_all ? query_open(query)
                    : query_select(query, (struct needs){"*", .any_series = true})))
        return false;
    if (!query_rows(query, query_runs, wants_all ? PARAMETERS({"runs", value_null()}) : NULL,
                    &table->rows))
        return false;
    if (query->metric && !has_metric(&table->rows))
        return fail(query->error, "none of these runs has the metric '%s'", query->metric);
    answer_keep_last(table, query->request->limit);
    return true;
}

const struct operation runs_operation = {
    .name = "runs",
    .operands = {OPERAND_RUNS},
    .takes_no_scope = true,
    .answer = answer_runs,
};
