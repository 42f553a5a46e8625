#include "compare/statistics.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#define MEDIAN_SIZE 0.6745 /* of a standard normal value */

/* A step of this many deviations is a change. The median of a few steps can be far too low, so it
 * must be generous. */
enum { OUTLYING = 5 };

/* Hoare's selection: puts the value of that rank in its place, with none larger before it. */
static void select_rank(double *values, ptrdiff_t count, ptrdiff_t rank)
{
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        double a = values[low], b = values[low + (high - low) / 2], c = values[high];
        double pivot = fmax(fmin(a, b), fmin(fmax(a, b), c));
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left > right)
                break;
            double swapped = values[left];
            values[left++] = values[right];
            values[right--] = swapped;
        }
        low = right < rank ? left : low;
        high = rank < left ? right : high;
    }
}

double percentile(double *values, size_t count, double percent)
{
    double position = percent * (double)(count - 1) / 100;
    size_t below = (size_t)position;
    select_rank(values, (ptrdiff_t)count, (ptrdiff_t)below);
    if (position == (double)below)
        return values[below];
    double above = values[below + 1], part = position - (double)below;
    for (size_t i = below + 2; i < count; i++)
        above = values[i] < above ? values[i] : above;
    return above == values[below] ? above : (1 - part) * values[below] + part * above;
}

double least_of_largest(double *values, size_t count, size_t wanted)
{
    size_t rank = count > wanted ? count - wanted : 0;
    select_rank(values, (ptrdiff_t)count, (ptrdiff_t)rank);
    return count ? values[rank] : 0;
}

double typical_deviation(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i]);
    return median(values, count) / MEDIAN_SIZE;
}

/* How many of the steps larger than `least` have one of about their size in the other direction. */
static size_t count_undone(const double *steps, size_t count, double least)
{
    size_t undone = 0;
    for (size_t i = 0; i < count; i++) {
        bool has_opposite = false;
        for (size_t j = 0; j < count && fabs(steps[i]) > least; j++)
            has_opposite |= fabs(steps[i] + steps[j]) < fabs(steps[i] - steps[j]) / 4;
        undone += has_opposite;
    }
    return undone;
}

struct variance variance_of_steps(const double *steps, size_t count, bool may_flicker)
{
    AUTO_FREE double *sizes = allocate(count, sizeof *sizes);
    double squares = 0, kept = 0;
    if (!count)
        return (struct variance){0, 0};
    memcpy(sizes, steps, count * sizeof *steps);
    double most = OUTLYING * typical_deviation(sizes, count);
    if (may_flicker && count_undone(steps, count, most) > A_CHANGE_AND_ITS_UNDOING)
        most = INFINITY;
    for (size_t i = 0; i < count; i++) {
        squares += fabs(steps[i]) <= most ? steps[i] * steps[i] : 0;
        kept += fabs(steps[i]) <= most;
    }
    /* A step holds the noise of two runs, and shares one of them with the next. */
    return (struct variance){squares / kept / 2, 2 * kept * kept / (3 * kept - 1)};
}

/* Wallace's approximation, which is within 2% from 2 degrees of freedom on. */
double score_of_t(double t, double freedom)
{
    if (isinf(freedom))
        return t;
    return copysign(sqrt(freedom * log1p(t * t / freedom)), t) * (8 * freedom + 1) /
           (8 * freedom + 3);
}

double t_of_score(double score, double freedom)
{
    if (isinf(freedom))
        return score;
    double plain = score * (8 * freedom + 3) / (8 * freedom + 1);
    return copysign(sqrt(freedom * expm1(plain * plain / freedom)), score);
}

double score_for_many(double score, size_t tests)
{
    enum { HALVINGS = 40, WIDEST = 8 };
    double wanted = erfc(score / M_SQRT2) / (double)tests, low = score, high = score + WIDEST;
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(erfc(middle / M_SQRT2) > wanted ? &low : &high) = middle;
    }
    return low;
}
