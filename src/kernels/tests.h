/* What the searches for bad data look for. */
#ifndef FERRY_KERNELS_TESTS_H
#define FERRY_KERNELS_TESTS_H

#include <ferry/hints.h>

typedef struct ferry_real_range {
    double low, high;
} ferry_real_range;

typedef struct ferry_integer_range {
    int64_t low, high;
} ferry_integer_range;

#pragma omp declare target

/* Whether b may not follow a in an ascending vector. */
FERRY_INLINE int ferry_falls(double a, double b, int nan_sorts_last)
{
    return !(a <= b) & !(nan_sorts_last & (b != b));
}

#pragma omp end declare target

#endif
