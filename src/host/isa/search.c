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

/* `pattern` is a state that lacks only the arrays. */
static void run(const searching *pattern, int64_t total, int64_t *out, const void *queries, int streams)
{
    searching s = {pattern->job, pattern->job->index, out, queries, pattern->integers, streams};
    search(&s, &s.index, s.job->knots.count > FERRY_CACHED_KNOTS, total);
}

static void run_search(const void *pattern, int64_t total, void *out, const void *x, const void *unused)
{
    (void)unused;
    run(pattern, total, out, x, 0);
}

static void stream_search(const void *pattern, int64_t total, void *out, const void *x, const void *unused)
{
    (void)unused;
    run(pattern, total, out, x, 1);
}

static void search_as(ferry_dtype type, ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    const ferry_host_loop loop = {.run = run_search,
                                  .stream = stream_search,
                                  .inputs = 1,
                                  .widens = 1,
                                  .working = {FERRY_I64, type},
                                  .nanoseconds = 1};
    ferry_host_map(&loop, channel, plan, &(searching){.job = job, .integers = type == FERRY_I64});
}

void FERRY_ON_TARGET(search_reals)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    search_as(FERRY_F64, channel, plan, job);
}

void FERRY_ON_TARGET(search_integers)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    search_as(FERRY_I64, channel, plan, job);
}
