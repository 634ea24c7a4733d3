/* Lookups in a prepared table from inside your own loops and target regions. Nothing here needs a link to device code.
 *
 *     ferry_lookup lookup;
 *     ferry_table_lookup(&lookup, table);
 *     ...                                                  on the table's device:
 *     const ferry_location at = ferry_locate(&lookup, x);
 *     sum += ferry_evaluate(&lookup, at, column);          or ferry_evaluate_columns
 *
 * The results have the bits of ferry_interp whether or not your compiler fuses multiply-adds. They run in your
 * floating-point mode, so flush-to-zero and -ffast-math can change them. A FERRY_FAIL edge gives NaN.
 */
#ifndef FERRY_LOOKUP_H
#define FERRY_LOOKUP_H

#include "index.h"
#include "segment.h"

typedef struct ferry_pair {
    double first, second;
} ferry_pair;

/* Plain data: copy it, map it or keep arrays of it. It is valid until its table is destroyed. */
typedef struct ferry_lookup {
    int32_t knots;   /* after a periodic table has gained one at each end */
    int32_t columns; /* a complex column counts twice: real part, then imaginary part */
    double period;

    /* The rest is private. Row i + 1 serves interval i: the pair (x0, x1), then (f0, slope) for each column. */
    const ferry_pair *rows;
    ferry_index index;
    uint32_t is_complex;
    uint32_t zero; /* see ferry_unfused */
} ferry_lookup;

typedef struct ferry_location {
    /* With the knots in ascending order, the last one that is not above x: from 0 to knots - 1. It is -1 below the
     * first knot, and `knots` above the last and for NaN. */
    int64_t interval;
    double x;      /* reduced by the period, if any */
    double offset; /* x minus that knot; outside the table, minus the end knot */
} ferry_location;

#ifdef _OPENMP
#pragma omp declare target
#endif

/* Private. */
FERRY_INLINE const ferry_pair *ferry_lookup_row(const ferry_lookup *lookup, int64_t interval)
{
    return (const ferry_pair *)FERRY_ASSUME_ALIGNED(lookup->rows + (interval + 1) * (lookup->columns + 1), 16);
}

/* Private: the interval of an x whose probe is sure. */
FERRY_INLINE int32_t ferry_sure_interval(const ferry_lookup *lookup, uint32_t probe)
{
    const int32_t below = (int32_t)ferry_probe_count(&lookup->index, probe);
    return below - (below != lookup->knots);
}

/* Private: the interval of any x, by comparing knots. */
FERRY_INLINE int32_t ferry_settle_interval(const ferry_lookup *lookup, double x, ferry_span span)
{
    /* A run of equal knots shares a bucket, however long it is; one comparison gets past it. */
    if (span.count > 2 && !(x < ferry_lookup_row(lookup, span.first + span.count - 1)->first))
        span.first += span.count;
    else
        while (span.count > 0)
            span = ferry_halve(span, !(x < ferry_lookup_row(lookup, ferry_middle(span))->first));
    const int above = span.first == lookup->knots && !(x <= ferry_lookup_row(lookup, lookup->knots)->first);
    return (int32_t)span.first - !above;
}

/* Private. */
FERRY_INLINE ferry_location ferry_location_in(const ferry_lookup *lookup, int64_t interval, double x)
{
    ferry_location at;
    at.interval = interval;
    at.x = x;
    at.offset = x - ferry_lookup_row(lookup, interval)->first;
    return at;
}

/* Private. */
FERRY_INLINE double ferry_reduce(const ferry_lookup *lookup, double x)
{
    return lookup->period != 0 ? ferry_wrap(x, lookup->period) : x;
}

/* Private: for an x that is reduced already. */
FERRY_INLINE ferry_location ferry_location_from(const ferry_lookup *lookup, double x, uint32_t key, uint32_t probe)
{
    int32_t interval = ferry_sure_interval(lookup, probe);
    if (FERRY_RARELY(!ferry_probe_is_sure(&lookup->index, probe)))
        interval = ferry_settle_interval(lookup, x, ferry_bucket_span(&lookup->index, key));
    return ferry_location_in(lookup, interval, x);
}

FERRY_INLINE ferry_location ferry_locate(const ferry_lookup *lookup, double x)
{
    x = ferry_reduce(lookup, x);
    const uint32_t key = ferry_key(&lookup->index, x);
    return ferry_location_from(lookup, x, key, ferry_probe(&lookup->index, key));
}

/* Starts to fetch what lookups at x will read in `count` tables: lookups[which[i]], or lookups[i] if `which` is NULL.
 * Where tables outgrow a CPU's cache, call it before each 16 or 32 lookups, so that their misses overlap. It does
 * nothing on a GPU. */
