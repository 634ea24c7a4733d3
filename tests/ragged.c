/* Ragged to dense and back, against a loop over rows and slots. */
#include "support/elements.h"

#include <stdio.h>

typedef struct ragged {
    array dense, values, splits, fill, lengths;
    ferry_ragged_options options;
    int wants_lengths;
} ragged;

static void ragged_free(ragged *c)
{
    array *const arrays[] = {&c->dense, &c->values, &c->splits, &c->fill, &c->lengths};
    for (int k = 0; k < COUNT_OF(arrays); k++)
        array_free(arrays[k]);
}

static int64_t split_at(const ragged *c, int64_t row) { return (int64_t)get_real(&c->splits.host, row); }
static int64_t length_of(const ragged *c, int64_t row) { return split_at(c, row + 1) - split_at(c, row); }

static int64_t kept_of(const ragged *c, int64_t row)
{
    return length_of(c, row) < c->dense.host.shape[1] ? length_of(c, row) : c->dense.host.shape[1];
}

/* Which item a slot holds; -1 for padding. */
static int64_t item_in(const ragged *c, int64_t row, int64_t slot)
{
    const int64_t kept = kept_of(c, row), nth = slot - (c->options.pad_left ? c->dense.host.shape[1] - kept : 0);
    if (nth < 0 || nth >= kept)
        return -1;
    return nth + (c->options.truncation == FERRY_KEEP_LAST ? split_at(c, row + 1) - kept : split_at(c, row));
}

static int64_t units_in_item(const ragged *c)
{
    int64_t units = 1;
    for (int axis = 1; axis < c->values.host.rank; axis++)
        units *= c->values.host.shape[axis];
    return units;
}

static const ferry_ragged_options *options_of(ragged *c)
{
    c->options.lengths = c->wants_lengths ? &c->lengths.view : NULL;
    return c->wants_lengths || c->options.pad_left || c->options.truncation ? &c->options : NULL;
}

static void require_status_and_lengths(ragged *c, ferry_status status)
{
    const int64_t rows = c->dense.host.shape[0], width = c->dense.host.shape[1];
    int64_t first_long = 0;
    while (first_long < rows && length_of(c, first_long) <= width)
        first_long++;
    if (first_long < rows && c->options.truncation == FERRY_REPORT_TRUNCATION) {
        char message[128];
        snprintf(message, sizeof message, "row %" PRId64 " has %" PRId64 " items, but the width is %" PRId64,
                 first_long, length_of(c, first_long), width);
        require_failure(status, FERRY_TRUNCATED, message);
    } else {
        require_ok(status);
    }
    array_download(&c->lengths);
    for (int64_t row = 0; c->wants_lengths && row < rows; row++)
        require(get_bits(&c->lengths.host, row) == (uint64_t)kept_of(c, row), "the length of row %" PRId64 " is wrong",
                row);
}

static void check_to_dense(ragged *c)
{
    const ferry_status status =
        ferry_ragged_to_dense(c->dense.view, c->values.view, c->splits.view, c->fill.view, options_of(c));
    require_status_and_lengths(c, status);
    array_download(&c->dense);
    const ferry_view *dense = &c->dense.host;
    const int64_t units = units_in_item(c), fills = ferry_size(c->fill.host);
    for (int64_t row = 0, at = 0; row < dense->shape[0]; row++)
        for (int64_t slot = 0; slot < dense->shape[1]; slot++)
            for (int64_t unit = 0, item = item_in(c, row, slot); unit < units; unit++, at++) {
                const void *expected =
                    item < 0 ? element(&c->fill.host, unit % fills) : element(&c->values.host, item * units + unit);
                require(memcmp(element(dense, at), expected, (size_t)ferry_width(dense->type)) == 0,
                        "row %" PRId64 ", slot %" PRId64 ", unit %" PRId64 " is wrong in %s from %s", row, slot, unit,
                        layout_of(&c->dense.view).text, layout_of(&c->values.view).text);
            }
}

