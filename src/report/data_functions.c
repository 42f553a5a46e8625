/* The page's functions: which are listed, what they cost, and what they call. */
#include "base/json.h"
#include "embedded.h"
#include "query/ops/top.h"
#include "report/data.h"

enum { MOST_NEIGHBOURS = 10, MOST_STEPS = 2 /* from a leading function to one that is listed */ };

static void list_function(struct report_data *data, int64_t id)
{
    (void)table_intern(&data->functions, (struct listed_function){id});
}

static bool find_named(struct report_data *data, struct buffer *names, struct value id,
                       struct rows *found)
{
    return query_rows(data->query, sql_report_named,
                      PARAMETERS({"names", json_pushed(names)}, {"id", id}), found);
}

/* Whatever has a verdict gets a page, however little it costs, and comes before the others. */
bool data_list_judged(struct report_data *data, const struct judged_list *judged, size_t limit)
{
    AUTO(buffer) names = {0};
    AUTO(rows) found = {0};
    for (size_t row = 0; row < judged->list.count && row < limit; row++) {
        json_push(&names, value_text(judged->list.items[row].function));
        json_push(&names, value_text(judged->list.items[row].cause));
    }
    if (!judged->list.count)
        return true;
    if (!find_named(data, &names, value_null(), &found))
        return false;
    __auto_type others = data->functions;
    data->functions = (__typeof__(others)){0};
    for (size_t row = 0; row < rows_count(&found); row++)
        list_function(data, rows_integer(&found, row, "id"));
    FOR_EACH (function, &others)
        list_function(data, function->key);
    table_free(&others);
    return true;
}

bool data_list_requested(struct report_data *data, const char *key)
{
    AUTO(buffer) names = {0};
    AUTO(rows) found = {0};
    const char *colon = key ? strchr(key, ':') : NULL;
    if (!colon)
        return fail_usage(data->error, "this part needs a function, as ID:NAME");
    json_push(&names, value_text(colon + 1));
    if (!find_named(data, &names, value_integer(strtoll(key, NULL, 10)), &found))
        return false;
    if (rows_count(&found))
        list_function(data, rows_integer(&found, 0, "id"));
    return true;
}

bool data_list_costliest(struct report_data *data, const char *metric, size_t count)
{
    AUTO(rows) by_self = {0};
    AUTO(rows) by_inclusive = {0};
    bool has_inclusive = false;
    if (!top_rank(data->query, metric, false, (int64_t)count ?: 1, &by_self))
        return false;
    for (size_t row = 0; row < rows_count(&by_self); row++) {
        list_function(data, rows_integer(&by_self, row, "function_id"));
        has_inclusive |= rows_get(&by_self, row, "inclusive").type != VALUE_NULL;
    }
    if (has_inclusive &&
        !top_rank(data->query, metric, true, (int64_t)count / 4 ?: 1, &by_inclusive))
        return false;
    for (size_t row = 0; row < rows_count(&by_inclusive); row++)
        if (rows_integer(&by_inclusive, row, "inclusive"))
            list_function(data, rows_integer(&by_inclusive, row, "function_id"));
    return true;
}

/* NULL for an error. */
static const struct rows *rank_all(struct report_data *data)
{
    struct rows *ranking = &data_memo(data)->ranking;
    return ranking->columns.count || top_rank(data->query, data->query->metric, false, 0, ranking)
               ? ranking
               : NULL;
}

/* Gives the rows of the listed functions, and one row on the others. */
static void split_ranking(const struct report_data *data, const struct rows *ranking,
                          struct rows *listed, struct rows *others)
{
    double share = 0;
    *listed = rows_like(ranking);
    for (size_t row = 0; row < rows_count(ranking); row++) {
        if (table_find(&data->functions, rows_integer(ranking, row, "function_id")))
            rows_add_row(listed, rows_row(ranking, row));
        else
            share += rows_real(ranking, row, "self_pct");
    }
    rows_put(others, "functions",
             value_integer((int64_t)(rows_count(ranking) - rows_count(listed))));
    rows_put(others, "self_pct", value_real(share));
}

/* To rank all functions takes ten times as long as to rank the leaders. If only those are listed,
 * and no ids of several runs have to be joined, the others need only be counted. */
