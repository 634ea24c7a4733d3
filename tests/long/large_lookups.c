/* Lookups with more than 2^31 queries or knots. The queries are a few samples, whose answers the oracle has checked. */
#include "../support/oracle.h"
#include "bands.h"

#include <ferry/bits.h>

#include <stdio.h>

enum { SAMPLES = 256, KNOTS = 100 };

static uint16_t samples[SAMPLES], answers[SAMPLES][2];
static int32_t counts[SAMPLES];
static float keys[SAMPLES], knots[KNOTS], values[KNOTS][2];

static ferry_view all_knots(void) { return ferry_in_f32(knots, KNOTS); }
static ferry_view all_values(void) { return ferry_matrix(ferry_in_f32(values[0], 2 * KNOTS), KNOTS, 2); }

static void work_out_answers(void)
{
    rng r = {1};
    for (int i = 0; i < KNOTS; i++) {
        knots[i] = (float)(i + random_unit(&r));
        values[i][0] = (float)random_unit(&r);
        values[i][1] = (float)random_unit(&r);
    }
    for (int i = 0; i < SAMPLES; i++) {
        samples[i] = to_half(KNOTS * random_unit(&r), FERRY_F16);
        keys[i] = (float)from_half(samples[i], FERRY_F16);
    }
    const ferry_view x = ferry_in_f32(keys, SAMPLES), found = ferry_out_i32(counts, SAMPLES);
    for (int column = 0; column < 2; column++) {
        const ferry_view out = ferry_column(ferry_matrix(ferry_out_f16(answers, 2 * SAMPLES), SAMPLES, 2), column);
        require_ok(ferry_interp(out, x, all_knots(), ferry_column(all_values(), column), NULL));
        require_interpolated("samples", out, x, all_knots(), ferry_column(all_values(), column), NULL);
    }
    require_ok(ferry_searchsorted(found, x, all_knots(), FERRY_RIGHT));
    require_searched("samples", found, x, all_knots(), FERRY_RIGHT);
}

TestSuite(large_lookups, .init = work_out_answers);

static uint64_t query(int64_t row, int64_t column) { return samples[noise(row, column)]; }
static uint64_t first_answer(int64_t row, int64_t column) { return answers[noise(row, column)][0]; }
static uint64_t second_answer(int64_t row, int64_t column) { return answers[noise(row, column)][1]; }
static uint64_t both_answers(int64_t row, int64_t column) { return answers[noise(row, column / 2)][column % 2]; }

Test(large_lookups, interp_and_the_last_query_outside)
{
    const ferry_interp_options fails = {.right.mode = FERRY_FAIL};
    const ferry_view fp = ferry_column(all_values(), 0);
    char culprit[64];
    snprintf(culprit, sizeof culprit, "x[%" PRId64 "] = 1000", (int64_t)HALF_ROWS * COLUMNS - 1);
    for_each_place (place) {
        const ferry_view x = matrix_new(place, FERRY_F16, HALF_ROWS, COLUMNS);
        const ferry_view out = matrix_new(place, FERRY_F16, HALF_ROWS, COLUMNS);
        in_bands(WRITE, x, query);
        require_ok(ferry_interp(out, x, all_knots(), fp, NULL));
        in_bands(REQUIRE, out, first_answer);
        require_ok(ferry_fill(last(flattened(out), 1), ferry_in_f64(&(double){1000}, 1)));
        require_failure(ferry_interp(flattened(x), flattened(out), all_knots(), fp, &fails), FERRY_BAD_DATA, culprit);
        matrix_free(x);
        matrix_free(out);
    }
}

/* Element (row, column) is element row + column of a vector: a vast input that takes little memory. */
static ferry_view diagonals_of(ferry_view vector)
{
    return ferry_strided(vector, 0, 2, SHAPE(HALF_ROWS, COLUMNS), SHAPE(1, 1));
}

static array diagonals_new(int place, ferry_view choices)
{
    const array a = array_new(place, choices.type, 1, SHAPE(HALF_ROWS + COLUMNS));
    for (int64_t i = 0; i < a.host.shape[0]; i++)
        set_bits(&a.host, i, get_bits(&choices, (int64_t)hashed(i)));
    array_upload(&a);
    return a;
}

static uint64_t diagonal_count(int64_t row, int64_t column) { return (uint64_t)counts[hashed(row + column)]; }
static uint64_t diagonal_answer(int64_t row, int64_t column) { return answers[hashed(row + column)][0]; }

