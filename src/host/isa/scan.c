/* Running totals on the host. */
#include "kernels/scan.h"
#include "skeleton.h"

/* With plain addition, which is several times faster than the careful kind. Returns the lengths' bits, or-ed. */
FERRY_INLINE uint64_t add_plainly(ferry_integers lengths, ferry_dtype length_type, const ferry_integers *totals,
                                  int64_t first, int64_t end, uint64_t *sum)
{
    const ferry_integers out = totals ? *totals : (ferry_integers){0}; /* a copy, which the stores cannot change */
    uint64_t total = *sum, any = 0;
    lengths.type = length_type;
    for (int64_t i = first; i < end; i++) {
        const uint64_t length = (uint64_t)ferry_integer_at(&lengths, i);
        if (totals) /* after the load, which would otherwise wait for it if the arrays are aligned alike */
            ferry_set_integer(&out, i, (int64_t)total);
        total += length;
        any |= length;
    }
    *sum = total;
    return any;
}

/* Returns the total after a run. If `totals` is not NULL, stores there the total before each of its lengths. */
FERRY_INLINE uint64_t add_run(const ferry_scan_job *job, int64_t run, uint64_t start, const ferry_integers *totals)
{
    const int64_t first = run * FERRY_SCAN_RUN, end = ferry_min(first + FERRY_SCAN_RUN, job->count);
    const ferry_integers lengths = job->lengths;
    uint64_t total = start;
    const uint64_t any = lengths.type == FERRY_I32 ? add_plainly(lengths, FERRY_I32, totals, first, end, &total)
                                                   : add_plainly(lengths, FERRY_I64, totals, first, end, &total);
    if (any <= INT64_MAX / FERRY_SCAN_RUN && total <= job->limit && total <= INT64_MAX)
        return total;
    total = start;
    for (int64_t i = first; i < end; i++) {
        if (totals)
            ferry_set_integer(totals, i, (int64_t)total);
        total = ferry_add_length(total, (uint64_t)ferry_integer_at(&lengths, i));
        if (totals && total > job->limit)
            ferry_raise(job->report, i);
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
    for (int64_t run = begin; run < end; run++)
        total = add_run(job, run, total, &totals);
    if (end * FERRY_SCAN_RUN >= job->count)
        ferry_set_integer(&totals, job->count, (int64_t)total);
}

#define EACH_NAME sum_runs
#define EACH_JOB ferry_scan_job
#define EACH_NANOSECONDS (FERRY_SCAN_RUN / 2.0)
#include "each.inc"

#define EACH_NAME scan_runs
#define EACH_JOB ferry_scan_job
#define EACH_NANOSECONDS FERRY_SCAN_RUN
#include "each.inc"
