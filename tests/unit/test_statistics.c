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

TEST(least_of_the_largest_values)
{
    assert_near(least_of_largest((double[]){9, 1, 4, 2}, 4, 2), 4, 0);
    assert_near(least_of_largest((double[]){9, 1, 4, 2}, 4, 10), 1, 0);
    assert_near(least_of_largest((double[]){9}, 0, 2), 0, 0);
}

TEST(weighted_median_follows_the_weights)
{
    assert_near(weighted_median((struct vote[]){{9, 5}, {1, 1}, {4, 1}}, 3), 9, 0);
    assert_near(weighted_median((struct vote[]){{9, 1}, {1, 1}, {4, 1}}, 3), 4, 0);
}

TEST(robust_mean_gives_an_outlier_no_vote)
{
    struct vote votes[] = {{0.9, 1}, {1000, 1}, {1.1, 1}, {1, 1}, {1, 1}};
    double error;
    assert_near(robust_mean(votes, COUNT_OF(votes), 3, &error), 1, 0.01);
    assert_true(error > 0 && error < 0.2);
}

TEST(variance_of_steps_leaves_out_real_changes)
{
    const double changed[] = {1, -1, 50, 1, -1, -50, 1, -1};
    assert_near(variance_of_steps(changed, 8, 4.5, 0).value, 0.5, 1e-6);
    assert_near(variance_of_steps(changed, 0, 4.5, 0).freedom, 0, 0);
}

TEST(variance_of_steps_keeps_a_flicker)
{
    const double flickering[] = {0, 6, -6, 0, 0, 6, -6, 0, 0};
    assert_near(variance_of_steps(flickering, 9, 4.5, 0).value, 8, 1e-6);
}

/* The quantiles for 97.5% are 1.960 for the normal distribution, and 2.228 for t with 10 degrees.
 */
TEST(scores_agree_with_the_tables)
{
    assert_near(score_of_t(2.228, 10), 1.960, 0.03);
    assert_near(t_of_score(score_of_t(-4, 5), 5), -4, 1e-6);
    assert_near(score_of_t(3, INFINITY), 3, 0);
    assert_near(chance_of_score(1.960), 0.025, 1e-4);
    assert_near(score_of_chance(0.005), 2.576, 0.001);
}
