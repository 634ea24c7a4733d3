/* Copies, buffers, element-wise kernels and ragged arrays past 2^31 elements. */
#include "bands.h"

#include <stdio.h>

static uint64_t noise_transposed(int64_t column, int64_t row) { return noise(row, column); }

Test(large, a_transposition_and_a_transfer)
{
    for_each_place (place) {
        const ferry_view in = matrix_new(place, FERRY_U8, ROWS, COLUMNS);
        const ferry_view out = matrix_new(place, FERRY_U8, COLUMNS, ROWS);
        in_bands(WRITE, in, noise);
        require_ok(ferry_copy(out, ferry_transpose(in)));
        matrix_free(in);
        const ferry_view home = matrix_new(FERRY_HOST, FERRY_U8, COLUMNS, ROWS);
        require_ok(ferry_copy(home, out));
        in_bands(REQUIRE, home, noise_transposed);
        matrix_free(out);
        matrix_free(home);
    }
}

/* f16 powers of two from 2^8 to 2^15. */
static uint64_t powers(int64_t row, int64_t column) { return (23 + noise(row, column) % 8) << 10; }
static uint64_t their_spacing_by_8(int64_t row, int64_t column) { return powers(row, column) - ((10 + 3) << 10); }

Test(large, element_wise_kernels_and_a_search)
{
    const uint16_t least = 1;
    for_each_place (place) {
        const ferry_view m = matrix_new(place, FERRY_F16, HALF_ROWS, COLUMNS), all = flattened(m);
        in_bands(WRITE, m, powers);
        require_ok(ferry_spacing(m, m));
        require_ok(ferry_fft_scale(m, m, 8, 0));
        in_bands(REQUIRE, m, their_spacing_by_8);

        uint64_t distance;
        int64_t position;
        require_ok(ferry_fill(m, ferry_in_f64(&(double){0}, 1)));
        require_ok(ferry_fill(ferry_slice(all, 0, all.shape[0] - 5, all.shape[0], 2), ferry_in_f16(&least, 1)));
        require_ok(ferry_max_ulp_distance(&distance, &position, m, ferry_broadcast(ferry_row(m, 0), 2, m.shape)));
        cr_assert(distance == 1 && position == all.shape[0] - 5);
        matrix_free(m);
    }
}

static uint64_t powers_by_4(int64_t row, int64_t column) { return powers(row, column) - (2 << 10); }
static uint64_t just_below_them(int64_t row, int64_t column) { return powers_by_4(row, column) - 1; }
static uint64_t powers_in_bf16(int64_t row, int64_t column) { return (135 + noise(row, column) % 8) << 7; }

Test(large, a_conversion_a_normalisation_and_nextafter)
{
    for_each_place (place) {
        const ferry_view m = matrix_new(place, FERRY_F16, HALF_ROWS, COLUMNS);
        const ferry_view wide = matrix_new(place, FERRY_BF16, HALF_ROWS, COLUMNS);
        array zero = array_of(place, FERRY_F16, 1, &(uint16_t){0});
        in_bands(WRITE, wide, powers_in_bf16);
        require_ok(ferry_copy(m, wide));
        require_ok(ferry_fft_normalize(m, m, 1, SHAPE(16), FERRY_NORM_ORTHO, FERRY_FFT_INVERSE, 0));
        require_ok(ferry_nextafter(m, m, ferry_broadcast(zero.view, 2, m.shape)));
        in_bands(REQUIRE, m, just_below_them);
        array_free(&zero);
        matrix_free(wide);
        matrix_free(m);
    }
}

static uint64_t steps_above_the_least(int64_t row, int64_t column) { return noise(row, 4 * column) % 8 << 10; }

