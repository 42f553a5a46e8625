/*
 * How far the inclusive costs of namesakes overlap.
 *
 * Functions that share a stable key, such as `work` and `work.part.0`, are one to a comparison. One
 * often calls the other, and a stack must count once in their sum.
 */
#pragma once

#include "profile/profile.h"

/*
 * For each of the functions' costs: the part of its inclusive cost that arose under a namesake, or
 * UNKNOWN where a profile without stacks cannot tell. `keys` is by function. The caller frees the
 * result.
 */
int64_t *nested_costs(const struct profile *profile, const int64_t *keys);
