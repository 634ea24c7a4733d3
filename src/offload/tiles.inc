/* A transposition goes through a tile that the team shares, which it reads along one axis and writes along the other.
 * The tile's sides are powers of two, and its area is fixed. Including this defines  NAME_transpose(channel, plan).
 *
 *   TILE_NAME, TILE_UNIT                 NAME, and the type of the plan's elements
 *   TILE_LOAD(from, column_step)         an element of the input
 *   TILE_STORE(to, row_step, element)    and of the output
 */
#define AREA_BITS (sizeof(TILE_UNIT) <= 4 ? 12 : sizeof(TILE_UNIT) == 8 ? 11 : 10)
#define SIDE_BITS ((AREA_BITS + 1) / 2)
#define DEPTH ((1 << AREA_BITS) / FERRY_LANES)
#define OWN(suffix) FERRY_JOIN(TILE_NAME, suffix)

typedef struct {
    ferry_grid grid;
    int64_t columns, rows;
    int column_bits;
} OWN(tiling);

typedef struct {
    TILE_UNIT units[(1 << AREA_BITS) / 32 * 33];
} OWN(tile);

/* The tile is stored as it is read, with a gap after every 32 units or every longer run, against bank conflicts. */
FERRY_INLINE int OWN(place)(int column, int row, int row_bits)
{
    const int place = column << row_bits | row;
    return place + (place >> (row_bits > 5 ? row_bits : 5));
}

FERRY_INLINE void OWN(move_tile)(const OWN(tiling) * p, int64_t team, int lane, OWN(tile) * tile, int phase,
                                 int column_bits)
{
    const ferry_grid *grid = &p->grid;
    const ferry_grid_axis *along = &grid->inner[0], *across = &grid->inner[1];
    const int row_bits = AREA_BITS - column_bits;
    const int64_t first_column = ferry_peel(&team, &along->slots) << column_bits;
    const int64_t first_row = ferry_peel(&team, &across->slots) << row_bits;
    const int columns = (int)ferry_min(1 << column_bits, p->columns - first_column);
    const int rows = (int)ferry_min(1 << row_bits, p->rows - first_row);
    ferry_offsets at = {{0}};
    ferry_advance(&at, along, first_column);
    ferry_advance(&at, across, first_row);
    ferry_advance_outer(&at, grid, team);

    /* The lane's unit and the i-th step have no bits in common, so each adds its own column and row. */
    if (phase == 0) {
        const int column = lane >> row_bits, row = lane & ((1 << row_bits) - 1);
        const char *from = grid->data[1] + at.of[1] + column * along->step[1] + row * across->step[1];
        TILE_UNIT held[DEPTH] = {0};
        FOR_EACH_TOOTH (i, ~0U, DEPTH) {
            const int right = i * FERRY_LANES >> row_bits, down = i * FERRY_LANES & ((1 << row_bits) - 1);
            if (right < columns - column && down < rows - row)
                held[i] = TILE_LOAD(from + (right * along->step[1] + down * across->step[1]), along->step[1]);
        }
        FOR_EACH_TOOTH (i, ~0U, DEPTH)
            tile->units[OWN(place)(0, lane, row_bits) + OWN(place)(0, i * FERRY_LANES, row_bits)] = held[i];
        return;
    }
    const int row = lane >> column_bits, column = lane & ((1 << column_bits) - 1);
    char *to = grid->data[0] + at.of[0] + column * along->step[0] + row * across->step[0];
    FOR_EACH_TOOTH (i, ~0U, DEPTH) {
        const int down = i * FERRY_LANES >> column_bits, right = i * FERRY_LANES & ((1 << column_bits) - 1);
        if (down < rows - row && right < columns - column)
            TILE_STORE(to + (right * along->step[0] + down * across->step[0]), across->step[0],
                       tile->units[OWN(place)(column + right, row + down, row_bits)]);
    }
}

/* Square tiles, the usual ones, get code in which their sides are constants. */
FERRY_INLINE void OWN(tiles_lane)(const OWN(tiling) * p, int64_t team, int lane, OWN(tile) * tile, int phase)
{
    if (p->column_bits == SIDE_BITS)
        OWN(move_tile)(p, team, lane, tile, phase, SIDE_BITS);
    else
        OWN(move_tile)(p, team, lane, tile, phase, p->column_bits);
}

#define LAUNCH_NAME OWN(tiles)
#define LAUNCH_PARAMETERS OWN(tiling)
#define LAUNCH_SHARED OWN(tile)
#define LAUNCH_PHASES 2
#include "launch.inc"

/* Returns 0 if the layout does not suit tiles. */
static int OWN(transpose)(ferry_channel *channel, const ferry_plan *plan)
{
    const int64_t columns = plan->axis[0].extent, rows = plan->axis[plan->across].extent;
    if (!plan->crossed || columns * rows < (1 << AREA_BITS) / 4)
        return 0;
    ferry_plan tiled = *plan;
    tiled.axis[1] = plan->axis[plan->across];
    tiled.axis[plan->across] = plan->axis[1];
    OWN(tiling) p = {.columns = columns, .rows = rows, .column_bits = SIDE_BITS};
    while (2 * columns <= 1 << p.column_bits)
        p.column_bits--;
    while (columns > 1 << p.column_bits && 2 * rows <= 1 << (AREA_BITS - p.column_bits))
        p.column_bits++;
    if (!ferry_make_grid(&p.grid, channel, &tiled))
        return 1;
    ferry_recut(&p.grid, 0, ferry_divide_up(columns, 1 << p.column_bits));
    ferry_recut(&p.grid, 1, ferry_divide_up(rows, 1 << (AREA_BITS - p.column_bits)));
    OWN(tiles_launch)(channel->device, p.grid.slots, &p);
    return 1;
}

#undef AREA_BITS
#undef SIDE_BITS
#undef DEPTH
#undef OWN
#undef TILE_NAME
#undef TILE_UNIT
#undef TILE_LOAD
#undef TILE_STORE
