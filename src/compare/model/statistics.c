#include "compare/model/statistics.h"

#include "base/memory.h"
#include "base/sort.h"

#include <math.h>
#include <string.h>

#define MEDIAN_SIZE 0.6745 /* of a standard normal value */

enum { A_CHANGE_AND_ITS_UNDOING = 2 }; /* steps */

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

double least_of_largest(double *values, size_t count, size_t wanted)
{
    size_t rank = count > wanted ? count - wanted : 0;
    select_rank(values, count, rank);
    return count ? values[rank] : 0;
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(((const struct vote *)a)->value, ((const struct vote *)b)->value);
}

/* On a tie it lies halfway, so that turning all signs turns its own. */
double weighted_median(struct vote *votes, size_t count)
{
    double above = 0, below = 0;
    qsort(votes, count, sizeof *votes, by_value);
    for (size_t i = 0; i < count; i++)
        above += votes[i].weight;
    size_t at = 0;
    for (; at + 1 < count && below + votes[at].weight < (above / 2) * (1 - 1e-9); at++)
        below += votes[at].weight;
    bool is_tie = at + 1 < count && below + votes[at].weight <= (above / 2) * (1 + 1e-9);
    return is_tie ? (votes[at].value + votes[at + 1].value) / 2 : votes[at].value;
}

double robust_mean(struct vote *votes, size_t count, double outvoted, double *error)
{
    enum { ROUNDS = 5 };
    double centre = weighted_median(votes, count);
    AUTO_FREE struct vote *distances = allocate(count, sizeof *distances);
    for (size_t i = 0; i < count; i++)
        distances[i] = (struct vote){fabs(votes[i].value - centre), votes[i].weight};
    double deviation = weighted_median(distances, count) / MEDIAN_SIZE;
    *error = 0;
    for (int round = 0; round < ROUNDS && deviation > 0; round++) {
        double sum = 0, weights = 0, squares = 0;
        for (const struct vote *vote = votes; vote < votes + count; vote++) {
            double nearness = 1 - pow((vote->value - centre) / (outvoted * deviation), 2),
                   weight = nearness > 0 ? vote->weight * nearness * nearness : 0;
            sum += weight * vote->value;
            weights += weight;
            squares += weight * weight;
        }
        centre = sum / weights;
        *error = deviation * sqrt(squares) / weights;
    }
    return centre;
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

static double usual_step(const double *steps, size_t count)
{
    AUTO_FREE double *sizes = allocate(count, sizeof *sizes);
    for (size_t i = 0; i < count; i++)
        sizes[i] = fabs(steps[i]);
    return median(sizes, count) / MEDIAN_SIZE;
}

struct variance variance_of_steps(const double *steps, size_t count, double stray, double least)
{
    if (!count)
        return (struct variance){0, 0};
    double most = stray * greater(usual_step(steps, count), least), squares = 0, kept = 0;
    if (count_undone(steps, count, most) > A_CHANGE_AND_ITS_UNDOING)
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

double chance_of_score(double score)
{
    return erfc(score / M_SQRT2) / 2;
}

/* Hastings's approximation. */
double score_of_chance(double chance)
{
    double t = sqrt(-2 * log(chance));
    return t - (2.515517 + t * (0.802853 + t * 0.010328)) /
                   (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
}
