/* Lengths to splits, and the longest row. */
#include "support/elements.h"

/* A scan is shared out in runs of this many lengths. */
enum { RUN = 4096 };

static const ferry_dtype index_types[] = {FERRY_I32, FERRY_I64};

/* Frees both arrays. */
static void check_scan(rng *r, array splits, array lengths, int64_t below)
{
    const int64_t rows = lengths.host.shape[0];
    int64_t longest = -1, expected_longest = 0, total = 0;
    for (int64_t row = 0; row < rows; row++)
        set_bits(&lengths.host, row, (uint64_t)random_below(r, below));
    array_upload(&lengths);
    require_ok(ferry_lengths_to_splits(splits.view, lengths.view));
    require_ok(ferry_longest_row(&longest, splits.view));
    array_download(&splits);
    for (int64_t row = 0; row <= rows; row++) {
        require(get_bits(&splits.host, row) == (uint64_t)total, "split %" PRId64 " of %s is wrong", row,
                layout_of(&splits.view).text);
        const int64_t length = row < rows ? (int64_t)get_bits(&lengths.host, row) : 0;
        total += length;
        expected_longest = length > expected_longest ? length : expected_longest;
    }
    require(longest == expected_longest, "the longest row has %" PRId64 ", not %" PRId64, expected_longest, longest);
    array_free(&splits);
    array_free(&lengths);
}

Test(splits, totals_and_the_longest_row_in_any_layouts)
{
    static const int64_t counts[] = {
        0, 1, 7, 8, 9, 129, RUN - 1, RUN, RUN + 1, 2 * RUN, 16 * RUN, 16 * RUN + 1, 40 * RUN + 5};
    rng r = {1};
    for_each_place (place) {
        for (int k = 0; k < 4 * COUNT_OF(counts); k++) {
            const int64_t rows = counts[k / 4];
            const array splits = array_random_layout(&r, place, index_types[k % 2], 1, SHAPE(rows + 1));
            const array lengths = array_random_layout(&r, place, index_types[k / 2 % 2], 1, &rows);
            const int64_t most = (k % 4 == 3 ? INT64_MAX : INT32_MAX) / (k % 4 == 1 || rows == 0 ? 1 : rows);
            check_scan(&r, splits, lengths, random_below(&r, 3) ? most : 3);
        }
    }
}

/* On a device, runs look back 255 runs, and the second call gets the board that the first one left. */
Test(splits, long_scans_one_after_another)
{
    rng r = {2};
    for_each_side (place)
        for (int64_t rows = 700 * RUN + 3; rows > 500 * RUN; rows -= 190 * RUN + 3)
            check_scan(&r, array_new(place, FERRY_I32, 1, SHAPE(rows + 1)), array_new(place, FERRY_I32, 1, &rows), 500);
}

Test(splits, the_first_negative_or_overflowing_length_is_named)
{
    enum { ROWS = 3 * RUN };
    static const struct {
        ferry_dtype type;
        int64_t row[3], length[3];
        const char *message; /* NULL for success */
    } cases[] = {
        {FERRY_I64, {0, 1, 2}, {-1, 5, -2}, "ferry_lengths_to_splits: lengths[0] = -1 is negative"},
        {FERRY_I64, {5, RUN, ROWS - 1}, {9, -3, INT64_MIN}, "lengths[4096] = -3 is negative"},
        {FERRY_I32, {0, 1, ROWS - 1}, {9, 9, -1}, "lengths[12287] = -1 is negative"},
        {FERRY_I32, {3, RUN + 1, ROWS - 1}, {INT32_MAX - 2, 1, 1}, NULL},
        {FERRY_I32, {3, RUN + 1, ROWS - 1}, {INT32_MAX - 2, 3, -1}, "the total overflows i32 at lengths[4097] = 3"},
        {FERRY_I32, {3, 4, 5}, {0, INT64_C(1) << 32, 0}, "the total overflows i32 at lengths[4] = 4294967296"},
        {FERRY_I64, {3, RUN + 1, ROWS - 1}, {INT64_MAX - 2, 1, 1}, NULL},
        {FERRY_I64, {3, RUN + 1, ROWS - 1}, {INT64_MAX - 2, 1, 2}, "the total overflows i64 at lengths[12287] = 2"},
        {FERRY_I64, {0, 1, 2}, {INT64_MAX, INT64_MAX, 2}, "the total overflows i64 at lengths[1]"}, /* 2^64 in all */
    };
    for_each_place (place) {
        for (int k = 0; k < COUNT_OF(cases); k++) {
            int64_t values[ROWS] = {0};
            for (int i = 0; i < 3; i++)
                values[cases[k].row[i]] = cases[k].length[i];
            array lengths = array_of(place, FERRY_I64, ROWS, values);
            array splits = array_new(place, cases[k].type, 1, SHAPE(ROWS + 1));
            const ferry_status status = ferry_lengths_to_splits(splits.view, lengths.view);
            if (cases[k].message)
                require_failure(status, FERRY_BAD_DATA, cases[k].message);
            else
                require_ok(status);
            array_download(&splits);
            const uint64_t largest = cases[k].type == FERRY_I32 ? INT32_MAX : INT64_MAX;
            require(cases[k].message || get_bits(&splits.host, ROWS) == largest, "the total of case %d is wrong", k);
            array_free(&lengths);
            array_free(&splits);
        }
    }
}

