/* The search over sorted knots that every lookup shares. Not part of the interface.
 *
 * A ruler turns x into an integer key that never decreases as x grows, so knots with a smaller key are below x and
 * knots with a larger key are above it. The key's high bits pick a bucket. The bucket's entry holds the number of knots
 * before the bucket and, below that, the complement of its own knot's low key bits: adding the query's low bits carries
 * into the count exactly when the query is past that knot. One load thus settles a query, unless its key ties with the
 * knot's or the bucket holds several. Only then are knots compared, and only that bucket's.
 */
#ifndef FERRY_INDEX_H
#define FERRY_INDEX_H

#include "bits.h"

#include <math.h>

/* Linear in t = (x - origin) * scale while |t| < 1, and logarithmic beyond. */
typedef struct ferry_ruler {
    double origin, scale;
    uint32_t low, high; /* the limits of t, as the upper halves of doubles: a GPU then fetches a ruler in one sector */
    uint32_t zero;      /* the key at t = 0 */
    uint32_t shift;
} ferry_ruler;

typedef struct ferry_index {
    ferry_ruler ruler;
    const ferry_ruler *zones; /* for clustered knots: `ruler` picks one of these, and that one gives the key */
    const uint32_t *entries;
    uint32_t zone_count;
    uint32_t low_bits; /* key bits below the bucket */
} ferry_index;

/* The knots first, ..., first + count - 1 are not yet known to lie on one side of x; those before them are below. */
typedef struct ferry_span {
    int64_t first, count;
} ferry_span;

#define FERRY_CROWDED UINT32_C(0x80000000) /* in an entry: the bucket holds several knots */

#ifdef _OPENMP
#pragma omp declare target
#endif

FERRY_INLINE double ferry_from_upper_half(uint32_t upper_half) { return ferry_from_bits((uint64_t)upper_half << 32); }

/* NaN measures as high as anything does. */
FERRY_INLINE uint32_t ferry_measure(const ferry_ruler *ruler, double x)
{
    const double low = ferry_from_upper_half(ruler->low), high = ferry_from_upper_half(ruler->high);
    double t = (x - ruler->origin) * ruler->scale;
    t = t < high ? t : high;
    t = t > low ? t : low;
    const uint64_t distance = (ferry_bits(fabs(t) + 1.0) - ferry_bits(1.0)) >> ruler->shift;
    return ruler->zero + (uint32_t)(t < 0 ? 0 - distance : distance);
}

/* From what the index's own ruler measures. */
FERRY_INLINE uint32_t ferry_refine(const ferry_index *index, uint32_t measure, double x)
{
    /* Always or never, but asked of each query it keeps a GPU from loading many rulers at once. */
    if (measure >= index->zone_count)
        return measure;
    return ferry_measure((const ferry_ruler *)FERRY_ASSUME_ALIGNED(&index->zones[measure], 16), x);
}

FERRY_INLINE uint32_t ferry_key(const ferry_index *index, double x)
{
    return ferry_refine(index, ferry_measure(&index->ruler, x), x);
}

FERRY_INLINE uint32_t ferry_low_mask(const ferry_index *index) { return (UINT32_C(1) << index->low_bits) - 1; }

FERRY_INLINE uint32_t ferry_bucket(const ferry_index *index, uint32_t key) { return key >> index->low_bits; }

FERRY_INLINE uint32_t ferry_probe_entry(const ferry_index *index, uint32_t entry, uint32_t key)
{
    return entry + (key & ferry_low_mask(index));
}

FERRY_INLINE uint32_t ferry_probe(const ferry_index *index, uint32_t key)
{
    return ferry_probe_entry(index, index->entries[ferry_bucket(index, key)], key);
}

/* Whether x differs from every knot and exactly ferry_probe_count knots are below it. */
FERRY_INLINE int ferry_probe_is_sure(const ferry_index *index, uint32_t probe)
{
    return (probe < FERRY_CROWDED) & ((~probe & ferry_low_mask(index)) != 0);
}

FERRY_INLINE uint32_t ferry_probe_count(const ferry_index *index, uint32_t probe)
{
    return (probe & ~FERRY_CROWDED) >> index->low_bits;
}

FERRY_INLINE ferry_span ferry_bucket_span(const ferry_index *index, uint32_t key)
{
    const uint32_t *entry = &index->entries[ferry_bucket(index, key)];
    ferry_span span;
    span.first = ferry_probe_count(index, entry[0]);
    span.count = (int64_t)ferry_probe_count(index, entry[1]) - span.first;
    return span;
}

/* Bisection: while the count is positive, compare the middle knot and halve. `first` ends as the answer. */
FERRY_INLINE int64_t ferry_middle(ferry_span span) { return span.first + (span.count - 1) / 2; }

/* The count does not depend on the comparison, so neither does any branch. */
FERRY_INLINE ferry_span ferry_halve(ferry_span span, int middle_is_below)
{
    const int64_t past_middle = ferry_middle(span) + 1;
    span.first = FERRY_UNPREDICTABLE(middle_is_below) ? past_middle : span.first;
    span.count >>= 1;
    return span;
}

#ifdef _OPENMP
#pragma omp end declare target
#endif

#endif
