/*
 * Finding an older build's calls in a newer build.
 *
 * A function's hash covers its opcodes and not its operands. So within one shape a call can move by
 * a few bytes, or lead to a function that has been renamed. llvm-bolt takes a whole function for
 * stale if one of its calls is at an offset where the binary has none.
 */
#pragma once

#include "profile/add.h"

/* One for each edge of `part`, for `renumbering->calls`. The caller frees them. */
struct call_fate *call_sites_match(const struct profile *sum, const struct profile *part,
                                   const struct renumbering *renumbering);