FERRY_INLINE void ferry_prefetch_tables(const ferry_lookup *lookups, const int *which, int count, double x)
{
    enum { BATCH = 32, PAIRS_IN_LINE = 4 };
    for (int done = 0; FERRY_PREFETCH_PAYS && done < count; done += BATCH) {
        const int batch = count - done < BATCH ? count - done : BATCH;
        const ferry_lookup *chosen[BATCH];
        double reduced[BATCH];
        uint32_t keys[BATCH];
        for (int i = 0; i < batch; i++) {
            chosen[i] = &lookups[which ? which[done + i] : done + i];
            reduced[i] = ferry_reduce(chosen[i], x);
            keys[i] = ferry_measure(&chosen[i]->index.ruler, reduced[i]);
            if (chosen[i]->index.zone_count)
                FERRY_PREFETCH(&chosen[i]->index.zones[keys[i]]);
        }
        for (int i = 0; i < batch; i++) {
            keys[i] = ferry_refine(&chosen[i]->index, keys[i], reduced[i]);
            FERRY_PREFETCH(&chosen[i]->index.entries[keys[i] >> chosen[i]->index.low_bits]);
        }
        for (int i = 0; i < batch; i++) {
            const int32_t interval = ferry_sure_interval(chosen[i], ferry_probe(&chosen[i]->index, keys[i]));
            const ferry_pair *row = ferry_lookup_row(chosen[i], interval);
            FERRY_NO_UNROLL
            for (int32_t pair = 0; pair < chosen[i]->columns; pair += PAIRS_IN_LINE)
                FERRY_PREFETCH(row + pair);
            FERRY_PREFETCH(row + chosen[i]->columns);
        }
    }
}

/* The same for one table. */
FERRY_INLINE void ferry_prefetch(const ferry_lookup *lookup, double x) { ferry_prefetch_tables(lookup, NULL, 1, x); }

/* Private: ferry_evaluate without the stored slope, for the cases that it cannot serve. */
FERRY_INLINE double ferry_evaluate_by_rules(const ferry_lookup *lookup, ferry_location at, int64_t column)
{
    const int64_t far_end = at.interval < 0 ? 1 : at.interval < lookup->knots ? at.interval + 1 : at.interval - 2;
    const ferry_pair *row = ferry_lookup_row(lookup, at.interval);
    ferry_segment segment;
    if (ferry_is_nan(at.x))
        return ferry_blend_nan((int)lookup->is_complex, column);
    segment.x0 = row->first;
    segment.x1 = row->second;
    segment.f0 = row[1 + column].first;
    segment.f1 = ferry_lookup_row(lookup, far_end)[1 + column].first;
    return ferry_blend(segment, at.x, (int)lookup->is_complex, lookup->zero);
}

/* Private: from a column's pair (f0, slope). NaN calls for the rules. */
FERRY_INLINE double ferry_on_line(const ferry_pair *line, double offset, uint64_t zero)
{
    const double f0 = line->first, f = ferry_unfused(line->second, offset, f0, zero);
    return offset == 0 ? f0 : f;
}

/* The value of a column, from 0 to lookup->columns - 1. */
FERRY_INLINE double ferry_evaluate(const ferry_lookup *lookup, ferry_location at, int64_t column)
{
    const double f = ferry_on_line(ferry_lookup_row(lookup, at.interval) + 1 + column, at.offset, lookup->zero);
    return FERRY_RARELY(ferry_is_nan(f)) ? ferry_evaluate_by_rules(lookup, at, column) : f;
}

/* Private. */
FERRY_APART double ferry_evaluate_apart(const ferry_lookup *lookup, int64_t interval, double x, int64_t column)
{
    return ferry_evaluate(lookup, ferry_location_in(lookup, interval, x), column);
}

/* ferry_evaluate for `count` columns from `first` on, into values[0], ... It is faster, since it loads them together.
 */
FERRY_INLINE void ferry_evaluate_columns(double *values, const ferry_lookup *lookup, ferry_location at, int64_t first,
                                         int64_t count)
{
    const ferry_pair *lines = ferry_lookup_row(lookup, at.interval) + 1 + first;
    double sum = 0; /* NaN if any is */
    for (int64_t i = 0; i < count; i++) {
        values[i] = ferry_unfused(lines[i].second, at.offset, lines[i].first, lookup->zero);
        sum += values[i];
    }
    if (FERRY_RARELY(ferry_is_nan(sum) | (at.offset == 0)))
        for (int64_t i = 0; i < count; i++)
            values[i] = ferry_evaluate_apart(lookup, at.interval, at.x, first + i);
}

/* The weight of knot interval + 1 against knot interval, for values that you keep yourself: 0 on a knot, and towards 1
 * at the next. It is 0 outside the table, and NaN for NaN. */
FERRY_INLINE double ferry_weight(const ferry_lookup *lookup, ferry_location at)
{
    const ferry_pair ends = *ferry_lookup_row(lookup, at.interval);
    if (at.interval < 0 || at.interval >= lookup->knots || at.x == ends.first)
        return ferry_is_nan(at.x) ? at.x : 0;
    return ferry_fraction(at.x, ends.first, ends.second, lookup->zero);
}

#ifdef _OPENMP
#pragma omp end declare target
#endif

#endif
