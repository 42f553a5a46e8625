/*
 * Where the branches of an fdata sum are, by how they were spelled.
 *
 * Profiles of one binary list much the same branches with other counts. With a cache, a line that
 * repeats an earlier one but for its counts is hashed, and not parsed. All threads share one. What
 * it knows at some moment depends on timing, but only decides which way a line takes to the sum.
 */
#pragma once

#include "profile/profile.h"

#include <pthread.h>

struct cache_entry {
    struct ends_digest {
        uint32_t size, low, high; /* of the text of a branch's two ends, and its digest */
    } key;
    uint32_t number; /* the position of its edge in the sum plus 1; 0 until that is known */
};

struct edge_cache {
    pthread_mutex_t lock;
    TABLE(struct cache_entry) entries;
};

/* One line of a chunk. */
struct scanned_line {
    struct cache_entry entry; /* all 0 unless the line is a branch */
    uint32_t id;              /* of its entry in the cache */
    uint32_t line_size;       /* with its newline */
    int64_t count, mispredicts;
};

/* What the parser made of a branch that the cache did not know. */
struct new_edge {
    uint32_t id;
    struct edge_key edge;
};

struct edge_cache *edge_cache_new(void);
void edge_cache_delete(struct edge_cache *cache);

/* Gives each branch its id, and its number if that is known. */
void edge_cache_look_up(struct edge_cache *cache, struct scanned_line *lines, size_t count);
/* The edges must be in the sum already. */
void edge_cache_add(struct edge_cache *cache, struct profile *sum, const struct new_edge *new_edges,
                    size_t count);
