#include "results/comparing.h"

#include "compare/acceptances.h"
#include "compare/earlier.h"
#include "compare/gate.h"
#include "profile/results.h"
#include "results/judge.h"

bool query_wants_results(const struct query *query)
{
    return !query->request->function && !scope_drops_cost(&query->request->scope);
}

/* A profile that is tried as a file need not bring any. */
bool results_compare(struct query *query, const struct runs *base, const struct runs *new,
                     struct judged_results *judged)
{
    AUTO(runs) earlier = {0};
    AUTO(ledger) ledger = {0};
    bool base_has, new_has;
    if (runs_weight(base) == 0 || runs_weight(new) == 0)
        return true;
    if (!run_has_results(vector_last(&base->list), &base_has, query->error) ||
        !run_has_results(vector_last(&new->list), &new_has, query->error))
        return false;
    if (!new_has && (!base_has || vector_last(&new->list)->is_file))
        return true;
    if (!find_earlier(query, base, new, &earlier))
        return false;
    AUTO(members) members = lineup_of((struct compared_runs){&earlier, base, new});
    lineup_link(&members);
    if (!ledger_read(&ledger, &members, query->arena, query->error))
        return false;
    judge_results(&ledger, &members,
                  (struct result_rules){&query->request->comparison.allow,
                                        gate_rules(query).rules.comparisons},
                  judged);
    const char *series = arena_string(query->arena, vector_last(&new->list)->series);
    FOR_EACH (result, &judged->list)
        result->series = series;
    return true;
}

bool is_explained_in(const struct judged_result *result, const char *unit)
{
    return !isnan(usual_allowance(result->measure)) &&
           same_string(result->unit, "nanoseconds") != same_string(unit, "bytes");
}

/* The mean rise of a measure over all benchmarks, which is what a profile of them all shows. */
static double mean_rise(const struct judged_results *judged, const char *measure)
{
    double sum = 0, count = 0;
    FOR_EACH (result, &judged->list) {
        if (!same_string(result->measure, measure) || isnan(result->delta_pct))
            continue;
        sum += result->verdict <= ACCEPTED ? result->delta_pct : 0;
        count++;
    }
    return sum / count;
}

/* Whether that name is among accepted functions that together make up most of the rise. */
static bool accounts_for(const char *name, const struct judged_list *functions,
                         const struct judged_results *judged, const struct judged_result *result)
{
    const double most = 2.0 / 3;
    double accepted = 0;
    bool is_among = false;
    FOR_EACH (function, &functions->list) {
        if (function->verdict != ACCEPTED || !is_explained_in(result, function->unit))
            continue;
        accepted += function->added_pct;
        is_among |= acceptance_covers(name, function->function, function->cause);
    }
    return is_among && accepted >= most * mean_rise(judged, result->measure);
}

/* What the accepted runs lack was not accepted in them. */
static bool has_risen(const struct judged_results *since, const struct judged_result *result)
{
    FOR_EACH (later, &since->list)
        if (later->key == result->key)
            return verdict_is_worse(later->verdict) || later->verdict == ADDED;
    return true;
}

static bool apply(struct query *query, const struct acceptance *acceptance,
                  const struct runs *accepted, const struct runs *new,
                  const struct judged_list *functions, struct judged_results *judged)
{
    AUTO(judged_results) since = {0};
    const char *name = acceptance->function;
    FOR_EACH (result, &judged->list) {
        if (!verdict_is_worse(result->verdict) ||
            !(acceptance_covers(name, name_of_result(result), NULL) ||
              accounts_for(name, functions, judged, result)))
            continue;
        if (!since.list.count && !results_compare(query, accepted, new, &since))
            return false;
        if (has_risen(&since, result))
            continue;
        result->verdict = ACCEPTED;
        result->accepted_as = arena_string(query->arena, name);
        result->reason = arena_string(query->arena, acceptance->reason);
        result->accepted_at = arena_string(query->arena, acceptance->accepted_at);
    }
    return true;
}

bool results_accept(struct query *query, const struct runs *base, const struct runs *new,
                    const struct judged_list *functions, struct judged_results *judged)
{
    AUTO(rows) stored = {0};
    bool any = false;
    FOR_EACH (result, &judged->list)
        any |= verdict_is_worse(result->verdict);
    if (any && !acceptances_read(query, new, &stored))
        return false;
    for (size_t row = 0; row < rows_count(&stored);) {
        struct acceptance acceptance;
        AUTO(runs) accepted = {0};
        if (!acceptances_take(query, &stored, &row, &acceptance, &accepted) ||
            (acceptance_applies(&accepted, base, new) &&
             !apply(query, &acceptance, &accepted, new, functions, judged)))
            return false;
    }
    results_sort(judged);
    return true;
}

const struct judged_result *accepted_rise(const struct judged_results *judged, const char *unit)
{
    FOR_EACH (result, &judged->list)
        if (result->verdict <= ACCEPTED && is_explained_in(result, unit))
            return result->verdict == ACCEPTED ? result : NULL;
    return NULL;
}
