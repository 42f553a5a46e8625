#include "profile/order.h"

#include "base/sort.h"

/* Functions have the ranks given, or else shapes have ranks by fid. */
struct order {
    const struct profile *profile;
    const uint32_t *ranks, *shape_ranks;
};

static int compare_shapes(const void *context, uint32_t a, uint32_t b)
{
    const struct profile *profile = context;
    return COMPARE(profile->shapes.items[a].key, profile->shapes.items[b].key);
}

uint32_t *order_shapes(const struct profile *profile)
{
    return sort_positions(
        (struct ordering){profile->shapes.count, profile, .compare = compare_shapes});
}

uint32_t *order_to_ranks(uint32_t *positions, size_t count)
{
    uint32_t *ranks = allocate(count, sizeof *ranks);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[positions[rank]] = rank;
    free(positions);
    return ranks;
}

static int compare_symbols(const void *context, uint32_t a, uint32_t b)
{
    const struct profile *profile = context;
    return strcmp(profile_symbol(profile, a).data, profile_symbol(profile, b).data)
               ?: COMPARE(profile->functions.items[a].key.kind,
                          profile->functions.items[b].key.kind);
}

uint32_t *order_ranks_by_symbol(const struct profile *profile)
{
    size_t count = profile->functions.count;
    return order_to_ranks(
        sort_positions((struct ordering){count, profile, .compare = compare_symbols}), count);
}

static size_t rank_of(const struct order *order, uint32_t function, uint32_t fid)
{
    if (order->ranks)
        return order->ranks[function];
    const struct shape *shape = table_find(&order->profile->shapes, fid);
    return shape ? order->shape_ranks[table_id(&order->profile->shapes, shape)] : 0;
}

static size_t block_bucket(const void *context, uint32_t block)
{
    const struct order *order = context;
    const struct block_key *key = &order->profile->blocks.items[block].key;
    return rank_of(order, key->function, key->fid);
}

static int compare_blocks(const void *context, uint32_t first, uint32_t second)
{
    const struct block *blocks = ((const struct order *)context)->profile->blocks.items;
    const struct block_key *a = &blocks[first].key, *b = &blocks[second].key;
    return COMPARE(a->fid, b->fid) ?: COMPARE(a->place, b->place) ?: COMPARE(a->span, b->span);
}

static size_t edge_bucket(const void *context, uint32_t edge)
{
    const struct order *order = context;
    const struct edge_key *key = &order->profile->edges.items[edge].key;
    return rank_of(order, key->from, key->from_fid);
}

static int compare_edges(const void *context, uint32_t first, uint32_t second)
{
    const struct order *order = context;
    const struct edge *edges = order->profile->edges.items;
    const struct edge_key *a = &edges[first].key, *b = &edges[second].key;
    return COMPARE(a->from_fid, b->from_fid)
           ?: COMPARE(a->from_place, b->from_place)
           ?: COMPARE(a->call_offset, b->call_offset)
           ?: COMPARE(a->to_fid, b->to_fid)
           ?: (order->ranks ? COMPARE(order->ranks[a->to], order->ranks[b->to]) : 0)
           ?: COMPARE(a->to_place, b->to_place)
           ?: COMPARE(a->kind, b->kind);
}

static uint32_t *sort_records(const struct profile *profile, const uint32_t *ranks,
                              struct ordering ordering)
{
    AUTO_FREE uint32_t *shape_ranks =
        ranks ? NULL : order_to_ranks(order_shapes(profile), profile->shapes.count);
    const struct order order = {profile, ranks, shape_ranks};
    ordering.context = &order;
    ordering.buckets = ranks ? profile->functions.count : profile->shapes.count + 1;
    return sort_positions(ordering);
}

uint32_t *order_blocks(const struct profile *profile, const uint32_t *ranks)
{
    return sort_records(profile, ranks,
                        (struct ordering){profile->blocks.count, .bucket = block_bucket,
                                          .compare = compare_blocks});
}

uint32_t *order_edges(const struct profile *profile, const uint32_t *ranks)
{
    return sort_records(
        profile, ranks,
        (struct ordering){profile->edges.count, .bucket = edge_bucket, .compare = compare_edges});
}

static size_t edge_bucket_by_kind(const void *context, uint32_t edge)
{
    const struct order *order = context;
    const struct edge_key *key = &order->profile->edges.items[edge].key;
    return key->kind * order->profile->functions.count + order->ranks[key->from];
}

uint32_t *order_edges_by_kind(const struct profile *profile, const uint32_t *ranks)
{
    const struct order order = {profile, ranks};
    return sort_positions((struct ordering){profile->edges.count, &order, edge_bucket_by_kind,
                                            EDGE_KINDS * profile->functions.count, compare_edges});
}
