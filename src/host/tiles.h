/* Walks a plan in two-dimensional tiles, on as many threads as it is worth. */
#ifndef FERRY_HOST_TILES_H
#define FERRY_HOST_TILES_H

#include "host.h"

enum { FERRY_BYTES_PER_NANOSECOND = 24 }; /* that a core reads and writes */

/* One operand's part of a tile, or a buffer for it. Columns run along the plan's axis 0, and rows along `across`. */
typedef struct ferry_patch {
    char *data;
    int64_t column_step, row_step;
} ferry_patch;

static inline ferry_patch ferry_transposed(ferry_patch patch)
{
    return (ferry_patch){patch.data, patch.row_step, patch.column_step};
}

static inline ferry_patch ferry_from_corner(ferry_patch patch, int64_t column, int64_t row)
{
    patch.data += column * patch.column_step + row * patch.row_step;
    return patch;
}

/* For a width that is a constant. */
FERRY_INLINE void ferry_move_row(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                                 int64_t width)
{
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, (size_t)width);
}

/* Runs of one length. A short one takes two moves that overlap, and no call. */
FERRY_INLINE void ferry_move_runs(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                                  int64_t bytes)
{
    for (int64_t i = 0; bytes >= FERRY_LINE && i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, (size_t)bytes);
    FERRY_UNROLL
    for (int64_t half = FERRY_LINE / 2; half > 0; half /= 2)
        if (bytes >= half && bytes < 2 * half) {
            FERRY_NO_UNROLL
            for (int64_t i = 0; i < count; i++)
                ferry_move_row(to + i * to_step, bytes - half, from + i * from_step, bytes - half, 2, half);
        }
}

typedef struct ferry_tile {
    int64_t columns, rows;
    int64_t offset[FERRY_OPERANDS]; /* of its first element */
    const struct ferry_tile *next;  /* in a walk, for reading ahead; the first follows the last */
} ferry_tile;

typedef struct ferry_walk ferry_walk;
struct ferry_walk {
    const ferry_plan *plan;
    void (*visit)(const ferry_walk *walk, const ferry_tile *tile);
    const void *context;
    int64_t elements;   /* the most in a tile */
    double nanoseconds; /* a core's time for an element, beyond moving it */
    int streams;        /* the output is stored past the cache */
};

void ferry_walk_tiles(const ferry_walk *walk);

/* Whether an output of that many bytes would only evict what is useful from the cache. */
static inline int ferry_outgrows_cache(int64_t bytes) { return FERRY_CAN_STREAM && bytes >= 24 << 20; }

/* Whether the plan's output is that large, and has whole cache lines to store. */
int ferry_should_stream(const ferry_plan *plan);

static inline ferry_patch ferry_patch_of(const ferry_plan *plan, const ferry_tile *tile, int operand)
{
    return (ferry_patch){plan->data[operand] + tile->offset[operand], plan->axis[0].step[operand],
                         plan->axis[plan->across].step[operand]};
}

#endif
