/* Building the rulers and entries that <ferry/index.h> describes. */
#ifndef FERRY_KERNELS_INDEX_H
#define FERRY_KERNELS_INDEX_H

#include "knots.h"

#include <ferry/index.h>

#include <float.h>

enum { FERRY_ENTRY_RUN = 8 }; /* so many entries repay the search that starts a run of them */

typedef struct ferry_index_job {
    ferry_knots knots;
    ferry_index index;
    uint32_t keys_per_knot;
    int is_logarithmic; /* the ruler that picks a zone */
} ferry_index_job;

#pragma omp declare target

/* NaN goes to the top. */
FERRY_INLINE double ferry_clamp(double x, double low, double high) { return x < low ? low : x < high ? x : high; }

/* Rounds towards zero. */
FERRY_INLINE uint32_t ferry_upper_half(double x) { return (uint32_t)(ferry_bits(x) >> 32); }

/* Spreads the keys from `first` to `first + keys` evenly over low to high, but for a margin on each side that keeps
 * outside queries away from the end knots. */
FERRY_INLINE ferry_ruler ferry_linear_ruler(double low, double high, uint32_t first, uint32_t keys, uint32_t margin)
{
    const double key = 0x1p-32;
    const uint32_t top = ferry_upper_half((keys - margin) * key);
    const double inside = ferry_from_upper_half(top) - margin * key;
    const double origin = ferry_clamp(low, -DBL_MAX, DBL_MAX), half_range = high / 2 - origin / 2;
    const double scale = ferry_clamp(inside / 2 / half_range, DBL_MIN, DBL_MAX);
    const ferry_ruler ruler = {origin, scale, ferry_upper_half(-(margin * key)), top, first + margin, 52 - 32};
    return ruler;
}

/* Fits t from low to high into the keys from `first` to `first + keys`. */
FERRY_INLINE ferry_ruler ferry_logarithmic_ruler(double origin, double scale, double low, double high, uint32_t first,
                                                 uint32_t keys)
{
    ferry_ruler ruler = {origin, scale, ferry_upper_half(low), ferry_upper_half(high), 0, 0};
    low = ferry_from_upper_half(ruler.low);
    high = ferry_from_upper_half(ruler.high);
    const int64_t one = (int64_t)ferry_bits(1.0);
    const int64_t bottom = ((int64_t)ferry_bits(fabs(low) + 1) - one) * (low < 0 ? -1 : 1);
    const int64_t top = ((int64_t)ferry_bits(fabs(high) + 1) - one) * (high < 0 ? -1 : 1);
    while (((uint64_t)top - (uint64_t)bottom) >> ruler.shift >= keys)
        ruler.shift++;
    ruler.zero = first - ferry_measure(&ruler, -INFINITY);
    return ruler;
}

FERRY_INLINE uint32_t ferry_knot_key(const ferry_knots *knots, const ferry_index *index, int64_t i)
{
    return i < knots->count ? ferry_key(index, ferry_knot(knots, i)) : UINT32_MAX;
}

/* The first knot from the span on whose key is at least `key`. */
FERRY_INLINE int64_t ferry_first_with_key(const ferry_knots *knots, const ferry_index *index, ferry_span span,
                                          uint32_t key)
{
    while (span.count > 0)
        span = ferry_halve(span, ferry_knot_key(knots, index, ferry_middle(span)) < key);
    return span.first;
}

/* Spreads a zone's keys over just the range that its knots cover: evenly, unless the middle half of them is a narrow
 * cluster. That gets a ruler of its own size, whose logarithmic ends reach the rest. */