/* Into values that hold something else, which must stay wherever no slot goes. */
static void check_to_ragged(rng *r, ragged *c)
{
    const ferry_view *dense = &c->dense.host;
    const int64_t units = units_in_item(c);
    const size_t width = ferry_dtype_size(dense->type);
    array expected = array_new(FERRY_HOST, dense->type, c->values.host.rank, c->values.host.shape);
    scrambled(r, c->values);
    scrambled(r, c->lengths);
    for (int64_t i = 0, count = ferry_size(expected.host); i < count; i++)
        memcpy(element(&expected.view, i), element(&c->values.host, i), width);
    for (int64_t row = 0, at = 0; row < dense->shape[0]; row++)
        for (int64_t slot = 0; slot < dense->shape[1]; slot++, at += units)
            for (int64_t unit = 0, item = item_in(c, row, slot); item >= 0 && unit < units; unit++)
                memcpy(element(&expected.view, item * units + unit), element(dense, at + unit), width);
    require_status_and_lengths(c, ferry_dense_to_ragged(c->values.view, c->dense.view, c->splits.view, options_of(c)));
    require_same_bytes(&c->values, &expected);
    array_free(&expected);
}

typedef enum row_lengths { FITTING, SOME_TOO_LONG, MOSTLY_EMPTY, FULL, ROW_LENGTH_KINDS } row_lengths;

/* Random splits, options and contents that suit a dense array. The inputs are contiguous unless they are `scattered`.
 */
static ragged ragged_for(rng *r, array dense, row_lengths kind, int scattered)
{
    const int place = dense.view.device, rank = dense.view.rank;
    const ferry_dtype type = dense.view.type, indices[] = {FERRY_I32, FERRY_I64};
    const int64_t rows = dense.view.shape[0], width = dense.view.shape[1];
    ragged c = {.dense = dense, .wants_lengths = (int)random_below(r, 2)};
    c.options = (ferry_ragged_options){random_below(r, 3) == 0, (ferry_truncation)random_below(r, 3), NULL};
    c.lengths = array_random_layout(r, place, RANDOM_ITEM(r, indices), 1, &rows);
    c.splits = array_random_layout(r, place, RANDOM_ITEM(r, indices), 1, SHAPE(rows + 1));

    int64_t total = random_below(r, 2) * 3, shape[FERRY_MAX_RANK];
    set_real(&c.splits.host, 0, (double)total);
    for (int64_t row = 1; row <= rows; row++) {
        if (kind != MOSTLY_EMPTY || random_below(r, 20) == 0)
            total += kind == FULL ? width : random_below(r, kind == FITTING ? width + 1 : width + width / 2 + 2);
        set_real(&c.splits.host, row, (double)total);
    }
    array_upload(&c.splits);

    memcpy(shape, dense.view.shape + 1, sizeof *shape * (size_t)(rank - 1));
    shape[0] = total + random_below(r, 2) * 2;
    c.values = scrambled(r, scattered ? array_random_layout(r, place, type, rank - 1, shape)
                                      : array_new(place, type, rank - 1, shape));
    const int fill_place = random_below(r, 2) ? place : FERRY_HOST, fill_rank = random_below(r, 2) ? rank - 2 : 0;
    c.fill = scrambled(r, scattered ? array_random_layout(r, fill_place, type, fill_rank, shape + 1)
                                    : array_new(fill_place, type, fill_rank, shape + 1));
    return c;
}

static void check_both_ways(rng *r, ragged c)
{
    check_to_dense(&c);
    check_to_ragged(r, &c);
    ragged_free(&c);
}

