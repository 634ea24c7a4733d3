/* A copy of one width. COPY_NAME names it, and COPY_UNIT is a type that wide. */

ferry_loop FERRY_ON_TARGET(COPY_NAME);
#define MAP COPY_NAME, COPY_UNIT, COPY_UNIT
#define MAP_APPLY(job, a, b) (a)
#include "map.inc"

/* A transposition goes through a tile that the team shares, which it reads along one axis and writes along the other.
 * The tile's sides are powers of two, and its area is fixed. */
#define AREA_BITS (sizeof(COPY_UNIT) <= 4 ? 12 : sizeof(COPY_UNIT) == 8 ? 11 : 10)
#define DEPTH ((1 << AREA_BITS) / FERRY_LANES)
#define OWN(suffix) FERRY_JOIN(COPY_NAME, suffix)

typedef struct {
    ferry_grid grid;
    int64_t columns, rows;
    int column_bits;
} OWN(tiling);

typedef struct {
    COPY_UNIT units[(1 << AREA_BITS) / 32 * 33];
} OWN(tile);

/* The tile is stored as it is read, with a gap after every 32 units or every longer run, against bank conflicts. */
FERRY_INLINE int OWN(place)(int column, int row, int row_bits)
{
    const int place = column << row_bits | row;
    return place + (place >> (row_bits > 5 ? row_bits : 5));
}

FERRY_INLINE void OWN(tiles_lane)(const OWN(tiling) * p, int64_t team, int lane, OWN(tile) * tile, int phase)
{
    const ferry_grid *grid = &p->grid;
    const ferry_grid_axis *along = &grid->inner[0], *across = &grid->inner[1];
    const int column_bits = p->column_bits, row_bits = AREA_BITS - column_bits;
    const int64_t first_column = ferry_peel(&team, &along->slots) << column_bits;
    const int64_t first_row = ferry_peel(&team, &across->slots) << row_bits;
    const int columns = (int)ferry_min(1 << column_bits, p->columns - first_column);
    const int rows = (int)ferry_min(1 << row_bits, p->rows - first_row);
    ferry_offsets at = {{0}};
    ferry_advance(&at, along, first_column);
    ferry_advance(&at, across, first_row);
    ferry_advance_outer(&at, grid, team);

    if (phase == 0) {
        COPY_UNIT held[DEPTH];
        FERRY_UNROLL
        for (int i = 0; i < DEPTH; i++) {
            const int unit = i * FERRY_LANES + lane, column = unit >> row_bits, row = unit & ((1 << row_bits) - 1);
            if (column < columns && row < rows)
                held[i] =
                    *(const COPY_UNIT *)(grid->data[1] + at.of[1] + column * along->step[1] + row * across->step[1]);
        }
        FERRY_UNROLL
        for (int i = 0; i < DEPTH; i++)
            tile->units[OWN(place)(0, i * FERRY_LANES + lane, row_bits)] = held[i];
        return;
    }
    FERRY_UNROLL
    for (int i = 0; i < DEPTH; i++) {
        const int unit = i * FERRY_LANES + lane, row = unit >> column_bits, column = unit & ((1 << column_bits) - 1);
        if (column < columns && row < rows)
            *(COPY_UNIT *)(grid->data[0] + at.of[0] + column * along->step[0] + row * across->step[0]) =
                tile->units[OWN(place)(column, row, row_bits)];
    }
}

#define LAUNCH_NAME OWN(tiles)
#define LAUNCH_PARAMETERS OWN(tiling)
#define LAUNCH_SHARED OWN(tile)
#define LAUNCH_PHASES 2
#include "launch.inc"

static void COPY_NAME(ferry_channel *channel, const ferry_plan *plan)
{
    const int64_t columns = plan->axis[0].extent, rows = plan->axis[plan->across].extent;
    if (!plan->crossed || columns * rows < (1 << AREA_BITS) / 4) {
        FERRY_ON_TARGET(COPY_NAME)(channel, plan, NULL);
        return;
    }
    ferry_plan tiled = *plan;
    tiled.axis[1] = plan->axis[plan->across];
    tiled.axis[plan->across] = plan->axis[1];
    OWN(tiling) p = {.columns = columns, .rows = rows, .column_bits = (AREA_BITS + 1) / 2};
    while (columns <= 1 << (p.column_bits - 1))
        p.column_bits--;
    while (columns > 1 << p.column_bits && rows <= 1 << (AREA_BITS - p.column_bits - 1))
        p.column_bits++;
    if (!ferry_make_grid(&p.grid, channel, &tiled))
        return;
    ferry_recut(&p.grid, 0, ferry_divide_up(columns, 1 << p.column_bits));
    ferry_recut(&p.grid, 1, ferry_divide_up(rows, 1 << (AREA_BITS - p.column_bits)));
    OWN(tiles_launch)(channel->device, p.grid.slots, &p);
}

#undef AREA_BITS
#undef DEPTH
#undef OWN
#undef COPY_NAME
#undef COPY_UNIT
