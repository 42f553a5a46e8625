/* What each place of a BOLT profile costs. The view line_costs goes by the same rules. */
#pragma once

#include "profile/profile.h"

/* A place may come several times in one metric. */
void profile_visit_place_costs(const struct profile *profile,
                               void (*visit)(void *context, struct place_key place, uint32_t metric,
                                             int64_t amount),
                               void *context);
