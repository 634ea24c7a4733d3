/* The device's loop skeleton: how a thread finds its elements. launch.inc holds the target regions. */
#ifndef FERRY_OFFLOAD_SKELETON_H
#define FERRY_OFFLOAD_SKELETON_H

#include "kernels/convert.h"
#include "runtime.h"

#include <omp.h>

enum {
    FERRY_LANES = 256, /* in a team; a lane is one thread's work on a GPU */
    FERRY_WIDEST = 16  /* bytes in one access */
};

#ifdef FERRY_OFFLOAD_CPU /* a few threads each take many lanes */
enum { FERRY_MOST_TEAMS = 2, FERRY_THREADS = 2 };
#else
enum { FERRY_MOST_TEAMS = (1 << 23) - 1, FERRY_THREADS = FERRY_LANES };
#endif

/* A struct passed to a target region costs an allocation and a transfer, which take as long as the launch. Scalars
 * travel as kernel arguments. So a region's parameters cross as these words. */
enum { FERRY_WORD_COUNT = 34 };
#define FERRY_WORDS                                                                                                    \
    w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15, w16, w17, w18, w19, w20, w21, w22, w23, w24, \
        w25, w26, w27, w28, w29, w30, w31, w32, w33
#define FERRY_WORDS_FROM(words)                                                                                       \
    w0 = (words)[0], w1 = (words)[1], w2 = (words)[2], w3 = (words)[3], w4 = (words)[4], w5 = (words)[5],             \
    w6 = (words)[6], w7 = (words)[7], w8 = (words)[8], w9 = (words)[9], w10 = (words)[10], w11 = (words)[11],         \
    w12 = (words)[12], w13 = (words)[13], w14 = (words)[14], w15 = (words)[15], w16 = (words)[16], w17 = (words)[17], \
    w18 = (words)[18], w19 = (words)[19], w20 = (words)[20], w21 = (words)[21], w22 = (words)[22], w23 = (words)[23], \
    w24 = (words)[24], w25 = (words)[25], w26 = (words)[26], w27 = (words)[27], w28 = (words)[28], w29 = (words)[29], \
    w30 = (words)[30], w31 = (words)[31], w32 = (words)[32], w33 = (words)[33]

typedef struct FERRY_ALIGNED(16) ferry_16_bytes {
    uint64_t low, high;
} ferry_16_bytes;

/* A GPU divides in software. For dividends below 2^31, this multiplies instead. */
typedef struct ferry_divisor {
    int64_t value;
    uint32_t multiplier, shift;
} ferry_divisor;

static inline ferry_divisor ferry_divisor_of(int64_t value)
{
    uint32_t shift = 31;
    while (shift < 62 && INT64_C(1) << (shift - 31) < value)
        shift++;
    return (ferry_divisor){value, value >> 31 ? 0 : (uint32_t)((UINT64_C(1) << shift) / (uint64_t)value + 1), shift};
}

/* A plan, cut down to what fits among those words. */
typedef struct ferry_grid {
    char *data[FERRY_OPERANDS];
    ferry_axis inner[2];
    const ferry_axis *outer; /* the other axes */
    int64_t count;           /* of slots: elements, or packets of them */
    ferry_divisor slots_per_row;
    uint8_t rank, type_of[FERRY_OPERANDS];
} ferry_grid;

typedef struct ferry_offsets {
    int64_t of[FERRY_OPERANDS];
} ferry_offsets;

/* Returns 0 if the outer axes could not be sent. */
static inline int ferry_make_grid(ferry_grid *grid, ferry_channel *channel, const ferry_plan *plan)
{
    *grid = (ferry_grid){{plan->data[0], plan->data[1], plan->data[2]},
                         {plan->axis[0], plan->axis[1]},
                         channel->axes,
                         plan->count,
                         ferry_divisor_of(plan->axis[0].extent),
                         (uint8_t)plan->rank,
                         {(uint8_t)plan->type[0], (uint8_t)plan->type[1], (uint8_t)plan->type[2]}};
    if (plan->rank > 2 && !ferry_offload_transfer(channel->axes, channel->device, &plan->axis[2], FERRY_HOST,
                                                  (size_t)(plan->rank - 2) * sizeof(ferry_axis)))
        channel->failed = 1;
    return !channel->failed;
}

#pragma omp declare target

/* Divides `rest` by the extent and returns the remainder. */
FERRY_INLINE int64_t ferry_peel(int64_t *rest, int64_t extent)
{
    const int64_t whole = *rest;
    *rest = (int64_t)((uint64_t)whole / (uint64_t)extent);
    return whole - *rest * extent;
}

FERRY_INLINE int64_t ferry_peel_by(int64_t *rest, ferry_divisor divisor)
{
    if (FERRY_RARELY(*rest >> 31))
        return ferry_peel(rest, divisor.value);
    const uint32_t whole = (uint32_t)*rest,
                   quotient = (uint32_t)((uint64_t)whole * divisor.multiplier >> divisor.shift);
    *rest = quotient;
    return whole - quotient * (uint32_t)divisor.value;
}

FERRY_INLINE void ferry_advance(ferry_offsets *at, const ferry_axis *axis, int64_t index)
{
    FERRY_UNROLL
    for (int k = 0; k < FERRY_OPERANDS; k++)
        at->of[k] += index * axis->step[k];
}

/* Advances by a position among the outer axes. */
FERRY_INLINE void ferry_advance_outer(ferry_offsets *at, const ferry_grid *grid, int64_t position)
{
    FERRY_NO_UNROLL
    for (int i = 0; i + 2 < grid->rank; i++)
        ferry_advance(at, &grid->outer[i],
                      i + 3 < grid->rank ? ferry_peel(&position, grid->outer[i].extent) : position);
}

/* Returns where a slot's row starts, and makes `slot` count from there. */
FERRY_INLINE ferry_offsets ferry_find_row(const ferry_grid *grid, int64_t *slot)
{
    ferry_offsets at = {{0}};
    if (grid->rank > 1) {
        int64_t row = *slot;
        *slot = ferry_peel_by(&row, grid->slots_per_row);
        ferry_advance(&at, &grid->inner[1], grid->rank > 2 ? ferry_peel(&row, grid->inner[1].extent) : row);
        ferry_advance_outer(&at, grid, row);
    }
    return at;
}

FERRY_INLINE ferry_offsets ferry_find_element(const ferry_grid *grid, int64_t position)
{
    ferry_offsets at = ferry_find_row(grid, &position);
    ferry_advance(&at, &grid->inner[0], position);
    return at;
}

#pragma omp end declare target

#endif
