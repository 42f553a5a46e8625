/* show: one function's costs, callers, callees, blocks, edges and source. */
#include "embedded.h"
#include "query/find_function.h"
#include "query/offsets.h"
#include "query/ops/operations.h"
#include "source/listing.h"
#include "source/text.h"

static void add_options(struct request *request, struct options *options)
{
    options_add(options,
                OPTIONS({"source", "DIR", "also print its source from under DIR, coloured by cost",
                         .text = &request->source}));
}

static bool add_source(struct query *query, struct value functions, struct answer *answer)
{
    AUTO(rows) heat = {0};
    if (!query_sums(query, query_heat, functions, NULL, &heat))
        return false;
    answer_add_source(query, &heat, answer);
    return true;
}

static bool answer_show(struct query *query, struct answer *answer)
{
    static const struct {
        const char *name, *sql;
    } tables[] = {{"costs", query_show_costs},
                  {"callers", query_show_neighbours},
                  {"callees", query_show_neighbours},
                  {"blocks", query_show_blocks},
                  {"edges", query_show_edges}};
    const struct request *request = query->request;
    struct found_function function;
    if ((request->source && !source_check_directory(request->source, query->error)) ||
        !query_prepare(query, (struct needs){"latest", PART_CALLS | PART_PLACES}) ||
        !find_merged_function(query, request->function, &function))
        return false;
    struct value around = function.ids;
    AUTO(same_code) code = {0};
    if (!query_around(query, &around) || !same_code_find(query, function.ids, &code))
        return false;
    same_code_note(query, &code, function.stable_name);
    answer_add_function(answer, &function);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        struct answer_table *table = answer_add(answer, tables[i].name);
        bool is_of_calls = tables[i].sql == query_show_neighbours;
        struct value inclusive =
            is_of_calls ? rows_get(answer_rows(answer, "costs"), 0, "inclusive") : value_null();
        bool is_of_places = !is_of_calls && tables[i].sql != query_show_costs;
        const struct parameter *parameters =
            PARAMETERS({"functions", function.ids}, {"inclusive", inclusive},
                       {"callers", value_integer(!strcmp(table->name, "callers"))});
        if (!(is_of_places
                  ? same_code_sums(query, &code, tables[i].sql, function.ids, NULL, &table->rows)
                  : query_sums(query, tables[i].sql, is_of_calls ? around : function.ids,
                               parameters, &table->rows)))
            return false;
        answer_keep_first(table, tables[i].sql == query_show_costs ? 0 : request->limit);
    }
    return !request->source || add_source(query, function.ids, answer);
}

const struct operation show_operation = {
    .name = "show",
    .operands = {OPERAND_FUNCTION, OPERAND_RUNS},
    .needed_operands = 1,
    .add_options = add_options,
    .answer = answer_show,
};