static bool rank_listed(struct report_data *data, struct rows *listed, struct rows *others)
{
    if (data->functions.count <= data->room && data->query->runs.list.count == 1) {
        AUTO(rows) leaders = {0};
        AUTO(buffer) ids = {0};
        if (!top_rank(data->query, data->query->metric, false, (int64_t)data->functions.count,
                      &leaders))
            return false;
        split_ranking(data, &leaders, listed, others);
        bool is_whole = !rows_integer(others, 0, "functions");
        rows_free(others);
        if (is_whole)
            return query_rows(data->query, sql_report_others,
                              PARAMETERS({"functions", data_listed_ids(data, &ids)}), others);
        rows_free(listed);
    }
    const struct rows *ranking = rank_all(data);
    if (ranking)
        split_ranking(data, ranking, listed, others);
    return ranking;
}

/* The listed functions' rows of `profdb top`, and what the others come to. */
bool data_add_functions(struct report_data *data)
{
    AUTO(rows) listed = {0};
    AUTO(rows) others = {0};
    if ((!data->functions.count && !data_list_costliest(data, data->query->metric, data->room)) ||
        !rank_listed(data, &listed, &others))
        return false;
    data_rows(data, "ranking", &listed,
              "id=function_id rank self self_pct inclusive inclusive_pct calls", SIZE_MAX);
    json_put_row(&data->json, "left_out", &others, 0);
    return true;
}

/* Adds to the memo the callers and callees of the listed functions that it lacks. */
static bool learn_neighbours(struct report_data *data, struct metric_memo *memo)
{
    AUTO(buffer) ids = {0};
    AUTO(rows) pairs = {0};
    FOR_EACH (function, &data->functions)
        if (!table_find(&memo->paired, function->key))
            json_push(&ids, value_integer(function->key));
    if (!ids.size && memo->pairs.columns.count)
        return true;
    struct value lacking = json_pushed(&ids), around = lacking;
    if (!query_around(data->query, &around) ||
        !query_sums(data->query, query_call_pairs, around,
                    PARAMETERS({"functions", lacking}, {"limit", value_integer(MOST_NEIGHBOURS)}),
                    &pairs))
        return false;
    rows_append(&memo->pairs, &pairs);
    FOR_EACH (function, &data->functions)
        (void)table_intern(&memo->paired, *function);
    return true;
}

static bool find_neighbours(struct report_data *data, struct rows *pairs)
{
    struct metric_memo *memo = data_memo(data);
    if (!learn_neighbours(data, memo))
        return false;
    *pairs = rows_like(&memo->pairs);
    for (size_t row = 0; row < rows_count(&memo->pairs); row++)
        if (table_find(&data->functions, rows_integer(&memo->pairs, row, "function_id")))
            rows_add_row(pairs, rows_row(&memo->pairs, row));
    return true;
}

bool data_list_neighbours(struct report_data *data, size_t count)
{
    size_t most = data->functions.count + count, known = 0;
    for (int step = 0;
         step < MOST_STEPS && data->functions.count > known && data->functions.count < most;
         step++) {
        AUTO(rows) pairs = {0};
        known = data->functions.count;
        if (!find_neighbours(data, &pairs))
            return false;
        for (size_t row = 0; row < rows_count(&pairs) && data->functions.count < most; row++)
            if (rows_integer(&pairs, row, "other_id"))
                list_function(data, rows_integer(&pairs, row, "other_id"));
    }
    return true;
}

/* Each listed function's costs, and its chief callers and callees. */
bool data_add_function(struct report_data *data)
{
    AUTO(rows) costs = {0};
    AUTO(rows) pairs = {0};
    AUTO(buffer) ids = {0};
    if (!query_sums(data->query, sql_report_costs, data_listed_ids(data, &ids), NULL, &costs) ||
        !find_neighbours(data, &pairs))
        return false;
    for (size_t row = 0; row < rows_count(&pairs); row++)
        (void)table_intern(&data->mentioned,
                           (struct listed_function){rows_integer(&pairs, row, "other_id")});
    data_rows(data, "costs", &costs, "id self self_pct inclusive inclusive_pct", SIZE_MAX);
    data_rows(data, "neighbours", &pairs,
              "function_id direction other_id calls calls_pct inclusive neighbours", SIZE_MAX);
    return true;
}

bool data_add_names(struct report_data *data)
{
    AUTO(buffer) ids = {0};
    AUTO(rows) names = {0};
    FOR_EACH (function, &data->mentioned)
        json_push(&ids, value_integer(function->key));
    if (!query_rows(data->query, sql_report_names,
                    PARAMETERS({"functions", data_listed_ids(data, &ids)}), &names))
        return false;
    data_rows(data, "names", &names,
              "id name stable_name symbol module file line start_column end_line end_column kin",
              SIZE_MAX);
    return true;
}
