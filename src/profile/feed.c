#include "profile/feed.h"

#include "profile/add.h"

struct profile *feed_begin(struct feed *feed, const struct header *header)
{
    if (!feed->profile) {
        feed->profile = profile_new();
        vector_push(&feed->functions, 0);
    }
    feed->profile->header = header_copy(header, &feed->profile->arena);
    return feed->profile;
}

static uint32_t copy_function(struct profile *sum, const struct profile *part, uint32_t function)
{
    struct function_key key = part->functions.items[function].key;
    key.symbol = profile_intern(sum, profile_symbol(part, function));
    return profile_function(sum, key);
}

static void rename_ends(const struct feed *feed, struct edge *edges, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        edges[i].key.from = feed->functions.items[edges[i].key.from];
        edges[i].key.to = feed->functions.items[edges[i].key.to];
    }
}

static void move_records(struct feed *feed, struct profile *sum)
{
    struct profile *part = feed->profile;
    for (uint32_t function = (uint32_t)feed->functions.count; function < part->functions.count;
         function++)
        vector_push(&feed->functions, copy_function(sum, part, function));
    FOR_EACH (block, &part->blocks) {
        block->key.function = feed->functions.items[block->key.function];
        profile_add_block(sum, *block);
    }
    rename_ends(feed, part->edges.items, part->edges.count);
    rename_ends(feed, part->loose_edges.items, part->loose_edges.count);
    profile_add_edges(sum, part->edges.items, part->edges.count);
    profile_add_edges(sum, part->loose_edges.items, part->loose_edges.count);
    table_clear(&part->blocks);
    table_clear(&part->edges);
    part->loose_edges.count = 0;
}

bool feed_pass_on(struct feed *feed, struct sum *sum, const char *path, struct error *error)
{
    struct profile *part = feed->profile;
    bool has_records = part->blocks.count || part->edges.count || part->loose_edges.count;

    /* The header and the warnings go the usual way, with all its checks. A function goes with them
     * if there are records, because the header of an empty profile does not count. */
    struct profile *envoy = profile_new();
    envoy->header = header_copy(&part->header, &envoy->arena);
    profile_add_warnings(envoy, part);
    part->warnings.count = 0;
    if (has_records)
        copy_function(envoy, part, 1);
    if (!sum_add(sum, envoy, path, error))
        return false;
    if (has_records)
        move_records(feed, *vector_last(&sum->builds));
    return profile_check(*vector_last(&sum->builds), error);
}

void feed_free(struct feed *feed)
{
    profile_delete(feed->profile);
    free(feed->functions.items);
}
