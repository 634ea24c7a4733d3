/* The values and the failures that the manual lists for interpolation. */
#include "support/problem.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define INF INFINITY
#define EXTEND {.left.mode = FERRY_EXTRAPOLATE, .right.mode = FERRY_EXTRAPOLATE}
#define FILL {.left = {FERRY_FILL, -7, 8}, .right = {FERRY_FILL, 9, -10}}
#define PLAIN {.period = 0}

typedef struct example {
    int64_t knots, queries;
    double xp[4], fp[4], x[4], result[4]; /* complex numbers take two places */
    ferry_interp_options options;
} example;

static const example real_examples[] = {
    {2, 1, {0, 5}, {1, 0}, {3}, {0.3999999999999999}, PLAIN}, /* a fused multiply-add gives ...97 */
    {3, 2, {0, 1, 2}, {5, 6, INF}, {1, 1.5}, {6, INF}, PLAIN},
    {2, 1, {0, 1}, {-INF, 3}, {0.5}, {-INF}, PLAIN},
    {2, 1, {0, 1}, {INF, INF}, {0.5}, {INF}, PLAIN},
    {4, 3, {0, 2, 2, 4}, {0, 1, 5, 7}, {1, 2, 3}, {0.5, 5, 6}, PLAIN},
    {4, 3, {4, 2, 2, 0}, {7, 5, 1, 0}, {1, 2, 3}, {0.5, 5, 6}, PLAIN},
    {2, 3, {4, 0}, {8, 0}, {1, -1, 5}, {2, -7, 9}, FILL},
    {2, 1, {-1e308, 1e308}, {0, 2}, {0}, {1}, PLAIN},
    {2, 1, {0, 2}, {-DBL_MAX, DBL_MAX}, {1}, {0}, PLAIN},
    {2, 1, {0, 0x1p-1073}, {0, 2}, {0x1p-1074}, {1}, PLAIN},
    {3, 4, {-INF, 0, INF}, {1, 2, 3}, {-INF, -5, 5, INF}, {1, 2, 2, 3}, PLAIN},
    {3, 3, {10, 90, 270}, {1, 2, 3}, {0, 45, -10}, {1.2, 1.4375, 1.4}, {.period = 360}},
    {3, 4, {-90, 370, 90}, {3, 1, 2}, {720, 45, -10, INF}, {1.2, 1.4375, 1.4, NAN}, {.period = -360}},
    {3, 2, {360, 180, 0}, {1, 2, 4}, {0, 270}, {4, 1.5}, {.period = 360, .left.mode = FERRY_FAIL}},
    {2, 1, {0, 359}, {0, 359}, {1e22}, {280}, {.period = 360}}, /* an exact remainder */
    {1, 4, {1}, {5}, {0, 1, 2, NAN}, {5, 5, 5, NAN}, EXTEND},
    {1, 3, {1}, {5}, {0, 1, 2}, {-7, 5, 9}, FILL},
    {2, 4, {0, 1}, {-0.0, -0.0}, {-1, 0, 1, 2}, {-0.0, -0.0, -0.0, -0.0}, PLAIN},
    {3, 4, {0, 1, 2}, {0, 10, 40}, {-1, 3, -INF, INF}, {-10, 70, -INF, INF}, EXTEND},
    {4, 4, {0, 0, 1, 1}, {1, 2, 3, 4}, {-1, 0, 1, 2}, {1, 2, 4, 4}, EXTEND},
    {2, 3, {0, 1}, {1, 2}, {0, 1, NAN}, {1, 2, NAN}, {.left.mode = FERRY_FAIL, .right.mode = FERRY_FAIL}},
};

static const example complex_examples[] = {
    {2, 2, {0, 1}, {INF, 1, 1, INF}, {0.5, NAN}, {INF, INF, NAN, 0}, PLAIN},
    {2, 2, {0, 1}, {1, 2, 3, 4}, {-1, 2}, {-7, 8, 9, -10}, FILL},
    {2, 1, {0, 49}, {0, 0, 49, 0}, {1}, {1 - 0x1p-53, 0}, PLAIN}, /* 49 times the reciprocal of 49 */
};

