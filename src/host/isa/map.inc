/* An element-wise loop on the host. loops/map_begin.inc lists the parameters. */
#include "loops/map_begin.inc"

static void MAP_OWN(run)(const void *parameters, int64_t count, void *output, const void *first, const void *second)
{
    const MAP_JOB job = MAP_JOB_AT(parameters);
    const MAP_IN *a = first;
    const MAP_SECOND *b = MAP_INPUTS == 2 ? second : first;
    MAP_OUT *out = output;
    (void)job, (void)b;
#if MAP_NANOSECONDS == 0
#pragma omp simd
#endif
    for (int64_t i = 0; i < count; i++)
        out[i] = MAP_APPLY(&job, a[i], b[i]);
}

void FERRY_ON_TARGET(MAP_NAME)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {
        .run = MAP_OWN(run),
        .inputs = MAP_INPUTS,
#ifdef MAP_WIDENS
        .widens = 1,
        .working = {MAP_WIDE_TYPE(MAP_OUT), MAP_WIDE_TYPE(MAP_IN), MAP_WIDE_TYPE(MAP_SECOND)},
#endif
#ifdef MAP_FINDS
        .finds = 1,
#endif
        .nanoseconds = MAP_NANOSECONDS,
    };
    ferry_host_map(&loop, channel, plan, job);
}

#include "loops/map_end.inc"
