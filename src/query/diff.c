/* diff: what changed between two builds, or within one function of them. */
#include "base/json.h"
#include "embedded.h"
#include "query/earlier.h"
#include "query/find_function.h"
#include "query/gate.h"

static void add_options(struct request *request, struct options *options)
{
    const struct option_spec table[] = {
        {"inclusive", NULL, "compare costs with all that a function calls",
         .flag = &request->inclusive},
        {"all", NULL, "also list what is unchanged, or under the floors",
         .flag = &request->comparison.all},
        {"function", "F", "show the blocks, edges and callees that account for F's change",
         .text = &request->function},
        {"max-total", "PCT", "exit with 3 if the total grew by more than PCT",
         .number = &request->comparison.max_total},
        {"force", NULL, "compare sides that have next to nothing in common",
         .flag = &request->comparison.force},
        {0},
    };
    options_add(options, table);
    request_add_gate_options(request, options);
}

/* The headline must not say that all is well while the gate fails. */
static bool total_fails(struct query *query, struct rows *summary)
{
    double base = rows_real(summary, 0, "base_total"), new = rows_real(summary, 0, "new_total");
    double most = query->request->comparison.max_total;
    if (most < 0 || (new - base) * 100 <= base * most)
        return false;
    note(query->context, "the total grew by more than --max-total %g%%", most);
    if (same_string(rows_string(summary, 0, "verdict"), "regressed"))
        return true;
    rows_set(summary, 0, "verdict", value_text("regressed"));
    rows_set(summary, 0, "headline",
             value_text(arena_printf(query->arena,
                                     "Regressed: total %s went up by more than the %g%% allowed.",
                                     query->metric, most)));
    return true;
}

static void keep_own_rows(struct rows *functions, const char *name)
{
    AUTO(rows) all = rows_take(functions);
    *functions = rows_like(&all);
    for (size_t row = 0; row < rows_count(&all); row++)
        if (same_string(rows_string(&all, row, "function"), name))
            rows_add_row(functions, rows_row(&all, row));
}

static bool look_into_function(struct query *query, const struct rows *renames,
                               struct answer *answer)
{
    static const struct {
        const char *name, *sql;
    } tables[] = {{"blocks", query_diff_places},
                  {"edges", query_diff_places},
                  {"callees", query_diff_callees}};
    AUTO(rows) same = {0};
    AUTO(buffer) pairs = {0};
    struct found_function function;
    json_add_rows(&pairs, renames);
    if (!find_function(query, query->request->function, SAME_STABLE_NAME, &function) ||
        !query_rows(
            query, sql_compare_with_renamed,
            PARAMETERS({"functions", function.ids}, {"renames", value_text(buffer_string(&pairs))}),
            &same))
        return false;
    keep_own_rows(answer_rows(answer, "functions"), function.stable_name);
    answer_add_function(answer, &function);

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        struct answer_table *table = answer_add(answer, tables[i].name);
        if (!query_rows(query, tables[i].sql,
                        PARAMETERS({"edges", value_integer(!strcmp(table->name, "edges"))},
                                   {"new", runs_ids(&query->runs)},
                                   {"scale", rows_get(answer_rows(answer, "summary"), 0, "scale")},
                                   {"functions", rows_get(&same, 0, "ids")}),
                        &table->rows))
            return false;
        answer_keep_first(table, query->request->limit);
    }
    return true;
}

static bool answer_diff(struct query *query, struct answer *answer)
{
    const struct request *request = query->request;
    AUTO(comparison) comparison = {0};
    if (!query_prepare(query,
                       (struct needs){.parts = PART_CALLS | (request->function ? PART_PLACES : 0)}))
        return false;
    struct compare_options rules = gate_rules(query);
    rules.all |= request->function != NULL;
    if (!query_compare(query, &query->base, &query->runs, &rules, &comparison))
        return false;
    answer->fails_gate =
        !request->function && gate_fails(query, &comparison.summary, comparison.is_slower);
    answer->fails_gate |= total_fails(query, &comparison.summary);
    answer_add(answer, "summary")->rows = rows_take(&comparison.summary);
    answer_add(answer, "functions")->rows = rows_take(&comparison.functions);
    answer_add(answer, "edited_functions")->rows = rows_take(&comparison.edited);
    if (request->function && !look_into_function(query, &comparison.renames, answer))
        return false;
    answer->fails_gate |= gate_fails(query, answer_rows(answer, "functions"), comparison.is_slower);
    answer_keep_first(answer_table(answer, "functions"), request->function ? 0 : request->limit);
    answer_keep_first(answer_table(answer, "edited_functions"), request->limit);
    return true;
}

const struct operation diff_operation = {
    .name = "diff",
    .operands = {OPERAND_BASE, OPERAND_RUNS},
    .needed_operands = 2,
    .table = "functions",
    .columns = DIFF_COLUMNS,
    .add_options = add_options,
    .answer = answer_diff,
};
