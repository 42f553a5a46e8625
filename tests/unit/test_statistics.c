#include "compare/model/statistics.h"

#include "base/memory.h"
#include "unit.h"

#include <math.h>

TEST(percentiles_interpolate)
{
    double values[] = {9, 1, 4, 2};
    assert_near(median(values, 4), 3, 0);
    assert_near(percentile(values, 4, 25), 1.75, 0);
    assert_near(percentile(values, 4, 0), 1, 0);
    assert_near(percentile(values, 4, 100), 9, 0);
    assert_near(median((double[]){7}, 1), 7, 0);
}

TEST(every_rank_is_found_among_repeated_and_infinite_values)
{
    const double sorted[] = {-INFINITY, 1, 1, 1, 1, 2, 2, 3, INFINITY, INFINITY, INFINITY};
    const size_t count = COUNT_OF(sorted);
    for (size_t stride = 1; stride < count; stride++) {
        for (size_t rank = 0; rank < count; rank++) {
            double values[COUNT_OF(sorted)];
            for (size_t i = 0; i < count; i++)
                values[i] = sorted[i * stride % count];
            assert_true(least_of_largest(values, count, count - rank) == sorted[rank]);
        }
    }
}

TEST(median_factor_lies_between_the_middle_ones_on_a_logarithmic_scale)
{
    assert_near(median_factor((double[]){8, 1, 100, 2}, 4), 4, 1e-9);
    assert_near(median_factor((double[]){8, 1, 100}, 3), 8, 0);
}

TEST(least_of_the_largest_values)
{
    assert_near(least_of_largest((double[]){9, 1, 4, 2}, 4, 2), 4, 0);
    assert_near(least_of_largest((double[]){9, 1, 4, 2}, 4, 10), 1, 0);
    assert_near(least_of_largest((double[]){9}, 0, 2), 0, 0);
}

TEST(typical_deviation_ignores_an_outlier)
{
    assert_near(typical_deviation((double[]){0.1, -0.6745, 1000}, 3), 1, 1e-6);
}

TEST(variance_of_steps_leaves_out_real_changes)
{
    const double changed[] = {1, -1, 50, 1, -1, -50, 1, -1};
    assert_near(variance_of_steps(changed, 8, true).value, 0.5, 1e-6);
    assert_near(variance_of_steps(changed, 0, true).freedom, 0, 0);
}

TEST(variance_of_steps_keeps_a_flicker)
{
    const double flickering[] = {0, 6, -6, 0, 0, 6, -6, 0, 0};
    assert_near(variance_of_steps(flickering, 9, true).value, 8, 1e-6);
    assert_near(variance_of_steps(flickering, 9, false).value, 0, 0);
}

/* The quantiles for 97.5% are 1.960 for the normal distribution, and 2.228 for t with 10 degrees.
 */
TEST(scores_agree_with_the_tables)
{
    assert_near(score_of_t(2.228, 10), 1.960, 0.03);
    assert_near(t_of_score(score_of_t(-4, 5), 5), -4, 1e-6);
    assert_near(score_of_t(3, INFINITY), 3, 0);
    assert_near(score_for_many(1.960, 1), 1.960, 1e-6);
    assert_near(score_for_many(1.960, 5), 2.576, 0.001);
}
