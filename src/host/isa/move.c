/* Moving elements between layouts, by width. */
#include "skeleton.h"

enum { SHORT_ROW = 8, TILE_BYTES = 32768 };

FERRY_INLINE void move_row(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count, int64_t width)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, (size_t)width);
}

/* The steps that are common get loops of their own, which vectorise. */
FERRY_INLINE void move_rows(ferry_patch to, ferry_patch from, int64_t columns, int64_t rows, int64_t width)
{
    for (int64_t row = 0; row < rows; row++) {
        char *restrict out = to.data + row * to.row_step;
        const char *restrict in = from.data + row * from.row_step;
        if (to.column_step != width)
            move_row(out, to.column_step, in, from.column_step, columns, width);
        else if (from.column_step == width)
            memcpy(out, in, (size_t)(columns * width));
        else if (from.column_step == 0)
            move_row(out, width, in, 0, columns, width);
        else if (from.column_step == -width)
            move_row(out, width, in, -width, columns, width);
        else
            move_row(out, width, in, from.column_step, columns, width);
    }
}

static ferry_patch transposed(ferry_patch patch)
{
    return (ferry_patch){patch.data, patch.row_step, patch.column_step};
}

void ferry_move(ferry_patch to, ferry_patch from, int64_t columns, int64_t rows, int64_t width)
{
    if (columns < SHORT_ROW && columns < rows) {
        const int64_t longer = rows;
        to = transposed(to);
        from = transposed(from);
        rows = columns;
        columns = longer;
    }
    switch (width) {
    case 1:
        move_rows(to, from, columns, rows, 1);
        break;
    case 2:
        move_rows(to, from, columns, rows, 2);
        break;
    case 4:
        move_rows(to, from, columns, rows, 4);
        break;
    case 8:
        move_rows(to, from, columns, rows, 8);
        break;
    default:
        move_rows(to, from, columns, rows, 16);
    }
}

/* The input's runs may be a power of two apart, and would evict each other if they were read across. So they are first
 * copied whole, while those of the next tile are fetched, to a buffer in which they are not. */
static void transpose_tile(const ferry_walk *walk, const ferry_tile *tile)
{
    const int64_t width = ferry_width(walk->plan->type[0]), run_bytes = tile->rows * width;
    const int64_t pitch = run_bytes + (run_bytes % (2 * (int64_t)FERRY_LINE) ? 0 : FERRY_LINE);
    const ferry_patch to = ferry_patch_of(walk->plan, tile, 0), from = ferry_patch_of(walk->plan, tile, 1);
    FERRY_ALIGNED(FERRY_LINE) char runs[TILE_BYTES + TILE_BYTES / 2], line[TILE_BYTES / SHORT_ROW];
    for (int64_t column = 0; column < tile->columns; column++)
        memcpy(runs + column * pitch, from.data + column * from.column_step, (size_t)run_bytes);
    int64_t next = tile->columns;
    for (int64_t row = 0; row < tile->rows; row++) {
        for (; (next - tile->columns) * tile->rows < (row + 1) * tile->columns; next++)
            ferry_read_ahead(from.data, next * from.column_step, run_bytes);
        char *out = to.data + row * to.row_step;
        /* The lines of the next tile's row that will be read before they are written: its last, or all. */
        const int64_t bytes = tile->columns * width, is_ragged = (uintptr_t)out % FERRY_LINE != 0;
        if (!walk->streams || is_ragged)
            ferry_read_ahead(out, walk->streams ? 2 * bytes - 1 : bytes + FERRY_LINE - 1, walk->streams ? 1 : bytes);
        ferry_move((ferry_patch){walk->streams ? line : out, to.column_step, 0},
                   (ferry_patch){runs + row * width, pitch, 0}, tile->columns, 1, width);
        if (walk->streams)
            ferry_stream(out, line, tile->columns * width);
    }
}

static void copy_tile(const ferry_walk *walk, const ferry_tile *tile)
{
    const int64_t width = ferry_width(walk->plan->type[0]);
    const ferry_patch to = ferry_patch_of(walk->plan, tile, 0);
    ferry_patch from = ferry_patch_of(walk->plan, tile, 1);
    if (!walk->streams) {
        ferry_move(to, from, tile->columns, tile->rows, width);
        return;
    }
    FERRY_ALIGNED(64) char buffer[TILE_BYTES];
    if (from.column_step != width) {
        const ferry_patch packed = {buffer, width, tile->columns * width};
        ferry_move(packed, from, tile->columns, tile->rows, width);
        from = packed;
    }
    for (int64_t row = 0; row < tile->rows; row++)
        ferry_stream(to.data + row * to.row_step, from.data + row * from.row_step, tile->columns * width);
}

void FERRY_ON_TARGET(copy)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    (void)channel, (void)job;
    const int64_t width = ferry_width(plan->type[0]);
    const ferry_axis *across = &plan->axis[plan->across];
    const int transposes = plan->crossed && across->step[1] == width && across->extent >= 4 * (int64_t)SHORT_ROW &&
                           plan->axis[0].extent >= 4 * (int64_t)SHORT_ROW;
    const ferry_walk walk = {plan,          transposes ? transpose_tile : copy_tile,
                             NULL,          TILE_BYTES / width,
                             plan->crossed, ferry_should_stream(plan)};
    if (plan->rank == 1 && plan->count * width <= TILE_BYTES)
        copy_tile(&walk, &(ferry_tile){plan->count, 1, {0}});
    else
        ferry_walk_tiles(&walk);
}
