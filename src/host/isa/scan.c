/* Running totals on the host. Several threads take two passes: they sum each run, and then scan from their starts. */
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
    if (any <= INT64_MAX / FERRY_SCAN_RUN && total <= job->limit)
        return total;
    total = start;
    for (int64_t i = first; i < end; i++) {
        if (totals)
            ferry_set_integer(totals, i, (int64_t)total);
        total = ferry_add_length(total, ferry_integer_at(&lengths, i));
        if (totals && total > job->limit)
            ferry_raise(job->report, i);
    }
    return total;
}

static void sum_runs(void *parameters, int64_t begin, int64_t end)
{
    const ferry_scan_job job = *(const ferry_scan_job *)parameters;
    for (int64_t run = begin; run < end; run++)
        job.board[run].sum = add_run(&job, run, 0, NULL);
}

static void scan_runs(void *parameters, int64_t begin, int64_t end)
{
    const ferry_scan_job job = *(const ferry_scan_job *)parameters;
    uint64_t total = 0;
    for (int64_t run = 0; run < begin; run++)
        total += job.board[run].sum;
    for (int64_t run = begin; run < end; run++)
        total = add_run(&job, run, total, &job.totals);
    if (end == job.runs)
        ferry_set_integer(&job.totals, job.count, (int64_t)total);
}

void FERRY_ON_TARGET(scan)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    (void)channel;
    if (!((const ferry_scan_job *)job)->board) {
        scan_runs((void *)job, 0, plan->count);
        return;
    }
    ferry_host_parallel(plan->count, FERRY_SCAN_RUN / 2.0, sum_runs, (void *)job);
    ferry_host_parallel(plan->count, FERRY_SCAN_RUN, scan_runs, (void *)job);
}
