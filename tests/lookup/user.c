/* A user's program, built as C and as C++ by compilers that fuse multiply-adds. <ferry/lookup.h> must give it the bits
 * of ferry_interp in a serial loop, a parallel region and a target region. */
#include <ferry.h>
#include <ferry/lookup.h>

#include "../support/grids.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_KNOTS = 6000, QUERIES = 2000, COLUMNS = 4, TRIALS = 6 * GRID_KINDS };
/* For each query, after its columns. The count is even, so that complex columns fit. */
enum { INTERVAL = COLUMNS, REDUCED, OFFSET, WEIGHT, RESULTS };

static double knots[MOST_KNOTS], values[MOST_KNOTS * COLUMNS], x[QUERIES];
static double expected[QUERIES * RESULTS], got[QUERIES * RESULTS];

#pragma omp declare target

static inline void look_up(const ferry_lookup *lookup, double query, double *results)
{
    const int twice[] = {0, 0};
    ferry_prefetch(lookup, query);
    ferry_prefetch_tables(lookup, twice, 2, query);
    const ferry_location at = ferry_locate(lookup, query);
    results[0] = ferry_evaluate(lookup, at, 0);
    ferry_evaluate_columns(results + 1, lookup, at, 1, lookup->columns - 2);
    results[COLUMNS - 1] = ferry_evaluate(lookup, at, COLUMNS - 1);
    results[INTERVAL] = (double)at.interval;
    results[REDUCED] = at.x;
    results[OFFSET] = at.offset;
    results[WEIGHT] = ferry_weight(lookup, at);
}

/* The control. A compiler that can see the zero fuses the header's multiply-add, and the comparison must notice. */
static inline void look_up_unguarded(ferry_lookup lookup, double query, double *results)
{
    const ferry_location at = ferry_locate(&lookup, query);
    lookup.zero = 0;
    for (int column = 0; column < lookup.columns; column++)
        results[column] = ferry_evaluate(&lookup, at, column);
}

#pragma omp end declare target

static void in_series(ferry_lookup lookup, int is_control, double *results)
{
    for (int64_t i = 0; i < QUERIES; i++)
        if (is_control)
            look_up_unguarded(lookup, x[i], results + i * RESULTS);
        else
            look_up(&lookup, x[i], results + i * RESULTS);
}

static void in_parallel(ferry_lookup lookup, double *results)
{
#pragma omp parallel for simd
    for (int64_t i = 0; i < QUERIES; i++)
        look_up(&lookup, x[i], results + i * RESULTS);
}

#ifdef HAS_TARGET_REGIONS
static void in_target_region(ferry_lookup lookup, int device, int is_control, double *results)
{
#pragma omp target teams distribute parallel for if (target : device != FERRY_HOST) device(device) map(to : lookup, x) \
    map(tofrom : results[0 : QUERIES * RESULTS])
    for (int64_t i = 0; i < QUERIES; i++)
        if (is_control)
            look_up_unguarded(lookup, x[i], results + i * RESULTS);
        else
            look_up(&lookup, x[i], results + i * RESULTS);
}
#endif

static void insist(int holds, const char *complaint)
{
    if (!holds) {
        (void)fprintf(stderr, "%s\n", complaint);
        exit(EXIT_FAILURE);
    }
}

static void insist_ok(ferry_status status) { insist(status == FERRY_OK, ferry_last_error()); }

/* Among the first `compared` results of each query. Then spoils `got`, so that the next loop must write it again. */
static int count_differences(int compared)
{
    int differences = 0;
    for (int i = 0; i < QUERIES * RESULTS; i++) {
        differences += i % RESULTS < compared && ferry_bits(got[i]) != ferry_bits(expected[i]) &&
                       !(ferry_is_nan(got[i]) && ferry_is_nan(expected[i]));
        got[i] = 12345;
    }
    return differences;
}

typedef struct trial {
    ferry_view knots, values;
    ferry_interp_options options;
} trial;

