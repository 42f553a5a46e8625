/* Functions that call each other: the strongly connected components of a profile's edges. */
#pragma once

#include "profile/profile.h"

/* For each function, one member of its cycle, the same for all. A function that is in no cycle has
 * itself. The caller frees them. */
uint32_t *find_cycles(const struct profile *profile);
