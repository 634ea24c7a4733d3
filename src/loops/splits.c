/* What can be learnt of ragged rows from their splits alone. */
#include "kernels/ragged.h"
#include "skeleton.h"

#define EACH_NAME measure_rows
#define EACH_JOB ferry_measure_job
#define EACH_NANOSECONDS 1
#include "each.inc"

#define MAP find_longest_row, uint64_t, int64_t
#define MAP_SECOND int64_t
#define MAP_WIDENS
#define MAP_FINDS
#define MAP_APPLY(job, first, next) ferry_row_length(first, next)
#include "map.inc"