/* Fills the arrays, and the columns of `expected`. */
static trial make_trial(rng *r, int number)
{
    static const ferry_interp_options defaults = {{FERRY_CLAMP, 0, 0}, {FERRY_CLAMP, 0, 0}, 0, 0};
    const grid kind = (grid)(number % GRID_KINDS);
    const int64_t count = 1 + random_below(r, number % 2 ? MOST_KNOTS : 8), parts = number % 3 ? 1 : 2;
    const ferry_dtype type = parts == 2 ? FERRY_C128 : FERRY_F64;
    const int64_t columns = COLUMNS / parts, results = RESULTS / parts;
    trial t = {ferry_in_f64(knots, count), ferry_matrix(ferry_in(values, type, count * columns), count, columns),
               defaults};
    t.options.left.mode = (ferry_edge_mode)random_below(r, FERRY_FAIL);
    t.options.right.mode = (ferry_edge_mode)random_below(r, FERRY_FAIL);
    t.options.period = kind != GRID_INFINITE_ENDS && number % 5 == 0 ? 0.7 : 0;
    make_knots(r, kind, knots, count);
    make_values(r, (int)random_below(r, 2), values, count * COLUMNS);
    make_queries(r, knots, count, x, QUERIES);
    const ferry_view out = ferry_matrix(ferry_out(expected, type, QUERIES * results), QUERIES, results);
    for (int64_t column = 0; column < columns; column++)
        insist_ok(ferry_interp(ferry_column(out, column), ferry_in_f64(x, QUERIES), t.knots,
                               ferry_column(t.values, column), &t.options));
    return t;
}

static ferry_lookup prepare(ferry_table **table, const trial *t, int device)
{
    ferry_lookup lookup;
    insist_ok(ferry_table_create(table, t->knots, t->values, &t->options, device));
    insist_ok(ferry_table_lookup(&lookup, *table));
    return lookup;
}

/* Returns how many results of the control differ. The serial loop's locations become those that others must give. */
static int check_host(const trial *t)
{
    ferry_table *table;
    const ferry_lookup lookup = prepare(&table, t, FERRY_HOST);
    in_series(lookup, 1, got);
    const int fused = count_differences(COLUMNS);
    in_series(lookup, 0, got);
    insist(count_differences(COLUMNS) == 0, "a serial loop differs from ferry_interp");
    in_series(lookup, 0, expected);
    in_parallel(lookup, got);
    insist(count_differences(RESULTS) == 0, "a parallel region differs from ferry_interp");
    ferry_table_destroy(table);
    return fused;
}

int main(void)
{
    rng r = {31};
    int fused_on_host = 0, fused_on_devices = 0;
    for (int number = 0; number < TRIALS; number++) {
        const trial t = make_trial(&r, number);
        fused_on_host += check_host(&t);
#ifdef HAS_TARGET_REGIONS
        for (int device = FERRY_HOST; device < ferry_device_count(); device++) {
            ferry_table *table;
            const ferry_lookup lookup = prepare(&table, &t, device);
            in_target_region(lookup, device, 1, got);
            fused_on_devices += count_differences(COLUMNS) * (device != FERRY_HOST);
            in_target_region(lookup, device, 0, got);
            insist(count_differences(RESULTS) == 0, "a target region differs from ferry_interp");
            ferry_table_destroy(table);
        }
#endif
    }
    printf("The lookups have the library's bits. Fused, %d would differ on the host and %d on devices.\n",
           fused_on_host, fused_on_devices);
#ifdef HAS_TARGET_REGIONS
    insist(ferry_device_count() > 0, ferry_why_no_device());
#endif
#ifdef HAS_FMA
    insist(fused_on_host > 0, "the control was not fused on the host, so this run proves too little");
#endif
#if defined(HAS_FMA) && defined(HAS_TARGET_REGIONS)
    insist(fused_on_devices > 0, "the control was not fused on a device, so this run proves too little");
#endif
    return EXIT_SUCCESS;
}
