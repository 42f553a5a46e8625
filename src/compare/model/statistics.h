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

/* The median of positive values on a logarithmic scale. */
double median_factor(double *factors, size_t count);

/* The smallest of the `wanted` largest values, or of all if there are fewer; 0 if there are none.
 */
double least_of_largest(double *values, size_t count, size_t wanted);

/* The standard deviation of normal values about 0, from their median size. */
double typical_deviation(double *values, size_t count);

enum { A_CHANGE_AND_ITS_UNDOING = 2 }; /* steps */

/* The variance of one run, and how many degrees of freedom stand behind it. */
struct variance {
    double value, freedom;
};

/* From the steps between successive runs. Those far beyond the median step are real changes, and
 * are left out, unless the figure `may_flicker` and they keep going up and down. */
struct variance variance_of_steps(const double *steps, size_t count, bool may_flicker);

/* The normal score that is as unlikely as Student's t, and back. Freedom may be infinite. */
double score_of_t(double t, double freedom);
double t_of_score(double score, double freedom);

/* The score that is `tests` times as unlikely as this one. */
double score_for_many(double score, size_t tests);
