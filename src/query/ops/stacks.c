/* stacks: each whole stack with its self cost, the costliest first. */
#include "export/folded.h"
#include "query/ops/operations.h"

#define COLUMNS "stack self"

static void add_stack(struct export *export, int64_t self, void *rows)
{
    rows_add(rows, value_text(buffer_string(&export->text)));
    rows_add(rows, value_of_figure(self));
    export->text.size = 0;
}

static int costliest_first(const void *rows, uint32_t a, uint32_t b)
{
    const struct value *first = rows_row(rows, a), *second = rows_row(rows, b);
    return value_compare(second[1], first[1]) ?: value_compare(first[0], second[0]);
}

static bool answer_stacks(struct query *query, struct answer *answer)
{
    AUTO_PROFILE *profile = query_call_tree(query);
    if (!profile)
        return false;
    const struct metric *metric = profile_find_metric(profile, query->metric);
    struct export export = {profile, table_id(&profile->metrics, metric), .error = query->error};
    AUTO(rows) rows = {0};
    rows_add_columns(&rows, COLUMNS);
    bool ok = fold_stacks(&export, add_stack, &rows);
    buffer_free(&export.text);
    buffer_free(&export.name);
    struct answer_table *stacks = answer_add(answer, "stacks");
    stacks->rows = rows_sorted(&rows, costliest_first);
    answer_keep_first(stacks, query->request->limit);
    return ok;
}

const struct operation stacks_operation = {
    .name = "stacks",
    .operands = {OPERAND_RUNS},
    .table = "stacks",
    .columns = COLUMNS,
    .answer = answer_stacks,
};
