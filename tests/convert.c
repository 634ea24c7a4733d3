/* Copies that change the element type. */
#include "support/arithmetic.h"
#include "support/elements.h"

#include <math.h>

/* Frees `out`. */
static void check_conversion(array out, const array *in, int unusual_arithmetic)
{
    use_unusual_arithmetic(unusual_arithmetic);
    const ferry_status status = ferry_copy(out.view, in->view);
    use_unusual_arithmetic(0);
    require_ok(status);
    array_download(&out);
    require_converted(out.host, in->host);
    array_free(&out);
}

Test(convert, every_half_goes_to_every_real_type)
{
    const int64_t count = 1 << 16;
    for_each_side (place) {
        for (int from = 0; from < 2; from++) {
            array in = array_new(place, real_types[from], 1, &count);
            for (int64_t i = 0; i < count; i++)
                set_bits(&in.host, i, (uint64_t)i);
            array_upload(&in);
            for (int k = 0; k < 2 * COUNT_OF(real_types); k++)
                check_conversion(array_new(place, real_types[k / 2], 1, &count), &in, k % 2);
            array_free(&in);
        }
    }
}

/* Halfway to the next half, and one step of the wide type to either side of that: rounding twice gets these wrong. */
static array ties_of(int place, ferry_dtype half, ferry_dtype wide)
{
    const array ties = array_new(place, wide, 2, SHAPE(1 << 16, 3));
    for (int64_t i = 0; i < 3 << 16; i++) {
        const uint16_t bits = (uint16_t)(i / 3);
        const double x = from_half(bits, half), next = from_half(bits + 1, half);
        set_real(&ties.host, i, x + (isinf(next) ? x - from_half(bits - 1, half) : next - x) / 2);
        set_bits(&ties.host, i, get_bits(&ties.host, i) + (uint64_t)(i % 3) - 1);
    }
    array_upload(&ties);
    return ties;
}

Test(convert, narrowing_rounds_once_to_nearest_even)
{
    for_each_side (place) {
        for (int k = 0; k < 4; k++) {
            const ferry_dtype half = real_types[k % 2];
            array ties = ties_of(place, half, real_types[2 + k / 2]);
            check_conversion(array_new(place, half, 2, ties.host.shape), &ties, 0);
            check_conversion(array_new(place, half, 2, ties.host.shape), &ties, 1);
            array_free(&ties);
        }
    }
}

Test(convert, known_values)
{
    static const struct {
        double x;
        ferry_dtype type;
        uint64_t bits;
    } cases[] = {
        {1 + 0x1p-11, FERRY_F16, 0x3C00},
        {1 + 0x1p-11 + 0x1p-30, FERRY_F16, 0x3C01},
        {65519.999, FERRY_F16, 0x7BFF},
        {65520, FERRY_F16, 0x7C00},
        {-0x1p-25, FERRY_F16, 0x8000},
        {1e-300, FERRY_F16, 0},
        {-1e300, FERRY_F16, 0xFC00},
        {1 + 0x1p-8 + 0x1p-40, FERRY_BF16, 0x3F81},
        {0x1.00001p-134, FERRY_BF16, 1},
        {1e300, FERRY_BF16, 0x7F80},
        {1 + 0x3p-24, FERRY_F32, 0x3F800002},
        {0x3p-150, FERRY_F32, 2},
        {0x1.FFFFFFp127, FERRY_F32, 0x7F800000},
    };
    for_each_place (place) {
        for (int k = 0; k < COUNT_OF(cases); k++) {
            array out = array_new(place, cases[k].type, 1, SHAPE(3));
            require_ok(ferry_fill(out.view, ferry_in_f64(&cases[k].x, 1)));
            array_download(&out);
            require(get_bits(&out.host, 2) == cases[k].bits, "%a became %#" PRIx64, cases[k].x, get_bits(&out.host, 2));
            array_free(&out);
        }
    }
}

Test(convert, any_layouts_and_places)
{
    rng r = {1};
    for (int round = 0; round < 600; round++) {
        int64_t shape[FERRY_MAX_RANK];
        const int rank = any_shape(&r, FERRY_MAX_RANK, 3000, shape), from = any_place(&r);
        const int to = round % 3 ? from : any_place(&r);
        ferry_dtype in_type = RANDOM_ITEM(&r, real_types), out_type = RANDOM_ITEM(&r, real_types);
        if (round % 4 == 0) {
            in_type = round % 8 ? FERRY_C64 : FERRY_C128;
            out_type = round % 8 ? FERRY_C128 : FERRY_C64;
        }
        array in = scrambled(&r, array_random_layout(&r, from, in_type, rank, shape));
        check_conversion(array_random_layout(&r, to, out_type, rank, shape), &in, round % 5 == 0);
        array_free(&in);
    }
}

