/* What <ferry/lookup.h> exposes, and how few knots it examines. lookup/user.c has other compilers and the devices. */
#include "support/problem.h"

#include <ferry/lookup.h>

#include <float.h>
#include <math.h>
#include <stdlib.h>

static ferry_lookup prepare(ferry_table **table, ferry_view knots, ferry_view values,
                            const ferry_interp_options *options)
{
    ferry_lookup lookup;
    require_ok(ferry_table_create(table, knots, values, options, FERRY_HOST));
    require_ok(ferry_table_lookup(&lookup, *table));
    return lookup;
}

Test(table_lookup, worked_examples)
{
    const double knots[] = {8, 4, 4, 0}, values[] = {1, 2, 3, 7}, doubled[] = {2, 4, 6, 14};
    static const struct {
        double x, interval, offset, weight, value;
    } rows[] = {{-1, -1, -1, 0, 7},  {0, 0, 0, 0, 7}, {1, 0, 1, 0.25, 6}, {4, 2, 0, 0, 2},
                {6, 2, 2, 0.5, 1.5}, {8, 3, 0, 0, 1}, {9, 4, 1, 0, NAN},  {NAN, 4, NAN, NAN, NAN}};
    ferry_table *table;
    ferry_lookup lookup = prepare(&table, ferry_in_f64(knots, 4), ferry_in_f64(values, 4),
                                  &(ferry_interp_options){.right.mode = FERRY_FAIL});
    cr_assert(lookup.knots == 4 && lookup.columns == 1 && lookup.period == 0);
    for (int factor = 1; factor <= 2; factor++) {
        for (int i = 0; i < COUNT_OF(rows); i++) {
            const ferry_location at = ferry_locate(&lookup, rows[i].x);
            cr_assert((double)at.interval == rows[i].interval && same_double(at.offset, rows[i].offset), "row %d", i);
            cr_assert(same_double(ferry_weight(&lookup, at), rows[i].weight), "row %d", i);
            cr_assert(same_double(ferry_evaluate(&lookup, at, 0), factor * rows[i].value), "row %d", i);
        }
        require_ok(ferry_table_set_values(table, ferry_in_f64(doubled, 4)));
    }
    ferry_table_destroy(table);

    lookup = prepare(&table, ferry_in_f64(knots, 2), ferry_in_c128(values, 2), &(ferry_interp_options){.period = -10});
    cr_assert(lookup.knots == 4 && lookup.columns == 2 && lookup.period == 10);
    const ferry_location at = ferry_locate(&lookup, -9); /* between 8 - 10 and 4 */
    cr_assert(at.interval == 0 && at.x == 1 && at.offset == 3 && ferry_weight(&lookup, at) == 0.5);
    cr_assert(ferry_evaluate(&lookup, at, 0) == 2 && ferry_evaluate(&lookup, at, 1) == 4.5);
    ferry_table_destroy(table);
}

static void require_location(const ferry_lookup *lookup, const double *knots, double x)
{
    const ferry_location at = ferry_locate(lookup, x);
    const int64_t last = lookup->knots - 1, j = at.interval;
    const int is_inside = x >= knots[0] && x <= knots[last];
    require(is_inside ? j >= 0 && j <= last && knots[j] <= x && (j == last || x < knots[j + 1])
                      : j == (x < knots[0] ? -1 : last + 1),
            "%a is not in interval %" PRId64, x, j);
    const double knot = knots[j < 0 ? 0 : j > last ? last : j], weight = ferry_weight(lookup, at);
    require(same_double(at.x, x) && same_double(at.offset, x - knot), "%a has the offset %a", x, at.offset);
    if (!is_inside || x == knot)
        require(same_double(weight, isnan(x) ? NAN : 0), "%a has the weight %a", x, weight);
    else if (isfinite(knot) && isfinite(knots[j + 1]))
        require(fabsl(weight - ((long double)x - knot) / ((long double)knots[j + 1] - knot)) <= 2 * DBL_EPSILON,
                "%a has the weight %a", x, weight);
}

/* The knots that a lookup compares with x, from the span of its bucket: a bisection, and one try at its last knot. */
static int knots_examined(const ferry_lookup *lookup, const double *knots, double x)
{
    const uint32_t key = ferry_key(&lookup->index, x);
    const ferry_span span = ferry_bucket_span(&lookup->index, key);
    if (ferry_probe_is_sure(&lookup->index, ferry_probe(&lookup->index, key)) || span.count == 0)
        return 0;
    const int tries_last = span.count > 2;
    return tries_last && !(x < knots[span.first + span.count - 1]) ? 1 : tries_last + ilogb((double)span.count) + 1;
}

/* The limits for smooth, clustered and repeated knots do not depend on how many there are. */
Test(table_lookup, finds_the_interval_among_few_knots)
{
    enum { QUERIES = 10000 };
    rng r = {32};
    double *x = new_doubles(QUERIES);
    for (int kind = 0; kind < GRID_KINDS; kind++)
        for (int64_t count = 2; count < (kind <= GRID_RESONANT ? 1000000 : 100000); count = count * 4 + 1) {
            double *knots = new_doubles(count);
            make_knots(&r, (grid)kind, knots, count);
            make_queries(&r, knots, count, x, QUERIES);
            ferry_table *table;
            const ferry_lookup lookup = prepare(&table, ferry_in_f64(knots, count), ferry_in_f64(knots, count), NULL);
            int most = 0, total = 0;
            for (int i = 0; i < QUERIES; i++) {
                const int examined = knots_examined(&lookup, knots, x[i]);
                require_location(&lookup, knots, x[i]);
                most = examined > most ? examined : most;
                total += examined;
            }
            /* A bisection first compares x with both ends. */
            const int bisection = 2 + (int)ceil(log2((double)count - 1));
            const int limit = kind < GRID_CLUSTERED ? 2 : kind <= GRID_RANDOM ? 5 : bisection;
            const double mean = (double)total / QUERIES;
            const double mean_limit = kind < GRID_CLUSTERED ? 0.5 : kind <= GRID_ADJACENT ? 2 : bisection;
            require(most <= limit && most <= bisection && mean <= mean_limit,
                    "grid %d of %" PRId64 " knots: %d examined at most, and %g on average", kind, count, most, mean);
            ferry_table_destroy(table);
            free(knots);
        }
    free(x);
}
