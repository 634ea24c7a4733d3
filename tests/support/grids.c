#include "grids.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CLUSTERS = 7, LONGEST_RUN = 700 };

static double random_sign(rng *r) { return random_below(r, 2) ? 1 : -1; }

double random_finite(rng *r)
{
    double x = NAN;
    while (!isfinite(x)) {
        const uint64_t bits = random_bits(r);
        memcpy(&x, &bits, sizeof x);
    }
    return x;
}

double random_special(rng *r)
{
    static const double specials[] = {0,       0,         INFINITY, NAN,     DBL_MAX, 1e308,  DBL_MIN,
                                      FLT_MAX, 0x1p-1074, 0x1p-149, 0x1p-24, 65504,   0x1p53, 1};
    const double sign = random_sign(r);
    return sign * specials[random_below(r, sizeof specials / sizeof *specials)];
}

/* t runs from 0 to 1 along the table, and `style` is a number in that range that varies the grid. */
static double knot_of(rng *r, grid kind, double t, int64_t count, double style)
{
    const double noise = random_unit(r), signed_t = 2 * t - 1;
    switch (kind) {
    case GRID_UNIFORM:
        return 100 * (t - style);
    case GRID_LOG:
        return pow(10, (4 + 20 * style) * (t - 0.6));
    case GRID_SIGNED_LOG:
        return copysign(pow(10, (4 + 8 * style) * (fabs(signed_t) - 0.6)), signed_t);
    case GRID_LOG_FROM_FIRST:
        return 300 + pow(10, 7 * t - 5);
    case GRID_LOG_TO_LAST:
        return 1 - pow(10, -7 * t);
    case GRID_CLUSTERED:
        return noise < 0.1 ? 100 * t : 100 * (floor(t * CLUSTERS) + style) / CLUSTERS + 1e-3 * t;
    case GRID_RESONANT:
        return pow(10, 9 * (t < 0.5 ? 2 * t : (1 + (floor((2 * t - 1) * CLUSTERS) + style) / CLUSTERS) / 3 + 1e-5 * t));
    case GRID_REPEATED:
        return random_sign(r) * floor(noise * (1 + style * style * (double)count / 2));
    case GRID_ADJACENT:
        return 1 + DBL_EPSILON * rint(signed_t * (double)count);
    case GRID_HUGE:
        return noise < 0.5 ? signed_t * DBL_MAX : copysign(noise * DBL_MAX, signed_t);
    case GRID_SUBNORMAL:
        return 0x1p-1074 * rint((t - style) * (double)count * 3);
    case GRID_ANY_EXPONENT:
        return random_finite(r);
    case GRID_INFINITE_ENDS:
        return t <= style / 8 || t >= 1 - style / 4 ? copysign(INFINITY, signed_t) : noise;
    default:
        return 20 * (noise - style);
    }
}

static int compare_doubles(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

void make_knots(rng *r, grid kind, double *knots, int64_t count)
{
    const double style = random_unit(r);
    for (int64_t i = 0; i < count; i++)
        knots[i] = knot_of(r, kind, count > 1 ? (double)i / (double)(count - 1) : style, count, style);
    qsort(knots, (size_t)count, sizeof *knots, compare_doubles);
}

void make_values(rng *r, int specials, double *values, int64_t count)
{
    for (int64_t i = 0; i < count; i++) {
        const int64_t choice = specials ? random_below(r, 8) : -1;
        values[i] = choice == 0 || choice == 1 ? random_special(r)
                    : choice == 2              ? random_finite(r)
                    : choice == 3 && i > 0     ? values[i - 1]
                                               : 200 * random_unit(r) - 100;
    }
}

static double between(double a, double b, double t) { return (1 - t) * a + t * b; }

static double query_near(rng *r, const double *knots, int64_t count)
{
    const int64_t end = random_below(r, 2) * (count - 1), i = random_below(r, 8) ? random_below(r, count) : end;
    const double knot = knots[i], sign = random_sign(r), t = random_unit(r);
    switch (random_below(r, 12)) {
    case 0:
        return knot;
    case 1:
        return nextafter(knot, sign * INFINITY);
    case 2:
        return nextafterf((float)knot, (float)sign * INFINITY);
    case 3:
        return knot * (1 + sign * exp2(-52 * t));
    case 4:
        return between(knots[0], knots[count - 1], 3 * t - 1);
    case 5:
        return t < 0.7 ? random_special(r) : random_finite(r);
    default:
        return between(knot, knots[(i + 1) % count], t);
    }
}

/* A run stays in one segment or crosses a few. Half of the runs hide one stranger. */
static void make_run(rng *r, const double *knots, int64_t knot_count, double *queries, int64_t count)
{
    const int64_t first = random_below(r, knot_count), last = (first + 1 + random_below(r, 2)) % knot_count;
    for (int64_t i = 0; i < count; i++)
        queries[i] = between(knots[first], knots[last], (double)i / (double)count);
    const double stranger = query_near(r, knots, knot_count);
    if (random_below(r, 2))
        queries[random_below(r, count)] = stranger;
}

void make_queries(rng *r, const double *knots, int64_t knot_count, double *queries, int64_t count)
{
    for (int64_t done = 0, length; done < count; done += length) {
        length = 1 + random_below(r, LONGEST_RUN);
        length = length < count - done ? length : count - done;
        if (length > LONGEST_RUN / 2 && random_below(r, 2))
            make_run(r, knots, knot_count, queries + done, length);
        else
            for (int64_t i = 0; i < length; i++)
                queries[done + i] = query_near(r, knots, knot_count);
    }
}
