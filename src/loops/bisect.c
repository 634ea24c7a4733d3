/* Searching and interpolating with no index, where both sides take one query at a time. */
#include "kernels/curve.h"
#include "skeleton.h"

#define MAP bisect_integers, int64_t, int64_t
#define MAP_JOB ferry_search_job
#define MAP_WIDENS
#define MAP_NANOSECONDS 20
#define MAP_APPLY(job, x, b) ferry_bisect_integer(&(job)->knots, ferry_all_knots(&(job)->knots), x, (job)->side)
#include "map.inc"

#define MAP interp_curve_at, double, double
#define MAP_SECOND int64_t
#define MAP_JOB ferry_curve_job
#define MAP_WIDENS
#define MAP_NANOSECONDS 10
#define MAP_APPLY ferry_interp_curve_at
#include "map.inc"
