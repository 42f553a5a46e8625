/* One YAML profile from those of several builds, which disagree about some functions. */
#pragma once

#include "profile/profile.h"

/*
 * Keeps one shape of each function, the newest or the hottest, with the counts of every build in
 * which it has that shape. Functions get the newest build's fids. Unless `hottest`, those that the
 * newest binary does not show are left out too: they may have changed or gone since.
 *
 * `builds` is oldest first. The result is new, and has a warning that says what was left out.
 */
struct profile *reconcile(struct profile *const *builds, size_t count, bool hottest);
