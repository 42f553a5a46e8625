#include "compare/suite_summary.h"

#include "base/sort.h"
#include "compare/headline.h"

#include <math.h>

static int worst_first(const void *one, const void *other)
{
    const struct summary *a = &((const struct comparison *)one)->summary,
                         *b = &((const struct comparison *)other)->summary;
    return COMPARE(series_rank(a->verdict), series_rank(b->verdict))
               ?: COMPARE(known_or_zero(b->net.all), known_or_zero(a->net.all))
               ?: strcmp(a->series, b->series);
}

/* Like fmin and fmax, this leaves out a figure that is not known. */
static void add_known(double *sum, double figure)
{
    *sum = isnan(*sum) ? figure : *sum + known_or_zero(figure);
}

static void keep_if_alike(const struct summary *suite, const char **text, const char *other)
{
    *text = !suite->is_compared || same_string(*text, other) ? other : NULL;
}

static void add_summary(struct summary *suite, const struct summary *series)
{
    keep_if_alike(suite, &suite->metric, series->metric);
    keep_if_alike(suite, &suite->unit, series->unit);
    keep_if_alike(suite, &suite->kind, series->kind);
    keep_if_alike(suite, &suite->normalize, series->normalize);
    keep_if_alike(suite, &suite->cost, series->cost);
    keep_if_alike(suite, &suite->workload, series->workload);
    add_known(&suite->base_runs, series->base_runs);
    add_known(&suite->new_runs, series->new_runs);
    add_known(&suite->edited, series->edited);
    add_known(&suite->thin, series->thin);
    for (enum verdict verdict = REGRESSED; verdict < VERDICTS; verdict++)
        add_known(&suite->counts[verdict], series->counts[verdict]);
    suite->overlap_pct = fmin(suite->overlap_pct, series->overlap_pct);
    suite->stale_pct = fmax(suite->stale_pct, series->stale_pct);
    suite->detectable_pct = fmax(suite->detectable_pct, series->detectable_pct);
    suite->is_compared = true;
}

/* A geometric mean of changes in percent. */
struct mean {
    double growth, count;
};

static double add_to_mean(struct mean *mean, double percent)
{
    mean->growth += log1p(known_or_zero(percent) / 100);
    mean->count += !isnan(percent);
    return 100 * expm1(mean->growth / mean->count);
}

/* The series' errors are their own, so those of the logarithms add up as squares. */
static double end_of_interval(const struct comparison *series, size_t count, struct mean net,
                              int side)
{
    double squares = 0;
    for (const struct comparison *one = series; one < series + count; one++) {
        const struct net *own = &one->summary.net;
        squares += pow(
            known_or_zero(log((100 + (side < 0 ? own->low : own->high)) / (100 + own->all))), 2);
    }
    return 100 * expm1((net.growth + side * sqrt(squares)) / net.count);
}

/* `counts` says how many series have each verdict. */
static void add_suite_headline(struct buffer *headline, const struct comparison *suite,
                               const size_t *counts)
{
    const struct summary *summary = &suite->summary;
    if (!isnan(summary->net.all)) {
        add_net_in_words(headline, summary);
        buffer_add(headline, ", as a geometric mean. ");
    }
    buffer_printf(headline, "Of %zu series", suite->series.count);
    const char *separator = ":";
    for (size_t rank = 0; rank < COUNT_OF(series_verdicts); rank++) {
        unsigned verdict = series_verdicts[rank];
        if (!counts[verdict])
            continue;
        buffer_printf(headline, "%s %zu %s", separator, counts[verdict], verdict_name(verdict));
        separator = ",";
    }
    buffer_add(headline, ".");
    if (summary->thin > 0)
        buffer_printf(headline, " %.0f had too little data for a verdict.", summary->thin);
}

void summarize_suite(const struct query *whole, struct comparison *series, size_t count,
                     struct comparison *suite)
{
    struct summary *summary = &suite->summary;
    struct mean total = {0}, net = {0};
    size_t counts[MISSING + 1] = {0};
    *summary = summary_without_figures(NULL, UNCHANGED, NULL);
    for (const struct comparison *one = series; one < series + count; one++) {
        counts[one->summary.verdict]++;
        if (one->summary.is_compared)
            add_summary(summary, &one->summary);
        summary->total_pct = add_to_mean(&total, one->summary.total_pct);
        summary->net.all = add_to_mean(&net, one->summary.net.all);
    }
    summary->net.low = end_of_interval(series, count, net, -1);
    summary->net.high = end_of_interval(series, count, net, 1);
    qsort(series, count, sizeof *series, worst_first);
    for (const struct comparison *one = series; one < series + count; one++) {
        vector_push(&suite->series, one->summary);
        judged_append(&suite->functions, &one->functions);
        judged_append(&suite->edited, &one->edited);
        FOR_EACH (result, &one->results.list)
            vector_push(&suite->results.list, *result);
    }
    unsigned worst = series->summary.verdict;
    summary->verdict = worst == UNCHANGED && counts[IMPROVED] ? IMPROVED : worst;
    summary->is_inclusive = whole->request->inclusive;
    summary->base = whole->request->base;
    summary->new = whole->request->runs;
    summary->base_build = arena_string(whole->arena, runs_build(&whole->base));
    summary->new_build = arena_string(whole->arena, runs_build(&whole->runs));
    AUTO(buffer) headline = {0};
    add_suite_headline(&headline, suite, counts);
    summary->headline = arena_string(whole->arena, buffer_string(&headline));
}
