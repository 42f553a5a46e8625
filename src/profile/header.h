/* What a profile says about itself, and whether two such profiles can be added. */
#pragma once

#include "base/memory.h"
#include "profile/format.h"

/* NULL is unknown. The strings are constants, or belong to the profile's arena. */
struct header {
    const char *format;
    const char *metric; /* the one to rank by */
    const char *binary, *build_id;
    const char *origin;    /* a list, joined by "; " */
    const char *events;    /* a list, joined by spaces */
    const char *flags;     /* lbr, sample and memevent, or those of pgo.h, joined by spaces */
    const char *dfs_order; /* "true" or "false" */
    const char *hash_func;
    const char *clock; /* "cpu" or "wall" */
    bool bolted;
    struct format_traits traits;
    /* Of a profile that was just read: a sum must not have any item of its origin already. */
    bool origin_lists_chunks;
};

struct profile;

/* The metric that ranks a heap profile, whose origin is its format. */
#define HEAP_PEAK_NAME "peak"

/* Whether `heap` is a heap profile that can share a run with `other`, though their formats differ.
 */
bool header_is_heap_beside(const struct header *heap, const struct header *other);
bool header_has_flag(const struct header *header, const char *flag);
/* The build id, unless it is one of BOLT's ways of saying that there is none. */
const char *header_build_id(const struct header *header);
struct header header_copy(const struct header *header, struct arena *arena);

/* Whether a profile with header `b` may be added to one with header `a`. */
bool header_check(const struct header *a, const struct header *b, struct error *error);
/* Fails for fdata with no sampled event in common, modifiers aside, which merge-fdata would add. */
bool header_check_events(const struct header *a, const struct header *b, struct error *error);
/* Profiles of different kinds, such as CPU and heap, go into one sum under their own metrics. This
 * fails if a metric that both have would mean something else in each. */
bool header_check_metrics(const struct profile *a, const struct profile *b, struct error *error);
/* Takes in a header that passed the check, and warns of the differences that matter. */
void header_add(struct profile *sum, const struct header *header);
