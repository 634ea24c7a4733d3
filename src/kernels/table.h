/* One query in a prepared table: <ferry/lookup.h>, with the shortcuts and reports that batched calls add. */
#ifndef FERRY_KERNELS_TABLE_H
#define FERRY_KERNELS_TABLE_H

#include "report.h"

#include <ferry/lookup.h>

typedef struct ferry_table_job {
    ferry_lookup lookup;
    /* For one column on a device, past its first cache: for each two buckets, a copy of the row at their middle. Most
     * queries then touch one sector of memory, not two. */
    const ferry_pair *cells;
    double frequency; /* the reciprocal of the period */
    ferry_report *report;
    uint8_t fails[2]; /* left, right */
} ferry_table_job;

/* The plan's output is the first column. The two parts of a complex column lie next to each other. */
typedef struct ferry_columns_job {
    ferry_table_job table;
    int32_t first, count;
    int64_t column_step; /* in the output */
} ferry_columns_job;

#pragma omp declare target

/* Among rows of one column. */
FERRY_INLINE const ferry_pair *ferry_nth_row(const ferry_pair *rows, uint32_t n)
{
    return FERRY_ASSUME_ALIGNED(rows + 2 * (int64_t)n, 16);
}

/* Whether x is strictly inside a row of one column, and the row's value there if so. */
FERRY_INLINE int ferry_row_serves(const ferry_pair *row, double x, double *f)
{
    const ferry_pair ends = {row[0].first, row[0].second}, line = {row[1].first, row[1].second};
    *f = line.second * (x - ends.first) + line.first;
    return (ends.first < x) & (x < ends.second) & (*f == *f);
}

/* A probe that is not sure mostly names the right row, or the one before it. This tries row n, or the next if x is past
 * it. */
FERRY_INLINE int ferry_near_row_serves(const ferry_lookup *lookup, uint32_t n, int is_past, double x, double *f)
{
    return ferry_row_serves(ferry_nth_row(lookup->rows, n + (uint32_t)(is_past & (n < (uint32_t)lookup->knots))), x, f);
}

FERRY_INLINE void ferry_report_outside(const ferry_table_job *job, ferry_location at)
{
    if ((job->fails[0] && at.interval < 0) || (job->fails[1] && at.interval == job->lookup.knots && at.x == at.x))
        ferry_raise(job->report, 0);
}

/* A failing edge gives NaN, so only NaN needs a second look. */
FERRY_INLINE double ferry_evaluate_only_column(const ferry_table_job *job, ferry_location at)
{
    ferry_lookup lookup = job->lookup;
    lookup.columns = 1;
    lookup.is_complex = lookup.zero = 0;
    const double f = ferry_evaluate(&lookup, at, 0);
    if (FERRY_RARELY(f != f))
        ferry_report_outside(job, at);
    return f;
}

FERRY_INLINE double ferry_interp_table(const ferry_table_job *job, double x)
{
    ferry_lookup lookup = job->lookup;
    lookup.columns = 1;
    return ferry_evaluate_only_column(job, ferry_locate(&lookup, x));
}

/* The table has rows but no index, and no period. */
FERRY_INLINE double ferry_interp_table_at(const ferry_table_job *job, double x, int64_t count)
{
    ferry_lookup lookup = job->lookup;
    lookup.columns = 1;
    double f;
    if (FERRY_RARELY(count < 0 || count > lookup.knots))
        ferry_raise(job->report, 0);
    else if (ferry_row_serves(ferry_lookup_row(&lookup, count - 1), x, &f))
        return f;
    /* On a knot or outside the table, a count that is right still leaves nothing to search. */
    const int is_right = count >= 0 && count <= lookup.knots &&
                         (count == 0 || ferry_lookup_row(&lookup, count - 1)->first <= x) &&
                         (count == lookup.knots || x < ferry_lookup_row(&lookup, count)->first);
    const ferry_span span = {is_right ? count : 0, is_right ? 0 : lookup.knots};
    return ferry_evaluate_only_column(job, ferry_location_in(&lookup, ferry_settle_interval(&lookup, x, span), x));
}

/* Where a column lies in the output, from the first one. */
FERRY_INLINE int64_t ferry_column_offset(const ferry_columns_job *job, int64_t column, int64_t part_width)
{
    const uint32_t is_complex = job->table.lookup.is_complex;
    return (column >> is_complex) * job->column_step + (column & is_complex) * part_width;
}

#pragma omp end declare target

#endif
