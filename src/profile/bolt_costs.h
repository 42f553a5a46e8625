/* BOLT's profiles list records, not costs. These work the costs and their totals out. */
#pragma once

#include "profile/profile.h"

void derive_fdata_costs(struct profile *profile);
/* Also sets the count of each block to its frequency, or its samples. */
void derive_yaml_costs(struct profile *profile);
