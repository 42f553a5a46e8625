#include "importers/bolt/costs.h"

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

static void derive_from_branches(struct tally *tally)
{
    struct profile *profile = tally->profile;
    FOR_EACH (block, &profile->blocks)
        block->count = block->entries;
    FOR_EACH (shape, &profile->shapes) {
        count(tally, shape->function, CALLS, shape->entries);
        count(tally, shape->function, BRANCHES, 0);
    }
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
    FOR_EACH (block, &profile->blocks) {
        int64_t instructions;
        if (__builtin_mul_overflow(block->count, block->instructions, &instructions)) {
            profile->overflowed = true;
            profile->overflowed_function = block->key.function;
            return;
        }
        count(tally, block->key.function, INSTRUCTIONS, instructions);
    }
}

void derive_yaml_costs(struct profile *profile)
{
    AUTO(tally) tally = tally_new(profile);
    if (!tally.sampled || header_has_flag(&profile->header, "lbr")) {
        derive_from_branches(&tally);
        record(&tally, INSTRUCTIONS);
        return;
    }
    FOR_EACH (block, &profile->blocks) {
        block->count = block->events;
        count(&tally, block->key.function, SAMPLES, block->events);
    }
    record(&tally, SAMPLES);
}
