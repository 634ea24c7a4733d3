/* Running totals over runs of lengths. Many runs take two passes: sum each, and later scan it from its start. */
#ifndef FERRY_KERNELS_SCAN_H
#define FERRY_KERNELS_SCAN_H

#include "ragged.h"

enum { FERRY_SCAN_RUN = 2048 };

typedef struct ferry_scan_job {
    ferry_integers lengths, totals; /* totals[i] is the sum of the lengths before i, up to i = count */
    int64_t count;
    uint64_t *sums; /* of the runs, from the first pass */
    /* Run r starts at the sum of the first r * per_run of these, or with 0 at the r-th. */
    ferry_integers earlier;
    int64_t per_run;
    uint64_t limit;
    ferry_report *report; /* hears of each length that takes the total above the limit */
} ferry_scan_job;

#pragma omp declare target

/* Sticks at 2^63, which is above every limit. A negative length, taken as unsigned, gets there at once. */
FERRY_INLINE uint64_t ferry_add_length(uint64_t total, uint64_t length)
{
    const uint64_t sum = total + length, stuck = UINT64_C(1) << 63;
    return (total | length | sum) >= stuck ? stuck : sum;
}

/* The share of a run's start that falls to one of several workers. */
FERRY_INLINE uint64_t ferry_share_of_start(const ferry_scan_job *job, int64_t run, int worker, int workers)
{
    const int64_t first = job->per_run ? 0 : run, end = job->per_run ? run * job->per_run : run + 1;
    uint64_t sum = 0;
    for (int64_t i = first + worker; i < end; i += workers)
        sum = ferry_add_length(sum, (uint64_t)ferry_integer_at(&job->earlier, i));
    return sum;
}

FERRY_INLINE void ferry_store_total(const ferry_scan_job *job, int64_t length_index, uint64_t total)
{
    if (FERRY_RARELY(total > job->limit))
        ferry_raise(job->report, length_index);
    ferry_set_integer(&job->totals, length_index + 1, (int64_t)total);
}

#pragma omp end declare target

#endif
