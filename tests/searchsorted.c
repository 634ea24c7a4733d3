/* ferry_searchsorted. */
#include "support/problem.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const ferry_dtype key_types[] = {FERRY_F64, FERRY_F32, FERRY_I64, FERRY_I32};

typedef struct search {
    array x, knots;
    ferry_dtype index_type;
    char label[100];
} search;

/* Never decreases as x grows. An i64 is moved by `shift`, to where doubles cannot tell neighbours apart. */
static void set_key(const ferry_view *keys, int64_t i, double x, int64_t shift)
{
    if (keys->type == FERRY_I64)
        *(int64_t *)element(keys, i) = x <= -0x1p62 ? INT64_MIN : x < 0x1p62 ? (int64_t)x + shift : INT64_MAX;
    else
        set_real(keys, i, keys->type == FERRY_I32 ? fmax(INT32_MIN, fmin(x, INT32_MAX)) : x);
}

/* `mix` picks the pair of types. */
static search search_new(rng *r, int place, int mix, grid kind, int64_t knot_count, int64_t count, int rank)
{
    const ferry_dtype x_type = key_types[mix % 4], knot_type = key_types[mix / 4 % 4];
    const int64_t shift = x_type == knot_type && kind % 2 == 0 ? INT64_C(1) << 61 : 0;
    const int64_t nans = random_below(r, 4) ? 0 : random_below(r, knot_count + 1);
    search s = {.index_type = random_below(r, 2) ? FERRY_I32 : FERRY_I64};
    snprintf(s.label, sizeof s.label, "place %d, grid %d, %" PRId64 " knots, %" PRId64 " queries, types %d %d", place,
             kind, knot_count, count, x_type, knot_type);
    int64_t shape[FERRY_MAX_RANK];
    random_shape(r, count, rank, shape);
    s.x = array_random_layout(r, place, x_type, rank, shape);
    s.knots = array_random_layout(r, random_below(r, 3) ? place : FERRY_HOST, knot_type, 1, &knot_count);

    double *knots = new_doubles(knot_count), *queries = new_doubles(count);
    make_knots(r, kind, knots, knot_count);
    for (int64_t i = 0; i < knot_count; i++) {
        knots[i] = i >= knot_count - nans ? NAN : knot_type >= FERRY_I32 ? trunc(knots[i] * 1000) : knots[i];
        set_key(&s.knots.host, i, knots[i], shift);
    }
    make_queries(r, knots, knot_count ? knot_count : 1, queries, count);
    for (int64_t i = 0; i < count; i++)
        set_key(&s.x.host, i, queries[i], shift);
    array_upload(&s.knots);
    array_upload(&s.x);
    free(knots);
    free(queries);
    return s;
}

static void search_free(search *s)
{
    array_free(&s->x);
    array_free(&s->knots);
}

Test(searchsorted, worked_examples)
{
    const double knots[] = {-INFINITY, -0.0, 0, 2, 2, INFINITY, NAN, NAN};
    const double queries[] = {-INFINITY, -0x1p-1074, 0, -0.0, 2, 3, INFINITY, NAN};
    const int32_t counts[2][8] = {{0, 1, 1, 1, 3, 5, 5, 6}, {1, 1, 3, 3, 5, 5, 6, 8}};
    for_each_place (place) {
        array x = array_of(place, FERRY_F64, 8, queries), out = array_new(place, FERRY_I32, 1, x.view.shape);
        for (int side = FERRY_LEFT; side <= FERRY_RIGHT; side++) {
            require_ok(ferry_searchsorted(out.view, x.view, ferry_in_f64(knots, 8), (ferry_side)side));
            array_download(&out);
            cr_assert_arr_eq(out.host.data, counts[side], sizeof counts[side]);
        }
        array_free(&x);
        array_free(&out);
    }
}

Test(searchsorted, every_type_grid_and_size)
{
    rng r = {11};
    for_each_place (place)
        for (int mix = 0; mix < (place == FERRY_HOST ? 480 : 48); mix++) {
            const int64_t knots = random_size(&r, 20000) - 1;
            const int64_t count = random_size(&r, place == FERRY_HOST ? 50000 : 4000) - 1;
            const int rank = random_below(&r, 2) ? 1 : (count != 1) + (int)random_below(&r, FERRY_MAX_RANK);
            search s = search_new(&r, place, mix, (grid)(mix % GRID_KINDS), knots, count, rank);
            for (int side = FERRY_LEFT; side <= FERRY_RIGHT; side++) {
                array out = array_random_layout(&r, place, s.index_type, rank, s.x.view.shape);
                require_ok(ferry_searchsorted(out.view, s.x.view, s.knots.view, (ferry_side)side));
                array_download(&out);
                require_searched(s.label, out.host, s.x.host, s.knots.host, (ferry_side)side);
                array_free(&out);
            }
            search_free(&s);
        }
}

