/* Indexed lookups on the host go a block at a time, in stages: each stage vectorises or overlaps its cache misses, and
 * marks the few queries that it cannot settle. Those then take the one-query path. */
#ifndef FERRY_HOST_PROBE_H
#define FERRY_HOST_PROBE_H

#include "skeleton.h"

#include <ferry/index.h>

enum { FERRY_BLOCK = 256, FERRY_CACHED_KNOTS = 8192 };

FERRY_INLINE void ferry_probe_block(const ferry_index *shared, int64_t knots, const double *restrict x, int64_t count,
                                    uint32_t *restrict probes)
{
    const ferry_index index = *shared;
    for (int64_t i = 0; i < count; i++)
        probes[i] = ferry_measure(&index.ruler, x[i]);
    if (index.zone_count)
        for (int64_t i = 0; i < count; i++)
            probes[i] = ferry_measure(&index.zones[probes[i]], x[i]);
    if (knots > FERRY_CACHED_KNOTS)
        for (int64_t i = 0; i < count; i++)
            FERRY_PREFETCH_FAR(&index.entries[probes[i] >> index.low_bits]);
    for (int64_t i = 0; i < count; i++)
        probes[i] = ferry_probe(&index, probes[i]);
}

/* The first mark from `from` on, or `count`. */
FERRY_INLINE int64_t ferry_next_mark(const uint8_t *marks, int64_t from, int64_t count)
{
    const uint8_t *mark = memchr(marks + from, 1, (size_t)(count - from));
    return mark ? mark - marks : count;
}

#endif
