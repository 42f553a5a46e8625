#include "profile/call_sites.h"

#include "base/sort.h"

/* A call instruction. Its fids are those of the sum. */
struct site {
    struct site_key {
        uint32_t fid, block, offset;
    } key;
    uint32_t callee; /* 0 if it is unknown, or if there are several */
};

/* The sites of one block, which lie together in the order of their offsets. */
struct stretch {
    struct stretch_key {
        uint32_t fid, block;
    } key;
    uint32_t first, count;
};

struct site_map {
    TABLE(struct site) sites;
    TABLE(struct stretch) stretches;
};

struct listed_fid {
    uint32_t key;
};

struct matching {
    const struct profile *sum, *part;
    const struct renumbering *renumbering;
    struct site_map newer, older;
    TABLE(struct listed_fid) in_part; /* functions that the part has an entry for */
    TABLE(struct listed_fid) shifted; /* functions in which some block starts elsewhere */
};

static void matching_free(struct matching *self)
{
    table_free(&self->newer.sites);
    table_free(&self->newer.stretches);
    table_free(&self->older.sites);
    table_free(&self->older.stretches);
    table_free(&self->in_part);
    table_free(&self->shifted);
}

static int by_site(const void *context, uint32_t a, uint32_t b)
{
    const struct edge *edges = context;
    const struct edge_key *one = &edges[a].key, *other = &edges[b].key;
    return COMPARE(one->from_fid, other->from_fid)
               ?: COMPARE(one->from_place, other->from_place)
                      ?: COMPARE(one->call_offset, other->call_offset);
}

/* False if the edge is not a call that goes into the sum. */
static bool site_of(const struct edge *edge, const struct renumbering *renumbering,
                    struct site *site)
{
    struct fate caller = renumbering_fate(renumbering, edge->key.from_fid);
    *site = (struct site){{caller.fid, (uint32_t)edge->key.from_place, edge->key.call_offset},
                          renumbering_fate(renumbering, edge->key.to_fid).fid};
    return edge->key.kind == EDGE_CALL && caller.kept;
}

static void map_sites(struct site_map *map, const struct profile *profile,
                      const struct renumbering *renumbering)
{
    AUTO_FREE uint32_t *order = sort_positions(
        (struct ordering){profile->edges.count, profile->edges.items, .compare = by_site});
    for (size_t i = 0; i < profile->edges.count; i++) {
        struct site site;
        if (!site_of(&profile->edges.items[order[i]], renumbering, &site))
            continue;
        uint32_t id = table_intern_id(&map->sites, site);
        if (map->sites.items[id].callee != site.callee)
            map->sites.items[id].callee = 0;
        struct stretch *stretch =
            table_intern(&map->stretches, (struct stretch){{site.key.fid, site.key.block}, id, 0});
        stretch->count = id + 1 - stretch->first;
    }
}

/* The low 16 bits of a block's hash are its offset in the function. */
static void find_shifted_functions(struct matching *self)
{
    FOR_EACH (block, &self->part->blocks) {
        struct fate fate = renumbering_fate(self->renumbering, block->key.fid);
        const struct shape *shape = fate.kept ? table_find(&self->sum->shapes, fate.fid) : NULL;
        if (!shape)
            continue;
        const struct block *newer = table_find(
            &self->sum->blocks, (struct block_key){shape->function, fate.fid, block->key.place, 0});
        if (newer && (uint16_t)newer->hash != (uint16_t)block->hash)
            (void)table_intern(&self->shifted, (struct listed_fid){fate.fid});
    }
}

/* The site that is as far down its block, if both builds list as many there and the callees do not
 * differ. Otherwise the one at the same offset, or NULL. */
static const struct site *find_counterpart(const struct matching *self, struct site_key key)
{
    struct stretch_key block = {key.fid, key.block};
    const struct stretch *newer = table_find(&self->newer.stretches, block),
                         *older = table_find(&self->older.stretches, block);
    if (newer && newer->count == older->count) {
        const struct site *site = table_find(&self->older.sites, key);
        uint32_t rank = table_id(&self->older.sites, site) - older->first;
        const struct site *peer = &self->newer.sites.items[newer->first + rank];
        if (!site->callee || !peer->callee || site->callee == peer->callee)
            return peer;
    }
    return table_find(&self->newer.sites, key);
}

static struct call_fate match_call(const struct matching *self, struct site call)
{
    const struct site *site = find_counterpart(self, call.key);
    if (!site)
        return (struct call_fate){call.key.offset, call.callee,
                                  !table_find(&self->shifted, call.key.fid)};
    /* Each build has a callee here that the other lacks: it was renamed, or it is a PLT stub. */
    bool is_replaced = !call.callee && !table_find(&self->in_part, site->callee);
    return (struct call_fate){site->key.offset, is_replaced ? site->callee : call.callee, true};
}

struct call_fate *call_sites_match(const struct profile *sum, const struct profile *part,
                                   const struct renumbering *renumbering)
{
    AUTO(matching) self = {.sum = sum, .part = part, .renumbering = renumbering};
    map_sites(&self.newer, sum, NULL);
    map_sites(&self.older, part, renumbering);
    find_shifted_functions(&self);
    FOR_EACH (fate, &renumbering->fates)
        (void)table_intern(&self.in_part, (struct listed_fid){fate->fid});

    struct call_fate *fates = allocate(part->edges.count, sizeof *fates);
    for (size_t i = 0; i < part->edges.count; i++) {
        struct site call;
        fates[i] = site_of(&part->edges.items[i], renumbering, &call)
                       ? match_call(&self, call)
                       : (struct call_fate){call.key.offset, call.callee, true};
    }
    return fates;
}