/* 2^31 distances would take 16 GiB. These pass 2^32 bytes, and their inputs lie more than 2^31 elements apart. */
Test(large, ulp_distances)
{
    for_each_place (place) {
        const ferry_view m = matrix_new(place, FERRY_F16, HALF_ROWS, COLUMNS), a = ferry_slice(m, 1, 0, COLUMNS, 4);
        const ferry_view out = matrix_new(place, FERRY_U64, HALF_ROWS, a.shape[1]);
        array least = array_of(place, FERRY_F16, 1, &(uint16_t){to_half(256, FERRY_F16)});
        in_bands(WRITE, m, powers);
        require_ok(ferry_ulp_distance(out, a, ferry_broadcast(least.view, 2, a.shape)));
        in_bands(REQUIRE, out, steps_above_the_least);
        array_free(&least);
        matrix_free(out);
        matrix_free(m);
    }
}

static uint64_t ones_and_twos(int64_t row, int64_t column) { return 1 + (uint64_t)(row * COLUMNS + column) % 2; }

Test(large, a_contiguous_and_a_strided_fill)
{
    for_each_place (place) {
        const ferry_view m = matrix_new(place, FERRY_U8, ROWS, COLUMNS), all = flattened(m);
        require_ok(ferry_fill(all, ferry_in_u8(&(uint8_t){1}, 1)));
        require_ok(ferry_fill(ferry_slice(all, 0, 1, all.shape[0], 2), ferry_in_u8(&(uint8_t){2}, 1)));
        in_bands(REQUIRE, m, ones_and_twos);
        matrix_free(m);
    }
}

static uint64_t noise_and_a_zero_row(int64_t row, int64_t column) { return row < HALF_ROWS ? noise(row, column) : 0; }

Test(large, a_buffer_grows_and_moves)
{
    for_each_place (place) {
        const ferry_view m = matrix_new(place, FERRY_U8, HALF_ROWS, COLUMNS);
        ferry_buffer *buffer;
        in_bands(WRITE, m, noise);
        require_ok(ferry_buffer_create(&buffer, FERRY_U8, 0));
        require_ok(ferry_view_status(ferry_buffer_write(buffer, place)));
        require_ok(ferry_buffer_append(buffer, flattened(m)));
        matrix_free(m);
        require_ok(ferry_buffer_resize(buffer, (int64_t)(HALF_ROWS + 1) * COLUMNS));
        in_bands(REQUIRE, ferry_matrix(ferry_buffer_read(buffer, FERRY_HOST), HALF_ROWS + 1, COLUMNS),
                 noise_and_a_zero_row);
        ferry_buffer_destroy(buffer);
    }
}

/* Rows are full and empty in turn, but for one item that each full row leaves to the next. */
static uint64_t split_of(int64_t row, int64_t column) { return (uint64_t)((row + 1) / 2 * COLUMNS - row % 2 + column); }
enum { PADDING = 0xEE };

static uint64_t padded_noise(int64_t row, int64_t slot)
{
    const uint64_t item = split_of(row, slot);
    return item < split_of(row + 1, 0) ? hashed((int64_t)item) : PADDING;
}

static uint64_t padded_noise_transposed(int64_t slot, int64_t row) { return padded_noise(row, slot); }

Test(large, ragged_to_dense_and_back)
{
    const ferry_view padding = ferry_in_u8(&(uint8_t){PADDING}, 1);
    for_each_place (place) {
        const ferry_view values = matrix_new(place, FERRY_U8, ROWS / 2, COLUMNS);
        const ferry_view splits = matrix_new(place, FERRY_I64, ROWS, 1);
        const ferry_view dense = matrix_new(place, FERRY_U8, ROWS - 1, COLUMNS);
        const ferry_view slots = ferry_matrix(dense, COLUMNS, ROWS - 1);
        in_bands(WRITE, values, noise);
        in_bands(WRITE, splits, split_of);
        require_ok(ferry_ragged_to_dense(ferry_transpose(slots), flattened(values), flattened(splits), padding, NULL));
        in_bands(REQUIRE, slots, padded_noise_transposed);
        require_ok(ferry_ragged_to_dense(dense, flattened(values), flattened(splits), padding, NULL));
        in_bands(REQUIRE, dense, padded_noise);

        require_ok(ferry_fill(values, padding));
        require_ok(ferry_dense_to_ragged(flattened(values), dense, flattened(splits), NULL));
        in_bands(REQUIRE, values, noise);
        matrix_free(values);
        matrix_free(splits);
        matrix_free(dense);
    }
}

