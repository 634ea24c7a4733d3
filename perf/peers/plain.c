#include "peers.h"

#include <ferry/hints.h>

#include <gsl/gsl_interp.h>
#include <math.h>
#include <omp.h>

enum { MOST_QUERIES = 1 << 19 }; /* a slow peer does a share of the work */

int suits_plain_loop(const trial *t)
{
    return t->device == FERRY_HOST && omp_get_max_threads() == 1 && !find_setting(t, "type") &&
           !find_setting(t, "stride") && !find_setting(t, "padded");
}

int64_t plain_search(const double *knots, int64_t count, double x, int or_equal)
{
    int64_t low = 0, high = count;
    while (low < high) {
        const int64_t middle = (low + high) / 2;
        if (knots[middle] < x || (or_equal && knots[middle] == x))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double on_segment(const double *xp, const double *fp, int64_t stride, double x)
{
    return (fp[stride] - fp[0]) / (xp[1] - xp[0]) * (x - xp[0]) + fp[0];
}

double plain_interp(const double *xp, const double *fp, int64_t stride, int64_t knots, double x)
{
    const int64_t j = plain_search(xp, knots, x, 1) - 1;
    return x == xp[j] ? fp[j * stride] : on_segment(xp + j, fp + j * stride, stride, x);
}

static double branch_free_interp(const double *xp, const double *fp, int64_t knots, double x)
{
    int64_t j = 0;
    for (int64_t segments = knots - 1; segments > 1; segments -= segments / 2)
        j = FERRY_UNPREDICTABLE(xp[j + segments / 2] <= x) ? j + segments / 2 : j;
    return on_segment(xp + j, fp + j, 1, x);
}

void time_interp_peers(trial *t, double *out, const double *x, const double *xp, const double *fp, int64_t knots)
{
    const int64_t n = t->size < MOST_QUERIES ? t->size : MOST_QUERIES;
    const double share = (double)n / (double)t->size;
    gsl_interp *linear = gsl_interp_alloc(gsl_interp_linear, (size_t)knots);
    gsl_interp_accel *cache = has_setting(t, "sorted") ? gsl_interp_accel_alloc() : NULL;
    gsl_interp_init(linear, xp, fp, (size_t)knots);
    TIME_SHARE (t, "GSL", share)
        for (int64_t i = 0; i < n; i++)
            out[i] = gsl_interp_eval(linear, xp, fp, x[i], cache);
    gsl_interp_accel_free(cache);
    gsl_interp_free(linear);
    TIME_SHARE (t, "branch-free loop", share)
        for (int64_t i = 0; i < n; i++)
            out[i] = branch_free_interp(xp, fp, knots, x[i]);
}

void time_search_peers(trial *t, int64_t *out, const double *x, const double *knots, int64_t count)
{
    const int64_t n = t->size < MOST_QUERIES ? t->size : MOST_QUERIES;
    TIME_SHARE (t, "plain loop", (double)n / (double)t->size)
        for (int64_t i = 0; i < n; i++)
            out[i] = plain_search(knots, count, x[i], 0);
}

void time_spacing_peers(trial *t, double *out, const double *x)
{
    TIME (t, "plain loop")
        for (int64_t i = 0; i < t->size; i++)
            out[i] = nextafter(x[i], copysign(INFINITY, x[i])) - x[i];
}

void time_scale_peers(trial *t, float *out, const float *in, float scale)
{
    TIME (t, "plain loop")
        for (int64_t i = 0, n = t->size; i < n; i++) {
            out[2 * i] = in[2 * i] / scale;
            out[2 * i + 1] = -(in[2 * i + 1] / scale);
        }
}

void time_ragged_peers(trial *t, float *out, const float *values, const int64_t *splits, int64_t rows, int64_t width)
{
    TIME (t, "plain loop")
        for (int64_t row = 0; row < rows; row++) {
            const int64_t length = splits[row + 1] - splits[row];
            for (int64_t slot = 0; slot < width; slot++)
                out[row * width + slot] = slot < length ? values[splits[row] + slot] : -1;
        }
}
