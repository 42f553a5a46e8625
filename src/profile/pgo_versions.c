/* What becomes of a function that has changed between the inputs of one of LLVM's profiles. */
#include "base/sort.h"
#include "profile/pgo.h"

/* LLVM keeps a random sample of this many temporal traces. */
enum { TRACES_THAT_LLVM_KEEPS = 100 };

/* The versions of one function, or of one inlined call. */
struct family {
    struct pgo_key key;
    uint32_t best;
    double kept, lost; /* the weights of its versions */
};

struct families {
    TABLE(struct family) table;
};

static void families_free(struct families *families)
{
    table_free(&families->table);
}

static bool is_version(const struct pgo_record *record)
{
    return record->key.kind == PGO_FUNCTION || record->key.kind == PGO_INLINED;
}

static struct family *family_of(struct families *families, const struct profile *profile,
                                const struct pgo_record *version, uint64_t hash)
{
    struct family family = {version->key, table_id(&profile->pgo.records, version)};
    family.key.hash = hash;
    if (version->key.kind == PGO_FUNCTION)
        family.key.discriminator =
            pgo_is_after_inlining(version) && header_has_flag(&profile->header, PGO_CS_IR);
    return table_intern(&families->table, family);
}

/* An instrumented profile can hold one version for each hash, and a sampled one only one in all. */
static bool check_versions(const struct profile *profile, struct error *error)
{
    bool is_sampled = header_has_flag(&profile->header, PGO_SAMPLED);
    AUTO(families) families = {0};
    FOR_EACH (record, &profile->pgo.records)
        if (is_version(record) &&
            family_of(&families, profile, record, is_sampled ? 0 : record->key.hash)->best !=
                table_id(&profile->pgo.records, record))
            return fail(error,
                        "function %.*s has %s; --on-conflict hottest (or newest) keeps one version "
                        "of it",
                        TEXT_BRIEF(profile_symbol(profile, record->key.function)),
                        is_sampled ? "different checksums"
                                   : "one hash, but different numbers of counters, bitmap bytes "
                                     "or value sites");
    return true;
}

/* For each version, its samples, or else the sum of its first few counters. */
static double *weigh_versions(const struct pgo *pgo, uint32_t counters)
{
    double *weights = allocate(pgo->records.count, sizeof *weights);
    FOR_EACH (record, &pgo->records) {
        if (is_version(record))
            weights[table_id(&pgo->records, record)] += (double)record->count;
        else if (record->key.kind == PGO_COUNTER && record->key.place < counters &&
                 record->key.parent)
            weights[record->key.parent - 1] += (double)record->count;
    }
    return weights;
}

static void find_best(struct families *families, const struct profile *profile,
                      enum conflict_policy policy)
{
    const struct pgo_record *records = profile->pgo.records.items;
    AUTO_FREE double *heat = weigh_versions(&profile->pgo, UINT32_MAX);
    for (uint32_t i = 0; i < profile->pgo.records.count; i++) {
        if (!is_version(&records[i]))
            continue;
        struct family *family = family_of(families, profile, &records[i], 0);
        int by_age = COMPARE(records[i].last_input, records[family->best].last_input);
        int by_heat = COMPARE(heat[i], heat[family->best]);
        if ((policy == CONFLICT_HOTTEST ? by_heat ?: by_age : by_age ?: by_heat) > 0)
            family->best = i;
    }
}

/* One build may have several functions of one name, and then all of them are the newest. */
static bool is_kept(const struct profile *profile, const struct family *family,
                    const struct pgo_record *version, enum conflict_policy policy)
{
    const struct pgo_record *best = &profile->pgo.records.items[family->best];
    return version == best ||
           (policy != CONFLICT_HOTTEST && version->last_input == best->last_input &&
            version->key.hash != best->key.hash && !header_has_flag(&profile->header, PGO_SAMPLED));
}

/* For each record, what its counts and those below it are multiplied by. 0 leaves it out. Entries
 * mean the same before and after an edit, so they are the measure where there are any. */
