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

FERRY_INLINE int field_serves(double fields[FERRY_FIELDS][FERRY_GROUP], int i, double x, double *f)
{
    const ferry_pair row[2] = {{fields[0][i], fields[1][i]}, {fields[2][i], fields[3][i]}};
    return ferry_row_serves(row, x, f);
}

FERRY_INLINE void evaluate_finish(evaluating *e, ferry_group *group)
{
    FERRY_ALIGNED(FERRY_LINE) double fields[FERRY_FIELDS][FERRY_GROUP], f[FERRY_GROUP];
    int any_nan = 0;
    ferry_gather_records(fields, (const double *)e->lookup.rows, group->rows);
    FERRY_FOR_GROUP (i) {
        field_serves(fields, i, group->x[i], &f[i]); /* the probe vouches for the row */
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

/* Returns whether those rows serve all of a group. */
FERRY_INLINE int rows_serve(const ferry_lookup *lookup, const uint32_t *rows, const double *x, double *f)
{
    FERRY_ALIGNED(FERRY_LINE) double fields[FERRY_FIELDS][FERRY_GROUP];
    int missed = 0;
    ferry_gather_records(fields, (const double *)lookup->rows, rows);
    FERRY_FOR_GROUP (i)
        missed |= !field_serves(fields, i, x[i], &f[i]);
    return !missed;
}

/* The caller's counts take the place of probes, and the rows confirm them. The output is apart from the queries. */
static void run_at(const void *parameters, int64_t total, void *output, const void *queries, const void *counts)
{
    enum { BLOCK = 8 * FERRY_GROUP };
    const ferry_table_job job = *(const ferry_table_job *)parameters;
    for (int64_t done = 0; done < total; done += BLOCK) {
        const int64_t count = ferry_min(BLOCK, total - done), *below = (const int64_t *)counts + done;
        const double *x = (const double *)queries + done;
        double *f = (double *)output + done;
        uint32_t rows[BLOCK];
        int64_t signs = 0;
        for (int64_t i = 0; i < count; i++) {
            signs |= below[i] | (int64_t)((uint64_t)job.lookup.knots - (uint64_t)below[i]);
            rows[i] = (uint32_t)below[i] * FERRY_FIELDS;
        }
        for (int64_t first = 0; first < count; first += FERRY_GROUP) {
            const int64_t end = first + FERRY_GROUP;
            if (FERRY_RARELY(signs < 0 || end > count || !rows_serve(&job.lookup, rows + first, x + first, f + first)))
                for (int64_t i = first; i < ferry_min(end, count); i++)
                    f[i] = ferry_interp_table_at(&job, x[i], below[i]);
        }
    }
}

void FERRY_ON_TARGET(interp_table_at)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {
        .run = run_at, .inputs = 2, .widens = 1, .working = {FERRY_F64, FERRY_F64, FERRY_I64}, .nanoseconds = 1};
    ferry_host_map(&loop, channel, plan, job);
}
