/* A loop over numbered items on the host. offload/each.inc lists the parameters. */

static void FERRY_JOIN(EACH_NAME, run)(void *parameters, int64_t begin, int64_t end)
{
    const EACH_JOB job = *(const EACH_JOB *)parameters;
    FERRY_JOIN(ferry, EACH_NAME)(&job, begin, end);
}

void FERRY_ON_TARGET(EACH_NAME)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    (void)channel;
    ferry_host_parallel(plan->count, EACH_NANOSECONDS, FERRY_JOIN(EACH_NAME, run), (void *)job);
}

#undef EACH_NAME
#undef EACH_JOB
#undef EACH_NANOSECONDS
#undef EACH_RUN
