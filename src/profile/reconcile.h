/* One YAML profile from those of several builds, which disagree about some functions. */
#pragma once

#include "profile/sum.h"

/*
 * Keeps one shape of each function, the newest or the hottest, with the counts of every build in
 * which it has that shape. Functions get the newest build's fids. Unless the policy is the hottest,
 * those that the newest binary does not show are left out: they may have changed or gone since.
 * The costs of functions are those of all builds, whatever becomes of their shapes.
 *
 * `builds` is oldest first. The result is new, and has a warning that says what became of the
 * counts.
 */
struct profile *reconcile(struct profile *const *builds, size_t count, enum conflict_policy policy);
