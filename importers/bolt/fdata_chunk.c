#include "importers/bolt/fdata_chunk.h"

enum { MANY_FILES = 4 }; /* with fewer, caching edges costs more than it saves */

static void *new_cache(size_t file_count)
{
    return file_count >= MANY_FILES ? edge_cache_new() : NULL;
}

static void delete_cache(void *cache)
{
    edge_cache_delete(cache);
}

static void *new_chunk(void *cache)
{
    struct fdata_chunk *chunk = allocate(1, sizeof *chunk);
    *chunk = (struct fdata_chunk){.profile = profile_new(), .cache = cache};
    vector_push(&chunk->functions, 0);
    return chunk;
}

static struct profile *begin_chunk(void *state, const struct header *header)
{
    struct fdata_chunk *chunk = state;
    chunk->lines.count = 0;
    chunk->profile->header = header_copy(header, &chunk->profile->arena);
    return chunk->profile;
}

static uint32_t copy_function(struct profile *sum, const struct profile *part, uint32_t function)
{
    struct function_key key = part->functions.items[function].key;
    key.symbol = profile_intern(sum, profile_symbol(part, function));
    return profile_function(sum, key);
}

static void rename_ends(const struct fdata_chunk *chunk, struct edge_key *edge)
{
    edge->from = chunk->functions.items[edge->from];
    edge->to = chunk->functions.items[edge->to];
}

static void move_edges(const struct fdata_chunk *chunk, struct profile *sum, struct edge *edges,
                       size_t count)
{
    for (size_t i = 0; i < count; i++)
        rename_ends(chunk, &edges[i].key);
    profile_add_edges(sum, edges, count);
}

static void move_new_edges(struct fdata_chunk *chunk, struct profile *sum)
{
    FOR_EACH (new_edge, &chunk->new_edges)
        rename_ends(chunk, &new_edge->edge);
    if (chunk->new_edges.count)
        edge_cache_add(chunk->cache, sum, chunk->new_edges.items, chunk->new_edges.count);
    chunk->new_edges.count = 0;
}

static void add_repeats(const struct scanned_line *lines, size_t count, struct profile *sum)
{
    for (size_t i = 0; i < count; i++) {
        if (i + TABLE_LOOK_AHEAD < count && lines[i + TABLE_LOOK_AHEAD].entry.number)
            __builtin_prefetch(
                &sum->edges.items[lines[i + TABLE_LOOK_AHEAD].entry.number - 1].count);
        if (!lines[i].entry.number)
            continue;
        struct edge *edge = &sum->edges.items[lines[i].entry.number - 1];
        profile_count(sum, edge->key.from, &edge->count, lines[i].count);
        profile_count(sum, edge->key.from, &edge->mispredicts, lines[i].mispredicts);
    }
}

static void move_records(struct fdata_chunk *chunk, struct profile *sum)
{
    struct profile *part = chunk->profile;
    for (uint32_t function = (uint32_t)chunk->functions.count; function < part->functions.count;
         function++)
        vector_push(&chunk->functions, copy_function(sum, part, function));
    FOR_EACH (block, &part->blocks) {
        block->key.function = chunk->functions.items[block->key.function];
        profile_add_block(sum, *block);
    }
    move_edges(chunk, sum, part->edges.items, part->edges.count);
    move_edges(chunk, sum, part->loose_edges.items, part->loose_edges.count);
    move_new_edges(chunk, sum);
    add_repeats(chunk->lines.items, chunk->lines.count, sum);
    table_clear(&part->blocks);
    table_clear(&part->edges);
    part->loose_edges.count = 0;
}

static bool has_records(const struct fdata_chunk *chunk)
{
    FOR_EACH (scanned, &chunk->lines)
        if (scanned->entry.number)
            return true;
    const struct profile *part = chunk->profile;
    return part->blocks.count || part->edges.count || part->loose_edges.count;
}

static bool add_chunk(void *state, struct sum *sum, const char *path, struct error *error)
{
    struct fdata_chunk *chunk = state;
    struct profile *build = sum_add_header(sum, chunk->profile, has_records(chunk), path, error);
    if (!build)
        return false;
    chunk->profile->warnings.count = 0;
    move_records(chunk, build);
    return profile_check(build, error);
}

static void delete_chunk(void *state)
{
    struct fdata_chunk *chunk = state;
    profile_delete(chunk->profile);
    free(chunk->functions.items);
    free(chunk->lines.items);
    free(chunk->new_edges.items);
    free(chunk);
}

const struct chunk_hooks fdata_chunk_hooks = {
    .new_shared = new_cache,
    .delete_shared = delete_cache,
    .new_chunk = new_chunk,
    .delete_chunk = delete_chunk,
    .begin = begin_chunk,
    .add_to_sum = add_chunk,
};
