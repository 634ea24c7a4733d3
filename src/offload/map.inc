/* An element-wise loop on a device. loops/map_begin.inc lists the parameters.
 * Where the output has long contiguous rows it moves packets of up to 16 bytes, and otherwise single elements. */
#include "loops/map_begin.inc"

typedef struct {
    ferry_grid grid;
    MAP_JOB job;
#ifdef MAP_FINDS
    ferry_report *report;
    ferry_scoring scoring;
#endif
#ifdef MAP_BESIDES
    int64_t teams;
#endif
} MAP_OWN(parameters);

FERRY_INLINE MAP_OUT MAP_OWN(apply)(const MAP_JOB *job, MAP_IN a, MAP_SECOND b)
{
    (void)job, (void)b;
#ifdef MAP_REFUSES
    if (FERRY_RARELY(MAP_REFUSES(a)))
        ferry_raise(job->report, 0);
#endif
    return MAP_APPLY(job, a, b);
}

#include "elements.inc"
#if !defined(MAP_WIDENS) && !defined(MAP_FINDS)
#include "packets.inc"
#endif

void FERRY_ON_TARGET(MAP_NAME)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    MAP_OWN(parameters) p = {.job = MAP_JOB_AT(job)};
    if (!ferry_make_grid(&p.grid, channel, plan))
        return;
#ifdef MAP_FINDS
    p.report = channel->report;
    p.scoring = channel->scoring;
#endif
#if !defined(MAP_WIDENS) && !defined(MAP_FINDS)
    if (MAP_OWN(run_packets)(channel->device, plan, &p))
        return;
#endif
    MAP_OWN(run_elements)(channel->device, &p);
}

#include "loops/map_end.inc"
