/* The host's loop skeleton. It hands a loop's arithmetic contiguous runs of its own types. Operands that are strided,
 * transposed or narrower pass through buffers in the first-level cache, unless the loop can step through them. */
#ifndef FERRY_HOST_SKELETON_H
#define FERRY_HOST_SKELETON_H

#include "host/tiles.h"

/* Each instruction set has its own. */
#define ferry_move FERRY_ON_TARGET(move)
#define ferry_gather FERRY_ON_TARGET(gather)
#define ferry_scatter FERRY_ON_TARGET(scatter)
#define ferry_map_in_tiles FERRY_ON_TARGET(map_in_tiles)

enum { FERRY_BUFFER_BYTES = 4096, FERRY_TILE_ELEMENTS = 2048, FERRY_AHEAD_BYTES = 1024 };

typedef struct FERRY_ALIGNED(64) ferry_host_buffer {
    double bytes[FERRY_BUFFER_BYTES / sizeof(double)];
} ferry_host_buffer;

/* Copies elements of any width up to 16. */
void ferry_move(ferry_patch to, ferry_patch from, int64_t columns, int64_t rows, int64_t width);

/* memcpy past the cache; ferry_stream_fence must follow. Only whole cache lines are streamed: one that gets both kinds
 * of store goes to memory twice. */
FERRY_INLINE void ferry_stream(void *to, const void *from, int64_t bytes)
{
    char *out = to;
    const char *in = from;
    int64_t at = ferry_min(bytes, (int64_t)(-(uintptr_t)to % FERRY_LINE));
    if (at > 0)
        memcpy(out, in, (size_t)at);
    for (; at + FERRY_LINE <= bytes; at += FERRY_LINE)
        ferry_stream_line(out + at, in + at);
    if (at < bytes)
        memcpy(out + at, in + at, (size_t)(bytes - at));
}

/* Asks for bytes that will be needed soon, and may lie past the end of the array. */
FERRY_INLINE void ferry_read_ahead(const void *from, int64_t ahead, int64_t bytes)
{
    for (int64_t at = ahead; at < ahead + bytes; at += FERRY_LINE)
        FERRY_PREFETCH_FAR((const char *)((uintptr_t)from + (uintptr_t)at)); /* NOLINT(performance-no-int-to-ptr) */
}

/* A line in which a row begins or ends is not streamed, and would hold up those that are. */
FERRY_INLINE void ferry_claim_shared_line(const void *data, int64_t boundary)
{
    const uintptr_t address = (uintptr_t)data + (uintptr_t)boundary;
    if (address % FERRY_LINE != 0)
        FERRY_PREFETCH_TO_WRITE((void *)address); /* NOLINT(performance-no-int-to-ptr) */
}

FERRY_INLINE int ferry_is_one_run(ferry_patch patch, const ferry_tile *tile, int64_t width)
{
    return patch.column_step == width && (tile->rows == 1 || patch.row_step == tile->columns * width);
}

/* A patch's elements of type `stored` as one run of type `working`: in the buffer, or where they are if they can be. */
const void *ferry_gather(ferry_host_buffer *buffer, ferry_dtype working, ferry_patch from, ferry_dtype stored,
                         const ferry_tile *tile);
void ferry_scatter(ferry_patch to, ferry_dtype stored, const void *run, ferry_dtype working, const ferry_tile *tile,
                   int streams);

/* `out` is either the same as an input or apart from it. */
typedef void ferry_host_run(const void *job, int64_t count, void *out, const void *a, const void *b);

typedef struct ferry_host_loop {
    ferry_host_run *run;
    int inputs;
    int widens;                          /* if not, it works in the types that are stored */
    ferry_dtype working[FERRY_OPERANDS]; /* if so, in these */
    int finds;                           /* its output is a uint64_t score for each element */
    double nanoseconds;
    /* If not NULL: `run` for whole cache lines, which it reads ahead and stores past the cache. */
    ferry_host_run *stream;
    /* If not NULL: for any layout, with arithmetic so light that buffers would cost more than vectors save. */
    void (*step)(const void *job, int64_t columns, int64_t rows, const ferry_patch *patches);
} ferry_host_loop;

void ferry_map_in_tiles(const ferry_host_loop *loop, ferry_channel *channel, const ferry_plan *plan, const void *job);

/* Whether an operand can go to the loop as it lies. */
FERRY_INLINE int ferry_needs_no_buffer(const ferry_host_loop *loop, const ferry_plan *plan, int operand)
{
    return operand > loop->inputs || ((!loop->widens || loop->working[operand] == plan->type[operand]) &&
                                      plan->axis[0].step[operand] == ferry_width(plan->type[operand]));
}

FERRY_INLINE int ferry_has_plain_rows(const ferry_host_loop *loop, const ferry_plan *plan)
{
    return !loop->finds && ferry_needs_no_buffer(loop, plan, 0) && ferry_needs_no_buffer(loop, plan, 1) &&
           ferry_needs_no_buffer(loop, plan, 2);
}

FERRY_INLINE void ferry_host_map(const ferry_host_loop *loop, ferry_channel *channel, const ferry_plan *plan,
                                 const void *job)
{
    if (plan->rank == 1 && plan->count <= FERRY_TILE_ELEMENTS && ferry_has_plain_rows(loop, plan))
        loop->run(job, plan->count, plan->data[0], plan->data[1], plan->data[2]);
    else
        ferry_map_in_tiles(loop, channel, plan, job);
}

#endif