/* Directly, with indices, and from a prepared table. */
static void check_example(int place, const example *e, ferry_dtype type, int number)
{
    const int32_t zeros[4] = {0};
    array xp = array_of(place, FERRY_F64, e->knots, e->xp), fp = array_of(place, type, e->knots, e->fp);
    array x = array_of(place, FERRY_F64, e->queries, e->x), indices = array_of(place, FERRY_I32, e->queries, zeros);
    ferry_table *table;
    require_ok(ferry_table_create(&table, xp.view, fp.view, &e->options, place));
    for (int way = 0; way < 3; way++) {
        array out = array_new(place, type, 1, &e->queries);
        require_ok(way == 0   ? ferry_interp(out.view, x.view, xp.view, fp.view, &e->options)
                   : way == 1 ? ferry_interp_at(out.view, x.view, indices.view, xp.view, fp.view, &e->options)
                              : ferry_table_eval(out.view, x.view, table));
        array_download(&out);
        const double *got = out.host.data;
        for (int64_t i = 0; i < e->queries * (type == FERRY_C128 ? 2 : 1); i++)
            require(same_double(got[i], e->result[i]), "place %d, example %d, way %d: %.17g is not %.17g", place,
                    number, way, got[i], e->result[i]);
        array_free(&out);
    }
    ferry_table_destroy(table);
    array_free(&xp);
    array_free(&fp);
    array_free(&x);
    array_free(&indices);
}

Test(interp_rules, worked_examples)
{
    for_each_place (place) {
        for (int i = 0; i < COUNT_OF(real_examples); i++)
            check_example(place, &real_examples[i], FERRY_F64, i);
        for (int i = 0; i < COUNT_OF(complex_examples); i++)
            check_example(place, &complex_examples[i], FERRY_C128, i);

        /* Rounding through float would give 1. */
        const double zero = 0, just_past_a_tie = 1 + 0x1p-11 + 0x1p-30;
        array x = array_of(place, FERRY_F64, 1, &zero), out = array_new(place, FERRY_F16, 1, x.view.shape);
        require_ok(ferry_interp(out.view, x.view, x.view, ferry_in_f64(&just_past_a_tie, 1), NULL));
        array_download(&out);
        cr_assert_eq(get_real(&out.host, 0), 1 + 0x1p-10);
        array_free(&x);
        array_free(&out);
    }
}

static ferry_view retyped(ferry_view v, ferry_dtype type, int64_t count)
{
    return ferry_on_device(ferry_out(v.data, type, count), v.device);
}

static void require_untouched(const array *out, const double *before)
{
    array_download(out);
    cr_assert_arr_eq(out->host.data, before, (size_t)ferry_size(out->host) * sizeof *before);
}

