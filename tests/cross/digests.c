/* Prints a digest of every kernel's output on seeded inputs. Machines that give the same bits print the same lines. */
#include "../support/random.h"

#include <ferry.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 60000, KNOTS = 1000, COLUMNS = 5, ROWS = 3000, WIDTH = 12, ROOM = 2 * N * COLUMNS };

static const char *const names[] = {"f16", "bf16", "f32", "f64", "c64", "c128"};

static uint64_t noise[ROOM], result[ROOM], narrow[ROOM];
static double x[N], knots[KNOTS], values[2 * KNOTS * COLUMNS];

static void check(ferry_status status)
{
    if (status != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        exit(1);
    }
}

/* Machines differ in which NaN they make, so all count as one. */
static uint64_t canonical(uint64_t bits, ferry_dtype part)
{
    static const uint64_t infinity[] = {0x7C00, 0x7F80, 0x7F800000, UINT64_C(0x7FF0000000000000)};
    const uint64_t sign = UINT64_C(1) << (8 * ferry_dtype_size(part) - 1);
    return part <= FERRY_F64 && (bits & ~sign) > infinity[part] ? UINT64_MAX : bits;
}

/* `out` is contiguous. */
static void report(const char *kernel, const char *variant, ferry_view out, ferry_status status)
{
    check(status);
    const ferry_dtype part = out.type == FERRY_C64 ? FERRY_F32 : out.type == FERRY_C128 ? FERRY_F64 : out.type;
    const size_t width = ferry_dtype_size(part), bytes = (size_t)ferry_size(out) * ferry_dtype_size(out.type);
    uint64_t digest = 0;
    for (size_t at = 0; at < bytes; at += width) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)out.data + at, width);
        digest = (digest ^ digest >> 29 ^ canonical(bits, part)) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    }
    printf("%s %s %s %016" PRIx64 "\n", kernel, variant, out.type <= FERRY_C128 ? names[out.type] : "integers", digest);
}

static ferry_view output(ferry_dtype type, int64_t n) { return ferry_out(result, type, n); }

/* Random bits hold subnormals, infinities and NaNs. */
static void elementwise(ferry_dtype type)
{
    const ferry_view a = ferry_in(noise, type, N), b = ferry_slice(a, 0, N - 1, -1, -1), out = output(type, N);
    const ferry_view distances = output(FERRY_U64, N);
    const int is_real = type <= FERRY_F64;
    for (int to = is_real ? FERRY_F16 : FERRY_C64; to <= (is_real ? FERRY_F64 : FERRY_C128); to++)
        report("copy", names[type], output(to, N), ferry_copy(output(to, N), b));
    report("fill", "", out, ferry_fill(out, ferry_in(noise, type, 1)));
    if (type != FERRY_BF16) {
        report("fft_scale", "divide", out, ferry_fft_scale(out, a, 49, is_real ? 0 : FERRY_CONJUGATE));
        report("fft_scale", "multiply", out, ferry_fft_scale(out, b, 0.3, FERRY_MULTIPLY));
        report("fft_normalize", "", out,
               ferry_fft_normalize(out, a, 2, (int64_t[]){3, 7}, FERRY_NORM_ORTHO, FERRY_FFT_INVERSE, 0));
    }
    if (is_real) {
        report("spacing", "", out, ferry_spacing(out, a));
        report("nextafter", "", out, ferry_nextafter(out, a, b));
        report("ulp_distance", names[type], distances, ferry_ulp_distance(distances, a, b));
        report("max_ulp_distance", names[type], output(FERRY_U64, 2),
               ferry_max_ulp_distance(result, (int64_t *)result + 1, a, b));
    }
}