/* A device builds an index at two to five million queries, and the host streams from three million of i64. */
Test(searchsorted, millions_of_queries)
{
    static const struct {
        int mix;
        int64_t knots, rows;
    } sizes[] = {{0, 1000, 32},   {5, 1000, 128},  {0, 1000, 900},   {5, 100, 1250},
                 {10, 9000, 800}, {15, 9000, 400}, {2, 100000, 400}, {0, 100000, 400}};
    rng r = {12};
    for_each_place (place)
        for (int i = 0; i < COUNT_OF(sizes); i++) {
            if (place != FERRY_HOST && i % device_count() != place)
                continue;
            const ferry_side side = (ferry_side)random_below(&r, 2);
            search s = search_new(&r, place, sizes[i].mix, (grid)i, sizes[i].knots, 4099, 1);
            array x = repeated_rows(s.x.view, sizes[i].rows),
                  out = array_new(place, i % 2 ? s.index_type : FERRY_I64, 2, x.view.shape);
            require_ok(ferry_searchsorted(out.view, x.view, s.knots.view, side));
            for (int64_t row = 0; next_distinct_row(&out, &row); row++)
                require_searched(s.label, ferry_row(out.host, row), s.x.host, s.knots.host, side);
            array_free(&x);
            array_free(&out);
            search_free(&s);
        }
}

Test(searchsorted, the_output_may_replace_the_queries_or_the_knots)
{
    rng r = {13};
    for_each_place (place)
        for (int mix = 0; mix < 32; mix++) {
            const int64_t count = mix % 3 ? 3000 : 30;
            search s = search_new(&r, place, mix, GRID_RANDOM, count, count, 1);
            ferry_view out = mix >= 16 && s.knots.view.device == place ? s.knots.view : s.x.view;
            out.type = ferry_dtype_size(out.type) == 4 ? FERRY_I32 : FERRY_I64;
            array result = array_new(FERRY_HOST, out.type, 1, &count);
            require_ok(ferry_searchsorted(out, s.x.view, s.knots.view, FERRY_RIGHT));
            require_ok(ferry_copy(result.host, out));
            require_searched(s.label, result.host, s.x.host, s.knots.host, FERRY_RIGHT);
            array_free(&result);
            search_free(&s);
        }
}

Test(searchsorted, bad_arguments_spare_the_output_and_bad_knots_the_inputs)
{
    const double numbers[] = {3, 2, 1, 0}, nan_inside[] = {0, NAN, 1};
    const int64_t close[] = {0, INT64_MAX, INT64_MAX - 1}, too_many = INT64_C(1) << 31;
    const int32_t marks[] = {-1, -2, -3, -4};
    for_each_place (place) {
        array queries = array_of(place, FERRY_F64, 4, numbers), output = array_of(place, FERRY_I32, 4, marks);
        const ferry_view x = queries.view, out = output.view, one = ferry_slice(x, 0, 0, 1, 1);
        require_failure(ferry_searchsorted(out, x, ferry_broadcast(one, 1, &too_many), FERRY_LEFT), FERRY_BAD_ARGUMENT,
                        "out is i32, which cannot count 2147483648 knots");
        require_failure(ferry_searchsorted(out, x, one, (ferry_side)2), FERRY_BAD_ARGUMENT, "side is 2");
        require_failure(ferry_searchsorted(x, x, one, FERRY_LEFT), FERRY_BAD_ARGUMENT,
                        "out is f64, but needs to be i32 or i64");
        require_failure(ferry_searchsorted(out, x, ferry_in_f16(numbers, 1), FERRY_LEFT), FERRY_BAD_ARGUMENT,
                        "knots is f16, but needs to be f32, f64, i32 or i64");
        require_failure(ferry_searchsorted(out, one, one, FERRY_LEFT), FERRY_BAD_ARGUMENT,
                        "out has shape [4], but x has [1]");
        require_failure(ferry_searchsorted(out, x, ferry_matrix(x, 2, 2), FERRY_LEFT), FERRY_BAD_ARGUMENT,
                        "knots has shape [2, 2], but needs rank 1");
        if (place != FERRY_HOST)
            require_failure(ferry_searchsorted(out, queries.host, one, FERRY_LEFT), FERRY_BAD_ARGUMENT,
                            "but x is on the host");
        array_download(&output);
        cr_assert_arr_eq(output.host.data, marks, sizeof marks);
        require_failure(ferry_searchsorted(out, x, x, FERRY_LEFT), FERRY_BAD_DATA,
                        "ferry_searchsorted: knots is not ascending: knots[1] = 2 follows knots[0] = 3");
        require_failure(ferry_searchsorted(out, x, ferry_in_f64(nan_inside, 3), FERRY_LEFT), FERRY_BAD_DATA,
                        "knots[2] = 1 follows knots[1] = nan");
        require_failure(ferry_searchsorted(out, x, ferry_in_i64(close, 3), FERRY_LEFT), FERRY_BAD_DATA,
                        "knots[2] = 9223372036854775806 follows knots[1] = 9223372036854775807");
        array_download(&queries);
        cr_assert_arr_eq(queries.host.data, numbers, sizeof numbers);
        array_free(&queries);
        array_free(&output);
    }
}
