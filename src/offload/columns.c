/* Many columns of a prepared table on a device. Each lane of a team locates one query. The team then deals out the
 * values to be computed in the order in which they lie in the output. */
#include "kernels/table.h"
#include "skeleton.h"

typedef struct {
    ferry_grid grid;
    ferry_columns_job job;
    int group_bits; /* 2^this neighbouring lanes share a query, and take neighbouring columns */
} columns_parameters;

typedef struct {
    int32_t interval[FERRY_LANES];
    double x[FERRY_LANES], offset[FERRY_LANES];
    int64_t out[FERRY_LANES];
} located;

FERRY_INLINE void columns_lane(const columns_parameters *p, int64_t team, int lane, located *shared, int phase)
{
    const ferry_grid *grid = &p->grid;
    const int queries = (int)ferry_min(FERRY_LANES, grid->slots - team * FERRY_LANES);
    ferry_lookup lookup = p->job.table.lookup;
    lookup.zero = 0;
    if (phase == 0) {
        if (lane >= queries)
            return;
        int64_t column, row;
        ferry_offsets element = ferry_unravel(grid, team * FERRY_LANES + lane, &column, &row);
        ferry_advance(&element, &grid->inner[0], column);
        ferry_advance(&element, &grid->inner[1], row);
        const ferry_location at =
            ferry_locate(&lookup, ferry_load_real(grid->data[1] + element.of[1], grid->type_of[1]));
        ferry_report_outside(&p->job.table, at);
        shared->interval[lane] = (int32_t)at.interval;
        shared->x[lane] = at.x;
        shared->offset[lane] = at.offset;
        shared->out[lane] = element.of[0];
        return;
    }
    const ferry_dtype type = grid->type_of[0];
    const int group = 1 << p->group_bits;
    for (int query = lane >> p->group_bits; query < queries; query += FERRY_LANES >> p->group_bits) {
        const ferry_location at = {shared->interval[query], shared->x[query], shared->offset[query]};
        char *out = grid->data[0] + shared->out[query];
        for (int column = lane & (group - 1); column < p->job.count; column += group)
            ferry_store_bits(out + ferry_column_offset(&p->job, column, ferry_width(type)),
                             ferry_narrow_real(ferry_evaluate(&lookup, at, p->job.first + column), type),
                             ferry_width(type));
    }
}

#define LAUNCH_NAME columns
#define LAUNCH_PARAMETERS columns_parameters
#define LAUNCH_SHARED located
#define LAUNCH_PHASES 2
#include "launch.inc"

void FERRY_ON_TARGET(interp_columns)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    columns_parameters p = {.job = *(const ferry_columns_job *)job};
    const int columns_are_nearer = ferry_magnitude(p.job.column_step) < plan->axis[0].step[0];
    const int neighbours = columns_are_nearer ? p.job.count : 1 << p.job.table.lookup.is_complex;
    while (p.group_bits < 5 && 1 << p.group_bits < neighbours)
        p.group_bits++;
    if (ferry_make_grid(&p.grid, channel, plan))
        columns_launch(channel->device, ferry_divide_up(plan->count, FERRY_LANES), &p);
}
