/*
 * How much more work each run did than the base, and how much more each piece of that costs.
 *
 * Dividing by totals would make every function look changed when one is. So the parts of a program
 * vote, by their cost, and those that have changed are outvoted.
 */
#pragma once

#include "compare/model/members.h"

#include <math.h>

/* A factor between the sides. */
struct factor {
    double shift;   /* its logarithm */
    double scatter; /* the standard error that follows from how far the votes are apart */
};

#define NO_FACTOR ((struct factor){NAN, NAN})

/* Each sets the members' `work` and `price`, so that the base's average 1. */
void scale_not_at_all(struct members *members);
void scale_by_given_work(struct members *members);
void scale_by_totals(struct members *members);
/* These two go on from one of the first two. What all costs have in common is taken for work, or
 * else for price. */
struct factor scale_by_costs(struct members *members, bool is_work);
/* Price is what a call costs. The calls that enter the hot code may be taken for work. Gives the
 * price. */
struct factor scale_by_calls(struct members *members, bool is_work);

/* The same for any figures: what those of `after` have in common over those of `before`, if each
 * has that share of the cost. */
struct factor common_factor(const double *before, const double *after, const double *shares,
                            size_t count);
