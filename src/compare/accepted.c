#include "compare/accepted.h"

void acceptances_free(struct acceptances *acceptances)
{
    FOR_EACH (acceptance, &acceptances->list)
        comparison_free(&acceptance->since);
    free(acceptances->list.items);
    rows_free(&acceptances->stored);
}

bool acceptance_covers(const char *accepted, const char *function, const char *cause)
{
    return same_string(accepted, function) || same_string(accepted, cause) ||
           same_string(accepted, EVERYTHING);
}

const struct judged *find_rise(const struct comparison *since, const char *function)
{
    FOR_EACH (judged, &since->functions.list)
        if (verdict_is_worse(judged->verdict) && same_string(judged->function, function))
            return judged;
    return NULL;
}

struct ruling acceptances_rule(const struct acceptances *acceptances, const struct naming *names,
                               uint32_t node)
{
    const struct finding *finding = &names->judgement->nodes[node];
    const char *function = name_of(names, node), *cause = name_of(names, finding->cause);
    struct ruling ruling = {0};
    if (!acceptances || judged_change(names->judgement, finding) <= 0 || finding->verdict == MOVED)
        return ruling;
    FOR_EACH (acceptance, &acceptances->list) {
        if (!acceptance_covers(acceptance->function, function, cause))
            continue;
        const struct judged *rise = find_rise(&acceptance->since, function);
        ruling.further_cause = rise ? rise->cause ?: rise->function : NULL;
        /* A thin rise since then has no rows, so only a function that stands out is clear of it. */
        bool stands_out = finding->is_notable && !same_string(acceptance->function, EVERYTHING);
        if (!ruling.further_cause &&
            (stands_out || !verdict_is_worse(acceptance->since.summary.net.spread_verdict)))
            return (struct ruling){acceptance};
    }
    return ruling;
}
