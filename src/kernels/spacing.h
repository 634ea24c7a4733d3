/* The distances between neighbouring floats. All are exact. */
#ifndef FERRY_KERNELS_SPACING_H
#define FERRY_KERNELS_SPACING_H

#include "convert.h"
#include "loops.h"

#pragma omp declare target

/* The next pattern is the next value away from zero. After the largest comes infinity, and after that NaN. */
FERRY_INLINE double ferry_spacing_f64(double x) { return x != x ? x : ferry_from_bits(ferry_bits(x) + 1) - x; }

FERRY_INLINE float ferry_spacing_f32(float x)
{
    return x != x ? x : ferry_float_from_bits(ferry_float_bits(x) + 1) - x;
}

FERRY_INLINE uint16_t ferry_spacing_bf16(uint16_t bits)
{
    const float x = ferry_f32_from_bf16(bits), next = ferry_float_from_bits(ferry_float_bits(x) + 0x10000);
    return x != x ? bits : (uint16_t)(ferry_float_bits(next - x) >> 16);
}

/* As functions, these keep the vectoriser in 16-bit lanes. */
FERRY_INLINE ferry_short ferry_short_min(ferry_short a, ferry_short b) { return (ferry_short)(a < b ? a : b); }
FERRY_INLINE ferry_short ferry_short_max(ferry_short a, ferry_short b) { return (ferry_short)(a > b ? a : b); }

/* Towards +inf, so a negative number takes the spacing of the magnitude just below its own. */
FERRY_INLINE uint16_t ferry_spacing_f16(uint16_t bits)
{
    enum { LEAST_NORMAL = 0x400, LARGEST = FERRY_F16_INFINITY - 1, QUIET_NAN = 0x7E00 };
    const ferry_short magnitude = (ferry_short)(bits & 0x7FFF);
    const ferry_short excess = (ferry_short)(magnitude - (bits >> 15) - LEAST_NORMAL);
    const ferry_short doublings = (ferry_short)(ferry_short_max(excess, 0) >> 10); /* of the least gap */
    const ferry_short if_subnormal = (ferry_short)(1 << ferry_short_min(doublings, 10));
    const uint16_t gap = (uint16_t)ferry_short_max(if_subnormal, (ferry_short)((doublings - 9) * LEAST_NORMAL));
    if (FERRY_RARELY(excess >= LARGEST - LEAST_NORMAL))
        return magnitude == FERRY_F16_INFINITY ? QUIET_NAN : bits > FERRY_F16_INFINITY ? bits : FERRY_F16_INFINITY;
    return gap;
}

#define STEPS_WIDTH 16
#include "steps.inc"
#define STEPS_WIDTH 32
#include "steps.inc"
#define STEPS_WIDTH 64
#include "steps.inc"

#pragma omp end declare target

#endif
