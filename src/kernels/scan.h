/* Running totals over runs of lengths. Sums may wrap: they are exact up to the first total above the limit, which is
 * the one that is reported. */
#ifndef FERRY_KERNELS_SCAN_H
#define FERRY_KERNELS_SCAN_H

#include "ragged.h"

enum { FERRY_SCAN_RUN = 4096 };

/* Where those who share a scan tell each other what they have added up. */
typedef struct ferry_scan_board {
    uint32_t begun, ended; /* runs */
    struct {
        uint64_t sum, start;
    } run[];
} ferry_scan_board;

typedef struct ferry_scan_job {
    ferry_integers lengths, totals; /* totals[i] is the sum of the lengths before i, up to i = count */
    int64_t count, runs;
    ferry_scan_board *board; /* all zeros, and a device leaves it so; NULL if one thread or team does it all */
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
