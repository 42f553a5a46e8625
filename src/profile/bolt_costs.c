#include "profile/bolt_costs.h"

enum { BRANCHES, MISPREDICTS, CALLS, INSTRUCTIONS, SAMPLES, ACCESSES, METRIC_COUNT };

static const char *const metric_names[METRIC_COUNT] = {"branches",     "mispredicts", "calls",
                                                       "instructions", "samples",     "accesses"};

/* Each function's self cost in each metric. */
struct tally {
    struct profile *profile;
    int64_t (*costs)[METRIC_COUNT];
    bool measured[METRIC_COUNT];
    bool sampled;
};

static struct tally tally_new(struct profile *profile)
{
    struct tally tally = {.profile = profile,
                          .sampled = header_has_flag(&profile->header, "sample")};
    tally.costs = allocate(profile->functions.count, sizeof *tally.costs);
    return tally;
}

static void tally_free(struct tally *tally)
{
    free(tally->costs);
}

static void count(struct tally *tally, uint32_t function, int metric, int64_t amount)
{
    profile_count(tally->profile, function, &tally->costs[function][metric], amount);
    tally->measured[metric] = true;
}

static void count_branch(struct tally *tally, const struct edge *edge)
{
    count(tally, edge->key.from, BRANCHES, edge->count);
    /* Instrumentation cannot see mispredictions and writes 0: they are unknown, and the counts
     * are exact. Only a branch sampler writes anything else. */
    if (edge->mispredicts > 0) {
        count(tally, edge->key.from, MISPREDICTS, edge->mispredicts);
        tally->sampled = true;
    }
}

static int64_t total_of(const struct tally *tally, int metric)
{
    int64_t total = 0;
    for (size_t function = 1; function < tally->profile->functions.count; function++)
        profile_count(tally->profile, 0, &total, tally->costs[function][metric]);
    return total;
}

static void record(struct tally *tally, int ranking_metric)
{
    struct profile *profile = tally->profile;
    tally->measured[ranking_metric] = true;
    profile->header.metric = metric_names[ranking_metric];
    for (int metric = 0; metric < METRIC_COUNT; metric++) {
        if (!tally->measured[metric])
            continue;
        bool sampled = tally->sampled || metric == ACCESSES;
        uint32_t id = profile_metric(profile, metric_names[metric], "count",
                                     sampled ? KIND_SAMPLED : KIND_EXACT);
        /* Instructions are inferred from the branches that were seen. */
        int64_t samples = total_of(tally, metric == INSTRUCTIONS ? BRANCHES : metric);
        profile_add_total(profile, id, total_of(tally, metric), sampled ? samples : UNKNOWN);
        for (uint32_t function = 1; function < profile->functions.count; function++)
            profile_add_cost(
                profile, OF_FUNCTION,
                (struct cost){{function, id}, tally->costs[function][metric], UNKNOWN});
    }
}

void derive_fdata_costs(struct profile *profile)
{
    AUTO(tally) tally = tally_new(profile);
    FOR_EACH (block, &profile->blocks)
        count(&tally, block->key.function, SAMPLES, block->count);
    FOR_EACH (edge, &profile->edges) {
        if (edge->key.kind == EDGE_MEMORY) {
            count(&tally, edge->key.from, ACCESSES, edge->count);
        } else {
            count_branch(&tally, edge);
            count(&tally, edge->key.to, CALLS, edge->key.kind == EDGE_CALL ? edge->count : 0);
        }
    }
    int ranking = header_has_flag(&profile->header, "sample") ? SAMPLES : BRANCHES;
    record(&tally, !tally.measured[ranking] && tally.measured[ACCESSES] ? ACCESSES : ranking);
}

static int64_t multiply(struct profile *profile, uint32_t function, int64_t a, int64_t b)
{
    int64_t product;
    if (!__builtin_mul_overflow(a, b, &product))
        return product;
    profile->overflowed = true;
    profile->overflowed_function = function;
    return 0;
}

/* Whether llvm-bolt wrote the profile after it had read YAML, or fdata. */
static bool came_from_yaml(const struct header *header)
{
    return text_find(text_of(header->origin), "YAML profile reader");
}

static bool came_from_fdata(const struct header *header)
{
    return text_find(text_of(header->origin), "branch profile reader");
}

