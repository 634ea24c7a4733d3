/* Searching and interpolating with no index on a device. */
#include "kernels/curve.h"
#include "kernels/survey.h"
#include "skeleton.h"

enum { GAPS_PER_LANE = 2 };

/* See ferry_can_check_in_passing. */
FERRY_INLINE void check_order(const ferry_knots *knots, ferry_report *report, int64_t lane, int64_t lanes)
{
    int falls = 0;
    for (int64_t i = lane; report && i + 1 < knots->count; i += lanes)
        falls |= ferry_has_doubtful_gap(knots, 0, i, i + 1);
    if (falls)
        ferry_raise(report, 0);
}

/* ferry_bisect_real in 32 bits, which halves a GPU's work. */
FERRY_INLINE uint32_t bisect_narrowly(const ferry_knots *knots, double highest)
{
    uint32_t first = 0;
    for (uint32_t count = (uint32_t)knots->count; count > 0; count >>= 1) {
        const uint32_t middle = first + (count - 1) / 2;
        first = ferry_knot(knots, middle) <= highest ? middle + 1 : first;
    }
    return first;
}

FERRY_INLINE int64_t bisect(const ferry_knots *given, double x, ferry_side side)
{
    uint32_t below;
    if (FERRY_RARELY(given->count > INT32_MAX || x != x))
        return ferry_bisect_real(given, ferry_all_knots(given), x, side);
    FERRY_WITH_KNOTS(knots, given, below = bisect_narrowly(&knots, ferry_highest_below(x, side)));
    return below;
}

FERRY_INLINE double interpolate(const ferry_curve_job *job, double x)
{
    x = job->curve.period != 0 ? ferry_wrap(x, job->curve.period) : x;
    return ferry_curve_after(job, x, bisect(&job->curve.knots, x, FERRY_RIGHT));
}

#define MAP bisect_reals, int64_t, double
#define MAP_JOB ferry_search_job
#define MAP_WIDENS
#define MAP_NANOSECONDS 20
#define MAP_BESIDES(job, lane, lanes) check_order(&(job)->knots, (job)->order_report, lane, lanes)
#define MAP_FEWEST_LANES(job) ((job)->order_report ? (job)->knots.count / GAPS_PER_LANE : 0)
#define MAP_APPLY(job, x, b) bisect(&(job)->knots, x, (job)->side)
#include "map.inc"

#define MAP interp_curve, double, double
#define MAP_JOB ferry_curve_job
#define MAP_WIDENS
#define MAP_NANOSECONDS 30
#define MAP_BESIDES(job, lane, lanes) \
    check_order(&(job)->curve.knots, (job)->checks_order ? (job)->report : NULL, lane, lanes)
#define MAP_FEWEST_LANES(job) ((job)->checks_order ? (job)->curve.knots.count / GAPS_PER_LANE : 0)
#define MAP_APPLY(job, x, b) interpolate(job, x)
#include "map.inc"
