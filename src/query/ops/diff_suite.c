/* diff over several series: each against itself, worst first. */
#include "compare/gate.h"
#include "compare/suite.h"
#include "compare/suite_summary.h"
#include "embedded.h"
#include "query/ops/diff.h"
#include "query/settings.h"

#include <math.h>

struct suite_diff {
    struct suite suite;
    struct answer *answer;
    VECTOR(struct comparison) series;
    struct rows summary; /* that of runs --summary, which has the late series first */
    struct runs bygone;  /* the earlier runs of the series that have reached the newest night */
    /* Of the series that are gated by their mean net */
    double open_growth; /* the sum of the logarithms of the nets that are real and not accepted */
    double min_impacts; /* the sum of those that they were judged by */
    double compared;    /* how many there are */
};

static void suite_diff_free(struct suite_diff *self)
{
    suite_free(&self->suite);
    runs_free(&self->bygone);
    rows_free(&self->summary);
    FOR_EACH (comparison, &self->series)
        comparison_free(comparison);
    free(self->series.items);
}

static void add_uncompared(struct suite_diff *self, const struct suite_series *series,
                           unsigned verdict, const char *why)
{
    const char *name = arena_string(self->suite.whole->arena, series->name);
    vector_push(&self->series, (struct comparison){summary_without_figures(name, verdict, why)});
}

/* By their builds, or without those by their names. */
static bool are_of_one_night(const struct run *a, const struct run *b)
{
    return a->build && b->build ? !strcmp(a->build, b->build) : !strcmp(a->name, b->name);
}

static bool is_baseline_alone(const struct query *whole, const struct run *own,
                              const struct run *newest)
{
    return runs_find(&whole->base, own->id) && !runs_find(&whole->base, newest->id);
}

static bool is_of_bygone_night(const struct suite_diff *self, const struct run *own)
{
    FOR_EACH (run, &self->bygone.list)
        if (are_of_one_night(run, own))
            return true;
    return false;
}

static bool is_late(const struct rows *summary, const char *series)
{
    for (size_t row = 0; row < rows_count(summary) && rows_integer(summary, row, "late"); row++)
        if (!strcmp(rows_string(summary, row, "series"), series))
            return true;
    return false;
}

/* For a job that has stopped, `latest` is an old run, which says nothing about the new build. */
static bool has_stopped(const struct suite_diff *self, const struct run *own)
{
    const struct query *whole = self->suite.whole;
    const struct run *newest = vector_last(&whole->runs.list);
    if (is_late(&self->summary, own->series))
        return true;
    if (are_of_one_night(own, newest))
        return false;
    return is_of_bygone_night(self, own) ||
           (is_baseline_alone(whole, own, newest) && !same_string(own->name, newest->name));
}

/* Runs that are chosen by name or by tag are the ones that were meant, however old. */
static bool find_bygone(struct suite_diff *self)
{
    struct query *whole = self->suite.whole;
    AUTO(runs) all = {0};
    if (!strstr(whole->request->runs, "latest"))
        return true;
    if (!store_list_runs(whole->warehouse, NULL, NULL, &all, whole->error) ||
        !store_query(whole->warehouse, query_runs_summary, NULL, &self->summary, whole->error))
        return false;
    FOR_EACH (run, &all.list) {
        const struct suite_series *series =
            table_find(&self->suite.series, text_digest(text_of(run->series)));
        const struct run *last = series && series->runs.count ? *vector_last(&series->runs) : NULL;
        if (last && are_of_one_night(last, vector_last(&whole->runs.list)) &&
            run_precedes(run, last))
            runs_add(&self->bygone, *run);
    }
    return true;
}

static void compare_one(struct suite_diff *self, const struct suite_series *series)
{
    AUTO(query) part = suite_query(&self->suite, series);
    AUTO(comparison) comparison = {0};
    bool fails;
    if (!diff_series(&part, &comparison, &fails)) {
        if (!suite_leaves_out(&part))
            add_uncompared(self, series, REFUSED,
                           suite_note_refusal(&self->suite, series, self->answer));
        return;
    }
    self->answer->fails_gate |= fails;
    const struct summary *summary = &comparison.summary;
    if (part.request->comparison.gate == GATE_NET) {
        if (summary->thin == 0)
            self->open_growth +=
                log1p(known_or_zero(summary->net.all - summary->net.accepted) / 100);
        self->min_impacts += gate_rules(&part).rules.min_impact;
        self->compared++;
    }
    vector_push(&self->series, comparison);
    comparison = (struct comparison){0};
}

static void add_missing(struct suite_diff *self, const struct suite_series *series)
{
    AUTO(query) part = suite_query(&self->suite, series);
    if (!query_apply_settings(&part, FOR_DIFF)) {
        add_uncompared(self, series, REFUSED,
                       suite_note_refusal(&self->suite, series, self->answer));
        return;
    }
    add_uncompared(self, series, MISSING, "It has no new run.");
    self->answer->missing = arena_string(part.arena, series->name);
    self->answer->fails_gate |=
        part.request->comparison.gate != GATE_OPEN || part.request->comparison.max_total >= 0;
}

static void add_series(struct suite_diff *self, const struct suite_series *series)
{
    if (!series->runs.count || has_stopped(self, *vector_last(&series->runs))) {
        add_missing(self, series);
    } else if (!series->base.count) {
        add_uncompared(self, series, ADDED, "The base has no run of it.");
    } else {
        compare_one(self, series);
    }
}

static bool are_all_added(const struct suite_diff *self)
{
    FOR_EACH (comparison, &self->series)
        if (comparison->summary.verdict != ADDED)
            return false;
    return true;
}

static bool net_fails(const struct suite_diff *self)
{
    double net = self->compared > 0 ? 100 * expm1(self->open_growth / self->compared) : 0;
    return net > 0 && net >= self->min_impacts / self->compared;
}

static void warn_of_mixed_builds(struct query *query)
{
    const struct run *newest = vector_last(&query->runs.list);
    FOR_EACH (run, &query->runs.list) {
        if (!run->build || !newest->build || same_string(run->build, newest->build))
            continue;
        note(query->context,
             "warning: the new runs are not of one build: %s/%s is of %s, and %s/%s of %s",
             run->series, run->name, run->build, newest->series, newest->name, newest->build);
        return;
    }
}

bool diff_suite(struct query *query, struct answer *answer)
{
    AUTO(suite_diff) self = {.answer = answer};
    if (query->request->function)
        return fail(query->error, "--function looks into one series, but these runs are of "
                                  "several: give --series");
    if (!suite_split(&self.suite, query) || !query_apply_suite_settings(query, FOR_DIFF) ||
        !find_bygone(&self))
        return false;
    warn_of_mixed_builds(query);
    FOR_EACH (series, &self.suite.series)
        add_series(&self, series);
    if (are_all_added(&self))
        return fail(query->error, "the scope matches nothing in any series");

    answer->is_of_suite = true;
    answer->fails_gate |= net_fails(&self);
    summarize_suite(query, self.series.items, self.series.count, answer->comparison);
    return true;
}
