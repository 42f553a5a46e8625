#include "profile/reconcile.h"

#include "profile/add.h"
#include "profile/call_sites.h"
#include "profile/conflict.h"
#include "profile/order.h"
#include "profile/rescale.h"
#include "profile/symbol.h"

struct build {
    const struct profile *profile;
    struct renumbering renumbering;
};

/* One build's account of one function. */
struct version {
    struct build *build;
    const struct shape *shape;
    double heat; /* the sum of all its counts */
    struct version *older;
};

/* One function through the builds. */
struct lineage {
    struct lineage_key {
        uint64_t name, twin; /* functions of one name in one build are twins 0, 1... */
    } key;
    struct version *newest, *oldest;
};

struct taken_fid {
    uint32_t key;
};

/* The counts that met one end, and the functions that they belong to. */
struct portion {
    double heat, most;
    size_t functions;
    struct text example; /* the function with the most */
};

struct reconciliation {
    enum conflict_policy policy;
    struct build *builds; /* newest first */
    size_t build_count;
    TABLE(struct lineage) lineages;
    TABLE(struct taken_fid) taken;
    uint32_t spare_fid;
    struct usage usage;
    double heat;
    struct portion rescaled, dropped;
    struct arena arena;
};

static void reconciliation_free(struct reconciliation *self)
{
    for (size_t i = 0; i < self->build_count; i++)
        table_free(&self->builds[i].renumbering.fates);
    table_free(&self->usage.functions);
    table_free(&self->lineages);
    table_free(&self->taken);
    arena_free(&self->arena);
}

/* One for each of the build's shapes, in their order. */
static struct version *describe_versions(struct reconciliation *self, struct build *build)
{
    const struct profile *profile = build->profile;
    struct version *versions =
        arena_allocate(&self->arena, profile->shapes.count * sizeof *versions);
    FOR_EACH (shape, &profile->shapes)
        versions[table_id(&profile->shapes, shape)] =
            (struct version){.build = build, .shape = shape, .heat = (double)shape->entries};

    FOR_EACH (block, &profile->blocks)
        versions[table_id(&profile->shapes, table_find(&profile->shapes, block->key.fid))].heat +=
            (double)block->events;
    FOR_EACH (edge, &profile->edges)
        versions[table_id(&profile->shapes, table_find(&profile->shapes, edge->key.from_fid))]
            .heat += (double)edge->count;
    return versions;
}

/* The hashes of blocks have no say: they cover addresses, and change whenever other code moves. */
static bool same_shape(const struct version *a, const struct version *b)
{
    return !shape_mismatch(a->shape, b->shape);
}

/* Joins the first lineage of its name that its build has not joined, and that has its shape if
 * that is demanded. Without that demand, starts one if there is none. */
static bool join_lineage(struct reconciliation *self, struct version *version, bool by_shape)
{
    struct text symbol = profile_symbol(version->build->profile, version->shape->function);
    struct lineage_key key = {symbol_function_key(symbol), 0};
    for (struct lineage *lineage; (lineage = table_find(&self->lineages, key)); key.twin++) {
        if (lineage->oldest->build != version->build &&
            (!by_shape || same_shape(lineage->newest, version))) {
            lineage->oldest = lineage->oldest->older = version;
            return true;
        }
    }
    if (!by_shape)
        (void)table_intern(&self->lineages, (struct lineage){key, version, version});
    return !by_shape;
}

static void trace_lineages(struct reconciliation *self, struct build *build)
{
    const struct profile *profile = build->profile;
    struct version *versions = describe_versions(self, build);
    AUTO_FREE uint32_t *order = order_shapes(profile);
    AUTO_FREE bool *joined = allocate(profile->shapes.count, sizeof *joined);
    for (size_t i = 0; i < profile->shapes.count; i++)
        joined[i] = join_lineage(self, &versions[order[i]], true);
    for (size_t i = 0; i < profile->shapes.count; i++)
        if (!joined[i])
            join_lineage(self, &versions[order[i]], false);
}

