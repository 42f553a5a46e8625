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

/* NULL if it has not risen since. */
static const char *cause_of_rise(const struct comparison *since, const char *function)
{
    const struct rows *rows = &since->functions;
    for (size_t row = 0; verdict_is_worse(rows_string(rows, row, "verdict")); row++)
        if (same_string(rows_string(rows, row, "function"), function))
            return rows_string(rows, row, "cause") ?: function;
    return NULL;
}

struct ruling acceptances_rule(const struct acceptances *acceptances, const struct naming *names,
                               uint32_t node)
{
    const struct finding *finding = &names->judgement->nodes[node];
    const char *function = value_as_string(name_of(names, node)),
               *cause = value_as_string(name_of(names, finding->cause));
    struct ruling ruling = {0};
    if (!acceptances || finding->change <= 0 || finding->verdict == MOVED)
        return ruling;
    FOR_EACH (acceptance, &acceptances->list) {
        if (!acceptance_covers(acceptance->function, function, cause))
            continue;
        ruling.further_cause = cause_of_rise(&acceptance->since, function);
        /* A thin rise since then has no rows, so only a function that stands out is clear of it. */
        bool stands_out = finding->is_notable && !same_string(acceptance->function, EVERYTHING);
        if (!ruling.further_cause && (stands_out || !acceptance->since.is_spread_thinly))
            return (struct ruling){acceptance};
    }
    return ruling;
}
