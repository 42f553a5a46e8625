#include "compare/gate.h"

#include "embedded.h"
#include "store/sums.h"

struct compare_options gate_rules(struct query *query)
{
    const __auto_type asked = &query->request->comparison;
    double min_impact = asked->min_impact < 0 ? tuning.min_impact : asked->min_impact;
    return (struct compare_options){
        .query = query,
        .arena = query->arena,
        .metric = query->metric,
        .rules = {.inclusive = query->request->inclusive,
                  .normalize = asked->normalize < 0 ? NORMALIZE_MEDIAN
                                                    : (enum normalization)asked->normalize,
                  .workload =
                      asked->workload < 0 ? WORKLOAD_UNKNOWN : (enum workload)asked->workload,
                  .threshold = asked->threshold,
                  .min_impact = min_impact,
                  .least_spread =
                      asked->gate == GATE_NET
                          ? min_impact
                          : fmax(tuning.large_impact, fmax(min_impact, asked->threshold)),
                  .comparisons = query->suite_size ?: asked->looks},
        .all = asked->all,
        .force = asked->force,
        .ignore = asked->ignore.list.items,
        .ignore_count = asked->ignore.list.count};
}

bool gate_fails(const struct query *query, enum verdict worst, const struct net *net)
{
    switch ((enum gate)query->request->comparison.gate) {
    case GATE_SLOWER:
        return verdict_is_worse(worst) && net->may_be_slower;
    case GATE_REGRESSED:
        return worst == REGRESSED;
    case GATE_SUSPECT:
        return verdict_is_worse(worst);
    case GATE_NET:
        return net->is_slower && !query->suite_size; /* a suite is judged by its mean */
    case GATE_OPEN:
        break;
    }
    return false;
}

static bool find_total_of_scope(struct query *query, struct runs *side, double *total)
{
    AUTO(rows) found = {0};
    if (!store_query_sums(query->store, (struct sums){side}, query_scope_total,
                          PARAMETERS({"metric", value_text(query->metric)}), &found, query->error))
        return false;
    *total = rows_real(&found, 0, "total");
    return rows_get(&found, 0, "total").type != VALUE_NULL ||
           fail(query->error, "%s has no self cost in %s, so --max-total cannot add up a scope",
                runs_describe(side, query->arena), query->metric);
}

bool gate_check_total(struct query *query, struct summary *summary, bool *fails)
{
    double base = summary->base_total, new = summary->new_total;
    double most = query->request->comparison.max_total;
    bool is_of_part = scope_drops_cost(&query->request->scope);
    const char *where = is_of_part ? " within the scope" : "";
    if (most >= 0 && is_of_part &&
        (!find_total_of_scope(query, &query->base, &base) ||
         !find_total_of_scope(query, &query->runs, &new)))
        return false;
    *fails = most >= 0 && (new - base) * 100 > base * most;
    if (*fails && !query->suite_size)
        note(query->context, "the total%s grew by more than --max-total %g%%, from %.0f to %.0f",
             where, most, base, new);
    if (!*fails || summary->verdict == REGRESSED)
        return true;
    summary->verdict = REGRESSED;
    summary->headline =
        arena_printf(query->arena, "Regressed: total %s%s went up by more than the %g%% allowed.",
                     query->metric, where, most);
    return true;
}
