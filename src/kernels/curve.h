/* A curve is a table still in the caller's arrays. A few queries are answered from it; for more it becomes the rows of
 * a ferry_lookup. Both number their intervals as ferry_location does. */
#ifndef FERRY_KERNELS_CURVE_H
#define FERRY_KERNELS_CURVE_H

#include "report.h"
#include "search.h"

#include <ferry/lookup.h>

typedef struct ferry_numbered_knot {
    double x;
    int64_t number; /* in the caller's order, and so of its value */
} ferry_numbered_knot;

typedef struct ferry_curve {
    ferry_knots knots;
    const char *values;
    const ferry_numbered_knot *order; /* the knots of a periodic table, which were sorted; else NULL */
    int64_t value_step, column_step;
    double period;
    double fill[2][2]; /* [left, right][real, imaginary] */
    uint8_t mode[2];
    uint8_t part_type, is_complex;
    int32_t columns; /* a complex one counts twice */
} ferry_curve;

typedef struct ferry_curve_job {
    ferry_curve curve;
    ferry_report *report;
    int64_t column;
    int checks_order; /* as with ferry_search_job's order_report */
} ferry_curve_job;

#pragma omp declare target

FERRY_INLINE int ferry_is_plain_curve(const ferry_curve *curve)
{
    return curve->knots.type == FERRY_F64 && curve->part_type == FERRY_F64 && !curve->is_complex && !curve->order;
}

/* A copy of such a curve, of which the compiler knows it. */
FERRY_INLINE ferry_curve ferry_as_plain_curve(const ferry_curve *given)
{
    ferry_curve curve = *given;
    curve.knots.type = curve.part_type = FERRY_F64;
    curve.is_complex = 0;
    curve.order = NULL;
    return curve;
}

FERRY_INLINE double ferry_curve_value(const ferry_curve *curve, int64_t knot, int64_t column)
{
    const int64_t row = curve->order ? curve->order[knot].number : knot, part = column & curve->is_complex;
    const char *value = curve->values + row * curve->value_step + (column >> curve->is_complex) * curve->column_step;
    return ferry_load_real(value + part * ferry_width(curve->part_type), curve->part_type);
}

FERRY_INLINE ferry_edge_mode ferry_curve_mode(const ferry_curve *curve, int64_t interval)
{
    return interval < 0 ? curve->mode[0] : interval == curve->knots.count ? curve->mode[1] : FERRY_EXTRAPOLATE;
}

FERRY_INLINE ferry_segment ferry_segment_between(const ferry_curve *curve, int64_t near, int64_t far, int64_t column)
{
    return (ferry_segment){ferry_knot(&curve->knots, near), ferry_knot(&curve->knots, far),
                           ferry_curve_value(curve, near, column), ferry_curve_value(curve, far, column)};
}

FERRY_INLINE ferry_segment ferry_curve_segment(const ferry_curve *curve, int64_t interval, int64_t column)
{
    const int64_t last = curve->knots.count - 1, near = interval < 0 ? 0 : interval < last ? interval : last;
    const ferry_edge_mode mode = ferry_curve_mode(curve, interval);
    const int is_level = mode != FERRY_EXTRAPOLATE || interval == last || last == 0;
    const int64_t far = is_level ? near : near < last ? near + 1 : near - 1;
    ferry_segment segment = ferry_segment_between(curve, near, far, column);
    /* Constant subscripts keep a device's copy of the curve in registers. */
    const double left = column & curve->is_complex ? curve->fill[0][1] : curve->fill[0][0];
    const double right = column & curve->is_complex ? curve->fill[1][1] : curve->fill[1][0];
    if (mode == FERRY_FILL || mode == FERRY_FAIL)
        segment.f0 = mode == FERRY_FAIL ? FERRY_NAN : interval < 0 ? left : right;
    return segment;
}

/* The value at an x with that many knots not above it. */
FERRY_INLINE double ferry_curve_after(const ferry_curve_job *job, double x, int64_t count)
{
    const ferry_curve *curve = &job->curve;
    if (count > 0 && count < curve->knots.count)
        return ferry_blend(ferry_segment_between(curve, count - 1, count, job->column), x, curve->is_complex, 0);
    if (x != x)
        return ferry_blend_nan(curve->is_complex, job->column);
    const int64_t interval = count - !(count == curve->knots.count && x > ferry_knot(&curve->knots, count - 1));
    if (FERRY_RARELY(ferry_curve_mode(curve, interval) == FERRY_FAIL))
        ferry_raise(job->report, 0);
    return ferry_blend(ferry_curve_segment(curve, interval, job->column), x, curve->is_complex, 0);
}

FERRY_INLINE double ferry_interp_curve(const ferry_curve_job *job, double x)
{
    if (job->curve.period != 0)
        x = ferry_wrap(x, job->curve.period);
    return ferry_curve_after(job, x, ferry_count_below(&job->curve.knots, x, FERRY_RIGHT));
}

FERRY_INLINE double ferry_interp_curve_at(const ferry_curve_job *job, double x, int64_t count)
{
    const ferry_knots *knots = &job->curve.knots;
    if (FERRY_RARELY(count < 0 || count > knots->count))
        ferry_raise(job->report, 0);
    const int brackets = count > 0 && count < knots->count && job->curve.period == 0 &&
                         ferry_knot(knots, count - 1) <= x && x < ferry_knot(knots, count);
    return brackets ? ferry_curve_after(job, x, count) : ferry_interp_curve(job, x);
}

#pragma omp end declare target

#endif
