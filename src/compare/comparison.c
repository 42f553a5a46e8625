#include "compare/comparison.h"

#include "base/sort.h"

const char *verdict_name(unsigned verdict)
{
    static const char *const others[] = {"refused", "missing", "changed"};
    return verdict < VERDICTS ? verdict_names[verdict] : others[verdict - VERDICTS];
}

/* What can be said of a series, in the order in which they are listed. */
const unsigned series_verdicts[SERIES_VERDICTS] = {REGRESSED, REFUSED,   MISSING, SUSPECT,
                                                   ACCEPTED,  UNCHANGED, ADDED,   IMPROVED};

struct summary summary_without_figures(const char *series, unsigned verdict, const char *why)
{
    struct summary none = {verdict, why, series, .counts = {[0 ... VERDICTS - 1] = NAN}};
    none.base_runs = none.new_runs = none.base_total = none.new_total = none.total_pct = NAN;
    none.scale = none.overlap_pct = none.detectable_pct = NAN;
    none.net = (struct net){NAN, NAN, NAN, .spread_verdict = UNCHANGED};
    none.edited = none.stale_pct = none.thin = NAN;
    return none;
}

size_t series_rank(unsigned verdict)
{
    size_t rank = 0;
    while (series_verdicts[rank] != verdict)
        rank++;
    return rank;
}

struct summary summary_of_sides(const struct runs *base, const struct runs *new,
                                struct arena *arena)
{
    struct summary summary = summary_without_figures(
        arena_string(arena, vector_last(&new->list)->series), UNCHANGED, NULL);
    summary.base = runs_describe(base, arena);
    summary.new = runs_describe(new, arena);
    summary.base_build = arena_string(arena, runs_build(base));
    summary.new_build = arena_string(arena, runs_build(new));
    summary.base_runs = summary.new_runs = summary.thin = 0;
    FOR_EACH (run, &base->list)
        summary.base_runs += run->weight > 0;
    FOR_EACH (run, &new->list)
        summary.new_runs += run->weight > 0;
    memset(summary.counts, 0, sizeof summary.counts);
    summary.is_compared = true;
    return summary;
}

void judged_list_free(struct judged_list *judged)
{
    free(judged->list.items);
}

void judged_append(struct judged_list *judged, const struct judged_list *more)
{
    FOR_EACH (one, &more->list)
        vector_push(&judged->list, *one);
}

struct sorting {
    const struct judged *items;
    int (*compare)(const struct judged *a, const struct judged *b);
};

static int compare_positions(const void *context, uint32_t a, uint32_t b)
{
    const struct sorting *sorting = context;
    return sorting->compare(&sorting->items[a], &sorting->items[b]) ?: COMPARE(a, b);
}

void judged_sort(struct judged_list *judged,
                 int (*compare)(const struct judged *a, const struct judged *b))
{
    AUTO(judged_list) unsorted = *judged;
    struct sorting sorting = {unsorted.list.items, compare};
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){unsorted.list.count, &sorting, .compare = compare_positions});
    *judged = (struct judged_list){0};
    for (size_t i = 0; i < unsorted.list.count; i++)
        vector_push(&judged->list, unsorted.list.items[order[i]]);
}

size_t judged_keep_last(struct judged_list *judged, size_t count)
{
    if (!count || count >= judged->list.count)
        return 0;
    size_t dropped = judged->list.count - count;
    memmove(judged->list.items, judged->list.items + dropped, count * sizeof(struct judged));
    judged->list.count = count;
    return dropped;
}

enum verdict judged_worst(const struct judged_list *judged)
{
    enum verdict worst = UNCHANGED;
    FOR_EACH (one, &judged->list)
        worst = one->verdict < worst ? one->verdict : worst;
    return worst;
}

enum verdict comparison_worst(const struct comparison *comparison)
{
    enum verdict worst = judged_worst(&comparison->functions),
                 spread = comparison->summary.net.spread_verdict;
    return spread < worst ? spread : worst;
}

void comparison_free(struct comparison *comparison)
{
    judged_list_free(&comparison->functions);
    judged_list_free(&comparison->edited);
    judged_results_free(&comparison->results);
    free(comparison->series.items);
    *comparison = (struct comparison){0};
}
