/* Conversions between element types, as bit patterns. Each rounds once, to nearest even, and has no branch. */
#ifndef FERRY_KERNELS_CONVERT_H
#define FERRY_KERNELS_CONVERT_H

#include <ferry/access.h>
#include <ferry/bits.h>

#include <math.h>

#pragma omp declare target

FERRY_INLINE uint32_t ferry_float_bits(float x)
{
    uint32_t bits;
    FERRY_COPY_BYTES(&bits, &x, sizeof bits);
    return bits;
}

FERRY_INLINE float ferry_float_from_bits(uint32_t bits)
{
    float x;
    FERRY_COPY_BYTES(&x, &bits, sizeof x);
    return x;
}

enum { FERRY_F32_INFINITY = 0x7F800000, FERRY_F16_INFINITY = 0x7C00, FERRY_F16_REBIAS = (127 - 15) << 23 };

FERRY_INLINE float ferry_f32_from_f16(uint16_t half)
{
    const uint32_t magnitude = half & 0x7FFFU, shifted = magnitude << 13;
    /* A subnormal is its mantissa in units of 2^-24, which is what the floats from 0.5 up count in. */
    const uint32_t small = ferry_float_bits(ferry_float_from_bits(ferry_float_bits(0.5F) + magnitude) - 0.5F);
    const uint32_t large = magnitude >= FERRY_F16_INFINITY ? shifted | FERRY_F32_INFINITY : shifted + FERRY_F16_REBIAS;
    return ferry_float_from_bits((magnitude < 0x400 ? small : large) | (uint32_t)(half & 0x8000U) << 16);
}

/* Drops the low bits of a pattern; a carry moves into the exponent, as it should. */
FERRY_INLINE uint32_t ferry_round_off(uint32_t bits, int dropped)
{
    return (bits + ((UINT32_C(1) << (dropped - 1)) - 1) + (bits >> dropped & 1)) >> dropped;
}

FERRY_INLINE uint16_t ferry_f16_from_f32(float x)
{
    const int32_t magnitude = (int32_t)ferry_float_bits(fabsf(x));
    const uint32_t small = ferry_float_bits(fabsf(x) + 0.5F) - ferry_float_bits(0.5F);
    const uint32_t normal = ferry_round_off((uint32_t)magnitude - FERRY_F16_REBIAS, 13);
    const uint32_t large = x != x ? 0x7E00 : normal < FERRY_F16_INFINITY ? normal : FERRY_F16_INFINITY;
    return (uint16_t)((fabsf(x) < 0x1p-14F ? small : large) | (ferry_float_bits(x) >> 16 & 0x8000));
}

FERRY_INLINE float ferry_f32_from_bf16(uint16_t brain) { return ferry_float_from_bits((uint32_t)brain << 16); }

FERRY_INLINE uint16_t ferry_bf16_from_f32(float x)
{
    return (uint16_t)(x != x ? ferry_float_bits(x) >> 16 | 0x40 : ferry_round_off(ferry_float_bits(x), 16));
}

/* Rounds towards zero and sets the last bit if that lost anything. Rounding the result to 16 bits is then the same as
 * rounding x itself. */
FERRY_INLINE float ferry_round_to_odd(double x)
{
    const float nearest = (float)x;
    const uint32_t grew = fabs((double)nearest) > fabs(x), inexact = (double)nearest != x;
    return ferry_float_from_bits((ferry_float_bits(nearest) - grew) | inexact);
}

/* Loops that serve many types load an element's bits, widen them, and narrow the result to bits again. */

FERRY_INLINE uint64_t ferry_load_bits(const void *from, int64_t width)
{
    return width == 8 ? *(const uint64_t *)from : width == 4 ? *(const uint32_t *)from : *(const uint16_t *)from;
}

FERRY_INLINE void ferry_store_bits(void *to, uint64_t bits, int64_t width)
{
    if (width == 8)
        *(uint64_t *)to = bits;
    else if (width == 4)
        *(uint32_t *)to = (uint32_t)bits;
    else
        *(uint16_t *)to = (uint16_t)bits;
}

/* From i32 or i64. */
FERRY_INLINE int64_t ferry_widen_integer(uint64_t bits, ferry_dtype type)
{
    return type == FERRY_I64 ? (int64_t)bits : (int32_t)(uint32_t)bits;
}

/* From those, or from f16, f32 or f64. */
FERRY_INLINE double ferry_widen_real(uint64_t bits, ferry_dtype type)
{
    if (type == FERRY_F64)
        return ferry_from_bits(bits);
    if (type == FERRY_F32)
        return ferry_float_from_bits((uint32_t)bits);
    return type == FERRY_F16 ? ferry_f32_from_f16((uint16_t)bits) : (double)ferry_widen_integer(bits, type);
}

/* To f16, f32 or f64. */
FERRY_INLINE uint64_t ferry_narrow_real(double x, ferry_dtype type)
{
    if (type == FERRY_F64)
        return ferry_bits(x);
    return type == FERRY_F32 ? ferry_float_bits((float)x) : ferry_f16_from_f32(ferry_round_to_odd(x));
}

FERRY_INLINE double ferry_load_real(const void *from, ferry_dtype type)
{
    return type == FERRY_F64 ? *(const double *)from : ferry_widen_real(ferry_load_bits(from, ferry_width(type)), type);
}

FERRY_INLINE int64_t ferry_load_integer(const void *from, ferry_dtype type)
{
    return type == FERRY_I64 ? *(const int64_t *)from : *(const int32_t *)from;
}

#pragma omp end declare target

#endif
