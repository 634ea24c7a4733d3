/* Moving elements between layouts, by width. */
#include "skeleton.h"

enum { SHORT_ROW = 8, SQUARE_BYTES = sizeof(ferry_16_bytes), TILE_BYTES = 32768, NEAR_BYTES = 1 << 19 };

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

/* A square with sides of 16 bytes, from runs along its columns to runs along its rows. Each round of zips moves one bit
 * of the column's number to the other side. */
FERRY_INLINE void turn_square(ferry_patch to, ferry_patch from, int width)
{
    const int side = SQUARE_BYTES / width;
    ferry_16_bytes runs[SQUARE_BYTES], zipped[SQUARE_BYTES];
    FERRY_UNROLL
    for (int i = 0; i < side; i++)
        memcpy(&runs[i], from.data + i * from.column_step, SQUARE_BYTES);
    FERRY_UNROLL
    for (int round = 1; round < side; round *= 2) {
        FERRY_UNROLL
        for (int i = 0; i < side; i += 2)
            ferry_zip(&zipped[i], &zipped[i + 1], runs[i / 2], runs[(i + side) / 2], width);
        memcpy(runs, zipped, (size_t)side * sizeof *runs);
    }
    FERRY_UNROLL
    for (int i = 0; i < side; i++)
        memcpy(to.data + i * to.row_step, &runs[i], SQUARE_BYTES);
}

FERRY_INLINE void move(ferry_patch to, ferry_patch from, int64_t columns, int64_t rows, int width)
{
    const int64_t side = SQUARE_BYTES / width;
    if (side == 1 || to.column_step != width || from.row_step != width || columns < side || rows < side) {
        move_rows(to, from, columns, rows, width);
        return;
    }
    /* The last squares overlap those before them. */
    for (int64_t row = 0; row < rows; row += side)
        for (int64_t column = 0; column < columns; column += side) {
            const int64_t left = ferry_min(column, columns - side), top = ferry_min(row, rows - side);
            turn_square(ferry_from_corner(to, left, top), ferry_from_corner(from, left, top), width);
        }
}

void ferry_move(ferry_patch to, ferry_patch from, int64_t columns, int64_t rows, int64_t width)
{
    const int has_squares = ferry_min(columns, rows) * width >= SQUARE_BYTES && width < SQUARE_BYTES;
    const int turns = has_squares && to.column_step == width && from.row_step == width;
    const int turns_back = has_squares && to.row_step == width && from.column_step == width;
    if (!turns && (turns_back || (columns < SHORT_ROW && columns < rows))) {
        const int64_t longer = rows;
        to = ferry_transposed(to);
        from = ferry_transposed(from);
        rows = columns;
        columns = longer;
    }
    switch (width) {
    case 1:
        move(to, from, columns, rows, 1);
        break;
    case 2:
        move(to, from, columns, rows, 2);
        break;
    case 4:
        move(to, from, columns, rows, 4);
        break;
    case 8:
        move(to, from, columns, rows, 8);
        break;
    default:
        move(to, from, columns, rows, 16);
    }
}

/* The input's runs may be a power of two apart, and would evict each other if they were read across. So they are first
 * copied whole, while those of the next tile are fetched, to a buffer in which they are not. */
static void transpose_tile(const ferry_walk *walk, const ferry_tile *tile)
{
    const int64_t width = ferry_width(walk->plan->type[0]), run_bytes = tile->rows * width;
    const int64_t pitch = run_bytes + (run_bytes % (2 * (int64_t)FERRY_LINE) ? 0 : FERRY_LINE);
    const ferry_patch to = ferry_patch_of(walk->plan, tile, 0), from = ferry_patch_of(walk->plan, tile, 1);
    const int is_far = walk->plan->count * width > NEAR_BYTES;
    const int64_t bytes = tile->columns * width, band = ferry_min(SQUARE_BYTES / width, tile->rows);
    FERRY_ALIGNED(FERRY_LINE) char runs[TILE_BYTES + TILE_BYTES / 2], lines[TILE_BYTES / 2];
    for (int64_t column = 0; column < tile->columns; column++)
        memcpy(runs + column * pitch, from.data + column * from.column_step, (size_t)run_bytes);
    int64_t next = tile->columns;
    for (int64_t row = 0; row < tile->rows; row++) {
        char *out = to.data + row * to.row_step;
        if ((row & (SQUARE_BYTES / width - 1)) == 0)
            ferry_move(walk->streams ? (ferry_patch){lines, width, bytes} : ferry_from_corner(to, 0, row),
                       (ferry_patch){runs + row * width, pitch, width}, tile->columns,
                       ferry_min(band, tile->rows - row), width);
        if (!is_far)
            continue;
        for (; (next - tile->columns) * tile->rows < (row + 1) * tile->columns; next++)
            ferry_read_ahead(from.data, next * from.column_step, run_bytes);
        /* The lines of the next tile's row that will be read before they are written: its last, or all. */
        if (!walk->streams || (uintptr_t)out % FERRY_LINE != 0)
            ferry_read_ahead(out, walk->streams ? 2 * bytes - 1 : bytes + FERRY_LINE - 1, walk->streams ? 1 : bytes);
        if (walk->streams)
            ferry_stream(out, lines + row % band * bytes, bytes);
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

/* Copies the short runs that `context` gives the length of, as if they were elements. */
static void copy_runs(const ferry_walk *walk, const ferry_tile *tile)
{
    const ferry_patch to = ferry_patch_of(walk->plan, tile, 0), from = ferry_patch_of(walk->plan, tile, 1);
    const int64_t bytes = *(const int64_t *)walk->context;
    for (int64_t row = 0; row < tile->rows; row++)
        for (int64_t column = 0; column < tile->columns; column++)
            memcpy(ferry_from_corner(to, column, row).data, ferry_from_corner(from, column, row).data, (size_t)bytes);
}

void FERRY_ON_TARGET(copy)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    (void)channel, (void)job;
    const int64_t width = ferry_width(plan->type[0]);
    const int64_t run_bytes = plan->axis[0].extent * width;
    if (plan->rank > 2 && plan->axis[0].step[0] == width && plan->axis[0].step[1] == width &&
        run_bytes < 2 * FERRY_LINE) {
        ferry_plan runs = *plan;
        ferry_plan_without_rows(&runs);
        ferry_walk_tiles(&(ferry_walk){&runs, copy_runs, &run_bytes, TILE_BYTES / 2 / FERRY_LINE * 4, 4, 0});
        return;
    }
    const ferry_axis *across = &plan->axis[plan->across];
    const int transposes = plan->crossed && across->step[1] == width && across->extent >= 4 * (int64_t)SHORT_ROW &&
                           plan->axis[0].extent >= 4 * (int64_t)SHORT_ROW;
    const ferry_walk walk = {plan,          transposes ? transpose_tile : copy_tile,
                             NULL,          TILE_BYTES / width,
                             plan->crossed, ferry_should_stream(plan)};
    if (plan->rank <= 2 && plan->count * width <= TILE_BYTES)
        copy_tile(&walk, &(ferry_tile){plan->axis[0].extent, plan->axis[1].extent, {0}});
    else
        ferry_walk_tiles(&walk);
}
