/*
 * One thread's way of passing chunk after chunk of fdata to a sum.
 *
 * Its profile keeps its names from chunk to chunk and gives up only its records. So each name is
 * copied, and looked up in the sum, once a thread and not once a chunk.
 */
#pragma once

#include "importers/bolt/edge_cache.h"
#include "importers/importer.h"

struct fdata_chunk {
    struct profile *profile;
    VECTOR(uint32_t) functions; /* their positions in the sum, for as many as it has been given */
    struct edge_cache *cache;   /* optional */
    VECTOR(struct scanned_line) lines; /* the chunk's lines, if there is a cache */
    VECTOR(struct new_edge) new_edges; /* for the cache, from those lines */
};

extern const struct chunk_hooks fdata_chunk_hooks;