static double *choose_factors(const struct profile *profile, enum conflict_policy policy)
{
    const struct pgo *pgo = &profile->pgo;
    AUTO(families) families = {0};
    AUTO_FREE double *weights =
        weigh_versions(pgo, pgo_counts_entries(&profile->header) ? 1 : UINT32_MAX);
    double *factors = allocate(pgo->records.count, sizeof *factors);
    find_best(&families, profile, policy);
    for (size_t i = 0; i < pgo->records.count; i++) {
        const struct pgo_record *record = &pgo->records.items[i];
        struct family *family =
            is_version(record) ? family_of(&families, profile, record, 0) : NULL;
        factors[i] = !family || is_kept(profile, family, record, policy);
        if (family)
            *(factors[i] > 0 ? &family->kept : &family->lost) += weights[i];
    }
    for (size_t i = 0; policy == CONFLICT_ROLLING && i < pgo->records.count; i++) {
        const struct pgo_record *record = &pgo->records.items[i];
        const struct family *family =
            is_version(record) ? family_of(&families, profile, record, 0) : NULL;
        if (family && family->kept > 0)
            factors[i] *= 1 + family->lost / family->kept;
    }
    return factors;
}

static void warn_of_loss(struct profile *profile, const double *factors,
                         enum conflict_policy policy)
{
    size_t count = 0;
    uint32_t example = 0;
    for (size_t i = 0; i < profile->pgo.records.count; i++)
        if (factors[i] <= 0 && !count++)
            example = profile->pgo.records.items[i].key.function;
    if (count)
        profile_warn(profile, 0, "left out %zu %s version%s of functions, the first of %.*s%s",
                     count, policy == CONFLICT_HOTTEST ? "colder" : "older", count == 1 ? "" : "s",
                     TEXT_BRIEF(profile_symbol(profile, example)),
                     policy == CONFLICT_ROLLING ? ", and gave their weight to the newest" : "");
}

static void choose_versions(struct profile *profile, enum conflict_policy policy)
{
    struct pgo *pgo = &profile->pgo;
    AUTO_FREE double *factors = choose_factors(profile, policy);
    AUTO_FREE uint32_t *ids = allocate(pgo->records.count + 1, sizeof *ids);
    warn_of_loss(profile, factors, policy);
    for (size_t i = 0; i < pgo->records.count; i++) {
        struct pgo_record record = pgo->records.items[i];
        factors[i] *= record.key.parent ? factors[record.key.parent - 1] : 1;
        if (factors[i] <= 0)
            continue;
        /* As an addition, so that a factor of 1 is exact for any count. */
        double growth = (double)record.count * (factors[i] - 1) + 0.5;
        if (pgo_takes_weight(record.key.kind))
            profile_count(profile, record.key.function, &record.count,
                          growth < 0x1p63 ? (int64_t)growth : INT64_MAX);
        record.key.parent = ids[record.key.parent];
        vector_push(&pgo->loose, record);
        ids[i + 1] = (uint32_t)pgo->loose.count;
    }
    table_clear(&pgo->records);
    pgo_settle(profile);
}

/* A function's hash, and its shape. One function may be in many contexts, and inlined often. */
struct hashed {
    struct {
        uint64_t function, hash;
    } key;
};

static void derive_shapes(struct profile *profile)
{
    const struct pgo *pgo = &profile->pgo;
    bool counts_entries = pgo_counts_entries(&profile->header);
    bool is_sampled = header_has_flag(&profile->header, PGO_SAMPLED);
    TABLE(struct hashed) hashes = {0};
    AUTO_FREE uint32_t *fids = allocate(pgo->records.count + 1, sizeof *fids);
    table_clear(&profile->shapes);
    for (size_t i = 0; i < pgo->records.count; i++) {
        const struct pgo_record *record = &pgo->records.items[i];
        const struct pgo_key *key = &record->key;
        if (is_version(record) && (key->hash || !is_sampled)) {
            fids[i + 1] = table_intern_id(&hashes, (struct hashed){{key->function, key->hash}}) + 1;
            (void)table_intern(&profile->shapes,
                               (struct shape){fids[i + 1], key->function, key->hash});
        } else if (key->kind == PGO_COUNTER && fids[key->parent]) {
            struct shape *shape = &profile->shapes.items[fids[key->parent] - 1];
            shape->nblocks++;
            shape->entries = counts_entries && !key->place ? record->count : shape->entries;
        }
    }
    table_free(&hashes);
}

bool pgo_finish(struct profile *profile, enum conflict_policy policy, struct error *error)
{
    pgo_settle(profile);
    if (!profile->pgo.records.count)
        return true;
    if (policy != CONFLICT_REFUSE)
        choose_versions(profile, policy);
    if (profile->pgo.traces > TRACES_THAT_LLVM_KEEPS)
        profile_warn(profile, 0,
                     "kept all %u temporal traces, of which llvm-profdata keeps %d at random",
                     profile->pgo.traces, TRACES_THAT_LLVM_KEEPS);
    derive_shapes(profile);
    return check_versions(profile, error);
}
