/* What the searches for bad data look for. */
#ifndef FERRY_KERNELS_RANGES_H
#define FERRY_KERNELS_RANGES_H

#include <stdint.h>

typedef struct ferry_real_range {
    double low, high;
} ferry_real_range;

typedef struct ferry_integer_range {
    int64_t low, high;
} ferry_integer_range;

#endif
