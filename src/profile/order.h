/* Records in the order in which they are stored and written: by function, then by place. */
#pragma once

#include "profile/profile.h"

/*
 * Each returns positions, which the caller frees. `ranks` gives each function its place in the
 * order, a number below the count of functions; with NULL, records are in the order of their fids.
 */
uint32_t *order_blocks(const struct profile *profile, const uint32_t *ranks);
uint32_t *order_edges(const struct profile *profile, const uint32_t *ranks);
uint32_t *order_shapes(const struct profile *profile);
/* All branches first, then the calls, and so on. It needs ranks. */
uint32_t *order_edges_by_kind(const struct profile *profile, const uint32_t *ranks);

/* Ranks from positions in sorted order, which it frees. */
uint32_t *order_to_ranks(uint32_t *positions, size_t count);
/* Ranks by symbol, which do not depend on the order of the inputs. */
uint32_t *order_ranks_by_symbol(const struct profile *profile);
