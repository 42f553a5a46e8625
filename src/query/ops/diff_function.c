/* diff --function: the blocks, edges, callees and lines that account for one function's change. */
#include "compare/explain/lines.h"
#include "embedded.h"
#include "query/find_function.h"
#include "query/offsets.h"
#include "query/ops/diff.h"

static void keep_named(struct judged_list *judged, const char *name)
{
    size_t kept = 0;
    FOR_EACH (one, &judged->list)
        if (same_string(one->function, name))
            judged->list.items[kept++] = *one;
    judged->list.count = kept;
}

bool diff_function(struct query *query, struct answer *answer)
{
    static const struct {
        const char *name, *sql;
    } tables[] = {{"blocks", query_diff_places},
                  {"edges", query_diff_places},
                  {"callees", query_diff_callees}};
    struct comparison *comparison = answer->comparison;
    struct found_function function;
    AUTO(same_code) code = {0};
    if (!find_function(query, query->request->function, &function) ||
        !lineage_widen(query, &function.ids) || !same_code_find(query, function.ids, &code))
        return false;
    same_code_note(query, &code, function.stable_name);
    keep_named(&comparison->functions, function.stable_name);
    answer_add_function(answer, &function);

    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        struct answer_table *table = answer_add(answer, tables[i].name);
        const struct parameter *parameters =
            PARAMETERS({"edges", value_integer(!strcmp(table->name, "edges"))},
                       {"scale", value_real(comparison->summary.scale)});
        const char *sql = tables[i].sql;
        if (!(sql == query_diff_places
                  ? same_code_sums(query, &code, sql, function.ids, parameters, &table->rows)
                  : query_sums(query, sql, function.ids, parameters, &table->rows)))
            return false;
        answer_keep_first(table, query->request->limit);
    }
    struct answer_table *lines = answer_add(answer, "lines");
    if (!diff_lines(query, function.ids, comparison->summary.scale, &lines->rows))
        return false;
    answer_keep_first(lines, query->request->limit);
    return true;
}