Test(interp_rules, bad_arguments_leave_the_output_untouched)
{
    const double numbers[] = {0, 1, 2, 3}, marks[] = {-1, -2, -3, -4};
    for_each_place (place) {
        array input = array_of(place, FERRY_F64, 4, numbers), output = array_of(place, FERRY_F64, 4, marks);
        const ferry_view v = input.view, out = output.view, none = retyped(v, FERRY_F64, 0);
        const ferry_view three = retyped(v, FERRY_F64, 3), square = ferry_matrix(v, 2, 2);
        const ferry_view integers = retyped(v, FERRY_I64, 4), complexes = retyped(v, FERRY_C64, 4);

        require_ok(ferry_interp(none, none, none, none, NULL));
        require_refusal(ferry_interp(out, v, none, none, NULL), "ferry_interp: xp is empty, but x is not");
        require_refusal(ferry_interp(out, three, v, v, NULL), "out has shape [4], but x has [3]");
        require_refusal(ferry_interp(out, v, v, three, NULL), "fp has shape [3], but needs [4]");
        require_refusal(ferry_interp(out, v, square, square, NULL), "xp has shape [2, 2], but needs rank 1");
        require_refusal(ferry_interp(out, integers, v, v, NULL), "x is i64, but needs to be f16, f32 or f64");
        require_refusal(ferry_interp(out, v, retyped(v, FERRY_BF16, 4), v, NULL), "xp is bf16");
        require_refusal(ferry_interp(out, v, complexes, v, NULL), "xp is c64");
        require_refusal(ferry_interp(out, v, v, complexes, NULL), "fp is c64, but needs to be f16, f32 or f64");
        require_refusal(ferry_interp(retyped(out, FERRY_C64, 4), v, v, v, NULL), "fp is f64, but needs to be c64 or");
        require_refusal(ferry_interp(retyped(out, FERRY_I64, 4), v, v, v, NULL), "out is i64");
        require_refusal(ferry_interp(ferry_read_only(out), v, v, v, NULL), "out is read-only");
        require_refusal(ferry_interp(ferry_strided(out, 0, 1, v.shape, (int64_t[]){0}), v, v, v, NULL),
                        "out may overlap itself");
        require_refusal(ferry_interp(out, v, v, ferry_in_f64(NULL, 4), NULL), "fp");
        require_refusal(ferry_interp(out, v, v, v, &(ferry_interp_options){.period = INF}), "the period is inf");
        require_refusal(ferry_interp(out, v, v, v, &(ferry_interp_options){.period = NAN}), "the period is nan");
        require_refusal(ferry_interp(out, v, v, v, &(ferry_interp_options){.left.mode = FERRY_FAIL + 1}),
                        "left.mode is 4");
        require_refusal(ferry_interp(out, v, v, v, &(ferry_interp_options){.right.mode = FERRY_FAIL + 2}),
                        "right.mode is 5");
        require_refusal(ferry_interp_at(out, v, v, v, v, NULL), "ferry_interp_at: indices is f64, but needs to be i32");
        require_refusal(ferry_interp_at(out, v, retyped(v, FERRY_I32, 3), v, v, NULL), "but indices has [3]");
        if (place != FERRY_HOST) {
            require_refusal(ferry_interp(out, input.host, v, v, NULL), "but x is on the host; ferry_copy moves data");
            require_refusal(ferry_interp(output.host, input.host, v, input.host, NULL), "but xp is on device");
            require_refusal(ferry_interp_at(out, v, retyped(input.host, FERRY_I64, 4), v, v, NULL),
                            "but indices is on the host");
        }
        require_untouched(&output, marks);
        array_free(&input);
        array_free(&output);
    }
}

Test(interp_rules, bad_knots_are_named)
{
    static const struct {
        int64_t count;
        double xp[5], period;
        const char *message;
    } tables[] = {
        {4, {0, 1, 5, 2}, 0, "ferry_interp: xp is not monotonic: xp[3] = 2 follows xp[2] = 5"},
        {5, {3, 3, 1, 2, 0}, 0, "xp[3] = 2 follows xp[2] = 1"},
        {3, {0, 4, NAN}, 0, "xp[2] = nan follows xp[1] = 4"},
        {3, {4, NAN, 0}, 0, "xp[1] = nan follows xp[0] = 4"},
        {2, {NAN, 0}, 0, "xp[1] = 0 follows xp[0] = nan"},
        {1, {NAN}, 0, "xp[0] = nan is not a knot"},
        {3, {2, NAN, 0}, 1, "xp[1] = nan has no place in a period"},
        {3, {2, 0, -INF}, 1, "xp[2] = -inf has no place in a period"},
    };
    const double queries[] = {0.5, 1.5};
    for_each_place (place) {
        array x = array_of(place, FERRY_F64, 2, queries);
        for (int i = 0; i < COUNT_OF(tables); i++) {
            const ferry_interp_options options = {.period = tables[i].period};
            array xp = array_of(place, FERRY_F64, tables[i].count, tables[i].xp);
            require_failure(ferry_interp(x.view, x.view, xp.view, xp.view, &options), FERRY_BAD_DATA,
                            tables[i].message);
            require_failure(ferry_interp(x.view, x.view, xp.host, xp.host, &options), FERRY_BAD_DATA,
                            tables[i].message);
            array_free(&xp);
        }

        /* The first of many breaks, however the search for it is shared out. */
        array xp = array_new(place, FERRY_F32, 1, (int64_t[]){200000});
        for (int i = 0; i < 200000; i++)
            set_real(&xp.host, i, i > 70000 && i % 1000 == 1 ? -1 : i);
        array_upload(&xp);
        require_failure(ferry_interp(x.view, x.view, xp.view, xp.view, NULL), FERRY_BAD_DATA,
                        "xp[70001] = -1 follows xp[70000] = 70000");
        require_untouched(&x, queries);
        array_free(&xp);
        array_free(&x);
    }
}

