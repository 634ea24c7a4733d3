/* Many columns of a prepared table on a device. Each lane of a team locates one query. The team then deals out the
 * values to be computed in the order in which they lie in the output, and only then reads the rows. */
#include "kernels/table.h"
#include "skeleton.h"

enum { DEPTH = 4 };

typedef struct {
    ferry_grid grid;
    ferry_columns_job job;
    int group, groups; /* that many neighbouring lanes share a query, and take neighbouring columns */
} columns_parameters;

typedef struct {
    struct FERRY_ALIGNED(16) {
        const ferry_pair *pairs;
        double x;
    } row[FERRY_LANES];
    char *out[FERRY_LANES];
    int32_t interval[FERRY_LANES];
} located;

FERRY_INLINE void locate(const columns_parameters *p, int64_t slot, int lane, located *shared)
{
    const ferry_grid *grid = &p->grid;
    const ferry_lookup *lookup = &p->job.table.lookup;
    int64_t column, row;
    ferry_offsets element = ferry_unravel(grid, slot, &column, &row);
    ferry_advance(&element, &grid->inner[0], column);
    ferry_advance(&element, &grid->inner[1], row);
    const ferry_location at = ferry_locate(lookup, ferry_load_real(grid->data[1] + element.of[1], grid->type_of[1]));
    ferry_report_outside(&p->job.table, at);
    shared->row[lane].pairs = ferry_lookup_row(lookup, at.interval);
    shared->row[lane].x = at.x;
    shared->out[lane] = grid->data[0] + element.of[0];
    shared->interval[lane] = (int32_t)at.interval;
}

/* One column for the queries first, first + gap, ... Returns whether some value needs the rules. */
FERRY_INLINE int evaluate(const located *shared, int first, int gap, int queries, int column, int64_t offset,
                          ferry_dtype type)
{
    int doubt = 0;
    FERRY_NO_UNROLL
    for (; first < queries; first += DEPTH * gap) {
        double f[DEPTH];
        FOR_EACH_TOOTH (i, ~0U, DEPTH) {
            const int query = first + i * gap < queries ? first + i * gap : first;
            const ferry_pair *row = FERRY_ASSUME_ALIGNED(shared->row[query].pairs, 16);
            f[i] = ferry_on_line(row + 1 + column, shared->row[query].x - row->first, 0);
            doubt |= f[i] != f[i];
        }
        FOR_EACH_TOOTH (i, ~0U, DEPTH)
            if (first + i * gap < queries)
                ferry_store_bits(shared->out[first + i * gap] + offset, ferry_narrow_real(f[i], type),
                                 ferry_width(type));
    }
    return doubt;
}

FERRY_INLINE void columns_lane(const columns_parameters *p, int64_t team, int lane, located *shared, int phase)
{
    const int queries = (int)ferry_min(FERRY_LANES, p->grid.slots - team * FERRY_LANES);
    if (phase == 0) {
        if (lane < queries)
            locate(p, team * FERRY_LANES + lane, lane, shared);
        return;
    }
    const ferry_dtype type = p->grid.type_of[0];
    const int first = (int)((unsigned)lane / (unsigned)p->group);
    FERRY_NO_UNROLL
    for (int column = lane - first * p->group; column < p->job.count && first < p->groups; column += p->group) {
        const int64_t offset = ferry_column_offset(&p->job, column, ferry_width(type));
        const int doubt =
            type == FERRY_F64   ? evaluate(shared, first, p->groups, queries, p->job.first + column, offset, FERRY_F64)
            : type == FERRY_F32 ? evaluate(shared, first, p->groups, queries, p->job.first + column, offset, FERRY_F32)
                                : 1;
        FERRY_NO_UNROLL
        for (int query = first; doubt && query < queries; query += p->groups) {
            const ferry_location at =
                ferry_location_in(&p->job.table.lookup, shared->interval[query], shared->row[query].x);
            const double f = ferry_evaluate(&p->job.table.lookup, at, p->job.first + column);
            ferry_store_bits(shared->out[query] + offset, ferry_narrow_real(f, type), ferry_width(type));
        }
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
    /* Where the queries are nearer in the output, a few columns still share each row's cache line. */
    const int columns_are_nearer = ferry_magnitude(p.job.column_step) < plan->axis[0].step[0];
    p.group = (int)ferry_min(p.job.count, columns_are_nearer ? FERRY_LANES / DEPTH : 4);
    p.groups = FERRY_LANES / p.group;
    if (ferry_make_grid(&p.grid, channel, plan))
        columns_launch(channel->device, ferry_divide_up(plan->count, FERRY_LANES), &p);
}
