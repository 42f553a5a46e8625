#include "compare/statistics.h"

#include "unit.h"

TEST(percentiles_interpolate)
{
    double values[] = {9, 1, 4, 2};
    assert_float_equal(median(values, 4), 3, 0);
    assert_float_equal(percentile(values, 4, 25), 1.75, 0);
    assert_float_equal(percentile(values, 4, 0), 1, 0);
    assert_float_equal(percentile(values, 4, 100), 9, 0);
    assert_float_equal(median((double[]){7}, 1), 7, 0);
}
