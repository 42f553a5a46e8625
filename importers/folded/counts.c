#include "importers/folded/counts.h"

#include <math.h>

/* Takes e-05 or e+12 from the end, and returns its factor. */
static double drop_exponent(struct text *word)
{
    enum { LARGEST_EXPONENT = 99 };
    int64_t exponent;
    struct text rest = *word;
    if (!text_to_count(text_drop_while(&rest, DIGITS), &exponent) || exponent > LARGEST_EXPONENT)
        return 1;
    bool is_negative = text_drop(&rest, "e-");
    if (!is_negative && !text_drop(&rest, "e+"))
        return 1;
    *word = rest;
    return pow(10, (double)(is_negative ? -exponent : exponent));
}

bool folded_parse_count(struct text word, struct folded_count *count)
{
    if (text_only(word, DIGITS)) {
        if (!text_to_count(word, &count->whole))
            return false;
        count->value = (double)count->whole;
        return true;
    }
    double factor = drop_exponent(&word);
    text_drop(&word, ".");
    if (!text_only(word, DIGITS ".") || !report_decimal(word, &count->value))
        return false;
    *count = (struct folded_count){UNKNOWN, count->value * factor};
    return true;
}

void folded_counts_add(struct profile *profile, struct folded_counts *counts, uint32_t frame,
                       struct folded_count count)
{
    struct folded_tally *tally = table_intern(&counts->tallies, (struct folded_tally){frame});
    profile_count(profile, profile->frames.items[frame].key.function, &tally->whole, count.whole);
    tally->value += count.value;
    counts->total += count.value;
    counts->has_decimals |= count.whole == UNKNOWN;
}

/* Costs are whole numbers. The scale does not follow the number of decimals, so that the runs of
 * one script compare, and only an extreme total has another. */
static struct scale {
    double factor;
    const char *metric;
} scale_for(double total)
{
    if (total < 1e-3)
        return (struct scale){1e12, "trillionths"};
    return total < 1e12 ? (struct scale){1e6, "millionths"} : (struct scale){1, "units"};
}

void folded_counts_record(struct import *import, const struct folded_counts *counts)
{
    struct profile *profile = import->profile;
    if (!counts->has_decimals) {
        uint32_t metric = profile_metric(profile, "samples", "count", KIND_SAMPLED);
        FOR_EACH (tally, &counts->tallies)
            stack_add_cost(profile, tally->key, metric, tally->whole, tally->whole);
        return;
    }
    struct scale scale = scale_for(counts->total);
    record_begin(import, scale.metric);
    uint32_t metric = profile_metric(profile, scale.metric, "count", KIND_TIMED);
    FOR_EACH (tally, &counts->tallies)
        stack_add_cost(profile, tally->key, metric,
                       round_figure(import, tally->value * scale.factor), UNKNOWN);
}

void folded_counts_free(struct folded_counts *counts)
{
    table_free(&counts->tallies);
}