Test(large_lookups, searchsorted)
{
    for_each_place (place) {
        array x = diagonals_new(place, ferry_in_f32(keys, SAMPLES));
        const ferry_view out = matrix_new(place, FERRY_I32, HALF_ROWS, COLUMNS);
        require_ok(ferry_searchsorted(out, diagonals_of(x.view), all_knots(), FERRY_RIGHT));
        in_bands(REQUIRE, out, diagonal_count);
        matrix_free(out);
        array_free(&x);
    }
}

Test(large_lookups, interp_at)
{
    for_each_place (place) {
        array x = diagonals_new(place, ferry_in_f32(keys, SAMPLES));
        array indices = diagonals_new(place, ferry_in_i32(counts, SAMPLES));
        const ferry_view out = matrix_new(place, FERRY_F16, HALF_ROWS, COLUMNS);
        require_ok(ferry_interp_at(out, diagonals_of(x.view), diagonals_of(indices.view), all_knots(),
                                   ferry_column(all_values(), 0), NULL));
        in_bands(REQUIRE, out, diagonal_answer);
        matrix_free(out);
        array_free(&indices);
        array_free(&x);
    }
}

Test(large_lookups, one_column_of_a_table_and_both)
{
    const int64_t rows = HALF_ROWS / 2 + 1;
    for_each_place (place) {
        const ferry_view x = matrix_new(place, FERRY_F16, HALF_ROWS, COLUMNS);
        const ferry_view pairs = matrix_new(place, FERRY_F16, rows, 2 * COLUMNS);
        ferry_table *table;
        require_ok(ferry_table_create(&table, all_knots(), all_values(), NULL, place));
        in_bands(WRITE, x, query);
        require_ok(ferry_table_eval(ferry_reshape(pairs, 3, SHAPE(rows, COLUMNS, 2)),
                                    ferry_block(x, 0, 0, rows, COLUMNS), table));
        in_bands(REQUIRE, pairs, both_answers);
        require_ok(ferry_table_eval_columns(x, x, table, 1, 1));
        in_bands(REQUIRE, x, second_answer);
        ferry_table_destroy(table);
        matrix_free(pairs);
        matrix_free(x);
    }
}

/* The knots are zeros, and then 1, 2 and 4. They are their own values. */
Test(large_lookups, more_knots_than_an_int_can_count)
{
    const int64_t count = (int64_t)HALF_ROWS * COLUMNS, expected[] = {count - 3, count - 2, count - 1, count};
    const float queries[] = {0.5F, 1.5F, 3, 4};
    for_each_place (place) {
        const ferry_view xp = flattened(matrix_new(place, FERRY_F32, HALF_ROWS, COLUMNS));
        array x = array_of(place, FERRY_F32, 4, queries), found = array_new(place, FERRY_I64, 1, SHAPE(4));
        require_ok(ferry_fill(xp, ferry_in_f32(&(float){0}, 1)));
        require_ok(ferry_copy(last(xp, 3), ferry_in_f32((float[]){1, 2, 4}, 3)));
        require_ok(ferry_searchsorted(found.view, x.view, xp, FERRY_RIGHT));
        array_download(&found);
        cr_assert_arr_eq(found.host.data, expected, sizeof expected);
        for (int has_indices = 0; has_indices < 2; has_indices++) {
            array out = array_new(place, FERRY_F32, 1, SHAPE(4));
            require_ok(has_indices ? ferry_interp_at(out.view, x.view, found.view, xp, xp, NULL)
                                   : ferry_interp(out.view, x.view, xp, xp, NULL));
            array_download(&out);
            cr_assert_arr_eq(out.host.data, queries, sizeof queries);
            array_free(&out);
        }
        array_free(&x);
        array_free(&found);
        matrix_free(xp);
    }
}

static uint64_t position_as_double(int64_t row, int64_t column) { return ferry_bits((double)(row * 8192 + column)); }

Test(large_lookups, a_table_of_the_most_knots)
{
    for_each_place (place) {
        const ferry_view xp = matrix_new(place, FERRY_F64, 16384, 8192);
        in_bands(WRITE, xp, position_as_double);
        ferry_table *table;
        require_ok(ferry_table_create(&table, flattened(xp), flattened(xp), NULL, place));
        const double queries[] = {0, 0.5, 77777777.25, (1 << 27) - 1.5, (1 << 27) - 1};
        array x = array_of(place, FERRY_F64, COUNT_OF(queries), queries);
        require_ok(ferry_table_eval(x.view, x.view, table));
        array_download(&x);
        cr_assert_arr_eq(x.host.data, queries, sizeof queries);
        array_free(&x);
        ferry_table_destroy(table);
        matrix_free(xp);
    }
}
