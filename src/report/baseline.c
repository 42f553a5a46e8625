#include "report/baseline.h"

#include <inttypes.h>
#include <math.h>

struct baseline baseline_of(const struct summary *summary)
{
    return (struct baseline){true, summary->scale > 0 ? summary->scale : 1, summary->base_total,
                             summary->noise, summary->samples_per_unit};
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
    const struct noise *noise = &baseline->noise;
    buffer_printf(words, "%" PRIu64 " %.17g %.17g %.17g %.17g %.17g %.17g %d",
                  digest_of_subject(query), baseline->scale, baseline->total, baseline->rate,
                  noise->dispersion, noise->floor, noise->freedom, noise->is_sampled);
}

bool baseline_read(const struct query *query, const char *words, struct baseline *baseline)
{
    char *rest;
    if (strtoull(words, &rest, 10) != digest_of_subject(query))
        return false;
    double figures[7];
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        if (!isfinite(figures[i] = strtod(rest, &rest)) || figures[i] < 0)
            return false;
    if (*rest || !isnormal(figures[0]) || !isnormal(figures[2]))
        return false;
    *baseline = (struct baseline){true,
                                  figures[0],
                                  figures[1],
                                  {figures[3], figures[4], figures[5], figures[6] != 0},
                                  figures[2]};
    return true;
}

bool baseline_has_detail(const struct query *query)
{
    FOR_EACH (run, &query->base.list)
        if (!run->has_detail)
            return false;
    return true;
}
