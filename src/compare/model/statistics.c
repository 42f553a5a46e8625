#include "compare/model/statistics.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#define MEDIAN_SIZE 0.6745 /* of a standard normal value */

/* A step of this many deviations is a change. The median of a few steps can be far too low, so it
 * must be generous. */
enum { OUTLYING = 5 };
enum { FEW_STEPS = 64 };

/* Moves the values below `bound` to the front, and returns how many they are. It has no branch on
 * them, since none could be predicted. */
static size_t gather_below(double *values, size_t count, double bound)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < bound;
    }
    return below;
}

/* Quickselect: puts the value of that rank in its place, with none larger before it. */
static void select_rank(double *values, size_t count, size_t rank)
{
    while (count > 1) {
        double pivot = middle_of(values[0], values[count / 2], values[count - 1]);
        size_t below = gather_below(values, count, pivot);
        if (rank < below) {
            count = below;
            continue;
        }
        /* If the pivot is the least, those that equal it come first. */
        below = below ?: gather_below(values, count, nextafter(pivot, INFINITY));
        if (rank < below || !below)
            return;
        values += below;
        count -= below;
        rank -= below;
    }
}

double percentile(double *values, size_t count, double percent)
{
    double position = percent * (double)(count - 1) / 100;
    size_t below = (size_t)position;
    select_rank(values, count, below);
    if (position == (double)below)
        return values[below];
    double above = values[below + 1], part = position - (double)below;
    for (size_t i = below + 2; i < count; i++)
        above = values[i] < above ? values[i] : above;
    return above == values[below] ? above : (1 - part) * values[below] + part * above;
}

double median_factor(double *factors, size_t count)
{
    select_rank(factors, count, count / 2);
    double above = factors[count / 2], below = count % 2 ? above : 0;
    for (size_t i = 0; i < count / 2; i++)
        below = greater(below, factors[i]);
    return below == above ? above : sqrt(below * above);
}

double least_of_largest(double *values, size_t count, size_t wanted)
{
    size_t rank = count > wanted ? count - wanted : 0;
    select_rank(values, count, rank);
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

/* Past this size, a step is taken for a change. */
static double largest_noise(const double *steps, size_t count)
{
    double few[FEW_STEPS];
    AUTO_FREE double *many = count > FEW_STEPS ? allocate(count, sizeof *many) : NULL;
    return OUTLYING * typical_deviation(memcpy(many ?: few, steps, count * sizeof *steps), count);
}

struct variance variance_of_steps(const double *steps, size_t count, bool may_flicker)
{
    if (!count)
        return (struct variance){0, 0};
    double most = largest_noise(steps, count), squares = 0, kept = 0;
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
