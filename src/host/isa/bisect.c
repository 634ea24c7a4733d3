/* Searching and interpolating with no index on the host. */
#include "kernels/curve.h"
#include "skeleton.h"

enum { GROUP = 64, FEW_KNOTS = 24, LANES = 8 };

/* Counts the knots that are not above LANES queries, by comparing them with every knot. That takes no scattered loads.
 */
FERRY_INLINE void compare_with_all(const ferry_knots *knots, const double *restrict x, int64_t *restrict below)
{
    int64_t counts[LANES] = {0};
    /* Vectors are for the inner loop. */
    FERRY_NO_VECTORS
    for (int64_t k = 0; k < knots->count; k++)
        for (int i = 0; i < LANES; i++)
            counts[i] += ferry_knot(knots, k) <= x[i];
    memcpy(below, counts, sizeof counts);
}

FERRY_INLINE void search_group(const ferry_knots *knots, const double *restrict x, int64_t count,
                               int64_t *restrict below)
{
    int64_t done = 0;
    for (; knots->count <= FEW_KNOTS && done + LANES <= count; done += LANES)
        compare_with_all(knots, x + done, below + done);
    if (done < count)
        ferry_bisect_in_step(knots, x + done, count - done, below + done);
}

static void bisect(const ferry_knots *given, const double *restrict x, int64_t count, int64_t *restrict below)
{
    FERRY_WITH_KNOTS(knots, given, search_group(&knots, x, count, below));
}

static void run_search(const void *parameters, int64_t total, void *output, const void *queries, const void *unused)
{
    const ferry_search_job *job = parameters;
    const ferry_side side = job->side;
    (void)unused;
    for (int64_t done = 0; done < total; done += GROUP) {
        const int64_t count = ferry_min(GROUP, total - done), knots = job->knots.count;
        int64_t *out = (int64_t *)output + done;
        double x[GROUP];
        for (int64_t i = 0; i < count; i++)
            x[i] = ferry_highest_below(((const double *)queries)[done + i], side);
        bisect(&job->knots, x, count, out);
        for (int64_t i = 0; side == FERRY_RIGHT && i < count; i++)
            out[i] = x[i] != x[i] ? knots : out[i];
    }
}

/* For a curve of plain doubles with two knots or more. Leaves NaN where the rules are needed, and returns whether it
 * did. */
FERRY_INLINE int blend_group(const ferry_curve *given, int64_t count, double *restrict f, const double *restrict x,
                             const int64_t *restrict below)
{
    const ferry_curve curve = ferry_as_plain_curve(given);
    int64_t doubt = 0;
#pragma omp simd reduction(| : doubt)
    for (int64_t i = 0; i < count; i++) {
        const int64_t far = ferry_min(ferry_max(below[i], 1), curve.knots.count - 1);
        const int is_plain =
            ferry_blend_plainly(&f[i], ferry_segment_between(&curve, far - 1, far, 0), x[i], 0, 0) & (far == below[i]);
        f[i] = is_plain ? f[i] : FERRY_NAN;
        doubt |= !is_plain;
    }
    return doubt != 0;
}

static void run_interp(const void *parameters, int64_t total, void *output, const void *queries, const void *unused)
{
    const ferry_curve_job *job = parameters;
    const ferry_curve *curve = &job->curve;
    const int is_plain = ferry_is_plain_curve(curve) && curve->knots.count > 1;
    (void)unused;
    for (int64_t done = 0; done < total; done += GROUP) {
        const int64_t count = ferry_min(GROUP, total - done);
        const double *x = (const double *)queries + done;
        double copy[GROUP], *f = (double *)output + done;
        int64_t below[GROUP];
        if (curve->period != 0 || f == x) {
            for (int64_t i = 0; i < count; i++)
                copy[i] = curve->period != 0 ? ferry_wrap(x[i], curve->period) : x[i];
            x = copy;
        }
        bisect(&curve->knots, x, count, below);
        if (!is_plain || blend_group(curve, count, f, x, below))
            for (int64_t i = 0; i < count; i++)
                f[i] = is_plain && f[i] == f[i] ? f[i] : ferry_curve_after(job, x[i], below[i]);
    }
}

void FERRY_ON_TARGET(bisect_reals)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {
        .run = run_search, .inputs = 1, .widens = 1, .working = {FERRY_I64, FERRY_F64}, .nanoseconds = 10};
    ferry_host_map(&loop, channel, plan, job);
}

void FERRY_ON_TARGET(interp_curve)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {
        .run = run_interp, .inputs = 1, .widens = 1, .working = {FERRY_F64, FERRY_F64}, .nanoseconds = 15};
    ferry_host_map(&loop, channel, plan, job);
}
