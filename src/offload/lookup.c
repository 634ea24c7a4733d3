/* Indexed lookups on a device: each lane takes the one-query path. */
#include "kernels/search.h"
#include "kernels/table.h"
#include "skeleton.h"

#define MAP search_reals, int64_t, double
#define MAP_JOB ferry_search_job
#define MAP_WIDENS
#define MAP_APPLY(job, x, b) ferry_search_real(job, x)
#include "map.inc"

#define MAP search_integers, int64_t, int64_t
#define MAP_JOB ferry_search_job
#define MAP_WIDENS
#define MAP_APPLY(job, x, b) ferry_search_integer(job, x)
#include "map.inc"

#define MAP interp_table, double, double
#define MAP_JOB ferry_table_job
#define MAP_WIDENS
#define MAP_APPLY(job, x, b) ferry_interp_table(job, x)
#include "map.inc"
