/* history: one function's cost in each run. */
#include "query/ops/history.h"

#include "base/json.h"
#include "compare/comparing.h"
#include "embedded.h"
#include "query/find_function.h"
#include "query/ops/operations.h"

/* It may have been renamed more than once. */
bool history_follow_renames(struct query *query, struct value *ids)
{
    AUTO(rows) renames = {0};
    AUTO(buffer) pairs = {0};
    if (!query_find_renames(query, &renames))
        return false;
    json_put_rows(&pairs, NULL, &renames);
    for (;;) {
        AUTO(rows) declared = {0};
        AUTO(rows) found = {0};
        if (!query_rows(
                query, sql_compare_with_renamed,
                PARAMETERS({"functions", *ids}, {"renames", value_text(buffer_string(&pairs))}),
                &declared) ||
            !query_rows(query, query_history_renamed,
                        PARAMETERS({"functions", rows_get(&declared, 0, "ids")}), &found))
            return false;
        const char *more = rows_string(&found, 0, "ids");
        if (same_string(more, value_as_string(*ids)))
            return true;
        *ids = value_text(arena_string(query->arena, more));
    }
}

static bool answer_history(struct query *query, struct answer *answer)
{
    struct answer_table *table = answer_add(answer, "runs");
    struct found_function function;
    if (!query_prepare(query, (struct needs){"*"}) ||
        !find_function(query, query->request->function, SAME_STABLE_NAME, &function) ||
        !store_expect_scattered_reads(query->store, query->error) ||
        !history_follow_renames(query, &function.ids) ||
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
