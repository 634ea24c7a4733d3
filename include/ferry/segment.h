/* The rules of linear interpolation on one segment. Not part of the interface. */
#ifndef FERRY_SEGMENT_H
#define FERRY_SEGMENT_H

#include "bits.h"

#include <math.h>

/* The line from (x0, f0) through (x1, f1); the constant f0 if x1 == x0. */
typedef struct ferry_segment {
    double x0, x1, f0, f1;
} ferry_segment;

#ifdef _OPENMP
#pragma omp declare target
#endif

/* Whether the ends are finite, and yet the run or the slope is not. */
FERRY_INLINE int ferry_overflows(ferry_segment s, double slope)
{
    return !(ferry_is_finite(slope) && ferry_is_finite(s.x1 - s.x0)) && ferry_is_finite(s.x0) &&
           ferry_is_finite(s.x1) && ferry_is_finite(s.f0) && ferry_is_finite(s.f1);
}

/* NumPy rounds the slopes of complex values twice. */
FERRY_INLINE double ferry_slope(ferry_segment s, int is_complex)
{
    const double rise = s.f1 - s.f0, run = s.x1 - s.x0, quotient = (is_complex ? 1 : rise) / run;
    return is_complex ? rise * quotient : quotient;
}

/* How far x is along the segment: 0 at x0 and 1 at x1. */
FERRY_INLINE double ferry_fraction(double x, double x0, double x1, uint64_t zero)
{
    const double scale = ferry_is_finite(x1 - x0) && ferry_is_finite(x - x0) ? 1 : 0.5;
    const double start = ferry_from_bits(ferry_bits(-scale * x0) ^ zero);
    return ferry_unfused(scale, x, start, zero) / ferry_unfused(scale, x1, start, zero);
}

/* For a segment that overflows: works from the nearer end, at half scale if the rise needs it. */
FERRY_INLINE double ferry_blend_scaled(ferry_segment s, double x, uint64_t zero)
{
    const double t = ferry_fraction(x, s.x0, s.x1, zero), scale = ferry_is_finite(s.f1 - s.f0) ? 1 : 0.5;
    const double f0 = ferry_unfused(scale, s.f0, 0, zero), f1 = ferry_unfused(scale, s.f1, 0, zero);
    if (s.f0 == s.f1)
        return s.f0;
    return ferry_unfused(t < 0.5 ? t : t - 1, f1 - f0, t < 0.5 ? f0 : f1, zero) * (scale == 1 ? 1 : 2);
}

/* Whether the plain formula, which this applies, gives the value at x. It nearly always does. */
FERRY_INLINE int ferry_blend_plainly(double *f, ferry_segment s, double x, int is_complex, uint64_t zero)
{
    *f = ferry_unfused(ferry_slope(s, is_complex), x - s.x0, s.f0, zero);
    return (x != s.x0) & ferry_is_finite(*f + (s.x1 - s.x0));
}

/* The value at x, which is not NaN. */
FERRY_INLINE double ferry_blend(ferry_segment s, double x, int is_complex, uint64_t zero)
{
    double f;
    if (!FERRY_RARELY(!ferry_blend_plainly(&f, s, x, is_complex, zero)))
        return f;
    if (x == s.x0 || s.x1 == s.x0)
        return s.f0;
    const double slope = ferry_slope(s, is_complex);
    if (ferry_overflows(s, slope))
        return ferry_blend_scaled(s, x, zero);
    if (ferry_is_nan(f)) {
        f = ferry_unfused(slope, x - s.x1, s.f1, zero);
        if (ferry_is_nan(f) && s.f0 == s.f1)
            f = s.f0;
    }
    return f;
}

/* A NaN query gives NaN, or NaN + 0i. */
FERRY_INLINE double ferry_blend_nan(int is_complex, int64_t column) { return is_complex && column % 2 ? 0 : FERRY_NAN; }

/* ferry_wrap where the quotient is easily guessed from frequency = 1 / period, and else NaN. */
FERRY_INLINE double ferry_try_wrap(double x, double period, double frequency)
{
    const double rest = fma(-floor(x * frequency), period, x);
    return rest > 0 && rest < period ? rest : FERRY_NAN;
}

/* NumPy's x % period for period > 0: an exact remainder, moved up one period if it is negative. Not every device has
 * fmod, so this is long division with up to 50 quotient bits a step. */
FERRY_INLINE double ferry_wrap(double x, double period)
{
    const double digit = 1125899906842624.0; /* 2^50 */
    double rest = fabs(x);
    if (!ferry_is_finite(x))
        return FERRY_NAN;
    while (rest >= period) {
        double divisor = period;
        while (FERRY_RARELY(divisor * digit <= rest))
            divisor *= digit;
        rest = fma(-floor(rest / divisor), divisor, rest);
        rest = rest < 0 ? rest + divisor : rest; /* the quotient was rounded up to an integer */
    }
    return x < 0 && rest != 0 ? period - rest : rest;
}

#ifdef _OPENMP
#pragma omp end declare target
#endif

#endif
