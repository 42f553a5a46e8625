/* Turning a chunk's threads, stacks and methods into the frames and functions of a profile. */
#pragma once

#include "importers/jfr/chunk.h"

struct jfr_leaf {
    uint32_t frame;
    uint64_t depth;
    bool is_truncated; /* the recorder left out the outermost callers */
    bool has_gaps;     /* the chunk lacks the stack, or one of its methods */
};

/* The frame of a stack's leaf, which is added with its callers if it is new. */
bool jfr_find_leaf(const struct jfr_chunk *chunk, struct jfr_value thread, struct jfr_value stack,
                   struct jfr_leaf *leaf);
