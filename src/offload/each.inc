/* A loop over numbered items on a device. Including this defines one loop.
 *
 *   EACH_NAME          its name; ferry_NAME(job, begin, end) does a run of items
 *   EACH_JOB           the type of its parameters
 *   EACH_NANOSECONDS   a CPU core's time for an item
 *   EACH_RUN           if starting a run is costly: how many items a GPU's thread takes
 */
#ifndef EACH_RUN
#define EACH_RUN 1
#endif

typedef struct {
    EACH_JOB job;
    int64_t items;
} FERRY_JOIN(EACH_NAME, parameters);

FERRY_INLINE void FERRY_JOIN(EACH_NAME, lane)(const FERRY_JOIN(EACH_NAME, parameters) * p, int64_t team, int lane)
{
    const int64_t begin = (team * FERRY_LANES + lane) * EACH_RUN;
    if (begin < p->items)
        FERRY_JOIN(ferry, EACH_NAME)(&p->job, begin, EACH_RUN == 1 ? begin + 1 : ferry_min(begin + EACH_RUN, p->items));
}

#define LAUNCH_NAME EACH_NAME
#define LAUNCH_PARAMETERS FERRY_JOIN(EACH_NAME, parameters)
#include "launch.inc"

void FERRY_ON_TARGET(EACH_NAME)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    const FERRY_JOIN(EACH_NAME, parameters) p = {*(const EACH_JOB *)job, plan->count};
    FERRY_JOIN(EACH_NAME, launch)(channel->device, ferry_divide_up(p.items, (int64_t)FERRY_LANES * EACH_RUN), &p);
}

#undef EACH_NAME
#undef EACH_JOB
#undef EACH_NANOSECONDS
#undef EACH_RUN
