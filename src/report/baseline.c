#include "report/baseline.h"

#include "compare/comparing.h"
#include "compare/gate.h"

#include <inttypes.h>
#include <math.h>

struct baseline baseline_of(struct comparison *comparison)
{
    double scale = comparison->summary.scale;
    return (struct baseline){true, scale > 0 ? scale : 1, comparison->summary.base_total,
                             rows_take(&comparison->renames)};
}

bool baseline_find(struct query *query, struct baseline *baseline)
{
    struct compare_options rules = gate_rules(query);
    AUTO(comparison) comparison = {0};
    if (!query->base.list.count)
        return true;
    if (!query_compare(query, &query->base, &query->runs, &rules, &comparison))
        return false;
    *baseline = baseline_of(&comparison);
    return true;
}

void baseline_free(struct baseline *baseline)
{
    rows_free(&baseline->renames);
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
    for (size_t row = 0; row < rows_count(&baseline->renames); row++)
        buffer_printf(words, " %" PRId64 " %" PRId64,
                      rows_integer(&baseline->renames, row, "old_key"),
                      rows_integer(&baseline->renames, row, "new_key"));
}

bool baseline_read(const struct query *query, const char *words, struct baseline *baseline)
{
    AUTO(rows) renames = {0};
    char *rest;
    if (strtoull(words, &rest, 10) != digest_of_subject(query))
        return false;
    double scale = strtod(rest, &rest), total = strtod(rest, &rest);
    rows_add_columns(&renames, "old_key new_key");
    while (*rest) {
        char *second;
        int64_t old_key = strtoll(rest, &second, 10), new_key = strtoll(second, &rest, 10);
        if (rest == second)
            return false;
        rows_add_row(&renames, (struct value[]){value_integer(old_key), value_integer(new_key)});
    }
    if (!isnormal(scale) || scale < 0 || !isfinite(total))
        return false;
    *baseline = (struct baseline){true, scale, total, rows_take(&renames)};
    return true;
}

bool baseline_has_detail(const struct query *query)
{
    FOR_EACH (run, &query->base.list)
        if (!run->has_detail)
            return false;
    return true;
}
