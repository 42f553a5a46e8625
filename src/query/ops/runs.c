/* runs: the runs, oldest first, each with its total. */
#include "embedded.h"
#include "query/ops/operations.h"

static void add_options(struct request *request, struct options *options)
{
    options_add(options, OPTIONS({"summary", NULL,
                                  "one row for each series: its latest run, that run's age, and "
                                  "its total against the 7 before",
                                  .flag = &request->summary}));
}

static bool has_metric(const struct rows *runs, const char *column)
{
    for (size_t row = 0; row < rows_count(runs); row++)
        if (rows_get(runs, row, column).type != VALUE_NULL)
            return true;
    return !rows_count(runs);
}

static bool answer_runs(struct query *query, struct answer *answer)
{
    struct answer_table *table = answer_add(answer, "runs");
    bool is_summary = query->request->summary;
    bool wants_all = !query->request->runs && !query->context->series; /* which may be none */
    if (!(wants_all ? query_open(query)
                    : query_select(query,
                                   (struct needs){"*", .any_series = true, .ignores_settings = true,
                                                  .takes_flawed = true})))
        return false;
    if (!query_rows(query, is_summary ? query_runs_summary : query_runs,
                    wants_all ? PARAMETERS({"runs", value_null()}) : NULL, &table->rows))
        return false;
    if (query->metric && !has_metric(&table->rows, is_summary ? "total" : "kind"))
        return fail(query->error, "none of these runs has the metric '%s'", query->metric);
    (is_summary ? answer_keep_first : answer_keep_last)(table, query->request->limit);
    return true;
}

const struct operation runs_operation = {
    .name = "runs",
    .operands = {OPERAND_RUNS},
    .takes_no_scope = true,
    .table = "runs",
    .columns = "series name build taken_at format metric total unit kind tags run_id archived flaw "
               "results",
    .add_options = add_options,
    .answer = answer_runs,
};
