/* top: functions by cost. */
#include "query/ops/top.h"

#include "embedded.h"
#include "query/ops/operations.h"

static void add_options(struct request *request, struct options *options)
{
    options_add(options,
                OPTIONS({"inclusive", NULL, "rank by the cost with all that a function calls",
                         .flag = &request->inclusive}));
}

bool top_rank(struct query *query, const char *metric, bool inclusive, int64_t limit,
              struct rows *ranking)
{
    AUTO(rows) contenders = {0};
    const struct parameter *parameters =
        PARAMETERS({"metric", value_text(metric)}, {"inclusive", value_integer(inclusive)},
                   {"limit", limit ? value_integer(limit) : value_null()});
    return (!limit || query_sums(query, query_contenders, value_null(), parameters, &contenders)) &&
           query_sums(query, query_top, limit ? rows_get(&contenders, 0, "ids") : value_null(),
                      parameters, ranking);
}

static bool answer_top(struct query *query, struct answer *answer)
{
    const struct request *request = query->request;
    struct rows *rows = &answer_add(answer, "functions")->rows;
    if (!query_prepare(query, (struct needs){"latest"}) ||
        !top_rank(query, query->metric, request->inclusive, request->limit, rows))
        return false;
    if (request->inclusive && rows_count(rows) && rows_get(rows, 0, "inclusive").type == VALUE_NULL)
        return fail(query->error, "%s: this %s profile has no inclusive cost in %s",
                    query_describe(query), query->runs.list.items[0].format, query->metric);
    rows_drop_last_column(rows); /* function_id, which means nothing outside one warehouse */
    return true;
}

const struct operation top_operation = {
    .name = "top",
    .operands = {OPERAND_RUNS},
    .table = "functions",
    .columns = "rank function symbol self self_pct inclusive inclusive_pct calls module file line",
    .add_options = add_options,
    .answer = answer_top,
};
