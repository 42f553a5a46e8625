#include "importers/bolt/edge_cache.h"

struct edge_cache *edge_cache_new(void)
{
    struct edge_cache *cache = allocate(1, sizeof *cache);
    *cache = (struct edge_cache){.lock = PTHREAD_MUTEX_INITIALIZER};
    return cache;
}

void edge_cache_delete(struct edge_cache *cache)
{
    if (cache)
        table_free(&cache->entries);
    free(cache);
}

void edge_cache_look_up(struct edge_cache *cache, struct scanned_line *lines, size_t count)
{
    pthread_mutex_lock(&cache->lock);
    for (size_t i = 0; i < count; i++) {
        if (i + TABLE_LOOK_AHEAD < count)
            table_prefetch(&cache->entries, &lines[i + TABLE_LOOK_AHEAD].entry.key);
        if (!lines[i].entry.key.size)
            continue;
        const struct cache_entry *known = table_intern(&cache->entries, lines[i].entry);
        lines[i].entry.number = known->number;
        lines[i].id = table_id(&cache->entries, known);
    }
    pthread_mutex_unlock(&cache->lock);
}

void edge_cache_add(struct edge_cache *cache, struct profile *sum, const struct new_edge *new_edges,
                    size_t count)
{
    pthread_mutex_lock(&cache->lock);
    for (size_t i = 0; i < count; i++)
        cache->entries.items[new_edges[i].id].number =
            profile_add_edge(sum, (struct edge){new_edges[i].edge, 0, 0}) + 1;
    pthread_mutex_unlock(&cache->lock);
}
