#include "profile/rescale.h"

#include <sys/param.h>

/* A weight passes down one call in each round. Only a cycle of new functions needs more. */
enum { MOST_ROUNDS = 64 };

static uint32_t position_of(const struct usage *usage, uint32_t fid)
{
    return table_id(&usage->functions, table_find(&usage->functions, fid));
}

/* Entries mean the same before and after an edit, so they are the measure where there are any.
 * Plain samples do not count them. */
static double factor_for_edit(const struct use *use, bool is_sampled)
{
    if (!is_sampled && use->kept.entries > 0 && use->lost.entries > 0)
        return 1 + use->lost.entries / use->kept.entries;
    return use->kept.heat > 0 ? 1 + use->lost.heat / use->kept.heat : 1;
}

/* Code that was moved out of its callers, or renamed, has no past of its own. It grows by the calls
 * that the sum makes to it beyond those that were measured. */
static double factor_for_calls(const struct use *use, double calls)
{
    double entries =
        MAX(use->kept.entries + use->lost.entries - use->calls_from_itself, use->calls_from_others);
    if (use->is_in_every_build || entries <= 0 || calls <= use->calls_from_others)
        return 1;
    return 1 + (calls - use->calls_from_others) / entries;
}

/* For each function, how often others call it once they are scaled. */
static double *count_calls(const struct profile *sum, const struct usage *usage,
                           const double *factors)
{
    double *calls = allocate(usage->functions.count, sizeof *calls);
    FOR_EACH (edge, &sum->edges) {
        const struct edge_key *key = &edge->key;
        if (key->kind != EDGE_CALL || key->to_fid == key->from_fid)
            continue;
        const struct use *callee = table_find(&usage->functions, key->to_fid);
        if (callee)
            calls[table_id(&usage->functions, callee)] +=
                (double)edge->count * factors[position_of(usage, key->from_fid)];
    }
    return calls;
}

static double *choose_factors(const struct profile *sum, const struct usage *usage)
{
    const double tolerance = 1e-9;
    bool is_sampled = header_has_flag(&sum->header, "sample"), has_grown = true;
    double *factors = allocate(usage->functions.count, sizeof *factors);
    for (size_t i = 0; i < usage->functions.count; i++)
        factors[i] = factor_for_edit(&usage->functions.items[i], is_sampled);
    for (int round = 0; has_grown && round < MOST_ROUNDS; round++) {
        AUTO_FREE double *calls = count_calls(sum, usage, factors);
        has_grown = false;
        for (size_t i = 0; i < usage->functions.count; i++) {
            const struct use *use = &usage->functions.items[i];
            double factor = factor_for_edit(use, is_sampled) * factor_for_calls(use, calls[i]);
            if (factor > factors[i] * (1 + tolerance)) {
                factors[i] = factor;
                has_grown = true;
            }
        }
    }
    return factors;
}

/* As an addition, so that a factor of 1 is exact for any count, and an overflow is noted. */
static void grow(struct profile *sum, uint32_t function, int64_t *figure, double factor)
{
    if (*figure <= 0)
        return;
    double growth = (double)*figure * (factor - 1) + 0.5;
    profile_count(sum, function, figure, growth < 0x1p63 ? (int64_t)growth : INT64_MAX);
}

void rescale(struct profile *sum, const struct usage *usage)
{
    AUTO_FREE double *factors = choose_factors(sum, usage);
    FOR_EACH (shape, &sum->shapes) {
        double factor = factors[position_of(usage, shape->key)];
        grow(sum, shape->function, &shape->entries, factor);
        grow(sum, shape->function, &shape->external_entries, factor);
    }
    FOR_EACH (block, &sum->blocks) {
        double factor = factors[position_of(usage, block->key.fid)];
        grow(sum, block->key.function, &block->count, factor);
        grow(sum, block->key.function, &block->entries, factor);
        grow(sum, block->key.function, &block->events, factor);
    }
    FOR_EACH (edge, &sum->edges) {
        double factor = factors[position_of(usage, edge->key.from_fid)];
        grow(sum, edge->key.from, &edge->count, factor);
        grow(sum, edge->key.from, &edge->mispredicts, factor);
    }
}
