/* Building the rows and cells of a prepared table from a curve. */
#ifndef FERRY_KERNELS_ROWS_H
#define FERRY_KERNELS_ROWS_H

#include "curve.h"
#include "index.h"
#include "table.h"

typedef struct ferry_rows_job {
    ferry_curve curve;
    ferry_pair *rows;
    ferry_index_job index; /* whose entries are built in the same launch */
    int64_t entries, entries_per_item;
} ferry_rows_job;

#pragma omp declare target

/* A slope that cannot be trusted is stored as NaN, which sends its queries to the rules. A level segment's is the zero
 * whose product with the offset is -0, since only that leaves every f0 as it is. */
FERRY_INLINE double ferry_stored_slope(ferry_segment segment, int64_t interval, int is_complex)
{
    const double slope = ferry_slope(segment, is_complex);
    if (!FERRY_RARELY(!ferry_is_finite(slope + (segment.x1 - segment.x0))))
        return slope;
    if (segment.x0 == segment.x1)
        return interval < 0 ? 0.0 : -0.0;
    return ferry_overflows(segment, slope) ? FERRY_NAN : slope;
}

/* Numbers the values of all rows one after the other. */
FERRY_INLINE void ferry_fill_rows(ferry_pair *rows, const ferry_curve *curve, int64_t begin, int64_t end)
{
    const int64_t columns = curve->columns, knots = curve->knots.count;
    int64_t row = begin / columns, column = begin % columns;
    for (int64_t item = begin; item < end && row < knots + 2; item++) {
        const ferry_segment segment = FERRY_RARELY(row == 0 || row >= knots)
                                          ? ferry_curve_segment(curve, row - 1, column)
                                          : ferry_segment_between(curve, row - 1, row, column);
        ferry_pair *pairs = rows + row * (columns + 1);
        pairs[1 + column] = (ferry_pair){segment.f0, ferry_stored_slope(segment, row - 1, curve->is_complex)};
        if (++column == columns) {
            pairs[0] = (ferry_pair){segment.x0, segment.x1};
            column = 0;
            row++;
        }
    }
}

/* An item is one value of one row, and a few entries, as far as either go. */
FERRY_INLINE void ferry_build_rows(const ferry_rows_job *job, int64_t begin, int64_t end)
{
    const int64_t first_entry = begin * job->entries_per_item, end_entry = end * job->entries_per_item;
    const ferry_curve plain = ferry_as_plain_curve(&job->curve);
    if (first_entry < job->entries)
        ferry_build_entries(&job->index, first_entry, end_entry < job->entries ? end_entry : job->entries);
    if (ferry_is_plain_curve(&job->curve))
        ferry_fill_rows(job->rows, &plain, begin, end);
    else
        ferry_fill_rows(job->rows, &job->curve, begin, end);
}

FERRY_INLINE void ferry_build_cells(const ferry_table_job *job, int64_t begin, int64_t end)
{
    const ferry_index *index = &job->lookup.index;
    for (int64_t cell = begin; cell < end; cell++) {
        const int64_t below = ferry_probe_count(index, index->entries[2 * cell + 1]);
        const ferry_pair *row = ferry_lookup_row(&job->lookup, below - 1);
        for (int i = 0; i < 2; i++)
            ferry_move_packet((ferry_pair *)job->cells + 2 * cell + i, row + i, sizeof *row);
    }
}

#pragma omp end declare target

#endif
