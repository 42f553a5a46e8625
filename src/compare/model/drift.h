/*
 * Changes that no single night shows: a small step in noisy runs, or a slow drift.
 *
 * Each function's nights are split where the means of the two parts differ most, and both parts are
 * searched again. A drift comes out as one or more steps.
 */
#pragma once

#include "compare/model/judgement.h"

/* The costs of the functions that are large enough to matter, night by night. */
struct tracks {
    size_t nights;
    struct judge_rules rules;
    int exact_steps; /* how many more of the steps were of equal work, counted exactly, than not */
    TABLE(struct track) functions;
    VECTOR(struct night) scales;
};

struct tracks tracks_new(size_t nights, struct judge_rules rules);
void tracks_free(struct tracks *tracks);

/* Adds the next night. */
void tracks_add(struct tracks *tracks, const struct snapshot *snapshot,
                const struct snapshot *whole);
/* Says whether the step into that night was of equal work, counted exactly. */
void tracks_describe_step(struct tracks *tracks, size_t night, bool is_exact);
/* Says that the function's cost is known to change on that night, so that it is not found again. */
void tracks_cut(struct tracks *tracks, uint32_t node, size_t night);

struct drift {
    uint32_t node;
    size_t night; /* the first with the new cost */
    double before, after, total, score;
    double nights[SIDES];
};

struct drifts {
    VECTOR(struct drift) list;
};

static inline void drifts_free(struct drifts *drifts)
{
    free(drifts->list.items);
}

struct drifts tracks_find_drifts(struct tracks *tracks);
