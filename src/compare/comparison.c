#include "compare/comparison.h"

#include "base/sort.h"

const char *verdict_name(unsigned verdict)
{
    return verdict == REFUSED ? "refused" : verdict == MISSING ? "missing" : verdict_names[verdict];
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
    free(comparison->series.items);
    *comparison = (struct comparison){0};
}
