/* Running totals over runs of lengths. Sums may wrap: they are exact up to the first total above the limit, which is
 * the one that is reported. */
#ifndef FERRY_KERNELS_SCAN_H
#define FERRY_KERNELS_SCAN_H

#include "ragged.h"

/* A team holds a run in the memory that it shares. Longer runs wait less, but OpenCL promises only 32 KiB. */
#ifdef __INTEL_LLVM_COMPILER
enum { FERRY_SCAN_RUN = 2048 };
#else
enum { FERRY_SCAN_RUN = 4096 };
#endif

/* Those who share a scan tell each other what they have added up, on a board with a post for each run. */
typedef struct ferry_scan_post {
    uint64_t sum, start;
} ferry_scan_post;

/* The runs that have begun and ended. It follows the posts. */
typedef struct ferry_scan_tally {
    uint32_t begun, ended;
} ferry_scan_tally;

typedef struct ferry_scan_job {
    ferry_integers lengths, totals; /* totals[i] is the sum of the lengths before i, up to i = count */
    int64_t count, runs;
    ferry_scan_post *board; /* all zeros, and a device leaves it so; NULL if one thread or team does it all */
    uint64_t limit;
    ferry_report *report; /* hears of the first length that takes the total above the limit */
} ferry_scan_job;

#pragma omp declare target

/* A negative length counts as 2^63, which is above every limit. */
FERRY_INLINE uint64_t ferry_add_length(uint64_t total, int64_t length)
{
    return total + (length < 0 ? UINT64_C(1) << 63 : (uint64_t)length);
}

#pragma omp end declare target

#endif
