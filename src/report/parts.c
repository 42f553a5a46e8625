#include "report/parts.h"

#include "embedded.h"
#include "report/report.h"
#include "report/view.h"

#include <inttypes.h>

/* What is slow on a large warehouse has a part of its own, so that the rest need not wait. A report
 * makes them in this order, and `comparison` and `changes` list functions for those after them. */
const struct part report_parts[] = {
    {"suite", ABOUT_SUITE, data_add_suite},
    {"verdicts", ABOUT_SUITE, data_add_verdicts},
    {"history", ABOUT_SERIES, data_add_history, .needs_no_profile = true},
    {"overview", ABOUT_RUNS, data_add_overview, .needs_no_profile = true},
    {"comparison", ABOUT_RUNS, data_add_comparison, .needs_no_profile = true},
    {"changes", ABOUT_RUNS, data_add_changes},
    {"functions", ABOUT_RUNS, data_add_functions},
    {"flame", ABOUT_RUNS, data_add_trees},
    {"source", ABOUT_RUNS, data_add_sources, .serves_all_metrics = true},
    {"function", ABOUT_FUNCTION, data_add_function},
    {"trend", ABOUT_FUNCTION, data_add_trends},
    {"lines", ABOUT_FUNCTION, data_add_lines},
    {"around", ABOUT_FUNCTION, data_add_around},
    {"flow", ABOUT_FUNCTION, data_add_flows, .serves_all_metrics = true},
    {0},
};

/* With this the page sees that `latest` has moved on, or a run has grown, between two requests. */
static bool add_run_ids(struct report_data *data)
{
    struct query *query = data->query;
    AUTO(rows) found = {0};
    if (!store_query(query->warehouse, sql_report_revisions,
                     PARAMETERS({"runs", runs_ids(&query->runs)}, {"base", runs_ids(&query->base)}),
                     &found, data->error))
        return false;
    uint64_t digest = text_digest(text_of(rows_string(&found, 0, "revisions")));
    json_put(&data->json, "run_ids", value_text(arena_printf(query->arena, "%" PRIx64, digest)));
    return true;
}

static bool add_part(const struct part *part, struct query *query, const char *function,
                     const char *baseline, struct buffer *json)
{
    bool is_of_runs = part->subject != ABOUT_SUITE;
    if (is_of_runs && !view_prepare(query))
        return false;
    if (is_of_runs && !part->needs_no_profile && !query->metric)
        return fail(query->error, "%s has results, but no profile", query_describe(query));
    AUTO(report_data) data = report_data_new(query, MOST_FUNCTIONS);
    if (is_of_runs && !add_run_ids(&data))
        return false;
    if (is_of_runs)
        data_recall_baseline(&data, baseline);
    if ((part->subject == ABOUT_FUNCTION && !data_list_requested(&data, function)) ||
        !part->add(&data) || (is_of_runs && !data_add_names(&data)))
        return false;
    data_finish(&data, json, NULL);
    return true;
}

bool report_add_part(struct context *context, const struct request *request, const char *name,
                     const char *baseline, struct buffer *json)
{
    const struct part *part = report_parts;
    while (part->name && strcmp(part->name, name) != 0)
        part++;
    if (!part->name)
        return fail_usage(&context->error, "the page has no part '%s'", name);

    AUTO(view) view = {0};
    if (!view_open(&view, context, request))
        return false;
    if (part->subject == ABOUT_SUITE || !view.is_suite)
        return add_part(part, &view.whole, request->function, baseline, json);
    const struct suite_series *series = view_chosen_series(&view);
    if (!series)
        return false;
    AUTO(query) query = suite_query(&view.suite, series);
    return add_part(part, &query, request->function, baseline, json);
}
