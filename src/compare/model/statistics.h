/* The few statistics that verdicts rest on. Those that take an array may reorder it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Unlike fmin and fmax, these are one instruction each. Neither value may be NaN. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double middle_of(double a, double b, double c)
{
    return greater(lesser(a, b), lesser(greater(a, b), c));
}

/* With `percent` from 0 to 100, and linear interpolation. There must be at least one value. */
double percentile(double *values, size_t count, double percent);

static inline double median(double *values, size_t count)
{
    return percentile(values, count, 50);
}

/* The smallest of the `wanted` largest values, or of all if there are fewer; 0 if there are none.
 */
double least_of_largest(double *values, size_t count, size_t wanted);

/* A value, and how much it counts. */
struct vote {
    double value, weight;
};

/* There must be at least one. */
double weighted_median(struct vote *votes, size_t count);
/* Tukey's mean, in which a vote counts the less the further it is from the others, and nothing past
 * `outvoted` deviations. Sets its standard error. */
double robust_mean(struct vote *votes, size_t count, double outvoted, double *error);

/* The variance of one run, and how many degrees of freedom stand behind it. */
struct variance {
    double value, freedom;
};

/* From the steps between successive runs. Those `stray` times the usual step, which is at least
 * `least`, are real changes or stray runs. They are left out, unless they keep going up and down.
 */
struct variance variance_of_steps(const double *steps, size_t count, double stray, double least);

/* The normal score that is as unlikely as Student's t, and back. Freedom may be infinite. */
double score_of_t(double t, double freedom);
double t_of_score(double score, double freedom);

/* The chance of a normal score at least this high, and back, to three digits. */
double chance_of_score(double score);
double score_of_chance(double chance);
