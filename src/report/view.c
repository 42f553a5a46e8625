#include "report/view.h"

#include "query/ops/diff.h"
#include "report/report.h"
#include "results/ledger.h"
#include "source/tree.h"

void report_add_options(struct request *request, struct options *options)
{
    static const char *const not_for_a_view[] = {"function", "all", "fail"};
    AUTO(options) all = {0};
    options_add(options,
                OPTIONS({"source", "DIR", "show the source files under DIR, coloured by cost",
                         .text = &request->source}));
    operation_add_options(&diff_operation, request, &all);
    FOR_EACH (option, &all.list) {
        bool is_taken = true;
        for (size_t i = 0; i < COUNT_OF(not_for_a_view); i++)
            is_taken &= strcmp(option->name, not_for_a_view[i]) != 0;
        if (is_taken)
            vector_push(&options->list, *option);
    }
}

static bool resolve(struct view *view, struct context *context, struct request request)
{
    query_free(&view->whole);
    view->request = request;
    view->request.function = NULL; /* a part may be about one, but the view is about all */
    view->whole = query_new(context, &view->request);
    return query_resolve(&view->whole, (struct needs){"latest", .any_series = true});
}

/* Without a base, the latest night of a suite is judged against the one before, if there is one. */
static bool resolve_with_night_before(struct view *view, struct context *context,
                                      struct request request)
{
    if (request.base || !same_string(request.runs, "*/latest"))
        return false;
    request.base = "*/*";
    request.base_last = request.base_last < 0 ? 1 : request.base_last;
    return resolve(view, context, request);
}

bool view_open(struct view *view, struct context *context, const struct request *request)
{
    struct error *error = &context->error;
    if (request->source && !context->reads_directories)
        return fail(error, "'source' is for the command line: only the warehouse is read here");
    if ((request->source && !source_check_directory(request->source, error)) ||
        !(resolve_with_night_before(view, context, *request) || resolve(view, context, *request)))
        return false;
    view->is_suite = query_is_of_suite(&view->whole);
    return !view->is_suite || suite_split(&view->suite, &view->whole);
}

void view_free(struct view *view)
{
    suite_free(&view->suite);
    query_free(&view->whole);
}

const struct suite_series *view_chosen_series(struct view *view)
{
    const char *name = view->whole.context->series;
    FOR_EACH (series, &view->suite.series)
        if (series->runs.count &&
            (name ? !strcmp(name, series->name) : view->suite.series.count == 1))
            return series;
    if (name)
        fail(view->whole.error, "none of these runs is of the series %s", name);
    else
        fail(view->whole.error, "these runs are of several series: choose one");
    return NULL;
}

/* Every part copies the same of a narrowed run, so that a function has one id in all of them. */
bool view_prepare(struct query *query)
{
    bool has_results;
    enum purpose purpose = query->request->base ? FOR_DIFF : FOR_VERDICTS;
    if (!query_narrow(query, (struct needs){"latest", ALL_PARTS, .purpose = purpose}) ||
        !run_has_results(vector_last(&query->runs.list), &has_results, query->error))
        return false;
    if (has_profile(&query->runs) || !has_results)
        return query_choose_metric(query);
    query->metric = NULL;
    return true;
}
