/* The runs against their base: the verdicts of `profdb diff`, and the lines behind them. */
#include "base/json.h"
#include "compare/commits.h"
#include "compare/comparing.h"
#include "compare/explain/lines.h"
#include "compare/gate.h"
#include "compare/tables.h"
#include "embedded.h"
#include "report/data.h"

enum { MOST_LINES = 40 };

const struct baseline *data_baseline(struct report_data *data)
{
    struct baseline *baseline = &data_memo(data)->baseline;
    return baseline->is_given || baseline_find(data->query, baseline) ? baseline : NULL;
}

void data_recall_baseline(struct report_data *data, const char *words)
{
    if (same_string(words, "none"))
        data->query->base.list.count = 0;
    else if (words && data->query->base.list.count)
        (void)baseline_read(data->query, words, &data_memo(data)->baseline);
}

static void add_baseline(struct report_data *data, struct comparison *comparison)
{
    struct baseline *baseline = &data_memo(data)->baseline;
    AUTO(buffer) words = {0};
    *baseline = baseline_of(&comparison->summary);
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
    bool fails;
    if (!query->base.list.count)
        return true;
    if (!query_compare(query, &query->base, &query->runs, &data->rules, &comparison) ||
        !find_commits(query, &comparison.functions, &commits) ||
        !gate_check_total(query, &comparison.summary, &fails))
        return false;
    static const char columns[] = "cause verdict impact_pct symptoms";
    AUTO(findings) findings = findings_of(&comparison.functions, query->request->inclusive);
    AUTO(rows) hits = tabulate_judged(&findings.hits, columns);
    AUTO(rows) summary = tabulate_summaries(&comparison.summary, 1, SUMMARY_COLUMNS);
    add_baseline(data, &comparison);
    json_put_row(&data->json, "summary", &summary, 0);
    data_rows(data, "findings", &hits, columns, data->room / 5 + 1);
    data_add_judged(data, "judged", &comparison.functions, "base_value new_value edited");
    return data_list_judged(data, &comparison.functions, data->room / 5 + 1);
}

/* The table `lines` of `profdb diff --function`, for the first of the listed functions. */
bool data_add_lines(struct report_data *data)
{
    struct query *query = data->query;
    AUTO(rows) any = {0};
    if (!query->base.list.count)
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
        data_rows(data, data_id_key(data, function->key), &lines,
                  "file line base_value new_value delta base_line", MOST_LINES);
    }
    json_close(&data->json, '}');
    return true;
}
