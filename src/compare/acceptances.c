#include "compare/acceptances.h"

#include "compare/earlier.h"
#include "embedded.h"

/* A group holds more than the function that was accepted, even if it has the same name. */
static void drop_those_of_functions(struct query *query, const char *series, struct rows *stored)
{
    AUTO(rows) all = rows_take(stored);
    *stored = rows_where(&all, "function", EVERYTHING);
    if (rows_count(stored) < rows_count(&all))
        note(query->context,
             "note: series %s has accepted functions, which do not count with --by %s: leave it "
             "out to see which rises were accepted",
             series, query->request->scope.by);
}

bool acceptances_read(struct query *query, const struct runs *runs, struct rows *stored)
{
    const char *series = vector_last(&runs->list)->series;
    if (!query->warehouse)
        return true;
    if (!store_query(query->warehouse, query_acceptances,
                     PARAMETERS({"series", value_text(series)}), stored, query->error))
        return false;
    if (query->scoping.grouping.by != BY_FUNCTION)
        drop_those_of_functions(query, series, stored);
    return true;
}

static bool add_run(struct query *query, const struct rows *stored, size_t row, struct runs *runs)
{
    return store_list_runs(query->warehouse, rows_string(stored, row, "series"),
                           rows_string(stored, row, "run"), runs, query->error);
}

/* Runs of one build that one command accepted are repeats. Those of several builds are not: their
 * differences would pass for noise, and hide a further rise. */
static size_t end_of_acceptance(const struct rows *stored, size_t first)
{
    static const char *const columns[] = {"function", "reason", "accepted_at", "build"};
    for (size_t end = first + 1;; end++)
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            if (!same_string(rows_string(stored, end, columns[i]),
                             rows_string(stored, first, columns[i])))
                return end;
}

bool acceptances_take(struct query *query, const struct rows *stored, size_t *row,
                      struct acceptance *acceptance, struct runs *runs)
{
    *acceptance = (struct acceptance){rows_string(stored, *row, "function"),
                                      rows_string(stored, *row, "reason"),
                                      rows_string(stored, *row, "accepted_at")};
    for (size_t end = end_of_acceptance(stored, *row); *row < end; ++*row)
        if (!add_run(query, stored, *row, runs))
            return false;
    return true;
}

static bool covers_rise(const char *accepted, const struct judged *judged)
{
    return verdict_is_worse(judged->verdict) &&
           acceptance_covers(accepted, judged->function, judged->cause);
}

/* A rise of the net, or one that is spread thinly, need not have a row. */
static bool may_matter(const char *accepted, const struct comparison *comparison)
{
    FOR_EACH (judged, &comparison->functions.list)
        if (covers_rise(accepted, judged))
            return true;
    return !strcmp(accepted, EVERYTHING);
}

bool acceptance_applies(const struct runs *accepted, const struct runs *base,
                        const struct runs *new)
{
    const struct run *last = vector_last(&accepted->list);
    if (last->flaw)
        return false;
    FOR_EACH (run, &new->list)
        if (last->id == (run->is_file ? run->twin : run->id))
            return true;
    return run_precedes(base->list.items, last);
}

bool acceptances_find(struct acceptances *found, struct query *query, const struct runs *base,
                      const struct runs *new, const struct compare_options *options,
                      const struct comparison *comparison)
{
    struct rows *stored = &found->stored;
    struct compare_options since = *options;
    since.all = false;
    if (!acceptances_read(query, new, stored))
        return false;
    for (size_t row = 0; row < rows_count(stored);) {
        struct acceptance acceptance;
        AUTO(runs) runs = {0};
        if (!acceptances_take(query, stored, &row, &acceptance, &runs))
            return false;
        if (same_string(acceptance.function, options->accepted_result))
            acceptance.function = EVERYTHING;
        if (!may_matter(acceptance.function, comparison) || !acceptance_applies(&runs, base, new) ||
            !same_string(vector_last(&runs.list)->format, vector_last(&new->list)->format))
            continue;
        /* One that cannot be compared, as in a metric that it lacks, accepts nothing. */
        if (compare_with_earlier(query, &runs, new, &since, &acceptance.since))
            vector_push(&found->list, acceptance);
    }
    return true;
}

static const struct run *run_of_change(const struct runs *runs, const struct judged *change)
{
    const struct run *run = runs->list.items;
    while (!same_string(run->name, change->run))
        run++;
    return run;
}

/* Whether the run comes no earlier than the change, and before its function's next fall. */
static bool still_has(const struct run *run, const struct runs *runs,
                      const struct judged_list *changes, const struct judged *change)
{
    FOR_EACH (later, &changes->list)
        if (later > change && later->verdict == IMPROVED &&
            same_string(later->function, change->function) &&
            !run_precedes(run, run_of_change(runs, later)))
            return false;
    return !run_precedes(run, run_of_change(runs, change));
}

/* The changes say nothing of a run outside those that were searched, such as a pull request's. It
 * accepts what it would accept in a diff of the two runs around the change. */
static bool costs_as_much(struct query *query, const struct runs *accepted,
                          const struct run *changed, const char *function,
                          const struct compare_options *options)
{
    AUTO(runs) after = {0};
    AUTO(comparison) since = {0};
    runs_add(&after, *changed);
    if (!run_precedes(changed - 1, accepted->list.items) ||
        !same_string(changed->format, accepted->list.items->format) ||
        !compare_with_earlier(query, accepted, &after, options, &since))
        return false;
    return !find_rise(&since, function) && (!verdict_is_worse(since.summary.net.spread_verdict) ||
                                            strcmp(function, EVERYTHING) != 0);
}

static bool was_searched(const struct runs *runs, const struct run *accepted)
{
    FOR_EACH (run, &runs->list)
        if (same_string(run->name, accepted->name))
            return true;
    return false;
}

bool acceptances_mark_changes(struct query *query, const struct runs *runs,
                              const struct compare_options *options, struct judged_list *changes)
{
    AUTO(rows) stored = {0};
    if (verdict_is_worse(judged_worst(changes)) && !acceptances_read(query, runs, &stored))
        return false;
    for (size_t i = 0; i < rows_count(&stored); i++) {
        AUTO(runs) accepted = {0};
        if (!add_run(query, &stored, i, &accepted))
            return false;
        bool is_outside = !was_searched(runs, accepted.list.items);
        FOR_EACH (change, &changes->list) {
            if (!covers_rise(rows_string(&stored, i, "function"), change))
                continue;
            if (is_outside ? !costs_as_much(query, &accepted, run_of_change(runs, change),
                                            change->function, options)
                           : !still_has(accepted.list.items, runs, changes, change))
                continue;
            change->verdict = ACCEPTED;
            change->reason = arena_string(options->arena, rows_string(&stored, i, "reason"));
            change->accepted_at =
                arena_string(options->arena, rows_string(&stored, i, "accepted_at"));
        }
    }
    return true;
}
