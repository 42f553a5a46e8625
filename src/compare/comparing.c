#include "compare/comparing.h"

#include "base/json.h"
#include "compare/acceptances.h"
#include "compare/earlier.h"
#include "embedded.h"

bool query_find_renames(struct query *query, struct rows *renames)
{
    const struct words *pairs = &query->request->comparison.renames;
    AUTO(buffer) json = {0};
    json_put_strings(&json, NULL, pairs->list.items, pairs->list.count);
    return !pairs->list.count ||
           store_query(query->store, query_renames,
                       PARAMETERS({"renames", value_text(buffer_string(&json))}), renames,
                       query->error);
}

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
    AUTO(rows) renames = {0};
    AUTO(acceptances) accepted = {0};
    struct compare_options own = *options;
    own.renames = &renames;
    if (!check_one_series(query, base) || !check_one_series(query, new) ||
        !query_find_renames(query, &renames) ||
        !compare_with_earlier(query, base, new, &own, comparison))
        return false;
    if (!verdict_is_worse(comparison->summary.verdict) && !comparison->summary.is_slower)
        return true;
    if (!acceptances_find(&accepted, query, base, new, &own, comparison))
        return false;
    if (!accepted.list.count)
        return true;
    own.accepted = &accepted;
    comparison_free(comparison);
    return compare_with_earlier(query, base, new, &own, comparison);
}

bool query_find_changes(struct query *query, const struct runs *runs,
                        const struct compare_options *options, struct judged_list *changes)
{
    AUTO(rows) renames = {0};
    struct compare_options own = *options;
    own.renames = &renames;
    return query_find_renames(query, &renames) &&
           compare_series(runs, &own, changes, query->error) &&
           acceptances_mark_changes(query, runs, &own, changes);
}
