/* Searches for bad data. */
#include "kernels/ranges.h"
#include "skeleton.h"

#define MAP find_real_outside, uint64_t, double
#define MAP_JOB ferry_real_range
#define MAP_WIDENS
#define MAP_FINDS
#define MAP_APPLY(job, a, b) (((a) < (job)->low) | ((a) > (job)->high))
#include "map.inc"

#define MAP find_integer_outside, uint64_t, int64_t
#define MAP_JOB ferry_integer_range
#define MAP_WIDENS
#define MAP_FINDS
#define MAP_APPLY(job, a, b) (((a) < (job)->low) | ((a) > (job)->high))
#include "map.inc"
