/* Indexed searchsorted on the host. */
#include "kernels/search.h"
#include "probe.h"

FERRY_INLINE void search(const ferry_search_job *job, int64_t total, int64_t *out, const void *queries, int integers)
{
    const ferry_index index = job->index;
    for (int64_t done = 0; done < total; done += FERRY_BLOCK) {
        const int64_t count = ferry_min(FERRY_BLOCK, total - done), *words = (const int64_t *)queries + done;
        double reals[FERRY_BLOCK];
        uint32_t probes[FERRY_BLOCK];
        uint8_t unsure[FERRY_BLOCK];
        const double *x = integers ? reals : (const double *)words;
        for (int64_t i = 0; integers && i < count; i++)
            reals[i] = (double)words[i];
        ferry_probe_block(&index, job->knots.count, x, count, probes);
        for (int64_t i = 0; i < count; i++)
            unsure[i] = !ferry_probe_is_sure(&index, probes[i]);
        for (int64_t i = 0; (i = ferry_next_mark(unsure, i, count)) < count; i++)
            probes[i] = (uint32_t)(integers ? ferry_search_integer(job, words[i]) : ferry_search_real(job, x[i]))
                        << index.low_bits;
        for (int64_t i = 0; i < count; i++)
            out[done + i] = ferry_probe_count(&index, probes[i]);
    }
}

static void run_reals(const void *job, int64_t count, void *out, const void *x, const void *unused)
{
    (void)unused;
    search(job, count, out, x, 0);
}

static void run_integers(const void *job, int64_t count, void *out, const void *x, const void *unused)
{
    (void)unused;
    search(job, count, out, x, 1);
}

void FERRY_ON_TARGET(search_reals)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {
        .run = run_reals, .inputs = 1, .widens = 1, .working = {FERRY_I64, FERRY_F64}, .nanoseconds = 1};
    ferry_host_map(&loop, channel, plan, job);
}

void FERRY_ON_TARGET(search_integers)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {
        .run = run_integers, .inputs = 1, .widens = 1, .working = {FERRY_I64, FERRY_I64}, .nanoseconds = 1};
    ferry_host_map(&loop, channel, plan, job);
}
