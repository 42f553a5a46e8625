#include "profile/reconcile.h"

#include "profile/add.h"
#include "profile/conflict.h"
#include "profile/order.h"
#include "profile/symbol.h"

struct build {
    const struct profile *profile;
    uint32_t *block_order;
    struct renumbering renumbering;
};

/* One build's account of one function. */
struct version {
    struct build *build;
    const struct shape *shape;
    const uint32_t *blocks; /* a stretch of the build's block order */
    size_t block_count;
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

struct reconciliation {
    bool hottest;
    struct build *builds; /* newest first */
    size_t build_count;
    TABLE(struct lineage) lineages;
    TABLE(struct taken_fid) taken;
    uint32_t spare_fid;
    double heat, heat_left_out, hottest_left_out;
    size_t functions_left_out;
    struct text example; /* the function that lost most */
    struct arena arena;
};

static void reconciliation_free(struct reconciliation *self)
{
    for (size_t i = 0; i < self->build_count; i++) {
        free(self->builds[i].block_order);
        table_free(&self->builds[i].renumbering.fates);
    }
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

    build->block_order = order_blocks(profile, NULL);
    for (size_t i = 0; i < profile->blocks.count; i++) {
        const struct block *block = &profile->blocks.items[build->block_order[i]];
        struct version *version =
            &versions[table_id(&profile->shapes, table_find(&profile->shapes, block->key.fid))];
        if (!version->block_count++)
            version->blocks = &build->block_order[i];
        version->heat += (double)block->events;
    }
    FOR_EACH (edge, &profile->edges)
        versions[table_id(&profile->shapes, table_find(&profile->shapes, edge->key.from_fid))]
            .heat += (double)edge->count;
    return versions;
}

static bool same_shape(const struct version *a, const struct version *b)
{
    if (shape_mismatch(a->shape, b->shape))
        return false;
    for (size_t i = 0, j = 0; i < a->block_count && j < b->block_count;) {
        const struct block *one = &a->build->profile->blocks.items[a->blocks[i]];
        const struct block *other = &b->build->profile->blocks.items[b->blocks[j]];
        if (one->key.place == other->key.place && block_mismatch(one, other))
            return false;
        i += one->key.place <= other->key.place;
        j += one->key.place >= other->key.place;
    }
    return true;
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
    const struct version *best = NULL;
    double best_heat = -1;
    for (const struct version *version = lineage->newest; version; version = version->older) {
        if (!self->hottest && version->build->renumbering.same_binary)
            return version;
        double heat = 0;
        for (const struct version *other = lineage->newest; other; other = other->older)
            heat += self->hottest && same_shape(version, other) ? other->heat : 0;
        if (self->hottest && heat > best_heat) {
            best = version;
            best_heat = heat;
        }
    }
    return best;
}

static void decide(struct reconciliation *self, const struct lineage *lineage)
{
    const struct version *chosen = choose_version(self, lineage);
    uint32_t fid = chosen ? choose_fid(self, lineage) : 0;
    double left_out = 0;
    bool all_kept = true;
    for (const struct version *version = lineage->newest; version; version = version->older) {
        bool kept = chosen && same_shape(chosen, version);
        (void)table_intern(&version->build->renumbering.fates,
                           (struct fate){version->shape->key, fid, kept});
        self->heat += version->heat;
        left_out += kept ? 0 : version->heat;
        all_kept &= kept;
    }
    if (all_kept)
        return;
    self->heat_left_out += left_out;
    if (!self->functions_left_out++ || left_out > self->hottest_left_out) {
        self->hottest_left_out = left_out;
        self->example =
            profile_symbol(lineage->newest->build->profile, lineage->newest->shape->function);
    }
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

static void warn_of_loss(struct reconciliation *self, struct profile *result)
{
    double percent = self->heat > 0 ? 100 * self->heat_left_out / self->heat : 0;
    const char *share =
        percent < 0.01 ? "less than 0.01" : arena_printf(&self->arena, "%.3g", percent);
    profile_warn(result, 0,
                 "left out %s%% of the counts of blocks and edges, from %zu of %zu functions whose "
                 "shape is not the %s; most from %.*s",
                 share, self->functions_left_out, self->lineages.count,
                 self->hottest ? "hottest" : "newest", TEXT_BRIEF(self->example));
}

struct profile *reconcile(struct profile *const *builds, size_t count, bool hottest)
{
    AUTO(reconciliation) self = {.hottest = hottest, .build_count = count};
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
    for (size_t i = 0; i < count; i++) {
        /* That builds differ is the point here, and no cause for a warning. */
        struct profile part = *self.builds[i].profile;
        part.header.build_id = part.header.binary = NULL;
        profile_add(result, &part, &self.builds[i].renumbering);
    }
    if (self.functions_left_out)
        warn_of_loss(&self, result);
    return result;
}
