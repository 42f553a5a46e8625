/* Reading no more of stored runs than a question needs. The caller deletes each profile. */
#pragma once

#include "store/run.h"

struct run_extent {
    unsigned parts;
    size_t levels; /* of the call tree, from its roots; 0 for all */
    /* It is only to be narrowed. Frames are then found by position alone, and one with no self cost
     * may lack its row of costs. */
    bool is_for_scope;
    /* With that: frames need only their parents and functions, and calls follow from them. */
    bool has_bare_frames;
};

struct profile *store_read_extent(struct store *store, int64_t run, struct run_extent extent,
                                  const struct aliases *aliases, struct error *error);

/* Like store_read_sum, but sure to have only the costs of functions and `levels` of the call tree,
 * or with 0 all of it. */
struct profile *store_read_tree(struct store *store, struct runs *runs, size_t levels,
                                struct error *error);
