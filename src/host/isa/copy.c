/* Copies on the host. */
#include "skeleton.h"

enum {
    TILE_BYTES = 32768,
    SHORTEST_SIDE = 32,                  /* in elements, of a tile that is transposed in a buffer */
    BAND_BYTES = sizeof(ferry_16_bytes), /* ferry_move turns this much of each run at once */
    NEAR_BYTES = 1 << 19,                /* a smaller array needs no reading ahead */
    ROWS_AHEAD_BYTES = 2048,
    RUNS_IN_TILE = 1024
};

/* The input's runs may be a power of two apart, and would evict each other if they were read across. So they are first
 * copied whole, while those of the next tile are fetched, to a buffer in which they are not. */
static void transpose_tile(const ferry_walk *walk, const ferry_tile *tile)
{
    const int64_t width = ferry_width(walk->plan->type[0]), run_bytes = tile->rows * width;
    const int64_t pitch = run_bytes + (run_bytes % (2 * (int64_t)FERRY_LINE) ? 0 : FERRY_LINE);
    const ferry_patch to = ferry_patch_of(walk->plan, tile, 0), from = ferry_patch_of(walk->plan, tile, 1);
    const int is_far = walk->plan->count * width > NEAR_BYTES;
    const int64_t bytes = tile->columns * width, band = ferry_min(BAND_BYTES / width, tile->rows);
    FERRY_ALIGNED(FERRY_LINE) char runs[TILE_BYTES + TILE_BYTES / 2], lines[TILE_BYTES / SHORTEST_SIDE * BAND_BYTES];
    for (int64_t column = 0; column < tile->columns; column++)
        memcpy(runs + column * pitch, from.data + column * from.column_step, (size_t)run_bytes);
    const ferry_tile next = *tile->next;
    const char *next_to = ferry_patch_of(walk->plan, &next, 0).data,
               *next_from = ferry_patch_of(walk->plan, &next, 1).data;
    const int64_t next_bytes = next.columns * width;
    int64_t fetched = 0;
    for (int64_t row = 0; row < tile->rows; row++) {
        if ((row & (BAND_BYTES / width - 1)) == 0)
            ferry_move(walk->streams ? (ferry_patch){lines, width, bytes} : ferry_from_corner(to, 0, row),
                       (ferry_patch){runs + row * width, pitch, width}, tile->columns,
                       ferry_min(band, tile->rows - row), width);
        if (!is_far)
            continue;
        for (; fetched * tile->rows < (row + 1) * next.columns; fetched++)
            ferry_read_ahead(next_from, fetched * from.column_step, next.rows * width);
        const int64_t next_row = row * to.row_step;
        if (walk->streams) {
            ferry_claim_shared_line(next_to, next_row);
            ferry_claim_shared_line(next_to, next_row + next_bytes);
            ferry_stream(to.data + row * to.row_step, lines + row % band * bytes, bytes);
        } else {
            ferry_read_ahead(next_to, next_row + FERRY_LINE - 1, next_bytes);
        }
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
    const int64_t bytes = tile->columns * width;
    for (int64_t row = 0, ahead = ferry_divide_up(ROWS_AHEAD_BYTES, bytes); row < tile->rows; row++, ahead++) {
        if (bytes <= ROWS_AHEAD_BYTES) { /* it ends before the CPU sees where it leads */
            ferry_read_ahead(from.data, ahead * from.row_step, from.data == buffer ? 0 : bytes + FERRY_LINE - 1);
            ferry_claim_shared_line(to.data, ahead * to.row_step + bytes);
        }
        ferry_stream(to.data + row * to.row_step, from.data + row * from.row_step, bytes);
    }
}

/* Copies the short runs that `context` gives the length of, as if they were elements. */
static void copy_runs(const ferry_walk *walk, const ferry_tile *tile)
{
    const ferry_patch to = ferry_patch_of(walk->plan, tile, 0), from = ferry_patch_of(walk->plan, tile, 1);
    const int64_t bytes = *(const int64_t *)walk->context;
    for (int64_t row = 0; row < tile->rows; row++)
        ferry_move_runs(to.data + row * to.row_step, to.column_step, from.data + row * from.row_step, from.column_step,
                        tile->columns, bytes);
}

/* The C library chooses its method by the length, so it gets a thread's share whole. */
static void copy_share(void *context, int64_t begin, int64_t end)
{
    const ferry_plan *plan = context;
    const int64_t width = ferry_width(plan->type[0]);
    memcpy(plan->data[0] + begin * width, plan->data[1] + begin * width, (size_t)((end - begin) * width));
}

void FERRY_ON_TARGET(copy)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    (void)channel, (void)job;
    const int64_t width = ferry_width(plan->type[0]);
    const int64_t run_bytes = plan->axis[0].extent * width;
    const int has_runs = ferry_has_runs(plan);
    if (has_runs && plan->rank == 1 && run_bytes <= TILE_BYTES) {
        memcpy(plan->data[0], plan->data[1], (size_t)run_bytes);
        return;
    }
    if (has_runs && plan->rank == 1 && !ferry_should_stream(plan)) {
        ferry_host_parallel(plan->count, 2.0 * (double)width / FERRY_BYTES_PER_NANOSECOND, copy_share, (void *)plan);
        return;
    }
    if (has_runs && plan->rank > 2 && run_bytes < 2 * FERRY_LINE) {
        ferry_plan runs = *plan;
        ferry_plan_row_starts(&runs);
        ferry_walk_tiles(&(ferry_walk){&runs, copy_runs, &run_bytes, .elements = RUNS_IN_TILE, .nanoseconds = 4});
        return;
    }
    const ferry_axis *across = &plan->axis[plan->across];
    const int transposes = plan->crossed && across->step[1] == width && across->extent >= SHORTEST_SIDE &&
                           plan->axis[0].extent >= SHORTEST_SIDE;
    const ferry_walk walk = {plan, transposes ? transpose_tile : copy_tile, .elements = TILE_BYTES / width,
                             .nanoseconds = plan->crossed ? 1 : 0, .streams = ferry_should_stream(plan)};
    if (plan->rank <= 2 && plan->count * width <= TILE_BYTES)
        copy_tile(&walk, &(ferry_tile){plan->axis[0].extent, plan->axis[1].extent, {0}, NULL});
    else
        ferry_walk_tiles(&walk);
}
