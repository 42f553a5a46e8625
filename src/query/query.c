#include "query/query.h"

#include "embedded.h"
#include "query/find_function.h"
#include "store/sums.h"

struct query query_new(struct context *context, const struct request *request)
{
    return (struct query){context, &context->error, &context->arena,
                          request, request_new(),   .metric = request->metric};
}

struct query query_borrowing(struct context *context, const struct request *request,
                             struct store *warehouse)
{
    struct query query = query_new(context, request);
    query.store = query.warehouse = warehouse;
    query.borrows_warehouse = true;
    return query;
}

void query_free(struct query *query)
{
    if (query->store != query->warehouse)
        store_close(query->store);
    if (!query->borrows_warehouse)
        store_close(query->warehouse);
    FOR_EACH (file, &query->files)
        profile_delete(*file);
    free(query->files.items);
    runs_free(&query->staged);
    lineage_free(&query->lineage);
    scoping_free(&query->scoping);
    runs_free(&query->runs);
    runs_free(&query->base);
    words_free(&query->paths);
    words_free(&query->base_paths);
    request_free(&query->settings);
}

bool query_open(struct query *query)
{
    if (!query->warehouse)
        query->store = query->warehouse = store_open(query->context, STORE_READ);
    return query->warehouse;
}

bool query_finish(struct query *query)
{
    return !query->warehouse || store_finish(query->warehouse, query->error);
}

struct runs query_all_runs(const struct query *query)
{
    struct runs all = {0};
    runs_append(&all, &query->base);
    runs_append(&all, &query->runs);
    return all;
}

/* Runs that were sampled with different periods are added and compared by those, if all tell them.
 */
static bool choose_periods(struct query *query, struct runs *runs)
{
    AUTO(rows) rows = {0};
    if (!store_query(query->store, sql_catalog_periods, PARAMETERS({"runs", runs_ids(runs)}), &rows,
                     query->error))
        return false;
    if (rows_count(&rows))
        query->metric = arena_string(query->arena, rows_string(&rows, 0, "metric"));
    return true;
}

static bool choose_own_metric(struct query *query, struct runs *runs)
{
    if (runs->list.count > 1 && !choose_periods(query, runs))
        return false;
    if (query->metric)
        return true;
    const struct run *first = NULL;
    FOR_EACH (run, &runs->list) {
        if (!run->metric)
            continue;
        first = first ?: run;
        if (!same_string(run->format, first->format) || !same_string(run->metric, first->metric))
            return fail(query->error,
                        "%s is %s, ranked by %s, but %s is %s, ranked by %s: name a metric that "
                        "both have with --metric",
                        first->name, first->format, first->metric, run->name, run->format,
                        run->metric);
    }
    if (!first)
        return fail(query->error, "%s: nothing was recorded", runs_describe(runs, query->arena));
    query->metric = arena_string(query->arena, first->metric);
    return true;
}

/* CPU time and wall time are both the metric `time`, but neither their sum nor their difference
 * means anything. */
static bool check_one_clock(struct query *query, struct runs *runs)
{
    AUTO(rows) mixed = {0};
    if (!same_string(query->metric, "time"))
        return true;
    return store_query(query->store, sql_catalog_mixed_clocks, PARAMETERS({"runs", runs_ids(runs)}),
                       &mixed, query->error) &&
           (!rows_count(&mixed) ||
            fail(query->error, "%s has cpu time, but %s has wall time: choose runs with one clock",
                 rows_string(&mixed, 0, "cpu"), rows_string(&mixed, 0, "wall")));
}

/* Nor do those of cycles and cache misses, which in fdata are both the metric `samples`. */
static bool check_one_event(struct query *query, struct runs *runs)
{
    AUTO(rows) mixed = {0};
    if (!same_string(query->metric, "samples"))
        return true;
    return store_query(query->store, sql_catalog_mixed_events, PARAMETERS({"runs", runs_ids(runs)}),
                       &mixed, query->error) &&
           (!rows_count(&mixed) ||
            fail(query->error, "%s has samples of %s, but %s of %s: choose runs of one event",
                 rows_string(&mixed, 0, "run"), rows_string(&mixed, 0, "event"),
                 rows_string(&mixed, 0, "other_run"), rows_string(&mixed, 0, "other_event")));
}