/* In place, and in a layout whose order in memory is not that of the positions. */
static void check_failing_edges(int place, int64_t rows, int is_complex)
{
    const double knots[] = {4, 2, 0}, values[] = {1, 2, 3, 4, 5, 6}, row[] = {0, 1, NAN, 4}, low = -0.5, high = 4.5;
    const ferry_dtype type = is_complex ? FERRY_C64 : FERRY_F64;
    const ferry_view xp = ferry_in_f64(knots, 3), fp = ferry_in(values, is_complex ? FERRY_C128 : FERRY_F64, 3);
    array store = array_new(place, FERRY_F64, 2, (int64_t[]){4, rows});
    array indices = array_new(place, FERRY_I32, 2, (int64_t[]){rows, 4});
    const ferry_view x = ferry_transpose(store.view), host_x = ferry_transpose(store.host);
    const ferry_view out = ferry_transpose(ferry_matrix(retyped(store.view, type, 4 * rows), 4, rows));
    require_ok(ferry_fill(indices.view, ferry_in_i32(&(int32_t){1}, 1)));
    require_ok(ferry_copy(host_x, ferry_in_f64(row, 4)));
    set_real(&host_x, 4 * (rows / 2) + 3, high);
    set_real(&host_x, 4 * (rows - 1), low);
    array_upload(&store);

    for (int sides = 1; sides <= 3; sides++) {
        const ferry_interp_options options = {.left.mode = sides & 1 ? FERRY_FAIL : FERRY_CLAMP,
                                              .right.mode = sides & 2 ? FERRY_FAIL : FERRY_EXTRAPOLATE};
        char message[100];
        snprintf(message, sizeof message, "x[%" PRId64 ", %s is outside the range from %s to %s",
                 sides & 2 ? rows / 2 : rows - 1, sides & 2 ? "3] = 4.5" : "0] = -0.5", sides & 1 ? "0" : "-inf",
                 sides & 2 ? "4" : "inf");
        ferry_table *table;
        require_ok(ferry_table_create(&table, xp, fp, &options, place));
        require_failure(ferry_interp(out, x, xp, fp, &options), FERRY_BAD_DATA, message);
        require_failure(ferry_interp_at(out, x, indices.view, xp, fp, &options), FERRY_BAD_DATA, message);
        require_failure(ferry_table_eval(out, x, table), FERRY_BAD_DATA, message);
        ferry_table_destroy(table);
    }
    double *before = new_doubles(4 * rows);
    memcpy(before, store.host.data, 4 * (size_t)rows * sizeof *before);
    require_untouched(&store, before);
    free(before);
    array_free(&store);
    array_free(&indices);
}

Test(interp_rules, a_failing_edge_names_the_first_query_outside)
{
    for_each_place (place)
        for (int64_t rows = 3; rows < 10000; rows *= 12) {
            check_failing_edges(place, rows, 0);
            check_failing_edges(place, rows, 1);
        }
}

Test(interp_rules, an_index_out_of_range_is_named)
{
    const double numbers[] = {0, 1, 2, 3, 4, 5};
    const int64_t wrong[] = {-1, 4, INT64_MIN, INT64_MAX, INT64_C(1) << 32};
    const ferry_view xp = ferry_in_f64(numbers, 3);
    for_each_place (place)
        for (int trial = 0; trial < 30; trial++) {
            const int64_t enough_to_prepare = trial == 3 && place <= 0 ? 1 << 22 : 5000;
            const int64_t count = trial % 2 ? enough_to_prepare : 5, index = wrong[trial % 5];
            const ferry_dtype type = trial % 3 == 1 ? FERRY_C128 : FERRY_F64;
            const ferry_interp_options options = {.period = trial % 3 == 2 ? 7 : 0};
            array x = array_new(place, FERRY_F64, 1, &count), out = array_new(place, type, 1, &count);
            array indices = array_new(place, FERRY_I64, 1, &count);
            for (int64_t i = 0; i < count; i++)
                ((int64_t *)indices.host.data)[i] = i >= count - 2 ? index : i % 4;
            array_upload(&indices);
            char message[100];
            snprintf(message, sizeof message, "indices[%" PRId64 "] = %" PRId64 " is outside the range from 0 to 3",
                     count - 2, index);
            require_failure(ferry_interp_at(out.view, x.view, indices.view, xp, ferry_in(numbers, type, 3), &options),
                            FERRY_BAD_DATA, message);
            array_free(&x);
            array_free(&out);
            array_free(&indices);
        }
}
