/* The inputs that a profile was read from. A list owns their paths and copies. */
#pragma once

#include "base/memory.h"
#include "base/stream.h"

struct source {
    const char *path;
    struct receipt receipt;
};

struct sources {
    VECTOR(struct source) list;
    struct arena arena;
};

/* Takes over the receipt's copy. */
void sources_add(struct sources *sources, const char *path, struct receipt *receipt);
/* Whether both hold the same bytes, in whatever order and under whatever names. */
bool sources_equal(const struct sources *a, const struct sources *b);
/* How many of the sources in `b` have the bytes of one in `a`. */
size_t sources_shared(const struct sources *a, const struct sources *b);
void sources_free(struct sources *sources);
