/* Lookups in a prepared table on the host. */
#include "kernels/table.h"
#include "probe.h"

/* Sorted queries come in long runs that one row serves. Returns whether that row served them all. */
FERRY_INLINE int serve_from_one_row(const ferry_lookup *lookup, const double *restrict x, int64_t count,
                                    double *restrict f)
{
    if (x[count / 2] < x[0] || x[count - 1] < x[count / 2] || x[count / 4] > x[count / 2])
        return 0;
    const ferry_pair *shared = ferry_lookup_row(lookup, ferry_locate(lookup, x[0]).interval);
    const ferry_pair row[2] = {shared[0], shared[1]};
    int64_t missed = !ferry_row_serves(row, x[count - 1], &f[0]);
    if (missed)
        return 0;
#pragma omp simd reduction(| : missed)
    for (int64_t i = 0; i < count; i++)
        missed |= !ferry_row_serves(row, x[i], &f[i]);
    return !missed;
}

FERRY_INLINE void prefetch_rows(const ferry_lookup *lookup, const int32_t *intervals, int64_t count)
{
    if ((int64_t)lookup->knots * lookup->columns > FERRY_CACHED_KNOTS)
        for (int64_t i = 0; i < count; i++)
            FERRY_PREFETCH_FAR(ferry_lookup_row(lookup, intervals[i]));
}

/* Finds each query's interval. x is reduced already. */
FERRY_INLINE void locate_block(const ferry_lookup *lookup, const double *restrict x, int64_t count,
                               int32_t *restrict intervals, uint8_t *restrict unsure)
{
    uint32_t probes[FERRY_BLOCK];
    ferry_probe_block(&lookup->index, lookup->knots, x, count, probes);
    for (int64_t i = 0; i < count; i++) {
        intervals[i] = ferry_sure_interval(lookup, probes[i]);
        unsure[i] = !ferry_probe_is_sure(&lookup->index, probes[i]);
    }
    prefetch_rows(lookup, intervals, count);
}

/* Returns the queries in `copy`, reduced by the period if there is one, and clears the period of `lookup`. */
static const double *reduce(ferry_lookup *lookup, double period, const double *x, int64_t count, double *restrict copy)
{
    lookup->period = 0;
    if (period == 0)
        return memcpy(copy, x, (size_t)count * sizeof *x);
    for (int64_t i = 0; i < count; i++)
        copy[i] = ferry_try_wrap(x[i], period, 1 / period);
    for (int64_t i = 0; i < count; i++)
        if (copy[i] != copy[i])
            copy[i] = ferry_wrap(x[i], period);
    return copy;
}

/* Copying the rows side by side and then computing is faster than gathering their parts. Returns whether any is NaN. */
FERRY_INLINE int evaluate_block(const ferry_pair *rows, const int32_t *restrict intervals, const double *restrict x,
                                int64_t count, double *restrict f)
{
    FERRY_ALIGNED(FERRY_LINE) ferry_pair near[FERRY_BLOCK][2];
    int64_t any_nan = 0;
    for (int64_t i = 0; i < count; i++)
        memcpy(near[i], ferry_nth_row(rows, (uint32_t)(intervals[i] + 1)), sizeof near[i]);
    for (int64_t i = 0; i < count; i++) {
        f[i] = near[i][1].second * (x[i] - near[i][0].first) + near[i][1].first;
        any_nan |= -(int64_t)(f[i] != f[i]);
    }
    return any_nan != 0;
}

static void run_one_column(const void *parameters, int64_t total, void *out, const void *queries, const void *unused)
{
    const ferry_table_job *job = parameters;
    ferry_lookup lookup = job->lookup;
    lookup.columns = 1;
    (void)unused;
    for (int64_t done = 0; done < total; done += FERRY_BLOCK) {
        const int64_t count = ferry_min(FERRY_BLOCK, total - done);
        const double *x = (const double *)queries + done;
        double copy[FERRY_BLOCK], *restrict f = (double *)out + done;
        int32_t intervals[FERRY_BLOCK];
        uint8_t unsure[FERRY_BLOCK];
        if (job->lookup.period != 0 || out == queries)
            x = reduce(&lookup, job->lookup.period, x, count, copy);
        if (serve_from_one_row(&lookup, x, count, f))
            continue;
        locate_block(&lookup, x, count, intervals, unsure);
        if (evaluate_block(lookup.rows, intervals, x, count, f))
            for (int64_t i = 0; i < count; i++)
                unsure[i] |= f[i] != f[i];
        for (int64_t i = 0; (i = ferry_next_mark(unsure, i, count)) < count; i++)
            f[i] = ferry_evaluate_only_column(job, ferry_locate(&lookup, x[i]));
    }
}

void FERRY_ON_TARGET(interp_table)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {
        .run = run_one_column, .inputs = 1, .widens = 1, .working = {FERRY_F64, FERRY_F64}, .nanoseconds = 1};
    ferry_host_map(&loop, channel, plan, job);
}

