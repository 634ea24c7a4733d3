/* The loops of kernels/steps.inc for one width, STEPS_WIDTH, whose patterns are STEPS_BITS. Their job is infinity's. */

#define MAP FERRY_JOIN(nextafter, STEPS_WIDTH), STEPS_BITS, STEPS_BITS
#define MAP_SECOND STEPS_BITS
#define MAP_JOB uint64_t
#define MAP_APPLY(infinity, a, b) FERRY_JOIN(ferry_nextafter, STEPS_WIDTH)(a, b, *(infinity))
#include "map.inc"

#define MAP FERRY_JOIN(ulps, STEPS_WIDTH), uint64_t, STEPS_BITS
#define MAP_SECOND STEPS_BITS
#define MAP_JOB uint64_t
#define MAP_APPLY(infinity, a, b) FERRY_JOIN(ferry_ulps, STEPS_WIDTH)(a, b, *(infinity))
#include "map.inc"

#define MAP FERRY_JOIN(most_ulps, STEPS_WIDTH), uint64_t, STEPS_BITS
#define MAP_SECOND STEPS_BITS
#define MAP_JOB uint64_t
#define MAP_FINDS
#define MAP_APPLY(infinity, a, b) FERRY_JOIN(ferry_ulps, STEPS_WIDTH)(a, b, *(infinity))
#include "map.inc"

#undef STEPS_WIDTH
#undef STEPS_BITS