Test(ragged, known_values)
{
    static const int64_t big = (INT64_C(1) << 53) + 1;
    const struct {
        int64_t count, values[6], rows, splits[4], width, fill;
        ferry_ragged_options options;
        ferry_status status;
        int64_t dense[9];
    } cases[] = {
        {6, {1, 2, 3, 4, 5, 6}, 3, {0, 2, 2, 6}, 3, -1, {0}, FERRY_TRUNCATED, {1, 2, -1, -1, -1, -1, 3, 4, 5}},
        {4, {1, 2, 3, 4}, 2, {1, 2, 4}, 2, -1, {0}, FERRY_OK, {2, -1, 3, 4}},
        {0, {0}, 2, {0, 0, 0}, 2, -1, {0}, FERRY_OK, {-1, -1, -1, -1}},
        {3, {1, 2, 4}, 2, {0, 2, 3}, 2, big, {0}, FERRY_OK, {1, 2, 4, big}},
        {4, {1, 2, 3, 4}, 2, {0, 1, 4}, 2, 0, {0, FERRY_KEEP_FIRST, NULL}, FERRY_OK, {1, 0, 2, 3}},
        {4, {1, 2, 3, 4}, 2, {0, 1, 4}, 2, 0, {1, FERRY_KEEP_LAST, NULL}, FERRY_OK, {0, 1, 3, 4}},
        {2, {1, 2}, 0, {0}, 3, 0, {0}, FERRY_OK, {0}},
        {0, {0}, 2, {0, 0, 0}, 0, 0, {0}, FERRY_OK, {0}},
        {2, {1, 2}, 1, {0, 2}, 0, 0, {0}, FERRY_TRUNCATED, {0}},
    };
    for_each_place (place) {
        for (int k = 0; k < COUNT_OF(cases); k++) {
            array values = array_of(place, FERRY_I64, cases[k].count, cases[k].values);
            array splits = array_of(place, FERRY_I64, cases[k].rows + 1, cases[k].splits);
            array dense = array_new(place, FERRY_I64, 2, SHAPE(cases[k].rows, cases[k].width));
            const ferry_status status = ferry_ragged_to_dense(dense.view, values.view, splits.view,
                                                              ferry_in_i64(&cases[k].fill, 1), &cases[k].options);
            array_download(&dense);
            require(status == cases[k].status, "case %d gave status %d: %s", k, status, ferry_last_error());
            require(memcmp(dense.host.data, cases[k].dense, 8 * (size_t)ferry_size(dense.host)) == 0, "case %d", k);
            array_free(&values);
            array_free(&splits);
            array_free(&dense);
        }
    }
}

Test(ragged, any_types_items_layouts_and_options)
{
    rng r = {1};
    for (int round = 0; round < 800; round++) {
        int64_t shape[FERRY_MAX_RANK];
        const int rank = 2 + any_shape(&r, round % 8 ? 2 : FERRY_MAX_RANK - 2, 12, shape + 2), place = any_place(&r);
        shape[round % 2] = random_below(&r, round % 5 ? 20 : 200);
        shape[1 - round % 2] = random_below(&r, 12);
        const array dense = array_random_layout(&r, place, any_type(&r), rank, shape);
        check_both_ways(&r, ragged_for(&r, dense, (row_lengths)random_below(&r, ROW_LENGTH_KINDS), round % 3));
    }
}

/* Rows of up to 16 bytes, and of each multiple of 32 up to 256, have loops of their own on the host, which works in
 * boxes of 8,192 bytes. A device packs 16 bytes across the rows' ends if the output is one aligned run. */
Test(ragged, rows_and_items_on_both_sides_of_each_size)
{
    static const int64_t sizes[][2] = {{1, 1},   {3, 1},   {15, 1},  {16, 1},   {17, 1},   {23, 1},   {25, 1},
                                       {32, 1},  {33, 1},  {64, 1},  {65, 1},   {1, 3},    {5, 3},    {7, 12},
                                       {512, 1}, {513, 1}, {2, 513}, {8192, 1}, {8193, 1}, {700, 12}, {2, 8193}};
    rng r = {2};
    for_each_side (place) {
        for (int t = 0; t < COUNT_OF(types_by_width); t++)
            for (int k = 0; k < COUNT_OF(sizes); k++) {
                const int64_t width = sizes[k][0], units = sizes[k][1], row = width * units;
                const int64_t rows = 2 + 10000 / row / ferry_width(types_by_width[t]), shape[] = {rows, width, units};
                const int64_t layouts[][4] = {{row, units, 1, 0},           /* contiguous */
                                              {row, units, 1, 1},           /* and off its alignment */
                                              {row + 3, units, 1, 0},       /* pitched */
                                              {2 * row, 2 * units, 1, 0},   /* every other slot */
                                              {units, rows * units, 1, 0}}; /* slot-major */
                for (int l = 0; l < COUNT_OF(layouts); l++) {
                    const array dense = array_strided(place, types_by_width[t], 3, shape, layouts[l], layouts[l][3]);
                    check_both_ways(&r, ragged_for(&r, dense, l % 2 ? FITTING : SOME_TOO_LONG, 0));
                }
            }
    }
}

