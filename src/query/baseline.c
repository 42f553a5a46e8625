#include "query/baseline.h"

#include "query/comparing.h"
#include "query/gate.h"

bool baseline_find(struct query *query, struct baseline *baseline)
{
    struct compare_options rules = gate_rules(query);
    AUTO(comparison) comparison = {0};
    if (!query->base.list.count)
        return true;
    if (!query_compare(query, &query->base, &query->runs, &rules, &comparison))
        return false;
    double scale = rows_real(&comparison.summary, 0, "scale");
    *baseline = (struct baseline){true, scale > 0 ? scale : 1,
                                  rows_real(&comparison.summary, 0, "base_total"),
                                  rows_take(&comparison.renames)};
    return true;
}

void baseline_free(struct baseline *baseline)
{
    rows_free(&baseline->renames);
}

bool baseline_has_detail(const struct query *query)
{
    FOR_EACH (run, &query->base.list)
        if (!run->has_detail)
            return false;
    return true;
}
