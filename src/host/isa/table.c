/* One column of a prepared table on the host. */
#include "kernels/table.h"
#include "probe.h"

typedef struct evaluating {
    const ferry_table_job *job;
    ferry_lookup lookup;
    double *out;
    const double *x;
    const ferry_pair *likely; /* sorted queries come in long runs that one row serves; else NULL */
    int is_far, streams;
} evaluating;

/* Rows are counted in doubles, which addresses can scale by. */
FERRY_INLINE const ferry_pair *row_of(const ferry_lookup *lookup, const ferry_group *group, int i)
{
    return (const ferry_pair *)((const double *)lookup->rows + group->rows[i]);
}

FERRY_INLINE int evaluate_take(evaluating *e, ferry_group *group)
{
    ferry_take_group(group, e->x);
    if (e->lookup.period != 0)
        ferry_wrap_group(group, e->lookup.period, e->job->frequency);
    if (!e->likely)
        return 1;
    const ferry_pair row[2] = {e->likely[0], e->likely[1]};
    FERRY_ALIGNED(FERRY_LINE) double f[FERRY_GROUP];
    int missed = 0;
    FERRY_FOR_GROUP (i)
        missed |= !ferry_row_serves(row, group->x[i], &f[i]);
    if (!missed)
        ferry_put_group(group, e->out, f, e->streams);
    return missed != 0;
}

FERRY_INLINE void evaluate_aim(evaluating *e, ferry_group *group)
{
    FERRY_FOR_GROUP (i)
        group->rows[i] = (uint32_t)(ferry_sure_interval(&e->lookup, group->probes[i]) + 1) * FERRY_FIELDS;
    for (int i = 0; e->is_far && i < FERRY_GROUP; i++)
        FERRY_PREFETCH(row_of(&e->lookup, group, i));
}

FERRY_APART double by_the_rules(const ferry_table_job *job, const ferry_group *group, int i)
{
    ferry_lookup lookup = job->lookup;
    lookup.columns = 1;
    return ferry_evaluate_only_column(job, ferry_location_from(&lookup, group->x[i], group->keys[i], group->probes[i]));
}

FERRY_APART void settle(const ferry_table_job *job, const ferry_group *group, double *f)
{
    unsigned left = ferry_doubts(group, &job->lookup.index);
    FERRY_FOR_GROUP (i)
        left |= (unsigned)(f[i] != f[i]) << i;
    FERRY_FOR_BITS (i, left) {
        const int is_past = group->x[i] > row_of(&job->lookup, group, i)->second;
        if (FERRY_RARELY(
                !ferry_near_row_serves(&job->lookup, group->rows[i] / FERRY_FIELDS, is_past, group->x[i], &f[i])))
            f[i] = by_the_rules(job, group, i);
    }
}

FERRY_INLINE void evaluate_finish(evaluating *e, ferry_group *group)
{
    FERRY_ALIGNED(FERRY_LINE) double fields[FERRY_FIELDS][FERRY_GROUP], f[FERRY_GROUP];
    int any_nan = 0;
    ferry_gather_records(fields, (const double *)e->lookup.rows, group->rows);
    FERRY_FOR_GROUP (i) {
        const ferry_pair row[2] = {{fields[0][i], fields[1][i]}, {fields[2][i], fields[3][i]}};
        ferry_row_serves(row, group->x[i], &f[i]); /* the probe vouches for the row */
        any_nan |= f[i] != f[i];
    }
    if (FERRY_RARELY(any_nan | group->has_doubt))
        settle(e->job, group, f);
    ferry_put_group(group, e->out, f, e->streams);
    const uint32_t *rows = group->rows, last = rows[FERRY_GROUP - 1];
    e->likely = (rows[0] ^ last) | (rows[FERRY_GROUP / 2] ^ last) ? NULL : row_of(&e->lookup, group, 0);
}

#define STAGES_NAME evaluate
#define STAGES_STATE evaluating
#include "stages.inc"

static void run(const ferry_table_job *job, int64_t total, double *out, const double *x, int streams)
{
    evaluating e = {job, job->lookup, out, x, NULL, job->lookup.knots > FERRY_CACHED_KNOTS, streams};
    evaluate(&e, &e.lookup.index, e.is_far, total);
}

static void run_column(const void *job, int64_t total, void *out, const void *x, const void *unused)
{
    (void)unused;
    run(job, total, out, x, 0);
}

static void stream_column(const void *job, int64_t total, void *out, const void *x, const void *unused)
{
    (void)unused;
    run(job, total, out, x, 1);
}

void FERRY_ON_TARGET(interp_table)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {.run = run_column,
                                         .stream = stream_column,
                                         .inputs = 1,
                                         .widens = 1,
                                         .working = {FERRY_F64, FERRY_F64},
                                         .nanoseconds = 1};
    ferry_host_map(&loop, channel, plan, job);
}

#define MAP interp_table_at, double, double
#define MAP_SECOND int64_t
#define MAP_JOB ferry_table_job
#define MAP_WIDENS
#define MAP_NANOSECONDS 1
#define MAP_APPLY ferry_interp_table_at
#include "map.inc"
