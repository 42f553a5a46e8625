/* The step of a migration for runs that were stored with other figures than their inputs give
 * today. It repairs those that it can, and gives the others a flaw. */
#pragma once

#include "store/store.h"

bool repair_runs(struct store *store, struct error *error);