static void spread_values(rng *r, ragged *c)
{
    const ferry_view old = c->values.view;
    array_free(&c->values);
    c->values = scrambled(r, array_strided(old.device, old.type, 1, old.shape, SHAPE(3), 0));
}

/* The host steps through them four at a time, in rows that may span boxes. */
Test(ragged, values_that_are_not_adjacent)
{
    static const int64_t widths[] = {3, 4, 9, 8193};
    rng r = {5};
    for (int t = 0; t < COUNT_OF(types_by_width); t++)
        for (int k = 0; k < COUNT_OF(widths); k++) {
            const int64_t width = widths[k], rows = 2 + 10000 / width;
            const int64_t strides[][2] = {{width, 1}, {2 * width + 1, 2}, {1, rows}};
            for (int l = 0; l < COUNT_OF(strides); l++) {
                const array dense = array_strided(FERRY_HOST, types_by_width[t], 2, SHAPE(rows, width), strides[l], 0);
                ragged c = ragged_for(&r, dense, SOME_TOO_LONG, 0);
                spread_values(&r, &c);
                check_both_ways(&r, c);
            }
        }
}

Test(ragged, one_dense_row_may_stand_for_all)
{
    static const int32_t row[] = {1, 2, 3}, splits[] = {0, 2, 5}, expected[] = {1, 0, 2, 0, 1, 0, 2, 0, 3, 0};
    int32_t values[10] = {0};
    require_ok(ferry_dense_to_ragged(ferry_slice(ferry_out_i32(values, 10), 0, 0, 10, 2),
                                     ferry_broadcast(ferry_in_i32(row, 3), 2, SHAPE(2, 3)), ferry_in_i32(splits, 3),
                                     NULL));
    cr_assert_arr_eq(values, expected, sizeof expected);
}

Test(ragged, outputs_that_outgrow_the_cache)
{
    const int64_t width = 37, rows = STREAMED_BYTES / 16 / width + 1;
    rng r = {3};
    for_each_side (place) {
        for (int64_t pitch = width; pitch <= width + (place == FERRY_HOST); pitch++) {
            const array dense = array_strided(place, FERRY_C128, 2, SHAPE(rows, width), SHAPE(pitch, 1), pitch - width);
            ragged c = ragged_for(&r, dense, MOSTLY_EMPTY, 0);
            if (pitch > width)
                spread_values(&r, &c);
            check_to_dense(&c);
            ragged_free(&c);
        }
    }
}

Test(ragged, bad_splits_are_named)
{
    static const struct {
        int64_t splits[4];
        const char *message;
    } cases[] = {
        {{0, 5, 5, 5}, "row 0 ends past the 2 values: splits[0] = 0, splits[1] = 5"},
        {{-1, 0, 1, 2}, "row 0 begins below 0: splits[0] = -1, splits[1] = 0"},
        {{0, 2, 1, 9}, "row 1 ends before it begins: splits[1] = 2, splits[2] = 1"},
        {{0, 2, 2, 3}, "row 2 ends past the 2 values"}, /* which outranks the truncation of row 0 */
        {{0, 0, INT64_MIN, INT64_MAX}, "row 1 ends before it begins"},
    };
    static const float two[2] = {1, 2};
    for_each_place (place) {
        array values = array_of(place, FERRY_F32, 2, two), dense = array_new(place, FERRY_F32, 2, SHAPE(3, 1));
        for (int k = 0; k < 2 * COUNT_OF(cases); k++) {
            array splits = array_of(place, FERRY_I64, 4, cases[k / 2].splits);
            const ferry_view out = ferry_block(dense.view, 0, 0, 3, k % 2);
            require_failure(ferry_ragged_to_dense(out, values.view, splits.view, ferry_in_f32(two, 1), NULL),
                            FERRY_BAD_DATA, cases[k / 2].message);
            require_failure(ferry_dense_to_ragged(values.view, out, splits.view, NULL), FERRY_BAD_DATA,
                            cases[k / 2].message);
            array_free(&splits);
        }
        array_free(&values);
        array_free(&dense);
    }
}

