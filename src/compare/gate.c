#include "compare/gate.h"

#include "embedded.h"
#include "store/sums.h"

struct compare_options gate_rules(struct query *query)
{
    const __auto_type asked = &query->request->comparison;
    return (struct compare_options){
        .query = query,
        .arena = query->arena,
        .metric = query->metric,
        .rules = {.inclusive = query->request->inclusive,
                  .normalize = (enum normalization)asked->normalize,
                  .threshold = asked->threshold,
                  .min_impact = asked->min_impact < 0 ? USUAL_MIN_IMPACT : asked->min_impact,
                  .comparisons = query->suite_size},
        .all = asked->all,
        .force = asked->force,
        .ignore = asked->ignore.list.items,
        .ignore_count = asked->ignore.list.count};
}

bool gate_fails(const struct query *query, unsigned verdict, bool is_slower)
{
    int gate = query->request->comparison.gate;
    if (gate == GATE_NET)
        return is_slower && !query->suite_size; /* a suite is judged by its mean */
    return gate == GATE_SUSPECT ? verdict_is_worse(verdict)
                                : gate == GATE_REGRESSED && verdict == REGRESSED;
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
