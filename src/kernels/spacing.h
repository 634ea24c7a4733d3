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

/* Towards +inf, so a negative number takes the spacing of the magnitude just below its own. Moved up by 13 bits, an
 * f16 pattern is the float 2^112 times smaller, subnormals included. */
FERRY_INLINE uint16_t ferry_spacing_f16(uint16_t bits)
{
    const uint32_t magnitude = bits & 0x7FFFU, below = (magnitude - (bits > 0x8000)) << 13;
    const uint32_t gap =
        ferry_float_bits(ferry_float_from_bits(below + (1 << 13)) - ferry_float_from_bits(below)) >> 13;
    const uint32_t finite = bits == FERRY_F16_INFINITY - 1 ? FERRY_F16_INFINITY : gap;
    return (uint16_t)(magnitude < FERRY_F16_INFINITY ? finite : magnitude == FERRY_F16_INFINITY ? 0x7E00 : bits);
}

#define STEPS_WIDTH 16
#include "steps.inc"
#define STEPS_WIDTH 32
#include "steps.inc"
#define STEPS_WIDTH 64
#include "steps.inc"

#pragma omp end declare target

#endif
