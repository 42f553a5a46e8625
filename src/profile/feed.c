#include "profile/feed.h"

struct profile *feed_begin(struct feed *feed, const struct header *header)
{
    if (!feed->profile) {
        feed->profile = profile_new();
        vector_push(&feed->functions, 0);
    }
    feed->sightings.count = 0;
    feed->profile->header = header_copy(header, &feed->profile->arena);
    return feed->profile;
}

static uint32_t copy_function(struct profile *sum, const struct profile *part, uint32_t function)
{
    struct function_key key = part->functions.items[function].key;
    key.symbol = profile_intern(sum, profile_symbol(part, function));
    return profile_function(sum, key);
}

static void rename_ends(const struct feed *feed, struct edge_key *edge)
{
    edge->from = feed->functions.items[edge->from];
    edge->to = feed->functions.items[edge->to];
}

static void move_edges(const struct feed *feed, struct profile *sum, struct edge *edges,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        rename_ends(feed, &edges[i].key);
    profile_add_edges(sum, edges, count);
}

static void move_lessons(struct feed *feed, struct profile *sum)
{
    FOR_EACH (lesson, &feed->lessons)
        rename_ends(feed, &lesson->edge);
    if (feed->lessons.count)
        memo_learn(feed->memo, sum, feed->lessons.items, feed->lessons.count);
    feed->lessons.count = 0;
}

static void add_repeats(const struct sighting *sightings, size_t count, struct profile *sum)
{
    for (size_t i = 0; i < count; i++) {
        if (i + TABLE_LOOK_AHEAD < count && sightings[i + TABLE_LOOK_AHEAD].spelling.number)
            __builtin_prefetch(
                &sum->edges.items[sightings[i + TABLE_LOOK_AHEAD].spelling.number - 1].count);
        if (!sightings[i].spelling.number)
            continue;
        struct edge *edge = &sum->edges.items[sightings[i].spelling.number - 1];
        profile_count(sum, edge->key.from, &edge->count, sightings[i].count);
        profile_count(sum, edge->key.from, &edge->mispredicts, sightings[i].mispredicts);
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
    move_edges(feed, sum, part->edges.items, part->edges.count);
    move_edges(feed, sum, part->loose_edges.items, part->loose_edges.count);
    move_lessons(feed, sum);
    add_repeats(feed->sightings.items, feed->sightings.count, sum);
    table_clear(&part->blocks);
    table_clear(&part->edges);
    part->loose_edges.count = 0;
}

static bool has_records(const struct feed *feed)
{
    FOR_EACH (sighting, &feed->sightings)
        if (sighting->spelling.number)
            return true;
    const struct profile *part = feed->profile;
    return part->blocks.count || part->edges.count || part->loose_edges.count;
}

bool feed_pass_on(struct feed *feed, struct sum *sum, const char *path, struct error *error)
{
    struct profile *build = sum_add_header(sum, feed->profile, has_records(feed), path, error);
    if (!build)
        return false;
    feed->profile->warnings.count = 0;
    move_records(feed, build);
    return profile_check(build, error);
}

void feed_free(struct feed *feed)
{
    profile_delete(feed->profile);
    free(feed->functions.items);
    free(feed->sightings.items);
    free(feed->lessons.items);
}
