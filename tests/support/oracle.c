#include "oracle.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct point {
    double x, f;
    int64_t number;
} point;

/* One part of the values, over ascending knots. */
typedef struct curve {
    point *points;
    int64_t count;
    ferry_interp_options options;
    int is_complex, part;
} curve;

static double floored_modulo(double x, double period)
{
    const double rest = fmod(x, period);
    return rest < 0 ? rest + period : fabs(rest);
}

static int compare_points(const void *first, const void *second)
{
    const point *a = first, *b = second;
    return a->x < b->x ? -1 : a->x > b->x ? 1 : a->number < b->number ? -1 : 1;
}

static curve curve_new(ferry_view xp, ferry_view fp, int part, const ferry_interp_options *options)
{
    const int64_t n = xp.shape[0];
    const ferry_view values = part_of(fp, part);
    curve c = {calloc((size_t)(n + 2), sizeof(point)), n, *options, has_complex_type(fp), part};
    require(n > 0 && c.points, "no knots, or out of memory");
    const double period = c.options.period = fabs(options->period);
    if (period == 0) {
        const int descends = get_real(&xp, 0) > get_real(&xp, n - 1);
        for (int64_t i = 0; i < n; i++)
            c.points[descends ? n - 1 - i : i] = (point){get_real(&xp, i), get_real(&values, i), i};
        return c;
    }
    for (int64_t i = 0; i < n; i++)
        c.points[i + 1] = (point){floored_modulo(get_real(&xp, i), period), get_real(&values, i), i};
    qsort(c.points + 1, (size_t)n, sizeof(point), compare_points);
    c.points[0] = (point){c.points[n].x - period, c.points[n].f, 0};
    c.points[n + 1] = (point){c.points[1].x + period, c.points[1].f, 0};
    c.count += 2;
    return c;
}

/* The rules fix such a value only to a few ULP, yet every path must give the same bits. So this takes the library's
 * answer for the segment alone, holds it against extended precision, and makes it the one to match. */
static double on_overflowing_line(const curve *c, point a, point b, double x)
{
    const ferry_interp_options extend = {.left.mode = FERRY_EXTRAPOLATE, .right.mode = FERRY_EXTRAPOLATE};
    const ferry_dtype type = c->is_complex ? FERRY_C128 : FERRY_F64;
    const double xp[] = {a.x, b.x}, fp[] = {a.f, c->is_complex ? 0 : b.f, b.f, 0};
    double f[2];
    require_ok(
        ferry_interp(ferry_out(f, type, 1), ferry_in_f64(&x, 1), ferry_in_f64(xp, 2), ferry_in(fp, type, 2), &extend));

    const long double t = ((long double)x - a.x) / ((long double)b.x - a.x), exact = a.f + t * ((long double)b.f - a.f);
    const long double ulp = fmax(DBL_EPSILON * fmax(fabs(a.f), fabs(b.f)), 0x1p-1074);
    const int is_representable = fabsl(t) <= DBL_MAX && fabsl(exact) <= DBL_MAX;
    require(!is_representable || fabsl(f[0] - exact) <= 4 * ulp * (1 + fabsl(t)),
            "from (%a, %a) to (%a, %a), %a gives %a and not about %La", a.x, a.f, b.x, b.f, x, f[0], exact);
    return f[0];
}

static double on_line(const curve *c, point a, point b, double x)
{
    const double rise = b.f - a.f, run = b.x - a.x, slope = c->is_complex ? rise * (1 / run) : rise / run;
    if (isfinite(a.x) && isfinite(b.x) && isfinite(a.f) && isfinite(b.f) && !(isfinite(run) && isfinite(slope)))
        return on_overflowing_line(c, a, b, x);
    const double from_a = slope * (x - a.x) + a.f, from_b = slope * (x - b.x) + b.f;
    return !isnan(from_a) ? from_a : isnan(from_b) && a.f == b.f ? a.f : from_b;
}

static double beyond(const curve *c, const ferry_edge *edge, point end, point neighbour, double x)
{
    require(edge->mode != FERRY_FAIL, "%a is beyond an edge that fails", x);
    if (edge->mode == FERRY_FILL)
        return c->part ? edge->imag : edge->value;
    return edge->mode == FERRY_EXTRAPOLATE && end.x != neighbour.x ? on_line(c, end, neighbour, x) : end.f;
}

static double value_at(const curve *c, double query)
{
    const double x = c->options.period != 0 ? floored_modulo(query, c->options.period) : query;
    const point *first = c->points, *last = first + c->count - 1;
    if (isnan(x))
        return c->part ? 0 : NAN;
    if (x < first->x)
        return beyond(c, &c->options.left, *first, first[last > first], x);
    if (x > last->x)
        return beyond(c, &c->options.right, *last, last[-(last > first)], x);
    while (first < last) {
        const point *middle = last - (last - first) / 2;
        if (middle->x <= x)
            first = middle;
        else
            last = middle - 1;
    }
    return x == first->x ? first->f : on_line(c, first[0], first[1], x);
}

double rounded_to(ferry_dtype type, double x)
{
    return type == FERRY_F64 ? x : type == FERRY_F32 ? (float)x : from_half(to_half(x, type), type);
}

void require_interpolated(const char *label, ferry_view out, ferry_view x, ferry_view xp, ferry_view fp,
                          const ferry_interp_options *options)
{
    for (int part = 0; part <= has_complex_type(fp); part++) {
        const curve c = curve_new(xp, fp, part, options ? options : &(ferry_interp_options){.period = 0});
        const ferry_view results = part_of(out, part);
        for (int64_t i = 0, count = ferry_size(x); i < count; i++) {
            const double query = get_real(&x, i), got = get_real(&results, i);
            const double expected = rounded_to(results.type, value_at(&c, query));
            require(same_double(got, expected), "%s: query %" PRId64 " = %a gives %a in part %d, not %a", label, i,
                    query, got, part, expected);
        }
        free(c.points);
    }
}

int64_t get_integer(const ferry_view *v, int64_t i)
{
    return v->type == FERRY_I32 ? *(const int32_t *)element(v, i) : *(const int64_t *)element(v, i);
}

int sorts_before(const ferry_view *a, int64_t i, const ferry_view *b, int64_t j)
{
    if (has_integer_type(*a) && has_integer_type(*b))
        return get_integer(a, i) < get_integer(b, j);
    const double first = get_real(a, i), second = get_real(b, j);
    return first < second || (isnan(second) && !isnan(first));
}

static int is_counted(const ferry_view *knots, int64_t knot, const ferry_view *x, int64_t i, ferry_side side)
{
    return side == FERRY_LEFT ? sorts_before(knots, knot, x, i) : !sorts_before(x, i, knots, knot);
}

/* The knots ascend, so the two on either side of an answer prove it. */
void require_searched(const char *label, ferry_view out, ferry_view x, ferry_view knots, ferry_side side)
{
    for (int64_t i = 0, count = ferry_size(x), n = knots.shape[0]; i < count; i++) {
        const int64_t got = get_integer(&out, i);
        require(got >= 0 && got <= n && (got == 0 || is_counted(&knots, got - 1, &x, i, side)) &&
                    (got == n || !is_counted(&knots, got, &x, i, side)),
                "%s: query %" PRId64 " = %a does not belong at %" PRId64 " on side %d", label, i, get_real(&x, i), got,
                (int)side);
    }
}
