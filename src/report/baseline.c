#include "report/baseline.h"

#include "compare/comparing.h"
#include "compare/gate.h"

#include <inttypes.h>
#include <math.h>

struct baseline baseline_of(const struct summary *summary)
{
    return (struct baseline){true, summary->scale > 0 ? summary->scale : 1, summary->base_total};
}

bool baseline_find(struct query *query, struct baseline *baseline)
{
    struct compare_options rules = gate_rules(query);
    AUTO(comparison) comparison = {0};
    if (!query->base.list.count)
        return true;
    if (!query_compare(query, &query->base, &query->runs, &rules, &comparison))
        return false;
    *baseline = baseline_of(&comparison.summary);
    return true;
}

static uint64_t digest_of_subject(const struct query *query)
{
    AUTO(buffer) subject = {0};
    FOR_EACH (run, &query->base.list)
        buffer_printf(&subject, "%" PRId64 " ", run->id);
    FOR_EACH (run, &query->runs.list)
        buffer_printf(&subject, "+%" PRId64 " ", run->id);
    buffer_add(&subject, query->metric);
    return text_digest(buffer_text(&subject));
}

void baseline_write(const struct query *query, const struct baseline *baseline,
                    struct buffer *words)
{
    buffer_printf(words, "%" PRIu64 " %.17g %.17g", digest_of_subject(query), baseline->scale,
                  baseline->total);
}

bool baseline_read(const struct query *query, const char *words, struct baseline *baseline)
{
    char *rest;
    if (strtoull(words, &rest, 10) != digest_of_subject(query))
        return false;
    double scale = strtod(rest, &rest), total = strtod(rest, &rest);
    if (*rest || !isnormal(scale) || scale < 0 || !isfinite(total))
        return false;
    *baseline = (struct baseline){true, scale, total};
    return true;
}

bool baseline_has_detail(const struct query *query)
{
    FOR_EACH (run, &query->base.list)
        if (!run->has_detail)
            return false;
    return true;
}
