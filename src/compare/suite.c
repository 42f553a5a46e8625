#include "compare/suite.h"

/* A glob asks for a suite even on a night when only one series has reported. */
static bool names_series_by_glob(const char *runs)
{
    return runs && strstr(runs, "*/");
}

bool query_is_of_suite(const struct query *query)
{
    const struct request *request = query->request;
    return runs_span_series(&query->base) || runs_span_series(&query->runs) ||
           (!query_has_files(query) && !request->function &&
            !context_named_series(query->context) &&
            (names_series_by_glob(request->base) || names_series_by_glob(request->runs)));
}

static struct suite_series *series_of(struct suite *suite, const struct run *run)
{
    return table_intern(&suite->series,
                        (struct suite_series){text_digest(text_of(run->series)), run->series});
}

bool suite_split(struct suite *suite, struct query *whole)
{
    *suite = (struct suite){whole};
    if (query_has_files(whole))
        return fail(whole->error, "a file cannot stand beside runs of several series: give "
                                  "--series, or ingest each file into its series first");
    FOR_EACH (run, &whole->base.list) {
        struct suite_series *series = series_of(suite, run);
        vector_push(&series->base, run);
    }
    FOR_EACH (run, &whole->runs.list) {
        struct suite_series *series = series_of(suite, run);
        vector_push(&series->runs, run);
    }
    return store_expect_one_pass(whole->warehouse, whole->error);
}

void suite_free(struct suite *suite)
{
    FOR_EACH (series, &suite->series) {
        free(series->base.items);
        free(series->runs.items);
    }
    table_free(&suite->series);
}

struct query suite_query(const struct suite *suite, const struct suite_series *series)
{
    struct query part =
        query_borrowing(suite->whole->context, suite->whole->request, suite->whole->warehouse);
    part.is_resolved = true;
    part.suite_size = suite->series.count;
    FOR_EACH (run, &series->base)
        runs_add(&part.base, **run);
    FOR_EACH (run, &series->runs)
        runs_add(&part.runs, **run);
    return part;
}

bool suite_leaves_out(const struct query *part)
{
    if (part->scoping.matches_nothing)
        note(part->context, "series %s is left out: %s", part->runs.list.items->series,
             part->error->cause);
    return part->scoping.matches_nothing;
}

const char *suite_note_refusal(const struct suite *suite, const struct suite_series *series,
                               struct answer *answer)
{
    struct query *whole = suite->whole;
    const char *cause = arena_string(whole->arena, whole->error->cause);
    if (answer->refusal)
        note(whole->context, "%s", answer->refusal);
    answer->refusal = arena_printf(whole->arena, "series %s: %s", series->name, cause);
    return cause;
}
