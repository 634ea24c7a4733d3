/* Tests on doubles that no compiler flag can fold away. Not part of the interface. */
#ifndef FERRY_BITS_H
#define FERRY_BITS_H

#include "hints.h"

#ifdef _OPENMP
#pragma omp declare target
#endif

FERRY_INLINE uint64_t ferry_bits(double x)
{
    uint64_t bits;
    FERRY_COPY_BYTES(&bits, &x, sizeof bits);
    return bits;
}

FERRY_INLINE double ferry_from_bits(uint64_t bits)
{
    double x;
    FERRY_COPY_BYTES(&x, &bits, sizeof x);
    return x;
}

#define FERRY_INFINITY_BITS UINT64_C(0x7FF0000000000000)
#define FERRY_NAN ferry_from_bits(UINT64_C(0x7FF8000000000000))

FERRY_INLINE int ferry_is_nan(double x) { return (ferry_bits(x) & INT64_MAX) > FERRY_INFINITY_BITS; }
FERRY_INLINE int ferry_is_finite(double x) { return (ferry_bits(x) & INT64_MAX) < FERRY_INFINITY_BITS; }

/* a * b + c, rounded twice. `zero` is 0, but a compiler that cannot see that cannot fuse the two operations. */
FERRY_INLINE double ferry_unfused(double a, double b, double c, uint64_t zero)
{
    return ferry_from_bits(ferry_bits(a * b) ^ zero) + c;
}

#ifdef _OPENMP
#pragma omp end declare target
#endif

#endif
