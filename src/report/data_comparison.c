/* The runs against their base: the verdicts of `profdb diff`, and the lines behind them. */
#include "base/json.h"
#include "compare/commits.h"
#include "compare/explain/lines.h"
#include "compare/tables.h"
#include "embedded.h"
#include "query/ops/diff.h"
#include "report/data.h"
#include "report/notebook.h"

enum { MOST_LINES = 40 };

/* As `diff` does, which also judges the runs' other kinds of profile unless a metric is chosen. */
static bool compare(struct report_data *data, struct comparison *comparison)
{
    struct query *query = data->query;
    const char *metric = query->metric;
    bool fails;
    if (!query->request->metric && same_string(metric, data->first_metric))
        query->metric = NULL;
    bool ok = diff_narrowed(query, comparison, &fails);
    query->metric = metric;
    if (ok && metric && has_profile(&query->base))
        data_memo(data)->baseline = baseline_of(&comparison->summary);
    return ok;
}

const struct baseline *data_baseline(struct report_data *data)
{
    AUTO(comparison) comparison = {0};
    bool is_known = data_memo(data)->baseline.is_given || !has_profile(&data->query->base);
    return is_known || compare(data, &comparison) ? &data_memo(data)->baseline : NULL;
}

void data_recall_baseline(struct report_data *data, const char *words)
{
    if (same_string(words, "none"))
        data->query->base.list.count = 0;
    else if (words && data->query->base.list.count)
        (void)baseline_read(data->query, words, &data_memo(data)->baseline);
}

static void add_baseline(struct report_data *data)
{
    struct baseline *baseline = &data_memo(data)->baseline;
    AUTO(buffer) words = {0};
    if (!baseline->is_given)
        return;
    baseline_write(data->query, baseline, &words);
    json_put(&data->json, "baseline", value_of_text(buffer_text(&words)));
}

void data_add_judged(struct report_data *data, const char *key, const struct judged_list *judged,
                     const char *columns)
{
    const char *all = arena_printf(
        data->query->arena,
        "function verdict cause counterpart delta_pct impact_pct reason accepted_at %s",
        with_commits(data->query, columns));
    AUTO(rows) rows = tabulate_judged(judged, all);
    data_rows(data, key, &rows, all, data->room / 5 + 1);
}

bool data_add_comparison(struct report_data *data)
{
    struct query *query = data->query;
    AUTO(comparison) comparison = {0};
    AUTO(rows) commits = {0};
    if (!query->base.list.count)
        return true;
    if (!compare(data, &comparison) || !find_commits(query, &comparison.functions, &commits))
        return false;
    static const char columns[] = "cause metric verdict impact_pct symptoms";
    AUTO(findings) findings = findings_of(&comparison.functions, query->request->inclusive);
    AUTO(rows) hits = tabulate_judged(&findings.hits, columns);
    AUTO(rows) summary = tabulate_summaries(&comparison.summary, 1, SUMMARY_COLUMNS);
    AUTO(rows) results = tabulate_results(&comparison.results, RESULTS_COLUMNS);
    add_baseline(data);
    json_put_row(&data->json, "summary", &summary, 0);
    data_rows(data, "findings", &hits, columns, data->room / 5 + 1);
    data_add_judged(data, "judged", &comparison.functions, "metric base_value new_value edited");
    data_rows(data, "results", &results, RESULTS_COLUMNS, data->room + 1);
    return data_list_judged(data, &comparison.functions, data->room / 5 + 1);
}

/* The table `lines` of `profdb diff --function`, for the first of the listed functions. */
bool data_add_lines(struct report_data *data)
{
    struct query *query = data->query;
    AUTO(rows) any = {0};
    if (!has_profile(&query->base))
        return true;
    if (!query_rows(query, sql_compare_any_line,
                    PARAMETERS({"run", value_integer(vector_last(&query->runs.list)->id)}), &any))
        return false;
    if (!rows_count(&any))
        return true;
    const struct baseline *baseline = data_baseline(data);
    if (!baseline || !lineage_settle_sides(query))
        return false;
    json_open(&data->json, "lines", '{');
    for (size_t i = 0; i < data->functions.count && i <= data->room / 10; i++) {
        const struct listed_function *function = &data->functions.items[i];
        AUTO(rows) lines = {0};
        struct value ids = data_id_alone(data, function);
        if (!lineage_widen(query, &ids) || !diff_lines(query, ids, baseline->scale, &lines))
            return false;
        json_open(&data->json, data_id_key(data, function->key), '{');
        data_rows(data, "changed", &lines, "file line base_value new_value delta base_line",
                  MOST_LINES);
        notebook_put(query->context, &data->json);
        json_close(&data->json, '}');
    }
    json_close(&data->json, '}');
    return true;
}