static bool check_not_results_alone(struct query *query, const struct runs *runs)
{
    AUTO(rows) result = {0};
    FOR_EACH (run, &runs->list)
        if (run->metric)
            return true;
    const struct run *last = runs->list.count ? vector_last(&runs->list) : NULL;
    return !last ||
           (store_query(last->store, sql_compare_any_result,
                        PARAMETERS({"run", value_integer(last->id)}), &result, query->error) &&
            (!rows_count(&result) ||
             fail(query->error,
                  "%s has results but no profile: use diff, changes, history with the name of a "
                  "benchmark or measure, or the SQL view `results`",
                  runs_describe(runs, query->arena))));
}

bool query_choose_metric(struct query *query)
{
    AUTO(runs) runs = query_all_runs(query);
    AUTO(rows) metrics = {0};
    if (!check_not_results_alone(query, &runs) ||
        (!query->metric && !choose_own_metric(query, &runs)) || !check_one_clock(query, &runs) ||
        !check_one_event(query, &runs) ||
        !store_query(query->store, sql_catalog_metrics, PARAMETERS({"runs", runs_ids(&runs)}),
                     &metrics, query->error))
        return false;
    int64_t recorded = 0;
    FOR_EACH (run, &runs.list)
        recorded += run->metric != NULL;

    fail(query->error, "%s: no metric '%s'%s; there is", runs_describe(&runs, query->arena),
         query->metric, runs.list.count > 1 ? " in all of them" : "");
    size_t listed = 0;
    for (size_t i = 0; i < rows_count(&metrics); i++) {
        const char *name = rows_string(&metrics, i, "metric");
        if (rows_integer(&metrics, i, "runs") < recorded)
            continue;
        if (!strcmp(name, query->metric)) {
            query->unit = arena_string(query->arena, rows_string(&metrics, i, "unit"));
            return true;
        }
        fail_more(query->error, "%s %s", listed++ ? "," : "", name);
    }
    return fail_more(query->error, "%s", listed ? "" : " none");
}

bool query_rows(struct query *query, const char *sql, const struct parameter *more,
                struct rows *rows)
{
    AUTO_FREE struct parameter *all = parameters_join(
        more, PARAMETERS({"runs", runs_ids(&query->runs)}, {"metric", value_text(query->metric)}));
    return store_query(query->store, sql, all, rows, query->error);
}

bool query_sums(struct query *query, const char *sql, struct value functions,
                const struct parameter *more, struct rows *rows)
{
    AUTO_FREE struct parameter *all =
        parameters_join(more, PARAMETERS({"metric", value_text(query->metric)}));
    return store_query_sums(query->store, (struct sums){&query->runs, &query->base, functions}, sql,
                            all, rows, query->error);
}

bool query_around(struct query *query, struct value *functions)
{
    AUTO(rows) around = {0};
    if (!query_sums(query, sql_sums_around, *functions, NULL, &around))
        return false;
    *functions = value_text(arena_string(query->arena, rows_string(&around, 0, "ids")));
    return true;
}

bool query_check_scope(struct query *query)
{
    return scoping_finish(&query->scoping) ||
           (query->scoping.unmatched && fail_with_nearest_names(query, query->scoping.unmatched));
}

struct profile *query_sum(struct query *query, enum conflict_policy policy)
{
    FOR_EACH (run, &query->runs.list)
        if (!run_require_detail(run, query->error))
            return NULL;
    AUTO_PROFILE *sum = store_read_sum(query->store, &query->runs, policy, query->error);
    if (sum && sum->frames.count > 1 && scope_is_given(&query->request->scope) &&
        !(scoping_apply(&query->scoping, query->runs.list.items, query->metric, &sum,
                        query->error) &&
          query_check_scope(query)))
        return NULL;
    return profile_take(&sum);
}