static void lookups(const char *variant, ferry_view queries, const ferry_interp_options *options)
{
    const ferry_view xp = ferry_in_f64(knots, KNOTS), fp = ferry_in_f64(values, KNOTS);
    const ferry_dtype types[] = {FERRY_F16, FERRY_F32, FERRY_F64, FERRY_C64, FERRY_C128};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        const ferry_view out = output(types[i], N), f = types[i] > FERRY_F64 ? ferry_in_c128(values, KNOTS) : fp;
        report("interp", variant, out, ferry_interp(out, queries, xp, f, options));
    }

    const ferry_view indices = ferry_out(narrow, FERRY_I32, N), out = output(FERRY_F64, N);
    report("searchsorted left", variant, indices, ferry_searchsorted(indices, queries, xp, FERRY_LEFT));
    report("searchsorted right", variant, indices, ferry_searchsorted(indices, queries, xp, FERRY_RIGHT));
    if (options->period == 0)
        report("interp_at", variant, out, ferry_interp_at(out, queries, indices, xp, fp, options));

    ferry_table *table;
    const ferry_view columns = ferry_matrix(ferry_in_f64(values, (int64_t)KNOTS * COLUMNS), KNOTS, COLUMNS);
    const ferry_view all = ferry_matrix(output(FERRY_F64, (int64_t)N * COLUMNS), N, COLUMNS);
    check(ferry_table_create(&table, xp, columns, options, FERRY_HOST));
    report("table_eval", variant, all, ferry_table_eval(all, queries, table));
    report("table_eval_columns", variant, out, ferry_table_eval_columns(out, queries, table, 3, 1));
    ferry_table_destroy(table);
}

static void ragged(void)
{
    static int32_t lengths[ROWS], splits[ROWS + 1];
    for (int row = 0; row < ROWS; row++)
        lengths[row] = (int32_t)(noise[row] % 20);
    const ferry_view s = ferry_out_i32(splits, ROWS + 1);
    report("lengths_to_splits", "", s, ferry_lengths_to_splits(s, ferry_in_i32(lengths, ROWS)));
    report("longest_row", "", output(FERRY_I64, 1), ferry_longest_row((int64_t *)result, s));

    const ferry_ragged_options options = {1, FERRY_KEEP_LAST, NULL};
    const ferry_view dense = ferry_matrix(output(FERRY_I32, (int64_t)ROWS * WIDTH), ROWS, WIDTH);
    const ferry_view items = ferry_in(noise, FERRY_I32, splits[ROWS]),
                     back = ferry_out(narrow, FERRY_I32, splits[ROWS]);
    report("ragged_to_dense", "", dense, ferry_ragged_to_dense(dense, items, s, ferry_in_i32(lengths, 1), &options));
    report("dense_to_ragged", "", back, ferry_dense_to_ragged(back, dense, s, &options));
}

/* From -1 to 1, by exact arithmetic. */
static double fraction(uint64_t bits) { return (double)(bits >> 11) * 0x1p-52 - 1; }

int main(void)
{
    rng r = {1};
    for (int i = 0; i < ROOM; i++)
        noise[i] = random_bits(&r);
    for (int i = 0; i < KNOTS; i++)
        knots[i] = i == 0 ? -3 : knots[i - 1] + (fraction(noise[i]) + 1) * i / 65536;
    for (int i = 0; i < 2 * KNOTS * COLUMNS; i++)
        values[i] = 100 * fraction(noise[KNOTS + i]);
    for (int i = 0; i < N; i++)
        x[i] = i % 50 ? 6 * fraction(noise[N + i]) : knots[noise[i] % KNOTS];

    for (int type = FERRY_F16; type <= FERRY_C128; type++)
        elementwise(type);
    const ferry_interp_options edges = {.left = {FERRY_EXTRAPOLATE, 0, 0}, .right = {FERRY_FILL, 1, 2}};
    lookups("inside", ferry_in_f64(x, N), &edges);
    lookups("periodic", ferry_in_f64(x, N), &(ferry_interp_options){.period = 2.7});
    lookups("anywhere", ferry_in(noise, FERRY_F32, N), &edges);
    ragged();
    return 0;
}