static bool take_fid(struct reconciliation *self, uint32_t fid)
{
    size_t count = self->taken.count;
    (void)table_intern(&self->taken, (struct taken_fid){fid});
    return self->taken.count > count;
}

/* A fid that the newest binary uses, if only for a callee without an entry, is not handed out. */
static void reserve_fids(struct reconciliation *self, const struct profile *profile)
{
    FOR_EACH (shape, &profile->shapes)
        take_fid(self, shape->key);
    FOR_EACH (edge, &profile->edges)
        take_fid(self, edge->key.to_fid);
}

static uint32_t choose_fid(struct reconciliation *self, const struct lineage *lineage)
{
    for (const struct version *version = lineage->newest; version; version = version->older)
        if (version->build->renumbering.same_binary)
            return version->shape->key;
    if (take_fid(self, lineage->newest->shape->key))
        return lineage->newest->shape->key;
    while (!take_fid(self, ++self->spare_fid))
        continue;
    return self->spare_fid;
}

/* NULL if the function is to be left out altogether. */
static const struct version *choose_version(const struct reconciliation *self,
                                            const struct lineage *lineage)
{
    bool hottest = self->policy == CONFLICT_HOTTEST;
    const struct version *best = NULL;
    double best_heat = -1;
    for (const struct version *version = lineage->newest; version; version = version->older) {
        if (!hottest && version->build->renumbering.same_binary)
            return version;
        double heat = 0;
        for (const struct version *other = lineage->newest; other; other = other->older)
            heat += hottest && same_shape(version, other) ? other->heat : 0;
        if (hottest && heat > best_heat) {
            best = version;
            best_heat = heat;
        }
    }
    return best;
}

static void portion_add(struct portion *portion, const struct version *version, double heat)
{
    portion->heat += heat;
    if (!portion->functions++ || heat > portion->most) {
        portion->most = heat;
        portion->example = profile_symbol(version->build->profile, version->shape->function);
    }
}

static void decide(struct reconciliation *self, const struct lineage *lineage)
{
    const struct version *chosen = choose_version(self, lineage);
    struct use use = {.key = chosen ? choose_fid(self, lineage) : 0};
    size_t builds = 0;
    bool all_kept = true;
    for (const struct version *version = lineage->newest; version; version = version->older) {
        bool kept = chosen && same_shape(chosen, version);
        (void)table_intern(&version->build->renumbering.fates,
                           (struct fate){version->shape->key, use.key, kept});
        struct weight *weight = kept ? &use.kept : &use.lost;
        weight->entries += (double)version->shape->entries;
        weight->heat += version->heat;
        all_kept &= kept;
        builds++;
    }
    use.is_in_every_build = builds == self->build_count;
    if (chosen)
        (void)table_intern(&self->usage.functions, use);
    self->heat += use.kept.heat + use.lost.heat;
    bool is_rescaled = self->policy == CONFLICT_ROLLING && use.kept.heat > 0;
    if (!all_kept)
        portion_add(is_rescaled ? &self->rescaled : &self->dropped, lineage->newest, use.lost.heat);
}

/* Whether a fid means the same in both: so a build id says, and no function contradicts it. */
static bool same_binary(const struct profile *a, const struct profile *b)
{
    const char *id = header_build_id(&a->header);
    if (!id || !same_string(id, header_build_id(&b->header)))
        return false;
    FOR_EACH (shape, &a->shapes) {
        const struct shape *other = table_find(&b->shapes, shape->key);
        if (other && !symbol_same_function(profile_symbol(a, shape->function),
                                           profile_symbol(b, other->function)))
            return false;
    }
    return true;
}

static void count_measured_calls(struct reconciliation *self, const struct build *build)
{
    FOR_EACH (edge, &build->profile->edges) {
        if (edge->key.kind != EDGE_CALL)
            continue;
        struct use *callee = table_find(
            &self->usage.functions, renumbering_fate(&build->renumbering, edge->key.to_fid).fid);
        if (callee && edge->key.to_fid == edge->key.from_fid)
            callee->calls_from_itself += (double)edge->count;
        else if (callee)
            callee->calls_from_others += (double)edge->count;
    }
}

