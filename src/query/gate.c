#include "query/gate.h"

const char *const gate_names[] = {"regressed", "suspect", "net", NULL};

struct compare_options gate_rules(const struct query *query)
{
    const __auto_type asked = &query->request->comparison;
    return (struct compare_options){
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

bool gate_fails(const struct query *query, const struct rows *judged, bool is_slower)
{
    int gate = query->request->comparison.gate;
    if (gate == GATE_NET)
        return is_slower && !query->suite_size; /* a suite is judged by its mean */
    for (size_t row = 0; row < rows_count(judged); row++)
        for (int level = GATE_REGRESSED; level <= gate; level++)
            if (same_string(rows_string(judged, row, "verdict"), gate_names[level]))
                return true;
    return false;
}
