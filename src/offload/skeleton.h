/* The device's loop skeleton: how a thread finds its elements. launch.inc holds the target regions. */
#ifndef FERRY_OFFLOAD_SKELETON_H
#define FERRY_OFFLOAD_SKELETON_H

#include "kernels/convert.h"
#include "runtime.h"

#include <omp.h>

enum {
    FERRY_LANE_BITS = 8,
    FERRY_LANES = 1 << FERRY_LANE_BITS, /* in a team; a lane is one thread's work on a GPU */
    FERRY_WARP = 32,                    /* lanes whose accesses are best side by side */
    FERRY_WIDEST = 16                   /* bytes in one access */
};

#ifdef FERRY_OFFLOAD_CPU /* a few threads each take many lanes */
enum { FERRY_MOST_TEAMS = 2, FERRY_THREADS = 2 };
#else
enum { FERRY_MOST_TEAMS = 1 << 20, FERRY_THREADS = FERRY_LANES };
#endif

/* A loop in a kernel, even one that runs once, has the compiler hoist all it can into registers, and that halves the
 * threads that fit on a GPU. LLVM's GPU runtimes start exactly the teams and threads asked for, up to limits that
 * discovery measures, so there a kernel needs no loop. */
#ifdef FERRY_OFFLOAD_LLVM_GPU
#define FERRY_LANE_PER_THREAD
#endif
extern int64_t ferry_teams_per_region;

/* A struct passed to a target region costs an allocation and a transfer, which take as long as the launch. Scalars
 * travel as kernel arguments. So a region's parameters cross as these words. */
enum { FERRY_WORD_COUNT = 38 };
#define FERRY_WORDS                                                                                                    \
    w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15, w16, w17, w18, w19, w20, w21, w22, w23, w24, \
        w25, w26, w27, w28, w29, w30, w31, w32, w33, w34, w35, w36, w37
#define FERRY_WORDS_FROM(words)                                                                                       \
    w0 = (words)[0], w1 = (words)[1], w2 = (words)[2], w3 = (words)[3], w4 = (words)[4], w5 = (words)[5],             \
    w6 = (words)[6], w7 = (words)[7], w8 = (words)[8], w9 = (words)[9], w10 = (words)[10], w11 = (words)[11],         \
    w12 = (words)[12], w13 = (words)[13], w14 = (words)[14], w15 = (words)[15], w16 = (words)[16], w17 = (words)[17], \
    w18 = (words)[18], w19 = (words)[19], w20 = (words)[20], w21 = (words)[21], w22 = (words)[22], w23 = (words)[23], \
    w24 = (words)[24], w25 = (words)[25], w26 = (words)[26], w27 = (words)[27], w28 = (words)[28], w29 = (words)[29], \
    w30 = (words)[30], w31 = (words)[31], w32 = (words)[32], w33 = (words)[33], w34 = (words)[34], w35 = (words)[35], \
    w36 = (words)[36], w37 = (words)[37]

/* A GPU divides by calling a routine, which costs registers even where it does not run. */
typedef struct ferry_divisor {
    int64_t value;
    uint64_t reciprocal; /* in units of 2^-64, rounded down */
} ferry_divisor;

static inline ferry_divisor ferry_divisor_of(int64_t value)
{
    return (ferry_divisor){value, UINT64_MAX / (uint64_t)value};
}

typedef struct ferry_grid_axis {
    ferry_divisor slots; /* along it: elements, or packets or tiles of them */
    int64_t step[FERRY_OPERANDS];
} ferry_grid_axis;

/* A plan, cut down to what fits among those words. */
typedef struct ferry_grid {
    char *data[FERRY_OPERANDS];
    ferry_grid_axis inner[2];
    const ferry_grid_axis *outer; /* the other axes */
    int64_t slots;                /* in all */
    int64_t deep_extent;          /* see ferry_comb */
    uint8_t deep_axis, gap_bits;
    uint8_t rank, type_of[FERRY_OPERANDS];
} ferry_grid;

typedef struct ferry_offsets {
    int64_t of[FERRY_OPERANDS];
} ferry_offsets;

/* Memory runs at full speed only with many bytes in flight, so a lane takes several slots, and loads for all of them
 * before it computes. They lie 2^gap_bits apart along one of the inner axes, so that it finds them all at once. */
typedef struct ferry_comb {
    ferry_offsets first, gap;
    unsigned teeth; /* a bit for each that exists */
} ferry_comb;

#define FOR_EACH_TOOTH(i, teeth, depth) \
    FERRY_UNROLL                        \
    for (int i = 0; i < (depth); i++)   \
        if ((teeth) >> i & 1)

