/* How a loop tells its front door what it found. */
#ifndef FERRY_KERNELS_REPORT_H
#define FERRY_KERNELS_REPORT_H

#include <ferry/hints.h>

#define FERRY_NOTHING INT64_MAX

/* Lives where the loop runs. `raised` points into host memory, so a loop that finds nothing costs no transfer. */
typedef struct ferry_report {
    int64_t least;
    int *raised;
} ferry_report;

/* The job of a loop that needs nothing else. */
typedef struct ferry_listener {
    ferry_report *report;
} ferry_listener;

/* A search gives each element a score, and wants the first position with the highest. One report holds both: the score
 * above `floor`, up to `cap`, counts `positions` times as much as the position. */
typedef struct ferry_scoring {
    uint64_t floor, cap, positions;
} ferry_scoring;

#pragma omp declare target

FERRY_INLINE int64_t ferry_standing(const ferry_scoring *scoring, uint64_t score, int64_t position)
{
    const uint64_t excess = score - scoring->floor, counted = excess < scoring->cap ? excess : scoring->cap;
    const uint64_t lead = counted * scoring->positions - (scoring->positions > 1 ? (uint64_t)position : 0);
    return score > scoring->floor ? (int64_t)((uint64_t)FERRY_NOTHING - lead) : FERRY_NOTHING;
}

FERRY_INLINE int64_t ferry_least_so_far(const ferry_report *report)
{
    int64_t least;
#pragma omp atomic read
    least = report->least;
    return least;
}

/* The report keeps the least value that it is given. */
FERRY_INLINE void ferry_raise(ferry_report *report, int64_t value)
{
#ifdef FERRY_OFFLOAD_TEXT /* a cached value is only ever too high, and spares millions of threads one memory cell */
    if (value >= report->least)
        return;
#endif
    const int64_t least = ferry_least_so_far(report);
    if (value >= least)
        return;
    if (least == FERRY_NOTHING) {
#pragma omp atomic write
        *report->raised = 1;
    }
#pragma omp atomic compare
    if (value < report->least) {
        report->least = value;
    }
}

#pragma omp end declare target

#endif
