/* One row of a ragged array. Its splits are not trusted. */
#ifndef FERRY_KERNELS_RAGGED_H
#define FERRY_KERNELS_RAGGED_H

#include "convert.h"
#include "report.h"

/* A vector of i32 or i64. */
typedef struct ferry_integers {
    char *data;
    int64_t step;
    ferry_dtype type;
} ferry_integers;

/* An item is `units` elements of `width` bytes, each aligned to that. Steps are in bytes. */
typedef struct ferry_ragged_job {
    char *dense, *values;
    int64_t rows, slots, units, count;
    int64_t row_step, slot_step, unit_step; /* in dense */
    int64_t item_step, value_step;          /* in values: between items, and between an item's units */
    ferry_integers splits;
    const char *fill; /* NULL: every unit's is in fill_bits */
    int64_t fill_step;
    uint64_t fill_bits[2];
    ferry_report *report; /* hears of a bad row by its number, and of a long one by that plus `rows` */
    uint8_t width, pads_left, truncation;
} ferry_ragged_job;

typedef struct ferry_measure_job {
    ferry_ragged_job ragged;
    ferry_integers lengths; /* no data if they are not wanted */
} ferry_measure_job;

/* Slots from `begin` up to `end` hold items; slot s holds item s + shift of the values. */
typedef struct ferry_ragged_row {
    int64_t begin, end, shift;
} ferry_ragged_row;

#pragma omp declare target

FERRY_INLINE int64_t ferry_integer_at(const ferry_integers *vector, int64_t i)
{
    return ferry_load_integer(vector->data + i * vector->step, vector->type);
}

FERRY_INLINE void ferry_set_integer(const ferry_integers *vector, int64_t i, int64_t value)
{
    ferry_store_bits(vector->data + i * vector->step, (uint64_t)value, vector->type == FERRY_I64 ? 8 : 4);
}

/* A bad row is empty. */
FERRY_INLINE ferry_ragged_row ferry_row_between(const ferry_ragged_job *job, int64_t row, int64_t first, int64_t next)
{
    int64_t kept = (int64_t)((uint64_t)next - (uint64_t)first);
    const int is_bad = ((uint64_t)next > (uint64_t)job->count) | ((uint64_t)first > (uint64_t)next);
    if (FERRY_RARELY(is_bad | (kept > job->slots))) {
        if (is_bad || job->truncation == FERRY_REPORT_TRUNCATION)
            ferry_raise(job->report, is_bad ? row : job->rows + row);
        kept = is_bad ? 0 : job->slots;
        first = is_bad ? 0 : job->truncation == FERRY_KEEP_LAST ? next - kept : first;
    }
    const int64_t begin = job->pads_left ? job->slots - kept : 0;
    return (ferry_ragged_row){begin, begin + kept, first - begin};
}

FERRY_INLINE ferry_ragged_row ferry_row_of(const ferry_ragged_job *job, int64_t row)
{
    return ferry_row_between(job, row, ferry_integer_at(&job->splits, row), ferry_integer_at(&job->splits, row + 1));
}

FERRY_INLINE void ferry_measure_rows(const ferry_measure_job *job, int64_t begin, int64_t end)
{
    for (int64_t i = begin; i < end; i++) {
        const ferry_ragged_row row = ferry_row_of(&job->ragged, i);
        if (job->lengths.data)
            ferry_set_integer(&job->lengths, i, row.end - row.begin);
    }
}

/* As a search's score: a bad row outdoes every length. */
FERRY_INLINE uint64_t ferry_row_length(int64_t first, int64_t next)
{
    return first < 0 || next < first ? UINT64_MAX : (uint64_t)next - (uint64_t)first;
}

/* Whether each row is one run of bytes in dense, and its items one run in the values. */
FERRY_INLINE int ferry_dense_rows_are_runs(const ferry_ragged_job *job)
{
    return job->unit_step == job->width && job->slot_step == job->units * job->width;
}

/* Whether dense is transposed, with its rows nearer to each other than its slots. */
FERRY_INLINE int ferry_is_crossed(const ferry_ragged_job *job)
{
    return (job->row_step < 0 ? -job->row_step : job->row_step) <
           (job->slot_step < 0 ? -job->slot_step : job->slot_step);
}

FERRY_INLINE int ferry_values_are_a_run(const ferry_ragged_job *job)
{
    return job->value_step == job->width && job->item_step == job->units * job->width;
}

#pragma omp end declare target

#endif