/* Returns 0 if the outer axes could not be sent. */
static inline int ferry_make_grid(ferry_grid *grid, ferry_channel *channel, const ferry_plan *plan)
{
    ferry_grid_axis axes[FERRY_PLAN_RANK];
    for (int i = 0; i < plan->rank || i < 2; i++) {
        axes[i].slots = ferry_divisor_of(plan->axis[i].extent);
        memcpy(axes[i].step, plan->axis[i].step, sizeof axes[i].step);
    }
    *grid = (ferry_grid){{plan->data[0], plan->data[1], plan->data[2]},
                         {axes[0], axes[1]},
                         channel->room,
                         plan->count,
                         0,
                         0,
                         0,
                         (uint8_t)plan->rank,
                         {(uint8_t)plan->type[0], (uint8_t)plan->type[1], (uint8_t)plan->type[2]}};
    if (plan->rank > 2 && !ferry_offload_transfer(channel->room, channel->device, &axes[2], FERRY_HOST,
                                                  (size_t)(plan->rank - 2) * sizeof *axes))
        channel->failed = 1;
    return !channel->failed;
}

/* Deals one of the inner axes out in that many slots. */
static inline void ferry_recut(ferry_grid *grid, int axis, int64_t slots)
{
    grid->slots = grid->slots / grid->inner[axis].slots.value * slots;
    grid->inner[axis].slots = ferry_divisor_of(slots);
}

/* Returns how many combs, with up to `depth` teeth, it takes to cover that extent along that axis. */
static inline int64_t ferry_set_combs(ferry_grid *grid, int axis, int64_t extent, int depth)
{
    grid->deep_axis = (uint8_t)axis;
    grid->deep_extent = extent;
    while (1 << grid->gap_bits < FERRY_WARP && depth << grid->gap_bits < extent)
        grid->gap_bits++;
    return ferry_divide_up(extent, depth << grid->gap_bits) << grid->gap_bits;
}

/* Combs of elements run along the rows, or across them if they are short. */
static inline void ferry_comb_elements(ferry_grid *grid, int depth)
{
    const int64_t columns = grid->inner[0].slots.value, rows = grid->inner[1].slots.value;
    const int axis = columns < 4 * (int64_t)FERRY_WARP * depth && columns < rows;
    ferry_recut(grid, axis, ferry_set_combs(grid, axis, axis ? rows : columns, depth));
}

#pragma omp declare target

/* Divides `rest` and returns the remainder. The product with the reciprocal falls short by at most one. */
FERRY_INLINE int64_t ferry_peel(int64_t *rest, const ferry_divisor *divisor)
{
    const uint64_t whole = (uint64_t)*rest, low = (uint32_t)whole, high = whole >> 32;
    const uint64_t upper = divisor->reciprocal >> 32, lower = (uint32_t)divisor->reciprocal;
    const uint64_t middle = low * upper + (low * lower >> 32), across = high * lower + (uint32_t)middle;
    const int64_t quotient = (int64_t)(high * upper + (middle >> 32) + (across >> 32));
    const int64_t remainder = *rest - quotient * divisor->value;
    *rest = quotient + (remainder >= divisor->value);
    return remainder >= divisor->value ? remainder - divisor->value : remainder;
}

FERRY_INLINE void ferry_advance(ferry_offsets *at, const ferry_grid_axis *axis, int64_t index)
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
        ferry_advance(at, &grid->outer[i], ferry_peel(&position, &grid->outer[i].slots));
}

/* A slot's indices along the inner axes, and its offsets along the outer ones. */
FERRY_INLINE ferry_offsets ferry_unravel(const ferry_grid *grid, int64_t slot, int64_t *column, int64_t *row)
{
    ferry_offsets at = {{0}};
    *column = slot;
    *row = 0;
    if (grid->rank > 1) {
        *column = ferry_peel(&slot, &grid->inner[0].slots);
        *row = slot;
    }
    if (grid->rank > 2) {
        *row = ferry_peel(&slot, &grid->inner[1].slots);
        ferry_advance_outer(&at, grid, slot);
    }
    return at;
}

/* From a comb's number along its axis to that of its first tooth. */
FERRY_INLINE int64_t ferry_first_tooth(const ferry_grid *grid, int64_t comb, int depth)
{
    const int64_t in_gap = comb & ((1 << grid->gap_bits) - 1);
    return (comb - in_gap) * depth + in_gap;
}

/* The lowest `count` bits, but at least none and at most `most`. */
FERRY_INLINE unsigned ferry_low_bits(int count, int most)
{
    return (1U << (count < 0 ? 0 : count < most ? count : most)) - 1;
}