/* Returns the first bad row, or -1 if the splits happen to be sound still. */
static int64_t corrupt(rng *r, const ragged *c)
{
    const int64_t count = c->values.host.shape[0], rows = c->dense.host.shape[0];
    const int64_t wild[] = {-1, 0, count, count + 1, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN, INT64_C(1) << 61};
    for (int64_t left = 1 + random_below(r, 3); left > 0; left--)
        set_bits(&c->splits.host, random_below(r, rows + 1),
                 random_below(r, 4) ? (uint64_t)RANDOM_ITEM(r, wild) : random_bits(r));
    array_upload(&c->splits);
    for (int64_t row = 0; row < rows; row++) {
        const double first = get_real(&c->splits.host, row), next = get_real(&c->splits.host, row + 1);
        if (first < 0 || next < first || next > (double)count)
            return row;
    }
    return -1;
}

/* Guards catch stray writes. For stray reads, the values have an allocation of just their size, for ASan to watch. */
Test(ragged, corrupt_splits_stay_inside_the_views)
{
    rng r = {4};
    for (int round = 0; round < 400; round++) {
        const int64_t shape[] = {1 + random_below(&r, 300), random_below(&r, 20), 1 + random_below(&r, 3)};
        const int place = any_place(&r);
        const ferry_dtype type = RANDOM_ITEM(&r, types_by_width);
        const array dense =
            round % 2 ? array_random_layout(&r, place, type, 3, shape) : array_new(place, type, 3, shape);
        ragged c = ragged_for(&r, dense, (row_lengths)random_below(&r, ROW_LENGTH_KINDS), 0);
        ferry_view tight = c.values.view;
        require_ok(ferry_alloc(&tight.data, (size_t)(ferry_size(tight) * ferry_width(type)), place));
        require_ok(ferry_copy(tight, c.values.view));
        require_status_and_lengths(
            &c, ferry_ragged_to_dense(dense.view, tight, c.splits.view, c.fill.view, options_of(&c)));

        const int64_t bad_row = corrupt(&r, &c);
        char message[64];
        snprintf(message, sizeof message, ": row %" PRId64 " ", bad_row);
        if (bad_row >= 0) {
            require_failure(ferry_ragged_to_dense(dense.view, tight, c.splits.view, c.fill.view, options_of(&c)),
                            FERRY_BAD_DATA, message);
            require_failure(ferry_dense_to_ragged(c.values.view, dense.view, c.splits.view, options_of(&c)),
                            FERRY_BAD_DATA, message);
        }
        array_download(&c.dense);
        array_download(&c.values);
        array_download(&c.lengths);
        ferry_free(tight.data, place);
        ragged_free(&c);
    }
}

