/* Whether two YAML profiles describe the same code, so that their counts can be added. */
#pragma once

#include "profile/profile.h"

/* NULL if the two agree, else merge-fdata's words for how they differ. */
const char *shape_mismatch(const struct shape *a, const struct shape *b);
const char *block_mismatch(const struct block *a, const struct block *b);

/* Fails with the first function about which the two disagree. Changes neither. */
bool conflict_check(const struct profile *sum, const struct profile *part, struct error *error);
