/* Indexed searchsorted on the host. */
#include "kernels/search.h"
#include "probe.h"

typedef struct searching {
    const ferry_search_job *job;
    ferry_index index;
    int64_t *out;
    const void *queries;
    int integers, streams;
} searching;

FERRY_INLINE int search_take(searching *s, ferry_group *group)
{
    ferry_take_group(group, s->queries);
    if (s->integers) {
        FERRY_FOR_GROUP (i)
            group->x[i] = (double)(int64_t)ferry_bits(group->x[i]);
    }
    return 1;
}

/* A doubt will be settled among the knots. */
FERRY_INLINE void search_aim(searching *s, ferry_group *group)
{
    const ferry_knots *knots = &s->job->knots;
    if (knots->count > FERRY_CACHED_KNOTS && FERRY_RARELY(group->has_doubt))
        FERRY_FOR_BITS (i, ferry_doubts(group, &s->index))
            ferry_read_ahead(knots->data, ferry_probe_count(&s->index, group->probes[i]) * knots->step, 1);
}

FERRY_APART void settle(const ferry_search_job *job, const ferry_group *group, const int64_t *integers, int64_t *below)
{
    FERRY_FOR_BITS (i, ferry_doubts(group, &job->index))
        below[i] =
            integers ? ferry_search_integer(job, integers[group->first + i]) : ferry_search_real(job, group->x[i]);
}

FERRY_INLINE void search_finish(searching *s, ferry_group *group)
{
    FERRY_ALIGNED(FERRY_LINE) int64_t below[FERRY_GROUP];
    FERRY_FOR_GROUP (i)
        below[i] = ferry_probe_count(&s->index, group->probes[i]);
    if (FERRY_RARELY(group->has_doubt))
        settle(s->job, group, s->integers ? s->queries : NULL, below);
    ferry_put_group(group, s->out, below, s->streams);
}

#define STAGES_NAME search
#define STAGES_STATE searching
#include "stages.inc"

static void run(const ferry_search_job *job, int64_t total, void *out, const void *queries, int integers, int streams)
{
    searching s = {job, job->index, out, queries, integers, streams};
    search(&s, &s.index, job->knots.count > FERRY_CACHED_KNOTS, total);
}

#define DEFINE_RUN(name, integers, streams)                                                        \
    static void name(const void *job, int64_t total, void *out, const void *x, const void *unused) \
    {                                                                                              \
        (void)unused;                                                                              \
        run(job, total, out, x, integers, streams);                                                \
    }
DEFINE_RUN(run_reals, 0, 0)
DEFINE_RUN(stream_reals, 0, 1)
DEFINE_RUN(run_integers, 1, 0)
DEFINE_RUN(stream_integers, 1, 1)

void FERRY_ON_TARGET(search_reals)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {.run = run_reals,
                                         .stream = stream_reals,
                                         .inputs = 1,
                                         .widens = 1,
                                         .working = {FERRY_I64, FERRY_F64},
                                         .nanoseconds = 1};
    ferry_host_map(&loop, channel, plan, job);
}

void FERRY_ON_TARGET(search_integers)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {.run = run_integers,
                                         .stream = stream_integers,
                                         .inputs = 1,
                                         .widens = 1,
                                         .working = {FERRY_I64, FERRY_I64},
                                         .nanoseconds = 1};
    ferry_host_map(&loop, channel, plan, job);
}