static void add_build(struct reconciliation *self, struct profile *result,
                      const struct build *build)
{
    struct profile part = *build->profile;
    struct renumbering renumbering = build->renumbering;
    /* That builds differ is the point here, and no cause for a warning. */
    part.header.build_id = part.header.binary = NULL;
    /* Pseudo probes describe one binary, down to what was inlined where. */
    if (!renumbering.same_binary && self->policy != CONFLICT_HOTTEST)
        part.probes.count = 0;
    AUTO_FREE struct call_fate *calls =
        renumbering.same_binary ? NULL : call_sites_match(result, &part, &renumbering);
    renumbering.calls = calls;
    profile_add(result, &part, &renumbering);
    for (size_t i = 0; calls && i < part.edges.count; i++)
        self->dropped.heat += calls[i].kept ? 0 : (double)part.edges.items[i].count;
}

static const char *share_of(struct reconciliation *self, double heat)
{
    double percent = self->heat > 0 ? 100 * heat / self->heat : 0;
    return percent > 0 && percent < 0.01 ? "less than 0.01%"
                                         : arena_printf(&self->arena, "%.3g%%", percent);
}

static void warn_of_loss(struct reconciliation *self, struct profile *result)
{
    const struct portion *dropped = &self->dropped;
    if (dropped->functions)
        profile_warn(result, 0,
                     "left out %s of the counts of blocks and edges, from %zu of %zu functions "
                     "whose shape is not the %s; most from %.*s",
                     share_of(self, dropped->heat), dropped->functions, self->lineages.count,
                     conflict_policy_names[self->policy], TEXT_BRIEF(dropped->example));
    else if (dropped->heat > 0)
        profile_warn(result, 0,
                     "left out %s of the counts of blocks and edges, from calls that have moved",
                     share_of(self, dropped->heat));
}

static const char *describe(struct reconciliation *self, const struct portion *portion,
                            const char *state)
{
    const char *share = share_of(self, portion->heat);
    if (!portion->functions)
        return share;
    return arena_printf(&self->arena, "%s (%zu %s function%s, most from %.*s)", share,
                        portion->functions, state, portion->functions == 1 ? "" : "s",
                        TEXT_BRIEF(portion->example));
}

static void account_for_counts(struct reconciliation *self, struct profile *result)
{
    profile_warn(
        result, 0, "of the counts of %zu builds, added %s, rescaled %s and dropped %s",
        self->build_count, share_of(self, self->heat - self->rescaled.heat - self->dropped.heat),
        describe(self, &self->rescaled, "edited"), describe(self, &self->dropped, "missing"));
}

struct profile *reconcile(struct profile *const *builds, size_t count, enum conflict_policy policy)
{
    AUTO(reconciliation) self = {.policy = policy, .build_count = count};
    const struct profile *newest = builds[count - 1];
    self.builds = arena_allocate(&self.arena, count * sizeof *self.builds);
    for (size_t i = 0; i < count; i++) {
        struct build *build = &self.builds[i];
        build->profile = builds[count - 1 - i];
        build->renumbering.same_binary = true;
        for (const struct build *newer = self.builds; newer < build; newer++)
            if (newer->renumbering.same_binary && !same_binary(newer->profile, build->profile))
                build->renumbering.same_binary = false;
        if (build->renumbering.same_binary)
            reserve_fids(&self, build->profile);
        trace_lineages(&self, build);
    }
    FOR_EACH (lineage, &self.lineages)
        decide(&self, lineage);

    struct profile *result = profile_new();
    result->header = header_copy(&newest->header, &result->arena);
    for (size_t i = 0; i < count; i++)
        add_build(&self, result, &self.builds[i]);
    if (policy != CONFLICT_ROLLING) {
        warn_of_loss(&self, result);
        return result;
    }
    for (size_t i = 0; i < count; i++)
        count_measured_calls(&self, &self.builds[i]);
    rescale(result, &self.usage);
    account_for_counts(&self, result);
    return result;
}
