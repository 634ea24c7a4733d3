/* The steps that prepare an index and a table. */
#include "kernels/curve.h"
#include "kernels/table.h"
#include "skeleton.h"

#define EACH_NAME sample_knots
#define EACH_JOB ferry_sample_job
#define EACH_NANOSECONDS 2
#include "each.inc"

#define EACH_NAME build_zones
#define EACH_JOB ferry_index_job
#define EACH_NANOSECONDS 50
#include "each.inc"

#define EACH_NAME build_entries
#define EACH_JOB ferry_index_job
#define EACH_NANOSECONDS 3
#define EACH_RUN 8
#include "each.inc"

#define EACH_NAME build_rows
#define EACH_JOB ferry_rows_job
#define EACH_NANOSECONDS 5
#include "each.inc"

#define EACH_NAME build_cells
#define EACH_JOB ferry_table_job
#define EACH_NANOSECONDS 2
#include "each.inc"
