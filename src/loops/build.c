/* The steps that prepare an index and a table. */
#include "kernels/rows.h"
#include "kernels/survey.h"
#include "skeleton.h"

#define EACH_NAME survey_knots
#define EACH_JOB ferry_survey_job
#define EACH_NANOSECONDS 0.4
#include "each.inc"

#define EACH_NAME build_zones
#define EACH_JOB ferry_index_job
#define EACH_NANOSECONDS 50
#include "each.inc"

#define EACH_NAME build_entries
#define EACH_JOB ferry_index_job
#define EACH_NANOSECONDS 3
#define EACH_RUN FERRY_ENTRY_RUN
#include "each.inc"

#define EACH_NAME build_rows
#define EACH_JOB ferry_rows_job
#define EACH_NANOSECONDS 15
#include "each.inc"

#define EACH_NAME build_cells
#define EACH_JOB ferry_table_job
#define EACH_NANOSECONDS 2
#include "each.inc"
