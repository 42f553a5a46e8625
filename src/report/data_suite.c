/* A suite: its series with their trends, which are quick, and their verdicts, which are not. */
#include "base/json.h"
#include "compare/suite.h"
#include "compare/tables.h"
#include "embedded.h"
#include "query/ops/operations.h"
#include "report/data.h"

enum { NIGHTS_OF_A_LINE = 30 };

static bool add_line(struct report_data *data, const struct suite *suite,
                     const struct suite_series *series, struct rows *lines)
{
    AUTO(query) part = suite_query(suite, series);
    AUTO(rows) own = {0};
    AUTO(rows) trend = {0};
    if (!query_select(&part, (struct needs){.takes_flawed = true}))
        return false;
    const struct run *run = vector_last(&part.runs.list);
    AUTO(buffer) ids = {0};
    json_push(&ids, value_integer(run->id));
    const struct parameter *parameters =
        PARAMETERS({"runs", json_pushed(&ids)}, {"run", value_integer(run->id)},
                   {"metric", value_text(part.metric ?: run->metric)},
                   {"limit", value_integer(NIGHTS_OF_A_LINE)});
    if (!store_query(part.store, query_runs, parameters, &own, data->error) ||
        !store_query(part.store, sql_report_totals, parameters, &trend, data->error))
        return false;
    rows_put(&own, "totals", value_json(rows_string(&trend, 0, "totals")));
    rows_append(lines, &own);
    return true;
}

/* The last of each series' runs, with the totals that led up to it. Nothing, if it is no suite. */
bool data_add_suite(struct report_data *data)
{
    AUTO(suite) suite = {0};
    AUTO(rows) lines = {0};
    if (!query_is_of_suite(data->query))
        return true;
    if (!suite_split(&suite, data->query))
        return false;
    FOR_EACH (series, &suite.series)
        if (series->runs.count && !add_line(data, &suite, series, &lines))
            return false;
    data_add_scope(data);
    data_rows(data, "suite", &lines, "series name build taken_at metric unit total totals",
              SIZE_MAX);
    return true;
}

/* A cause has its own verdict, impact and acceptance in each of its series. */
static void add_hits(struct report_data *data, const struct judged_list *judged)
{
    static const char columns[] = "cause metric series verdict impact_pct reason";
    AUTO(findings) findings = findings_of(judged, data->query->request->inclusive);
    AUTO(rows) hits = tabulate_judged(&findings.hits, columns);
    data_rows(data, "hits", &hits, columns, data->room * 2);
}

bool data_add_verdicts(struct report_data *data)
{
    struct query *query = data->query;
    AUTO(answer) answer = {0};
    if (!query_is_of_suite(query) || !query->base.list.count)
        return true;
    if (!diff_operation.answer(query, &answer))
        return false;
    json_put_row(&data->json, "summary", answer_rows(&answer, "summary"), 0);
    data_rows(data, "series", answer_rows(&answer, "series"),
              "series verdict net_pct net_low_pct net_high_pct headline", SIZE_MAX);
    data_rows(data, "causes", answer_rows(&answer, "causes"),
              with_commits(query, "cause metric series"), data->room / 5);
    data_rows(data, "results", answer_rows(&answer, "results"), RESULTS_COLUMNS, data->room);
    add_hits(data, &answer.comparison->functions);
    return true;
}
