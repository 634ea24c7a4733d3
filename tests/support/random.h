/* Seeded random numbers (SplitMix64), for tests and benchmarks. */
#ifndef SUPPORT_RANDOM_H
#define SUPPORT_RANDOM_H

#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t random_bits(rng *r)
{
    uint64_t z = r->state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ z >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ z >> 27) * UINT64_C(0x94D049BB133111EB);
    return z ^ z >> 31;
}

/* From 0 to n - 1. */
static inline int64_t random_below(rng *r, int64_t n) { return (int64_t)(random_bits(r) % (uint64_t)n); }

/* From 0 up to 1. */
static inline double random_unit(rng *r) { return (double)(random_bits(r) >> 11) * 0x1p-53; }

#endif
