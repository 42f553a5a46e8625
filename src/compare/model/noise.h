/*
 * Steps 2 and 3: how much a ratio varies between runs of one build, and whether its change between
 * the sides is more than that.
 *
 * A few steps say little about one ratio. So ratios are judged in families, such as all functions'
 * costs per call, and each one's variance is drawn toward what is usual in its family: strongly if
 * the members are alike, and hardly at all if they are not.
 */
#pragma once

#include "compare/model/members.h"
#include "compare/model/statistics.h"

/* With this many steps, noise is learned from them, and not from the two sides. */
enum { STEPS_TO_LEARN = 4 };

#define USUAL_BAR 3.5   /* standard deviations */
#define MANY_EVENTS 1e9 /* for a median, whose noise is all between runs */

struct ratio {
    uint32_t owner;      /* a node or an arc, for the caller */
    double shift;        /* of its logarithm, from the base to the new side */
    double events;       /* in a mean run */
    struct variance own; /* from its steps */
    double doubt;        /* a variance that its divisor brings, which the caller may set */

    /* Set by noise_judge */
    double score; /* the shift in standard deviations; infinite if there is no noise */
    double least; /* the smallest shift that would reach the bar */
};

/* From the members' observations. False if a side cannot tell. */
bool ratio_measure(struct ratio *ratio, const struct members *members);

/* For a ratio without a family: whether its shift is more than `bar` deviations of its own steps.
 */
bool stands_out(const struct ratio *ratio, const struct members *members, double bar);

struct noise_rules {
    enum metric_kind kind;
    bool is_deterministic;
    size_t steps;
    double sides;        /* the variance of the sides' difference, if that of one run is 1 */
    double bar;          /* the score that a change must reach */
    double common_shift; /* that the whole family shares, and so is not noise */
};

void noise_judge(struct ratio *family, size_t count, struct noise_rules rules);
