/* Outputs past 2^31 elements and 2^32 bytes. Each array is a matrix, written and checked a band of rows at a time. */
#include "../support/elements.h"

#include <ferry/bits.h>

enum { ROWS = 65539, COLUMNS = 65537, BAND_BYTES = 1 << 25 };

/* The bits of an element. */
typedef uint64_t pattern(int64_t row, int64_t column);

static ferry_view matrix_new(int place, ferry_dtype type, int64_t rows, int64_t columns)
{
    void *memory;
    require_ok(ferry_alloc(&memory, (size_t)(rows * columns * ferry_width(type)), place));
    return ferry_matrix(ferry_on_device(ferry_out(memory, type, rows * columns), place), rows, columns);
}

static void matrix_free(ferry_view m) { ferry_free(m.data, m.device); }
static ferry_view flattened(ferry_view m) { return ferry_reshape(m, 1, SHAPE(ferry_size(m))); }

static void draw(ferry_view band, int64_t first_row, pattern *bits)
{
#pragma omp parallel for
    for (int64_t i = 0; i < band.shape[0]; i++)
        for (int64_t j = 0; j < band.shape[1]; j++)
            if (band.type == FERRY_U8)
                FERRY_AT2(uint8_t, band, i, j) = (uint8_t)bits(first_row + i, j);
            else if (band.type == FERRY_F16)
                FERRY_AT2(uint16_t, band, i, j) = (uint16_t)bits(first_row + i, j);
            else
                FERRY_AT2(uint64_t, band, i, j) = bits(first_row + i, j);
}

typedef enum action { WRITE, REQUIRE } action;

static void in_bands(action what, ferry_view m, pattern *bits)
{
    const int64_t columns = m.shape[1], row_bytes = columns * ferry_width(m.type), most = BAND_BYTES / row_bytes;
    const ferry_view drawn = matrix_new(FERRY_HOST, m.type, most, columns);
    const ferry_view got = matrix_new(FERRY_HOST, m.type, most, columns);
    for (int64_t first = 0; first < m.shape[0]; first += most) {
        const int64_t rows = most < m.shape[0] - first ? most : m.shape[0] - first;
        const ferry_view band = ferry_block(m, first, 0, rows, columns), due = ferry_block(drawn, 0, 0, rows, columns);
        draw(due, first, bits);
        require_ok(what == WRITE ? ferry_copy(band, due) : ferry_copy(ferry_block(got, 0, 0, rows, columns), band));
        require(what == WRITE || memcmp(got.data, due.data, (size_t)(rows * row_bytes)) == 0,
                "the rows from %" PRId64 " on are wrong in %s", first, layout_of(&m).text);
    }
    matrix_free(drawn);
    matrix_free(got);
}

/* A byte that depends on all the bits of a position. */
static uint64_t hashed(int64_t position) { return (uint64_t)position * UINT64_C(0x9E3779B97F4A7C15) >> 56; }
static uint64_t noise(int64_t row, int64_t column) { return hashed(row * COLUMNS + column); }
static uint64_t noise_transposed(int64_t column, int64_t row) { return noise(row, column); }

Test(large, a_transposition_and_a_transfer)
{
    for_each_side (place) {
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
    const int64_t rows = ROWS / 2 + 2;
    const uint16_t least = 1;
    for_each_side (place) {
        const ferry_view m = matrix_new(place, FERRY_F16, rows, COLUMNS), all = flattened(m);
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
    for_each_side (place) {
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
    for_each_side (place) {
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

static uint64_t position_as_double(int64_t row, int64_t column) { return ferry_bits((double)(row * 8192 + column)); }

Test(large, a_table_of_the_most_knots)
{
    for_each_side (place) {
        const ferry_view knots = matrix_new(place, FERRY_F64, 16384, 8192);
        in_bands(WRITE, knots, position_as_double);
        ferry_table *table;
        require_ok(ferry_table_create(&table, flattened(knots), flattened(knots), NULL, place));
        const double queries[] = {0, 0.5, 77777777.25, (1 << 27) - 1.5, (1 << 27) - 1};
        array x = array_of(place, FERRY_F64, COUNT_OF(queries), queries);
        require_ok(ferry_table_eval(x.view, x.view, table));
        array_download(&x);
        cr_assert_arr_eq(x.host.data, queries, sizeof queries);
        array_free(&x);
        ferry_table_destroy(table);
        matrix_free(knots);
    }
}