/* Some queries and some columns: what one buffer holds. */
typedef struct panel {
    const ferry_location *at;
    int64_t queries, first, columns;
} panel;

/* The buffer has a row for each query. */
static void evaluate_panel(const ferry_lookup *lookup, panel p, double *restrict f)
{
    int64_t any_doubt = 0;
    for (int64_t i = 0; i < p.queries; i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): the tile has located every query */
        const ferry_pair *restrict lines = ferry_lookup_row(lookup, p.at[i].interval) + 1 + p.first;
        const double offset = p.at[i].offset;
        double *restrict row = f + i * p.columns;
        int64_t column = 0;
        for (; column + 4 <= p.columns; column += 4)
            for (int lane = 0; lane < 4; lane++)
                row[column + lane] = lines[column + lane].second * offset + lines[column + lane].first;
        for (int lane = 0; lane < 3 && column + lane < p.columns; lane++)
            row[column + lane] = lines[column + lane].second * offset + lines[column + lane].first;
        any_doubt |= offset == 0;
    }
    for (int64_t i = 0; i < p.queries * p.columns; i++)
        any_doubt |= f[i] != f[i]; /* NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult): set above */
    for (int64_t i = 0; any_doubt && i < p.queries; i++)
        for (int64_t column = 0; column < p.columns; column++)
            f[i * p.columns + column] = ferry_evaluate(lookup, p.at[i], p.first + column);
}

/* `out` is where the first query's first column goes, and its columns are the queries. */
static void write_columns(const ferry_walk *walk, const ferry_location *at, int64_t queries, ferry_patch out)
{
    const ferry_columns_job *job = walk->context;
    const ferry_dtype type = walk->plan->type[0];
    const int64_t width = ferry_width(type), room = FERRY_BUFFER_BYTES / sizeof(double);
    /* Columns are written together as far as they are evenly spaced. */
    const int is_complex = (int)job->table.lookup.is_complex;
    const int64_t step = is_complex ? width : job->column_step;
    const int64_t together = is_complex && job->column_step != 2 * width ? 2 : step == width ? room : 8;
    for (int64_t column = 0; column < job->count; column += together) {
        const int64_t columns = ferry_min(together, job->count - column);
        for (int64_t done = 0; done < queries; done += room / columns) {
            const panel p = {at + done, ferry_min(room / columns, queries - done), job->first + column, columns};
            const ferry_patch to = {out.data + done * out.column_step + ferry_column_offset(job, column, width), step,
                                    out.column_step};
            const int is_one_run = step == width && out.column_step == columns * width;
            const ferry_tile tile = {is_one_run ? columns * p.queries : columns, is_one_run ? 1 : p.queries, {0}};
            ferry_host_buffer f;
            evaluate_panel(&job->table.lookup, p, f.bytes);
            ferry_scatter(to, type, &f, FERRY_F64, &tile, is_one_run && walk->streams);
        }
    }
}

static void columns_tile(const ferry_walk *walk, const ferry_tile *tile)
{
    const ferry_table_job *job = &((const ferry_columns_job *)walk->context)->table;
    const int64_t count = tile->columns * tile->rows;
    ferry_lookup lookup = job->lookup;
    ferry_host_buffer buffer;
    double copy[FERRY_BLOCK];
    int32_t intervals[FERRY_BLOCK];
    uint8_t unsure[FERRY_BLOCK];
    ferry_location at[FERRY_BLOCK];
    const double *x = ferry_gather(&buffer, FERRY_F64, ferry_patch_of(walk->plan, tile, 1), walk->plan->type[1], tile);
    if (lookup.period != 0)
        x = reduce(&lookup, lookup.period, x, count, copy);
    locate_block(&lookup, x, count, intervals, unsure);
    for (int64_t i = 0; i < count; i++)
        at[i] = unsure[i] ? ferry_locate(&lookup, x[i]) : ferry_location_in(&lookup, intervals[i], x[i]);
    for (int64_t i = 0; (job->fails[0] || job->fails[1]) && i < count; i++)
        ferry_report_outside(job, at[i]);
    ferry_patch out = ferry_patch_of(walk->plan, tile, 0);
    for (int64_t row = 0; row < tile->rows; row++)
        write_columns(walk, at + row * tile->columns, tile->columns,
                      (ferry_patch){out.data + row * out.row_step, out.column_step, 0});
}

void FERRY_ON_TARGET(interp_columns)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    const int64_t columns = ((const ferry_columns_job *)job)->count;
    const int streams = ferry_outgrows_cache(plan->count * columns * ferry_width(plan->type[0]));
    const ferry_walk walk = {plan, columns_tile, job, FERRY_BLOCK, 2 + (double)columns / 2, streams};
    (void)channel;
    ferry_walk_tiles(&walk);
}

#define MAP interp_table_at, double, double
#define MAP_SECOND int64_t
#define MAP_JOB ferry_table_job
#define MAP_WIDENS
#define MAP_NANOSECONDS 1
#define MAP_APPLY ferry_interp_table_at
#include "map.inc"