/* The teeth that lie less than `distance` from the first. */
FERRY_INLINE unsigned ferry_teeth_below(int64_t distance, int gap_bits, int depth)
{
    return ferry_low_bits((int)ferry_min(((ferry_max(distance, 0) - 1) >> gap_bits) + 1, depth), depth);
}

FERRY_INLINE ferry_comb ferry_find_comb(const ferry_grid *grid, int64_t slot, int depth)
{
    int64_t column, row;
    ferry_comb comb = {ferry_unravel(grid, slot, &column, &row), {{0}}, 0};
    const int64_t first = ferry_first_tooth(grid, grid->deep_axis ? row : column, depth);
    ferry_advance(&comb.first, &grid->inner[0], grid->deep_axis ? column : first);
    if (grid->rank > 1)
        ferry_advance(&comb.first, &grid->inner[1], grid->deep_axis ? first : row);
    FERRY_UNROLL
    for (int k = 0; k < FERRY_OPERANDS; k++)
        comb.gap.of[k] = (grid->deep_axis ? grid->inner[1].step[k] : grid->inner[0].step[k]) * (1 << grid->gap_bits);
    comb.teeth = slot < grid->slots ? ferry_teeth_below(grid->deep_extent - first, grid->gap_bits, depth) : 0;
    return comb;
}

/* LLVM 19 stores a vector of 16 single bytes in four accesses, so those are made into words first. */
FERRY_INLINE void ferry_store_packet(void *to, const void *packet, size_t bytes, size_t width)
{
    const uint8_t *byte = packet;
    FERRY_ALIGNED(FERRY_WIDEST) uint32_t words[FERRY_WIDEST / sizeof(uint32_t)] = {0};
    FOR_EACH_TOOTH (i, width == 1 ? ~0U : 0, (int)bytes)
        words[i / 4] |= (uint32_t)byte[i] << 8 * (i % 4);
    if (width == 1)
        ferry_move_packet(to, words, bytes);
    else
        ferry_move_packet(to, packet, bytes);
}

FERRY_INLINE void ferry_load_as(void *values, ferry_dtype working, const char *from, int64_t gap, ferry_dtype stored,
                                unsigned teeth, int depth)
{
    uint64_t bits[16] = {0};
    FOR_EACH_TOOTH (i, teeth, depth)
        bits[i] = ferry_load_bits(from + i * gap, ferry_width(stored));
    FOR_EACH_TOOTH (i, ~0U, depth) {
        if (working == FERRY_F64)
            ((double *)values)[i] = ferry_widen_real(bits[i], stored);
        else
            ((int64_t *)values)[i] = ferry_widen_integer(bits[i], stored);
    }
}

FERRY_INLINE void ferry_store_as(char *to, int64_t gap, ferry_dtype stored, const void *values, unsigned teeth,
                                 int depth)
{
    FOR_EACH_TOOTH (i, teeth, depth)
        ferry_store_bits(to + i * gap,
                         ferry_is_in(stored, FERRY_INDICES) ? ((const uint64_t *)values)[i]
                                                            : ferry_narrow_real(((const double *)values)[i], stored),
                         ferry_width(stored));
}

/* A comb's elements as doubles or int64_t, and back. They choose the type once, not for each tooth. */
FERRY_INLINE void ferry_load_wide(void *values, ferry_dtype working, const char *from, int64_t gap, ferry_dtype stored,
                                  unsigned teeth, int depth)
{
    if (stored == working)
        ferry_load_as(values, working, from, gap, working, teeth, depth);
    else if (working == FERRY_I64 || stored == FERRY_I32)
        ferry_load_as(values, working, from, gap, FERRY_I32, teeth, depth);
    else if (stored == FERRY_F32)
        ferry_load_as(values, working, from, gap, FERRY_F32, teeth, depth);
    else if (stored == FERRY_F16)
        ferry_load_as(values, working, from, gap, FERRY_F16, teeth, depth);
    else
        ferry_load_as(values, working, from, gap, FERRY_I64, teeth, depth);
}

FERRY_INLINE void ferry_store_wide(char *to, int64_t gap, ferry_dtype stored, const void *values, ferry_dtype working,
                                   unsigned teeth, int depth)
{
    if (stored == working)
        ferry_store_as(to, gap, working, values, teeth, depth);
    else if (working == FERRY_I64)
        ferry_store_as(to, gap, FERRY_I32, values, teeth, depth);
    else if (stored == FERRY_F32)
        ferry_store_as(to, gap, FERRY_F32, values, teeth, depth);
    else
        ferry_store_as(to, gap, FERRY_F16, values, teeth, depth);
}

#pragma omp end declare target

#endif
