/* Searching and interpolating with no index on a device. */
#include "kernels/curve.h"
#include "skeleton.h"

#define MAP bisect_reals, int64_t, double
#define MAP_JOB ferry_search_job
#define MAP_WIDENS
#define MAP_NANOSECONDS 20
#define MAP_APPLY(job, x, b) ferry_bisect_real(&(job)->knots, ferry_all_knots(&(job)->knots), x, (job)->side)
#include "map.inc"

#define MAP interp_curve, double, double
#define MAP_JOB ferry_curve_job
#define MAP_WIDENS
#define MAP_NANOSECONDS 30
#define MAP_APPLY(job, x, b) ferry_interp_curve(job, x)
#include "map.inc"