Test(convert, an_output_that_outgrows_the_cache)
{
    const int64_t count = STREAMED_BYTES / 8 + 3;
    rng r = {2};
    array in = scrambled(&r, array_skewed(FERRY_HOST, FERRY_F32, count, 0));
    check_conversion(array_skewed(FERRY_HOST, FERRY_F64, count, 5), &in, 1);
    array_free(&in);
}

Test(convert, indices_widen_and_narrow)
{
    rng r = {3};
    for (int round = 0; round < 100; round++) {
        int64_t shape[FERRY_MAX_RANK];
        const int rank = any_shape(&r, 4, 3000, shape);
        array in = scrambled(&r, array_random_layout(&r, any_place(&r), FERRY_I32, rank, shape));
        array wide = array_random_layout(&r, any_place(&r), FERRY_I64, rank, shape);
        array back = array_random_layout(&r, any_place(&r), FERRY_I32, rank, shape);
        require_ok(ferry_copy(wide.view, in.view));
        require_ok(ferry_copy(back.view, wide.view));
        array_download(&wide);
        require_converted(wide.host, in.host);
        require_same_bytes(&back, &in);
        array_free(&in);
        array_free(&wide);
        array_free(&back);
    }
}

Test(convert, an_index_that_does_not_fit_is_found_anywhere_in_strided_rows)
{
    enum { ROWS = 2, COLUMNS = 11, STEP = 2, PITCH = 25, SPAN = ROWS * PITCH };
    static const int64_t shape[] = {ROWS, COLUMNS}, stride[] = {PITCH, STEP};
    static const int64_t too_wide[] = {INT32_MAX + INT64_C(1), INT32_MIN - INT64_C(1), INT64_MAX, INT64_MIN};
    static const int32_t zeros[SPAN];
    for_each_side (place) {
        for (int at = 0; at < SPAN; at++) {
            int64_t values[SPAN] = {0};
            values[at] = too_wide[at / STEP % 4];
            array in = array_of(place, FERRY_I64, SPAN, values), out = array_of(place, FERRY_I32, SPAN, zeros);
            const int is_in_view = at % PITCH % STEP == 0 && at % PITCH < COLUMNS * STEP;
            cr_assert_eq(
                ferry_copy(ferry_strided(out.view, 0, 2, shape, stride), ferry_strided(in.view, 0, 2, shape, stride)),
                is_in_view ? FERRY_BAD_DATA : FERRY_OK, "at %d on %d", at, place);
            array_free(&in);
            array_free(&out);
        }
    }
}

Test(convert, an_index_that_does_not_fit_is_named)
{
    static const int64_t values[] = {INT32_MAX, INT32_MIN, 7, INT32_MAX + INT64_C(1), INT32_MIN - INT64_C(1), 0};
    static const int32_t zeros[6], fitting[] = {INT32_MAX, INT32_MIN, 7};
    for_each_place (from) {
        for_each_side (to) {
            array in = array_of(from, FERRY_I64, 6, values), out = array_of(to, FERRY_I32, 6, zeros);
            require_failure(ferry_copy(out.view, in.view), FERRY_BAD_DATA,
                            "ferry_copy: in[3] = 2147483648 is outside the range from -2147483648 to 2147483647");
            require_failure(ferry_copy(ferry_matrix(out.view, 2, 3), ferry_matrix_column_major(in.view, 2, 3)),
                            FERRY_BAD_DATA, "in[0, 2] = -2147483649 is outside");
            require_failure(ferry_fill(out.view, ferry_slice(in.view, 0, 3, 4, 1)), FERRY_BAD_DATA,
                            "ferry_fill: value[0] = 2147483648 is outside");
            require_ok(ferry_copy(ferry_slice(out.view, 0, 0, 3, 1), ferry_slice(in.view, 0, 0, 3, 1)));
            array_download(&out);
            cr_assert_arr_eq(out.host.data, fitting, sizeof fitting);
            array_free(&in);
            array_free(&out);
        }
    }
}

Test(convert, only_types_of_one_kind_convert)
{
    static const int kind[] = {[FERRY_C64] = 1, 1, [FERRY_I8] = 2, 3, [FERRY_I32] = 4, 4, [FERRY_U8] = 5, 6, 7, 8};
    double out[2], in[2] = {0};
    for (int to = 0; to < COUNT_OF(kind); to++)
        for (int from = 0; from < COUNT_OF(kind); from++)
            require(ferry_copy(ferry_out(out, to, 1), ferry_in(in, from, 1)) ==
                        (kind[to] == kind[from] ? FERRY_OK : FERRY_BAD_ARGUMENT),
                    "from type %d to type %d", from, to);
}
