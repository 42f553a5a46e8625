#include "compare/comparing.h"

#include "compare/acceptances.h"
#include "compare/earlier.h"

static bool check_one_series(struct query *query, const struct runs *side)
{
    return !runs_span_series(side) ||
           fail(query->error,
                "%s are of several series, which are no repeats of one build: give --series",
                runs_describe(side, query->arena));
}

bool query_compare(struct query *query, const struct runs *base, const struct runs *new,
                   const struct compare_options *options, struct comparison *comparison)
{
    AUTO(acceptances) accepted = {0};
    struct compare_options own = *options;
    if (!check_one_series(query, base) || !check_one_series(query, new) ||
        !compare_with_earlier(query, base, new, &own, comparison))
        return false;
    if (!verdict_is_worse(comparison_worst(comparison)) && !comparison->summary.net.is_slower)
        return true;
    if (!acceptances_find(&accepted, query, base, new, &own, comparison))
        return false;
    if (!accepted.list.count)
        return true;
    own.accepted = &accepted;
    comparison_free(comparison);
    return compare_with_earlier(query, base, new, &own, comparison);
}

bool query_find_changes(struct query *query, struct runs *runs,
                        const struct compare_options *options, struct judged_list *changes)
{
    return lineage_settle(query, runs) && compare_series(runs, options, changes, query->error) &&
           acceptances_mark_changes(query, runs, options, changes);
}
