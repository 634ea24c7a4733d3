/* Indexed lookups on the host go a group of queries at a time, through stages that vectorise. stages.inc runs them. */
#ifndef FERRY_HOST_PROBE_H
#define FERRY_HOST_PROBE_H

#include "skeleton.h"

#include <ferry/index.h>
#include <ferry/segment.h>

enum {
    FERRY_GROUP = 16,
    FERRY_FIELDS = 4,         /* doubles in a ruler, or in a row of one column */
    FERRY_CACHED_KNOTS = 8192 /* with more, an index is worth fetching ahead */
};

#define FERRY_FOR_GROUP(i) FERRY_AS_ONE_VECTOR(FERRY_GROUP) for (int i = 0; i < FERRY_GROUP; i++)
#define FERRY_FOR_BITS(i, bits) \
    for (int i, left_ = (int)(bits); left_ && ((i) = ferry_lowest_bit((unsigned)left_), 1); left_ &= left_ - 1)

typedef struct FERRY_ALIGNED(FERRY_LINE) ferry_group {
    double x[FERRY_GROUP];
    uint32_t keys[FERRY_GROUP], probes[FERRY_GROUP];
    uint32_t rows[FERRY_GROUP]; /* where in its table each probe points */
    int64_t first, count;       /* among the queries */
    int has_doubt;              /* some probe is not sure */
} ferry_group;

/* Takes its 8-byte queries as they are. A last, short group is made up with copies of its first. */
FERRY_INLINE void ferry_take_group(ferry_group *group, const void *queries)
{
    const double *x = (const double *)queries + group->first;
    ferry_read_ahead(x, 2 * FERRY_AHEAD_BYTES, sizeof group->x);
    if (!FERRY_RARELY(group->count < FERRY_GROUP)) {
        memcpy(group->x, x, sizeof group->x);
        return;
    }
    FERRY_NO_UNROLL
    for (int i = 0; i < FERRY_GROUP; i++)
        memcpy(&group->x[i], &x[i < group->count ? i : 0], sizeof *x);
}

FERRY_APART void ferry_wrap_group(ferry_group *group, double period, double frequency)
{
    FERRY_ALIGNED(FERRY_LINE) double tried[FERRY_GROUP];
    unsigned left = 0;
    FERRY_FOR_GROUP (i) {
        tried[i] = ferry_try_wrap(group->x[i], period, frequency);
        left |= (unsigned)(tried[i] != tried[i]) << i;
    }
    FERRY_FOR_BITS (i, left)
        tried[i] = ferry_wrap(group->x[i], period);
    memcpy(group->x, tried, sizeof tried);
}

/* Stores its 8-byte results. If they stream, the output starts on a cache line. */
FERRY_INLINE void ferry_put_group(const ferry_group *group, void *output, const void *results, int streams)
{
    enum { BYTES = sizeof group->x };
    char *out = (char *)output + group->first * (int64_t)sizeof(double);
    if (FERRY_RARELY(group->count < FERRY_GROUP))
        memcpy(out, results, (size_t)group->count * sizeof(double));
    else if (!streams)
        memcpy(out, results, BYTES);
    else
        for (int at = 0; at < BYTES; at += FERRY_LINE)
            ferry_stream_line(out + at, (const char *)results + at);
}

FERRY_INLINE void ferry_measure_group(ferry_group *group, const ferry_index *index, int is_far)
{
    FERRY_FOR_GROUP (i)
        group->keys[i] = ferry_measure(&index->ruler, group->x[i]);
    if (index->zone_count) {
        FERRY_ALIGNED(FERRY_LINE) double fields[FERRY_FIELDS][FERRY_GROUP];
        FERRY_FOR_GROUP (i)
            group->keys[i] *= FERRY_FIELDS;
        ferry_gather_records(fields, (const double *)index->zones, group->keys);
        FERRY_FOR_GROUP (i) {
            const union {
                uint64_t fields[FERRY_FIELDS];
                ferry_ruler ruler;
            } zone = {{ferry_bits(fields[0][i]), ferry_bits(fields[1][i]), ferry_bits(fields[2][i]),
                       ferry_bits(fields[3][i])}};
            group->keys[i] = ferry_measure(&zone.ruler, group->x[i]);
        }
    }
    for (int i = 0; is_far && i < FERRY_GROUP; i++)
        FERRY_PREFETCH(&index->entries[ferry_bucket(index, group->keys[i])]);
}

FERRY_INLINE void ferry_gather_entries(uint32_t *entries, const ferry_group *group, const ferry_index *index)
{
#ifdef __AVX512F__
    const uint32_t *keys = group->keys;
    FERRY_AS_ONE_VECTOR(FERRY_GROUP)
#else
    const volatile uint32_t *keys = group->keys; /* with no gather, a vector of them would only be taken apart */
    FERRY_UNROLL
#endif
    for (int i = 0; i < FERRY_GROUP; i++)
        entries[i] = index->entries[ferry_bucket(index, keys[i])];
}

FERRY_INLINE void ferry_probe_group(ferry_group *group, const ferry_index *index)
{
    uint32_t entries[FERRY_GROUP];
    int has_doubt = 0;
    ferry_gather_entries(entries, group, index);
    FERRY_FOR_GROUP (i) {
        group->probes[i] = ferry_probe_entry(index, entries[i], group->keys[i]);
        has_doubt |= !ferry_probe_is_sure(index, group->probes[i]);
    }
    group->has_doubt = has_doubt;
}

/* A bit for each query whose probe is not sure. */
FERRY_INLINE unsigned ferry_doubts(const ferry_group *group, const ferry_index *index)
{
    unsigned doubts = 0;
    FERRY_FOR_GROUP (i)
        doubts |= (unsigned)!ferry_probe_is_sure(index, group->probes[i]) << i;
    return doubts & ((1U << group->count) - 1);
}

#endif
