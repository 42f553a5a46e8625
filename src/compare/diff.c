/* Comparing two groups of runs. */
#include "compare/explain.h"
#include "embedded.h"

#include <math.h>

/* A change of the total that deserves a word although no one function stands out, in percent. */
enum { NOTABLE_TOTAL = 10 };

static bool check_figures(struct store *store, const struct runs *runs,
                          const struct compare_options *options, struct error *error)
{
    FOR_EACH (run, &runs->list) {
        AUTO(rows) any = {0};
        if (!run->metric)
            return fail(error, "%s is empty, so it cannot be compared", run->name);
        if (!store_query(options->unscoped ?: store, sql_compare_has_figures,
                         PARAMETERS({"run", value_integer(run->id)},
                                    {"metric", value_text(options->metric)},
                                    {"inclusive", value_integer(options->inclusive)}),
                         &any, error))
            return false;
        if (!rows_count(&any))
            return fail(error, "%s has no %s cost in %s%s", run->name,
                        options->inclusive ? "inclusive" : "self", options->metric,
                        options->inclusive ? "" : "; try --inclusive");
    }
    return true;
}

static void add_once(struct runs *all, int64_t id)
{
    FOR_EACH (run, &all->list)
        if (run->id == id)
            return;
    runs_add(all, (struct run){.id = id});
}

/* Those of both sides, after some earlier ones that tell about noise. */
static bool list_all_runs(struct store *store, struct runs *base, struct runs *new,
                          const char *metric, struct runs *all, struct error *error)
{
    AUTO(rows) earlier = {0};
    if (!store_query(store, sql_compare_earlier_runs,
                     PARAMETERS({"run", value_integer(base->list.items[0].id)},
                                {"new", runs_ids(new)}, {"metric", value_text(metric)},
                                {"limit", value_integer(RUNS_TO_LEARN_FROM)}),
                     &earlier, error))
        return false;
    for (size_t row = 0; row < rows_count(&earlier); row++)
        add_once(all, rows_integer(&earlier, row, "id"));
    FOR_EACH (run, &base->list)
        add_once(all, run->id);
    FOR_EACH (run, &new->list)
        add_once(all, run->id);
    return true;
}

static struct graph_side side_of(struct runs *runs, double scale)
{
    int64_t *ids = arena_allocate(&runs->arena, runs->list.count * sizeof *ids);
    for (size_t i = 0; i < runs->list.count; i++)
        ids[i] = runs->list.items[i].id;
    return (struct graph_side){ids, runs->list.count, scale};
}

/* The judged rows are by size already, so this only groups them by verdict. */
static void publish_by_verdict(const struct rows *judged, struct comparison *comparison)
{
    VECTOR(uint32_t) listed = {0};
    for (size_t rank = 0; rank < VERDICT_COUNT; rank++) {
        int64_t notable = 0; /* the same with --all as without */
        for (uint32_t row = 0; row < rows_count(judged); row++) {
            if (!same_string(rows_string(judged, row, "verdict"), verdict_names[rank]) ||
                !rows_integer(judged, row, "is_listed"))
                continue;
            vector_push(&listed, row);
            notable += rows_integer(judged, row, "is_notable");
        }
        if (strcmp(verdict_names[rank], "unchanged") != 0)
            rows_set(&comparison->summary, 0, verdict_names[rank], value_integer(notable));
    }
    publish(judged, listed.items, listed.count, &comparison->functions);
    free(listed.items);
}

static void describe_worse(struct buffer *headline, const struct rows *functions,
                           const char *verdict, const char *metric)
{
    const char *cause = rows_string(functions, 0, "cause");
    double impact = 0;
    bool has_others = false;
    for (size_t row = 0; same_string(rows_string(functions, row, "verdict"), verdict); row++) {
        bool same = same_string(rows_string(functions, row, "cause"), cause);
        impact += same ? rows_real(functions, row, "impact_pct") : 0;
        has_others |= !same;
    }
    bool is_sure = !strcmp(verdict, "regressed");
    buffer_printf(headline, "%s: %s %s %.*f%% to total %s%s.", is_sure ? "Regressed" : "Suspect",
                  cause, is_sure ? "adds" : "may add", impact < 1 ? 2 : 1, impact, metric,
                  has_others ? ", and it is not the only cause" : "");
}

static void conclude(struct comparison *comparison, const struct compare_options *options)
{
    struct rows *summary = &comparison->summary;
    const char *first = rows_string(&comparison->functions, 0, "verdict");
    const char *verdict = verdict_rank(first) <= verdict_rank("improved") ? first : "unchanged";
    double total = rows_real(summary, 0, "total_pct");
    AUTO(buffer) headline = {0};
    /* Inclusive costs overlap, so their impacts do not add up. */
    if (verdict_is_worse(verdict) && !options->inclusive)
        describe_worse(&headline, &comparison->functions, verdict, options->metric);
    else if (verdict_is_worse(verdict))
        buffer_printf(&headline, "%s: %s takes more %s, with all that it calls.",
                      strcmp(verdict, "suspect") ? "Regressed" : "Suspect",
                      rows_string(&comparison->functions, 0, "cause"), options->metric);
    else if (fabs(total) >= NOTABLE_TOTAL)
        buffer_printf(&headline, "No function regressed on its own, but total %s went %s %.1f%%.",
                      options->metric, total > 0 ? "up" : "down", fabs(total));
    else
        buffer_add(&headline, strcmp(verdict, "improved")
                                  ? "No regression."
                                  : "No regression, and some functions improved.");
    rows_set(summary, 0, "verdict", value_text(verdict));
    rows_set(summary, 0, "headline", value_text(buffer_string(&headline)));
}

bool compare_runs(struct store *store, struct runs *base, struct runs *new,
                  const struct compare_options *options, struct comparison *comparison,
                  struct error *error)
{
    AUTO(runs) all = {0};
    AUTO(scales) scales = {0};
    AUTO(rows) judged = {0};
    if (!check_figures(store, base, options, error) || !check_figures(store, new, options, error) ||
        !list_all_runs(store, base, new, options->metric, &all, error) ||
        !scales_find(store, runs_ids(&all), runs_ids(base), options, &scales, error))
        return false;
    const struct parameter *parameters = PARAMETERS(
        {"scales", value_text(scales.json.data)}, {"base", runs_ids(base)}, {"new", runs_ids(new)},
        {"metric", value_text(options->metric)}, {"inclusive", value_integer(options->inclusive)},
        {"threshold", value_real(options->threshold)},
        {"min_impact", value_real(options->min_impact)}, {"all", value_integer(options->all)},
        {"base_name", value_text(runs_describe(base, &all.arena))},
        {"new_name", value_text(runs_describe(new, &all.arena))});
    if (!store_query(store, query_diff, parameters, &judged, error) ||
        !store_query(store, sql_compare_summary, parameters, &comparison->summary, error) ||
        !store_query(store, sql_compare_edited, NULL, &comparison->edited, error))
        return false;

    struct findings findings = {
        &judged,
        0,
        rows_count(&judged),
        {"base_value", "new_value"},
        {side_of(base, 1), side_of(new, rows_real(&comparison->summary, 0, "scale"))},
        rows_real(&comparison->summary, 0, "base_total")};
    if (!explain(store, findings, &scales, options, error))
        return false;
    publish_by_verdict(&judged, comparison);
    conclude(comparison, options);
    return true;
}

void comparison_free(struct comparison *comparison)
{
    rows_free(&comparison->summary);
    rows_free(&comparison->functions);
    rows_free(&comparison->edited);
}
