/*
 * The sections of one table of detail that a connection has unpacked. They stay in memory for a
 * while, because a query comes back to one for each function that it asks about.
 */
#pragma once

#include "store/detail.h"

struct section {
    int64_t id; /* of its row in `archives` */
    struct columns columns;
    size_t users; /* it is not forgotten while it has any */
};

/* A zeroed one is empty. */
struct sections {
    VECTOR(struct section *) kept; /* oldest first */
    TABLE(struct known_section) by_id;
    size_t cells; /* of all that are kept */
};

/* Valid until the next call, or for as long as it has users. NULL if it cannot be unpacked. */
struct section *sections_get(struct sections *sections, struct store *store,
                             const struct detail_shape *shape, int64_t id, struct error *error);
void sections_free(struct sections *sections);