/* The sums that later runs start from have wrapped round to small numbers. */
Test(splits, an_early_overflow_in_a_long_scan_is_named)
{
    const int64_t rows = 300 * RUN, quarter = INT64_C(1) << 62;
    for_each_side (place) {
        array lengths = array_new(place, FERRY_I64, 1, &rows), splits = array_new(place, FERRY_I64, 1, SHAPE(rows + 1));
        for (int64_t row = 0; row < rows; row++)
            set_bits(&lengths.host, row, row % (20 * RUN) == 7 ? (uint64_t)quarter : 0);
        array_upload(&lengths);
        require_failure(ferry_lengths_to_splits(splits.view, lengths.view), FERRY_BAD_DATA,
                        "the total overflows i64 at lengths[81927]");
        check_scan(&(rng){3}, splits, lengths, 9);
    }
}

Test(splits, the_longest_row_names_the_first_bad_one)
{
    static const struct {
        int64_t splits[4];
        const char *message;
    } cases[] = {
        {{-1, 0, 9, 3}, "ferry_longest_row: row 0 begins below 0: splits[0] = -1, splits[1] = 0"},
        {{0, INT64_MAX, 4, 3}, "row 1 ends before it begins: splits[1] = 9223372036854775807, splits[2] = 4"},
        {{0, 0, 0, INT64_MIN}, "row 2 ends before it begins"},
    };
    for_each_place (place) {
        for (int k = 0; k < COUNT_OF(cases); k++) {
            int64_t length = 7;
            array splits = array_of(place, FERRY_I64, 4, cases[k].splits);
            require_failure(ferry_longest_row(&length, splits.view), FERRY_BAD_DATA, cases[k].message);
            cr_assert_eq(length, 7);
            array_free(&splits);
        }
    }
}

Test(splits, bad_arguments_are_named)
{
    int32_t memory[4] = {0};
    int64_t length;
    const ferry_view four = ferry_out_i32(memory, 4), square = ferry_matrix(four, 2, 2);
    require_failure(ferry_lengths_to_splits(four, four), FERRY_BAD_ARGUMENT, "splits has shape [4], but needs [5]");
    require_failure(ferry_lengths_to_splits(four, square), FERRY_BAD_ARGUMENT,
                    "lengths has shape [2, 2], but needs rank 1");
    require_failure(ferry_lengths_to_splits(four, ferry_in(memory, FERRY_U32, 3)), FERRY_BAD_ARGUMENT,
                    "lengths is u32, but needs to be i32 or i64");
    require_failure(ferry_longest_row(NULL, four), FERRY_BAD_ARGUMENT, "ferry_longest_row: length is NULL");
    require_failure(ferry_longest_row(&length, square), FERRY_BAD_ARGUMENT,
                    "splits has shape [2, 2], but needs rank 1");
    require_failure(ferry_longest_row(&length, ferry_in_i32(memory, 0)), FERRY_BAD_ARGUMENT,
                    "splits is empty, but needs one element more than there are rows");
}

Test(splits, the_split_of_no_rows_is_checked_too)
{
    for_each_side (place) {
        array negative = array_of(place, FERRY_I64, 1, (int64_t[]){-5}),
              high = array_of(place, FERRY_I32, 1, (int32_t[]){1});
        const ferry_view none = ferry_on_device(ferry_out_f64(NULL, 0), place);
        int64_t longest;
        require_failure(ferry_longest_row(&longest, negative.view), FERRY_BAD_DATA, "splits[0] = -5");
        require_failure(ferry_dense_to_ragged(none, ferry_matrix(none, 0, 3), high.view, NULL), FERRY_BAD_DATA,
                        "splits[0] = 1");
        array_free(&negative);
        array_free(&high);
    }
}