static uint64_t multiples_of_nine(int64_t row, int64_t column) { return 9 * (uint64_t)(row * COLUMNS + column); }

Test(large, a_scan_and_its_longest_row)
{
    for_each_place (place) {
        const ferry_view splits = matrix_new(place, FERRY_I64, ROWS / 8 + 1, COLUMNS);
        array nine = array_of(place, FERRY_I32, 1, &(int32_t){9});
        int64_t longest;
        require_ok(
            ferry_lengths_to_splits(flattened(splits), ferry_broadcast(nine.view, 1, SHAPE(ferry_size(splits) - 1))));
        in_bands(REQUIRE, splits, multiples_of_nine);
        require_ok(
            ferry_fill(ferry_block(splits, ROWS / 8, COLUMNS - 1, 1, 1), ferry_in_i64(&(int64_t){INT64_MAX}, 1)));
        require_ok(ferry_longest_row(&longest, flattened(splits)));
        cr_assert_eq(longest, INT64_MAX - 9 * (ferry_size(splits) - 2));
        array_free(&nine);
        matrix_free(splits);
    }
}

enum { ITEMS = 3 };

static uint64_t padding_but_for_the_end(int64_t row, int64_t column)
{
    return row == HALF_ROWS - 1 && column >= COLUMNS - ITEMS ? (uint64_t)(COLUMNS - column) : PADDING;
}

/* So many splits fit only as i32, so most rows are empty. */
Test(large, more_rows_than_an_int_can_count)
{
    const int64_t rows = (int64_t)HALF_ROWS * COLUMNS;
    char last_row[64];
    snprintf(last_row, sizeof last_row, "row %" PRId64 " ends before", rows - 1);
    for_each_place (place) {
        const ferry_view splits = flattened(matrix_new(place, FERRY_I32, rows + 1, 1));
        const ferry_view dense = matrix_new(place, FERRY_U8, rows, 1);
        array zero = array_of(place, FERRY_I32, 1, &(int32_t){0});
        array values = array_of(place, FERRY_U8, ITEMS, (uint8_t[]){3, 2, 1});
        int64_t longest;
        require_ok(ferry_fill(splits, ferry_in_i32(&(int32_t){-1}, 1)));
        require_ok(ferry_lengths_to_splits(splits, ferry_broadcast(zero.view, 1, &rows)));
        require_ok(ferry_copy(last(splits, ITEMS), ferry_in_i32((int32_t[]){1, 2, 3}, ITEMS)));
        require_ok(ferry_longest_row(&longest, splits));
        cr_assert_eq(longest, 1);

        require_ok(ferry_ragged_to_dense(dense, values.view, splits, ferry_in_u8(&(uint8_t){PADDING}, 1), NULL));
        in_bands(REQUIRE, ferry_matrix(dense, HALF_ROWS, COLUMNS), padding_but_for_the_end);
        const uint8_t others[ITEMS] = {7, 8, 9};
        require_ok(ferry_copy(last(flattened(dense), ITEMS), ferry_in_u8(others, ITEMS)));
        require_ok(ferry_dense_to_ragged(values.view, dense, splits, NULL));
        array_download(&values);
        cr_assert_arr_eq(values.host.data, others, sizeof others);

        require_ok(ferry_fill(last(splits, 1), zero.view));
        require_failure(ferry_longest_row(&longest, splits), FERRY_BAD_DATA, last_row);
        array_free(&zero);
        array_free(&values);
        matrix_free(dense);
        matrix_free(splits);
    }
}
