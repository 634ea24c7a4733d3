/* Searching and interpolating with no index on the host. Queries bisect in step, so that their loads overlap. */
#include "kernels/curve.h"
#include "skeleton.h"

enum { GROUP = 8 };

/* How many knots are not above each x. */
FERRY_INLINE void bisect_group(const ferry_knots *knots, const double *x, int64_t *below)
{
    for (int i = 0; i < GROUP; i++)
        below[i] = 0;
    for (int64_t count = knots->count; count > 0; count >>= 1) {
        FERRY_UNROLL
        for (int i = 0; i < GROUP; i++) {
            const ferry_span span = {below[i], count};
            below[i] = ferry_halve(span, ferry_knot(knots, ferry_middle(span)) <= x[i]).first;
        }
    }
}

/* With the commonest knots, their type and step are constants. */
FERRY_INLINE int are_plain(const ferry_knots *knots)
{
    return knots->type == FERRY_F64 && knots->step == sizeof(double);
}

FERRY_INLINE ferry_knots as_plain(const ferry_knots *knots)
{
    return (ferry_knots){knots->data, sizeof(double), knots->count, FERRY_F64};
}

FERRY_INLINE void search(ferry_knots knots, ferry_side side, int64_t total, int64_t *out, const double *queries)
{
    for (int64_t done = 0; done < total; done += GROUP) {
        const int count = (int)ferry_min(GROUP, total - done);
        double x[GROUP] = {0};
        int64_t below[GROUP];
        for (int i = 0; i < count; i++)
            x[i] = ferry_highest_below(queries[done + i], side);
        bisect_group(&knots, x, below);
        for (int i = 0; i < count; i++)
            out[done + i] = queries[done + i] != queries[done + i] && side == FERRY_RIGHT ? knots.count : below[i];
    }
}

static void run_search(const void *parameters, int64_t count, void *out, const void *x, const void *unused)
{
    const ferry_search_job *job = parameters;
    (void)unused;
    if (are_plain(&job->knots))
        search(as_plain(&job->knots), job->side, count, out, x);
    else
        search(job->knots, job->side, count, out, x);
}

FERRY_INLINE void interpolate(const ferry_curve_job *job, int64_t total, double *out, const double *queries)
{
    const ferry_curve *curve = &job->curve;
    for (int64_t done = 0; done < total; done += GROUP) {
        const int count = (int)ferry_min(GROUP, total - done);
        double x[GROUP] = {0};
        int64_t below[GROUP];
        for (int i = 0; i < count; i++)
            x[i] = curve->period != 0 ? ferry_wrap(queries[done + i], curve->period) : queries[done + i];
        bisect_group(&curve->knots, x, below);
        for (int i = 0; i < count; i++)
            out[done + i] = ferry_curve_after(job, x[i], below[i]);
    }
}

static void run_interp(const void *parameters, int64_t count, void *out, const void *x, const void *unused)
{
    ferry_curve_job job = *(const ferry_curve_job *)parameters;
    ferry_curve *curve = &job.curve;
    (void)unused;
    if (!are_plain(&curve->knots) || curve->part_type != FERRY_F64 || curve->is_complex) {
        interpolate(parameters, count, out, x);
        return;
    }
    curve->knots = as_plain(&curve->knots);
    curve->part_type = FERRY_F64;
    curve->order = NULL;
    curve->period = 0;
    job.column = curve->is_complex = 0;
    interpolate(&job, count, out, x);
}

void FERRY_ON_TARGET(bisect_reals)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {run_search, 1, 1, {FERRY_I64, FERRY_F64}, 0, 10};
    ferry_host_map(&loop, channel, plan, job);
}

void FERRY_ON_TARGET(interp_curve)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {run_interp, 1, 1, {FERRY_F64, FERRY_F64}, 0, 15};
    ferry_host_map(&loop, channel, plan, job);
}
