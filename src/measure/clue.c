#include "measure/clue.h"

#include "compare/findings.h"

struct clue clue_of(const struct comparison *comparison)
{
    struct clue clue = {.is_inclusive = comparison->summary.is_inclusive};
    AUTO(findings) findings = findings_of(&comparison->functions, clue.is_inclusive);
    const struct judged *worst = findings.causes.count ? findings.causes.items->hits : NULL;
    if (!worst || !verdict_is_worse(worst->verdict) || !worst->cause) {
        const struct judged_result *result = comparison->results.list.items;
        clue.result = result && verdict_is_worse(result->verdict) ? result : NULL;
        return clue;
    }
    clue.cause = worst->cause;
    clue.metric = worst->metric;
    FOR_EACH (judged, &comparison->functions.list) {
        if (!verdict_is_worse(judged->verdict) || !same_string(judged->cause, clue.cause) ||
            !same_string(judged->metric, clue.metric))
            continue;
        vector_push(&clue.functions.list, judged->function);
        clue.is_inclusive |= judged->is_beneath;
    }
    if (clue.is_inclusive) { /* which holds its symptoms */
        clue.functions.list.count = 0;
        vector_push(&clue.functions.list, clue.cause);
    }
    return clue;
}

void clue_free(struct clue *clue)
{
    words_free(&clue->functions);
}

static struct rise rise_of_functions(const struct clue *clue, const struct comparison *comparison)
{
    struct rise rise = {0};
    FOR_EACH (judged, &comparison->functions.list) {
        FOR_EACH (function, &clue->functions.list) {
            if (!same_string(judged->function, *function) ||
                !same_string(judged->metric, clue->metric))
                continue;
            rise.size += known_or_zero(judged->impact_pct);
            rise.is_clear |= judged->z > score_of_chance(CONFIDENCE);
        }
    }
    return rise;
}

static struct rise rise_of_result(const struct judged_result *like,
                                  const struct comparison *comparison)
{
    FOR_EACH (result, &comparison->results.list)
        if (same_string(result->measure, like->measure) &&
            !strcmp(result->benchmark ?: "", like->benchmark ?: ""))
            return (struct rise){known_or_zero(result->delta_pct), result->low_pct > 0};
    return (struct rise){0};
}

bool clue_follow(const struct clue *clue, struct lab *lab, const char *base, const char *new,
                 struct rise *rise)
{
    AUTO(answer) answer = {0};
    struct request rules = *lab->rules;
    *rise = (struct rise){0};
    if (same_string(base, new))
        return true;
    rules.comparison.all = rules.comparison.force = true;
    rules.inclusive = clue->is_inclusive;
    rules.metric = clue->metric ?: rules.metric;
    if (!lab_compare(lab, base, new, rules, &answer))
        return false;
    const struct net *net = &answer.comparison->summary.net;
    *rise = clue->cause    ? rise_of_functions(clue, answer.comparison)
            : clue->result ? rise_of_result(clue->result, answer.comparison)
                           : (struct rise){net->all, net->low > 0};
    return true;
}
