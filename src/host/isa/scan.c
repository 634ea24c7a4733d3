/* Running totals on the host. */
#include "kernels/scan.h"
#include "skeleton.h"

FERRY_INLINE void ferry_sum_runs(const ferry_scan_job *job, int64_t begin, int64_t end)
{
    for (int64_t run = begin; run < end; run++) {
        /* Small lengths cannot overflow, and their plain sum has no long chain of dependences. */
        const int64_t first = run * FERRY_SCAN_RUN, last = ferry_min(first + FERRY_SCAN_RUN, job->count);
        uint64_t sum = 0, any = 0;
        for (int64_t i = first; i < last; i++) {
            sum += (uint64_t)ferry_integer_at(&job->lengths, i);
            any |= (uint64_t)ferry_integer_at(&job->lengths, i);
        }
        if (any > INT64_MAX / FERRY_SCAN_RUN) {
            sum = 0;
            for (int64_t i = first; i < last; i++)
                sum = ferry_add_length(sum, (uint64_t)ferry_integer_at(&job->lengths, i));
        }
        job->runs[run] = sum;
    }
}

FERRY_INLINE void ferry_scan_runs(const ferry_scan_job *job, int64_t begin, int64_t end)
{
    uint64_t total = job->runs ? job->runs[begin] : 0;
    if (begin == 0)
        ferry_store_total(job, -1, 0);
    for (int64_t i = begin * FERRY_SCAN_RUN; i < ferry_min(end * FERRY_SCAN_RUN, job->count); i++) {
        total = ferry_add_length(total, (uint64_t)ferry_integer_at(&job->lengths, i));
        ferry_store_total(job, i, total);
    }
}

#define EACH_NAME sum_runs
#define EACH_JOB ferry_scan_job
#define EACH_NANOSECONDS (FERRY_SCAN_RUN / 2.0)
#include "each.inc"

#define EACH_NAME scan_runs
#define EACH_JOB ferry_scan_job
#define EACH_NANOSECONDS FERRY_SCAN_RUN
#include "each.inc"
