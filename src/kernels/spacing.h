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

/* Towards +inf, so a negative number takes the spacing of the magnitude just below its own. */
FERRY_INLINE uint16_t ferry_spacing_f16(uint16_t bits)
{
    const ferry_short magnitude = (ferry_short)(bits & 0x7FFF);
    const ferry_short excess = (ferry_short)(magnitude - (bits >> 15) - 0x400);   /* over the least normal number */
    const ferry_short doublings = (ferry_short)((excess > 0 ? excess : 0) >> 10); /* of the least gap */
    const ferry_short shift = (ferry_short)(doublings < 10 ? doublings : 10);
    const uint16_t gap = (uint16_t)((ferry_short)(doublings - shift + 1) << shift);
    if (FERRY_RARELY(magnitude >= FERRY_F16_INFINITY - 1))
        return magnitude > FERRY_F16_INFINITY    ? bits
               : magnitude == FERRY_F16_INFINITY ? 0x7E00
               : bits == magnitude               ? FERRY_F16_INFINITY
                                                 : gap;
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