Test(ragged, bad_arguments_are_named_and_change_nothing)
{
    static const int32_t numbers[] = {0, 1, 2, 3}, zeros[8];
    int32_t memory[8] = {0};
    const ferry_view all = ferry_out_i32(memory, 8), out = ferry_matrix(ferry_out_i32(memory, 4), 2, 2);
    const ferry_view values = ferry_in_i32(numbers, 4), splits = ferry_in_i32(numbers, 3);
    const ferry_view fill = ferry_in_i32(numbers, 1), floats = ferry_in(numbers, FERRY_F32, 3);
    require_failure(ferry_ragged_to_dense(all, values, splits, fill, NULL), FERRY_BAD_ARGUMENT,
                    "ferry_ragged_to_dense: out has shape [8] and values has [4], but they need [rows, width, item...] "
                    "and [count, item...]");
    require_failure(
        ferry_ragged_to_dense(ferry_reshape(all, 3, SHAPE(2, 1, 4)), ferry_matrix(values, 2, 2), splits, fill, NULL),
        FERRY_BAD_ARGUMENT, "out has shape [2, 1, 4] and values has [2, 2]");
    require_failure(ferry_ragged_to_dense(out, floats, splits, fill, NULL), FERRY_BAD_ARGUMENT,
                    "values is f32, but needs to be i32");
    require_failure(ferry_ragged_to_dense(out, values, floats, fill, NULL), FERRY_BAD_ARGUMENT,
                    "splits is f32, but needs to be i32 or i64");
    require_failure(ferry_ragged_to_dense(out, values, values, fill, NULL), FERRY_BAD_ARGUMENT,
                    "splits has shape [4], but needs [3]");
    require_failure(ferry_ragged_to_dense(out, values, splits, floats, NULL), FERRY_BAD_ARGUMENT, "fill is f32");
    require_failure(ferry_ragged_to_dense(out, values, splits, splits, NULL), FERRY_BAD_ARGUMENT,
                    "fill has shape [3], but needs []");
    require_failure(ferry_dense_to_ragged(values, out, splits, NULL), FERRY_BAD_ARGUMENT,
                    "ferry_dense_to_ragged: values is read-only");

    const struct {
        ferry_view lengths;
        int truncation;
        const char *message;
    } cases[] = {
        {ferry_out_i32(memory + 4, 2), 3, "truncation is 3, which is not a ferry_truncation"},
        {ferry_out_i32(memory + 4, 3), 0, "lengths has shape [3], but needs [2]"},
        {ferry_out(memory + 4, FERRY_U32, 2), 0, "lengths is u32, but needs to be i32 or i64"},
        {ferry_in_i32(memory + 4, 2), 0, "lengths is read-only"},
        {ferry_out_i32(memory + 3, 2), 0, "the outputs out and lengths may overlap"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const ferry_ragged_options options = {0, (ferry_truncation)cases[k].truncation, &cases[k].lengths};
        require_failure(ferry_ragged_to_dense(out, values, splits, fill, &options), FERRY_BAD_ARGUMENT,
                        cases[k].message);
    }
    const int64_t huge = INT64_C(1) << 31;
    const ferry_view wide = ferry_broadcast(fill, 2, SHAPE(2, huge)), lengths = ferry_out_i32(memory + 4, 2);
    require_failure(
        ferry_dense_to_ragged(ferry_out_i32(memory, huge), wide, splits, &(ferry_ragged_options){.lengths = &lengths}),
        FERRY_BAD_ARGUMENT, "lengths is i32, which cannot count 2147483648 items");
    for_each_device (device) {
        array far = array_of(device, FERRY_I32, 3, numbers);
        require_failure(ferry_ragged_to_dense(out, values, far.view, fill, NULL), FERRY_BAD_ARGUMENT,
                        "out is on the host, but splits is on device");
        require_failure(ferry_ragged_to_dense(out, values, splits, ferry_select(far.view, 0, 0), NULL),
                        FERRY_BAD_ARGUMENT, "out is on the host, but fill is on device");
        array_free(&far);
    }
    cr_assert_arr_eq(memory, zeros, sizeof zeros);
}

Test(ragged, the_stride_of_a_single_row_does_not_matter)
{
    double memory[5] = {0}, *dense = memory + ((uintptr_t)memory % 16 == 0);
    const double value[] = {1, 2}, fill[] = {3, 4}, expected[] = {1, 2, 3, 4};
    const ferry_view out = ferry_strided(ferry_out_c128(dense, 2), 0, 2, SHAPE(1, 2), SHAPE(INT64_C(1) << 56, 1));
    require_ok(ferry_ragged_to_dense(out, ferry_in_c128(value, 1), ferry_in_i64((int64_t[]){0, 1}, 2),
                                     ferry_in_c128(fill, 1), NULL));
    cr_assert_arr_eq(dense, expected, sizeof expected);
}
