/* Counting the knots before one query. */
#ifndef FERRY_KERNELS_SEARCH_H
#define FERRY_KERNELS_SEARCH_H

#include "knots.h"
#include "report.h"

#include <ferry/index.h>

typedef struct ferry_search_job {
    ferry_knots knots;
    ferry_index index;
    ferry_side side;
    ferry_report *order_report; /* not NULL: a device that bisects also raises this unless the knots ascend */
} ferry_search_job;

#pragma omp declare target

FERRY_INLINE ferry_span ferry_all_knots(const ferry_knots *knots) { return (ferry_span){0, knots->count}; }

/* One comparison serves both sides: a knot is before x if it is not above this. NaN sorts last, so all that is left to
 * the caller is a NaN on the right, which follows every knot. */
FERRY_INLINE double ferry_highest_below(double x, ferry_side side)
{
    if (side == FERRY_RIGHT)
        return x;
    return x != x   ? INFINITY
           : x == 0 ? -0x1p-1074
                    : ferry_from_bits(ferry_bits(x) + (x < 0 ? 1 : UINT64_MAX)); /* -inf gives NaN */
}

FERRY_INLINE int64_t ferry_bisect_real(const ferry_knots *knots, ferry_span span, double x, ferry_side side)
{
    if (FERRY_RARELY(x != x) && side == FERRY_RIGHT)
        return span.first + (span.count > 0 ? span.count : 0);
    x = ferry_highest_below(x, side);
    while (span.count > 0)
        span = ferry_halve(span, ferry_knot(knots, ferry_middle(span)) <= x);
    return span.first;
}

/* How many knots are not above each x. The queries bisect in step, so that their loads overlap. */
FERRY_INLINE void ferry_bisect_in_step(const ferry_knots *knots, const double *restrict x, int64_t count,
                                       ferry_long *restrict below)
{
    const ferry_long all = (ferry_long)knots->count, centre = (all - 1) >> 1;
    for (int64_t i = 0; i < count; i++)
        below[i] = all > 0 && ferry_knot(knots, centre) <= x[i] ? centre + 1 : 0;
    for (ferry_long left = all >> 1; left > 0; left >>= 1)
        for (int64_t i = 0; i < count; i++) {
            const ferry_long middle = below[i] + ((left - 1) >> 1);
            below[i] = FERRY_UNPREDICTABLE(ferry_knot(knots, middle) <= x[i]) ? middle + 1 : below[i];
        }
}

/* Among all the knots. */
FERRY_INLINE int64_t ferry_count_below(const ferry_knots *given, double x, ferry_side side)
{
    const double highest = ferry_highest_below(x, side);
    ferry_long below;
    if (FERRY_RARELY(given->count > INT32_MAX || x != x))
        return ferry_bisect_real(given, ferry_all_knots(given), x, side);
    FERRY_WITH_KNOTS(knots, given, ferry_bisect_in_step(&knots, &highest, 1, &below));
    return below;
}

FERRY_INLINE int64_t ferry_bisect_integer(const ferry_knots *knots, ferry_span span, int64_t x, ferry_side side)
{
    if (side == FERRY_LEFT && x == INT64_MIN)
        return span.first;
    x -= side == FERRY_LEFT;
    while (span.count > 0)
        span = ferry_halve(span, ferry_load_integer(knots->data + ferry_middle(span) * knots->step, knots->type) <= x);
    return span.first;
}

/* For a query whose probe is not sure. */
FERRY_INLINE int64_t ferry_search_real(const ferry_search_job *job, double x)
{
    return ferry_bisect_real(&job->knots, ferry_bucket_span(&job->index, ferry_key(&job->index, x)), x, job->side);
}

/* Integers that round to one double share a key, and are told apart as integers. */
FERRY_INLINE int64_t ferry_search_integer(const ferry_search_job *job, int64_t x)
{
    const ferry_span span = ferry_bucket_span(&job->index, ferry_key(&job->index, (double)x));
    return ferry_bisect_integer(&job->knots, span, x, job->side);
}

#pragma omp end declare target

#endif
