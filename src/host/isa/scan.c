/* Running totals on the host. */
#include "kernels/scan.h"
#include "skeleton.h"

/* Returns the total after a run, and stores the ones in it if `totals` is not NULL. */
FERRY_INLINE uint64_t add_run(const ferry_scan_job *job, int64_t run, uint64_t start, const ferry_integers *totals)
{
    const int64_t first = run * FERRY_SCAN_RUN, end = ferry_min(first + FERRY_SCAN_RUN, job->count);
    const ferry_integers lengths = job->lengths;
    uint64_t total = start, any = 0;
    /* Small lengths cannot overflow, and plain addition is several times faster. */
    for (int64_t i = first; i < end; i++) {
        const uint64_t length = (uint64_t)ferry_integer_at(&lengths, i);
        if (totals && i > first) /* after the load, which would otherwise wait for it if the arrays are aligned alike */
            ferry_set_integer(totals, i, (int64_t)total);
        total += length;
        any |= length;
    }
    if (totals)
        ferry_set_integer(totals, end, (int64_t)total);
    if (any <= INT64_MAX / FERRY_SCAN_RUN && total <= job->limit && total <= INT64_MAX)
        return total;
    total = start;
    for (int64_t i = first; i < end; i++) {
        total = ferry_add_length(total, (uint64_t)ferry_integer_at(&lengths, i));
        if (totals)
            ferry_store_total(job, i, total);
    }
    return total;
}

FERRY_INLINE void ferry_sum_runs(const ferry_scan_job *job, int64_t begin, int64_t end)
{
    for (int64_t run = begin; run < end; run++)
        job->sums[run] = add_run(job, run, 0, NULL);
}

FERRY_INLINE void ferry_scan_runs(const ferry_scan_job *job, int64_t begin, int64_t end)
{
    const ferry_integers totals = job->totals;
    uint64_t total = ferry_share_of_start(job, begin, 0, 1);
    if (begin == 0)
        ferry_store_total(job, -1, 0);
    for (int64_t run = begin; run < end; run++)
        total = add_run(job, run, total, &totals);
}

#define EACH_NAME sum_runs
#define EACH_JOB ferry_scan_job
#define EACH_NANOSECONDS (FERRY_SCAN_RUN / 2.0)
#include "each.inc"

#define EACH_NAME scan_runs
#define EACH_JOB ferry_scan_job
#define EACH_NANOSECONDS FERRY_SCAN_RUN
#include "each.inc"
