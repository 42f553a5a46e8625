#include "compare/statistics.h"

#include "base/sort.h"

#include <stdlib.h>

static int ascending(const void *a, const void *b)
{
    return COMPARE(*(const double *)a, *(const double *)b);
}

double percentile(double *values, size_t count, double percent)
{
    qsort(values, count, sizeof *values, ascending);
    double position = percent * (double)(count - 1) / 100;
    size_t below = (size_t)position;
    double fraction = position - (double)below;
    return fraction > 0 ? values[below] + fraction * (values[below + 1] - values[below])
                        : values[below];
}
