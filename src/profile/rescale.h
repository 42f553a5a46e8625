/*
 * Giving the functions of a rolling profile the weight that they had in all its builds.
 *
 * All counts of a function grow by one factor, so what flows into a block still flows out of it,
 * and a call is made as often as its block runs.
 */
#pragma once

#include "profile/profile.h"

struct weight {
    double entries;
    double heat; /* the sum of all counts */
};

/* What the builds measured of one function of the sum. */
struct use {
    uint32_t key;             /* its fid */
    struct weight kept, lost; /* in the shape that the sum has, and in others */
    double calls_from_others, calls_from_itself;
    bool is_in_every_build;
};

struct usage {
    TABLE(struct use) functions;
};

/* `usage` has every function of `sum`. */
void rescale(struct profile *sum, const struct usage *usage);
