/* Many columns of a prepared table on the host. A tile's queries are located first, and its values then computed in the
 * order in which they lie in the output. */
#include "kernels/table.h"
#include "probe.h"

enum { TILE_QUERIES = 256, MOST_AHEAD = 4 * FERRY_LINE /* of a row; the CPU foresees the rest */ };

typedef struct locating {
    ferry_lookup lookup;
    const double *x;
    ferry_location *at;
    int64_t row_bytes; /* to read ahead */
} locating;

FERRY_INLINE int locate_take(locating *l, ferry_group *group)
{
    ferry_take_group(group, l->x);
    if (l->lookup.period != 0)
        ferry_wrap_group(group, l->lookup.period, 1 / l->lookup.period);
    return 1;
}

FERRY_INLINE void locate_aim(locating *l, ferry_group *group)
{
    FERRY_FOR_GROUP (i)
        group->rows[i] = (uint32_t)(ferry_sure_interval(&l->lookup, group->probes[i]) + 1);
    for (int i = 0; l->row_bytes > 0 && i < FERRY_GROUP; i++)
        ferry_read_ahead(ferry_lookup_row(&l->lookup, (int64_t)group->rows[i] - 1), 0, l->row_bytes);
}

/* The tile has room for whole groups. */
FERRY_INLINE void locate_finish(locating *l, ferry_group *group)
{
    ferry_location *at = l->at + group->first;
    for (int i = 0; i < FERRY_GROUP; i++)
        at[i] = ferry_location_in(&l->lookup, (int64_t)group->rows[i] - 1, group->x[i]);
    if (FERRY_RARELY(group->has_doubt))
        FERRY_FOR_BITS (i, ferry_doubts(group, &l->lookup.index))
            at[i] = ferry_location_from(&l->lookup, group->x[i], group->keys[i], group->probes[i]);
}

#define STAGES_NAME locate
#define STAGES_STATE locating
#include "stages.inc"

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
            const ferry_tile tile = {is_one_run ? columns * p.queries : columns, is_one_run ? 1 : p.queries, {0}, NULL};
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
    ferry_host_buffer buffer;
    ferry_location at[TILE_QUERIES];
    const double *x = ferry_gather(&buffer, FERRY_F64, ferry_patch_of(walk->plan, tile, 1), walk->plan->type[1], tile);
    const int64_t columns = job->lookup.columns, row_bytes = (columns + 1) * (int64_t)sizeof(ferry_pair);
    locating l = {job->lookup, x, at,
                  job->lookup.knots * columns > FERRY_CACHED_KNOTS ? ferry_min(row_bytes + FERRY_LINE / 2, MOST_AHEAD)
                                                                   : 0};
    locate(&l, &l.lookup.index, l.lookup.knots > FERRY_CACHED_KNOTS, count);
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
    const ferry_walk walk = {plan, columns_tile, job, TILE_QUERIES, 2 + (double)columns / 2, streams};
    (void)channel;
    ferry_walk_tiles(&walk);
}
