/* Runs that version 1 stored with other figures than the same input gives today. The migration
 * leaves them as they are, so an ingest says how to renew them. */
#pragma once

#include "store/run.h"

/* For a profile that is about to be written as `run`, whose id is 0 if it is new. Fails if the
 * profile cannot be stored beside such runs, and adds a warning if it does not compare with them.
 */
bool outdated_check(struct store *store, const struct run *run, bool appends,
                    struct profile *profile, struct error *error);
