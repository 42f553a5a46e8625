/* diff --function: the blocks, edges, callees and lines that account for one function's change. */
#include "base/json.h"
#include "compare/explain/lines.h"
#include "embedded.h"
#include "query/find_function.h"
#include "query/ops/diff.h"

bool diff_function(struct query *query, const struct rows *renames, struct answer *answer)
{
    static const struct {
        const char *name, *sql;
    } tables[] = {{"blocks", query_diff_places},
                  {"edges", query_diff_places},
                  {"callees", query_diff_callees}};
    AUTO(rows) same = {0};
    AUTO(buffer) pairs = {0};
    struct found_function function;
    json_put_rows(&pairs, NULL, renames);
    if (!find_function(query, query->request->function, SAME_STABLE_NAME, &function) ||
        !query_rows(
            query, sql_compare_with_renamed,
            PARAMETERS({"functions", function.ids}, {"renames", value_text(buffer_string(&pairs))}),
            &same))
        return false;
    AUTO(rows) all = rows_take(answer_rows(answer, "functions"));
    *answer_rows(answer, "functions") = rows_where(&all, "function", function.stable_name);
    answer_add_function(answer, &function);

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        struct answer_table *table = answer_add(answer, tables[i].name);
        if (!query_rows(query, tables[i].sql,
                        PARAMETERS({"edges", value_integer(!strcmp(table->name, "edges"))},
                                   {"new", runs_ids(&query->runs)},
                                   {"base_weights", runs_weights(&query->base)},
                                   {"scale", rows_get(answer_rows(answer, "summary"), 0, "scale")},
                                   {"functions", rows_get(&same, 0, "ids")}),
                        &table->rows))
            return false;
        answer_keep_first(table, query->request->limit);
    }
    struct answer_table *lines = answer_add(answer, "lines");
    if (!diff_lines(query, rows_get(&same, 0, "ids"),
                    rows_real(answer_rows(answer, "summary"), 0, "scale"), &lines->rows))
        return false;
    answer_keep_first(lines, query->request->limit);
    return true;
}