/* Counts the branches, and leaves in each block's count those that lead to it. */
static void follow_branches(struct tally *tally)
{
    struct profile *profile = tally->profile;
    FOR_EACH (block, &profile->blocks)
        block->count = 0;
    FOR_EACH (edge, &profile->edges) {
        const struct edge_key *key = &edge->key;
        tally->sampled |= edge->mispredicts > 0;
        if (key->kind != EDGE_BRANCH)
            continue;
        count_branch(tally, edge);
        struct block *target = table_find(
            &profile->blocks, (struct block_key){key->from, key->from_fid, key->to_place, 0});
        if (target)
            profile_count(profile, key->from, &target->count, edge->count);
    }
}

/*
 * A block's `exec` counts entries from outside, except in a function that --infer-stale-profile
 * worked out from older YAML, where it is the whole frequency. Nothing marks such a function, but
 * past its first block each `exec` repeats the branches that lead there.
 */
static void add_entries(struct profile *profile)
{
    bool may_be_inferred = came_from_yaml(&profile->header);
    AUTO_FREE struct evidence {
        bool repeats, falls_short;
    } *functions = allocate(profile->functions.count, sizeof *functions);
    FOR_EACH (block, &profile->blocks) {
        if (may_be_inferred && block->key.place && block->count) {
            functions[block->key.function].repeats |= block->entries == block->count;
            functions[block->key.function].falls_short |= block->entries < block->count;
        }
    }
    FOR_EACH (block, &profile->blocks) {
        struct evidence evidence = functions[block->key.function];
        if (evidence.repeats && !evidence.falls_short)
            block->count = 0;
        profile_count(profile, block->key.function, &block->count, block->entries);
    }
}

/* Fails if a function ran and yet has none: perf2bolt knows no block's length in code that BOLT has
 * rewritten, and writes 0. */
static bool count_instructions(struct tally *tally)
{
    struct profile *profile = tally->profile;
    FOR_EACH (block, &profile->blocks)
        count(tally, block->key.function, INSTRUCTIONS,
              multiply(profile, block->key.function, block->count, block->instructions));
    FOR_EACH (block, &profile->blocks)
        if (block->count && !tally->costs[block->key.function][INSTRUCTIONS])
            return false;
    return true;
}

static void derive_from_branches(struct tally *tally)
{
    FOR_EACH (shape, &tally->profile->shapes) {
        count(tally, shape->function, CALLS, shape->entries);
        count(tally, shape->function, BRANCHES, 0);
    }
    follow_branches(tally);
    add_entries(tally->profile);
    tally->measured[INSTRUCTIONS] = count_instructions(tally);
    record(tally, tally->measured[INSTRUCTIONS] ? INSTRUCTIONS : BRANCHES);
}

/* Undoes one scaling, which multiplies by 1000, divides by `divisor` and rounds down. */
static void unscale(struct profile *profile, struct block *block, int64_t divisor)
{
    enum { SCALE = 1000 };
    int64_t rest = (block->count % SCALE * divisor + SCALE - 1) / SCALE;
    block->count = multiply(profile, block->key.function, block->count / SCALE, divisor);
    profile_count(profile, block->key.function, &block->count, rest);
}

static void derive_from_samples(struct tally *tally)
{
    struct profile *profile = tally->profile;
    struct text events = text_of(profile->header.events);
    bool by_length = text_find(events, "cycles") || text_find(events, "instructions");
    /* llvm-bolt scales samples whenever it reads them: once from fdata, and again from its YAML. */
    int scalings = came_from_fdata(&profile->header) ? 1 : came_from_yaml(&profile->header) ? 2 : 0;
    FOR_EACH (block, &profile->blocks) {
        block->count = block->events;
        for (int i = 0; i < scalings; i++)
            unscale(profile, block, by_length && block->instructions ? block->instructions : 1);
        count(tally, block->key.function, SAMPLES, block->count);
    }
    record(tally, SAMPLES);
}

void derive_yaml_costs(struct profile *profile)
{
    AUTO(tally) tally = tally_new(profile);
    if (tally.sampled && !header_has_flag(&profile->header, "lbr"))
        derive_from_samples(&tally);
    else
        derive_from_branches(&tally);
}
