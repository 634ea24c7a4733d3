/* Searching and interpolating with no index on a device. */
#include "kernels/curve.h"
#include "kernels/survey.h"
#include "skeleton.h"

enum { GAPS_PER_LANE = 2, QUERIES = 2 };

/* See ferry_can_check_in_passing. */
FERRY_INLINE void check_order(const ferry_knots *knots, ferry_report *report, int64_t lane, int64_t lanes)
{
    int falls = 0;
    for (int64_t i = lane; report && i + 1 < knots->count; i += lanes)
        falls |= ferry_has_doubtful_gap(knots, 0, i, i + 1);
    if (falls)
        ferry_raise(report, 0);
}

FERRY_INLINE unsigned search_quickly(const ferry_search_job *job, int count, const double *x, int64_t *out)
{
    double highest[QUERIES];
    ferry_long below[QUERIES];
    unsigned left = 0;
    if (FERRY_RARELY(job->knots.count > INT32_MAX))
        return ~0U;
    FOR_EACH_TOOTH (i, ~0U, count)
        highest[i] = ferry_highest_below(x[i], job->side);
    FERRY_WITH_KNOTS(knots, &job->knots, ferry_bisect_in_step(&knots, highest, count, below));
    FOR_EACH_TOOTH (i, ~0U, count) {
        out[i] = below[i];
        left |= (unsigned)(x[i] != x[i]) << i;
    }
    return left;
}

#define MAP bisect_reals, int64_t, double
#define MAP_JOB ferry_search_job
#define MAP_WIDENS
#define MAP_DEPTH QUERIES
#define MAP_QUICK(job, count, x, b, out) search_quickly(job, count, x, out)
#define MAP_BESIDES(job, lane, lanes) check_order(&(job)->knots, (job)->order_report, lane, lanes)
#define MAP_FEWEST_LANES(job) ((job)->order_report ? (job)->knots.count / GAPS_PER_LANE : 0)
#define MAP_APPLY(job, x, b) ferry_bisect_real(&(job)->knots, ferry_all_knots(&(job)->knots), x, (job)->side)
#include "map.inc"

#define MAP interp_curve, double, double
#define MAP_JOB ferry_curve_job
#define MAP_WIDENS
#define MAP_NANOSECONDS 30
#define MAP_BESIDES(job, lane, lanes) \
    check_order(&(job)->curve.knots, (job)->checks_order ? (job)->report : NULL, lane, lanes)
#define MAP_FEWEST_LANES(job) ((job)->checks_order ? (job)->curve.knots.count / GAPS_PER_LANE : 0)
#define MAP_APPLY(job, x, b) ferry_interp_curve(job, x)
#include "map.inc"
