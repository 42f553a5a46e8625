/* The few statistics that verdicts rest on. Those that take an array may reorder it. */
#pragma once

#include <stddef.h>

/* With `percent` from 0 to 100, and linear interpolation. There must be at least one value. */
double percentile(double *values, size_t count, double percent);

static inline double median(double *values, size_t count)
{
    return percentile(values, count, 50);
}