FERRY_INLINE ferry_ruler ferry_zone_ruler(const ferry_index_job *job, int64_t first, int64_t count)
{
    const uint32_t first_key = (uint32_t)first * job->keys_per_knot, keys = (uint32_t)count * job->keys_per_knot;
    if (count == 0)
        return ferry_linear_ruler(0, 1, first_key, 0, 0);
    const ferry_knots *knots = &job->knots;
    const int64_t last = first + count - 1;
    const double low = ferry_knot(knots, first), high = ferry_knot(knots, last);
    /* A zone that spans octaves of a logarithmic ruler keeps to that ruler's scale. */
    const ferry_ruler *whole = &job->index.ruler;
    const double t_low = (low - whole->origin) * whole->scale, t_high = (high - whole->origin) * whole->scale;
    if (t_high - t_low > 2 * fmin(fabs(t_low), fabs(t_high)) + 4 && t_high - t_low < 1e305 && job->is_logarithmic)
        return ferry_logarithmic_ruler(whole->origin, whole->scale, t_low - (fabs(t_low) + 1) / 8,
                                       t_high + (fabs(t_high) + 1) / 8, first_key, keys);
    const double start = ferry_knot(knots, first + count / 4), width = ferry_knot(knots, last - count / 4) - start;
    if (!(width >= DBL_MIN && 32 * width < high - low))
        return ferry_linear_ruler(low, high, first_key, keys, job->keys_per_knot / 2);
    const double middle = start + width / 2, farthest = 0x1p40;
    return ferry_logarithmic_ruler(middle, 1 / width, -ferry_clamp(2 * (middle - low) / width, 1, farthest),
                                   ferry_clamp(2 * (high - middle) / width, 1, farthest), first_key, keys);
}

/* Each zone gets keys in proportion to its knots. */
FERRY_INLINE void ferry_build_zones(const ferry_index_job *job, int64_t begin, int64_t end)
{
    const ferry_knots *knots = &job->knots;
    const ferry_span all = {0, knots->count};
    ferry_index coarse = job->index;
    coarse.zone_count = 0;
    int64_t first = ferry_first_with_key(knots, &coarse, all, (uint32_t)begin);
    for (int64_t zone = begin; zone < end; zone++) {
        int64_t next = first;
        if (ferry_knot_key(knots, &coarse, first) <= zone)
            next = ferry_first_with_key(knots, &coarse, (ferry_span){first, all.count - first}, (uint32_t)zone + 1);
        ((ferry_ruler *)job->index.zones)[zone] = ferry_zone_ruler(job, first, next - first);
        first = next;
    }
}

/* The same search for a knot that is probably near: doubles its reach, then bisects. */
FERRY_INLINE int64_t ferry_gallop_to_key(const ferry_knots *knots, const ferry_index *index, int64_t from, uint32_t key)
{
    int64_t reach = 1;
    for (; ferry_knot_key(knots, index, from + reach - 1) < key; reach *= 2)
        from += reach;
    return ferry_first_with_key(knots, index, (ferry_span){from, reach - 1}, key);
}

/* Whatever the knots hold, no entry counts more of them than there are. */
FERRY_INLINE void ferry_build_entries(const ferry_index_job *job, int64_t begin, int64_t end)
{
    const ferry_knots *knots = &job->knots;
    const ferry_index *index = &job->index;
    const uint32_t shift = index->low_bits;
    int64_t knot = ferry_first_with_key(knots, index, (ferry_span){0, knots->count}, (uint32_t)begin << shift);
    uint32_t key = ferry_knot_key(knots, index, knot);
    uint32_t *entries = (uint32_t *)index->entries;
    for (int64_t bucket = begin; bucket < end; bucket++) {
        uint32_t entry = (uint32_t)knot << shift;
        const int64_t first = bucket, occupied = key >> shift < end ? key >> shift : end;
        /* Writing too many, which the next knots mend, spares a CPU a branch that it cannot foresee. */
        for (; bucket + 2 * FERRY_ENTRY_RUN <= end && bucket <= occupied; bucket += 2 * FERRY_ENTRY_RUN)
            for (int i = 0; i < 2 * FERRY_ENTRY_RUN; i++)
                entries[bucket + i] = entry;
        FERRY_NO_UNROLL
        for (; bucket < occupied; bucket++)
            entries[bucket] = entry;
        bucket = occupied > first ? occupied : first;
        if (bucket == end)
            break;
        const uint32_t next_bucket = (uint32_t)(bucket + 1) << shift;
        entry |= ~key & ferry_low_mask(index);
        key = ferry_knot_key(knots, index, ++knot);
        if (key < next_bucket) {
            entry |= FERRY_CROWDED;
            knot = ferry_gallop_to_key(knots, index, knot + 1, next_bucket);
            key = ferry_knot_key(knots, index, knot);
        }
        entries[bucket] = entry;
    }
}

#pragma omp end declare target

#endif
