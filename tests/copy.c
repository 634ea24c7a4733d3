/* Copies of one type within one place, and the argument checks that every kernel shares. */
#include "support/elements.h"

Test(copy, any_layout_goes_to_any_other)
{
    rng r = {1};
    for (int round = 0; round < 1500; round++) {
        int64_t shape[FERRY_MAX_RANK];
        const int place = any_place(&r), rank = any_shape(&r, FERRY_MAX_RANK, 6000, shape);
        const ferry_dtype type = any_type(&r);
        const array out = array_random_layout(&r, place, type, rank, shape);
        const int broadcasts = round % 3 == 0, dropped = broadcasts ? (int)random_below(&r, rank + 1) : 0;
        for (int axis = 0; broadcasts && axis < rank; axis++)
            shape[axis] = random_below(&r, 2) ? shape[axis] : 1;
        check_copy(&r, out, array_random_layout(&r, place, type, rank - dropped, shape + dropped));
    }
}

/* The unit of a copy is the widest that both addresses and the length allow. */
Test(copy, runs_of_every_alignment_and_length)
{
    static const int64_t skews[] = {0, 1, 2, 4, 8, 15}, lengths[] = {0, 1, 2, 11, 12, 15, 16, 17, 24, 48, 63, 64, 65};
    static const int64_t tile_ends[] = {8191, 8192, 8193, 32767, 32768, 32769};
    rng r = {2};
    for_each_side (place) {
        for (int i = 0; i < COUNT_OF(skews); i++)
            for (int j = 0; j < COUNT_OF(skews); j++)
                for (int k = 0; k < COUNT_OF(lengths); k++)
                    check_copy(&r, array_skewed(place, FERRY_U8, lengths[k], skews[i]),
                               array_skewed(place, FERRY_U8, lengths[k], skews[j]));
        for (int k = 0; k < 2 * COUNT_OF(tile_ends); k++)
            check_copy(&r, array_skewed(place, FERRY_U8, tile_ends[k / 2], k % 2),
                       array_skewed(place, FERRY_U8, tile_ends[k / 2], 0));
    }
}

/* The host moves a run of under 64 bytes in two parts that overlap, among rows or among further axes. */
Test(copy, many_short_runs_of_every_length)
{
    rng r = {7};
    for_each_side (place) {
        for (int64_t run = 1; run <= 65; run++) {
            const int64_t *shape = SHAPE(3, 5, run), pitch = run + 1;
            check_copy(&r, array_new(place, FERRY_U8, 3, shape),
                       array_strided(place, FERRY_U8, 3, shape, SHAPE(5 * pitch, pitch, 1), 0));
            check_copy(&r, array_new(place, FERRY_U8, 3, shape),
                       array_strided(place, FERRY_U8, 3, shape, SHAPE(pitch, 3 * pitch, 1), 0));
        }
    }
}

Test(copy, every_other_element_is_gathered)
{
    rng r = {8};
    for_each_side (place) {
        for (int t = 0; t < COUNT_OF(types_by_width); t++)
            check_copy(&r, array_new(place, types_by_width[t], 1, SHAPE(301)),
                       array_strided(place, types_by_width[t], 1, SHAPE(301), SHAPE(2), 0));
    }
}

Test(copy, transpositions_of_whole_and_partial_tiles)
{
    static const int64_t sides[][2] = {{7, 9},    {8, 8},    {15, 17},  {16, 16},  {16, 32},  {31, 33}, {32, 32},
                                       {63, 65},  {64, 64},  {128, 33}, {129, 70}, {2, 511},  {2, 512}, {2, 2049},
                                       {3, 3000}, {5, 1025}, {8, 513},  {17, 257}, {190, 191}};
    rng r = {3};
    for_each_side (place) {
        for (int t = 0; t < COUNT_OF(types_by_width); t++)
            for (int k = 0; k < 2 * COUNT_OF(sides); k++) {
                const int64_t rows = sides[k / 2][k % 2], columns = sides[k / 2][1 - k % 2];
                check_copy(&r, array_new(place, types_by_width[t], 2, SHAPE(rows, columns)),
                           array_strided(place, types_by_width[t], 2, SHAPE(rows, columns), SHAPE(1, rows), 0));
            }
    }
}

/* A device takes bytes in squares of four if every side, step and address allows. One at a time is spoilt here. */
Test(copy, transpositions_of_bytes_in_squares)
{
    enum { ROWS, COLUMNS, IN_STEP, OUT_STEP, IN_PITCH, OUT_PITCH, IN_PLANE, OUT_PLANE, IN_SKEW, OUT_SKEW, MEASURES };
    static const int64_t sides[][2] = {{64, 64}, {128, 128}, {132, 260}, {4, 5000}, {5000, 4}, {12, 1024}};
    rng r = {7};
    for_each_side (place)
        for (int k = 0; k < COUNT_OF(sides); k++)
            for (int spoilt = 0; spoilt <= MEASURES; spoilt++) {
                const int64_t rows = sides[k][0], columns = sides[k][1], plane = 3 * (rows + 4) * (columns + 4);
                int64_t m[MEASURES + 1] = {rows, columns, 1, 1, 3 * rows + 4, 3 * columns + 4, plane, plane, 4, 8};
                m[spoilt] += 2;
                const int64_t shape[] = {2, m[ROWS], m[COLUMNS]}, direction = k % 2 ? -1 : 1;
                const int64_t to[] = {m[OUT_PLANE], m[OUT_PITCH], m[OUT_STEP]};
                const int64_t from[] = {m[IN_PLANE], m[IN_STEP], direction * m[IN_PITCH]};
                check_copy(&r, array_strided(place, FERRY_U8, 3, shape, to, m[OUT_SKEW]),
                           array_strided(place, FERRY_U8, 3, shape, from, m[IN_SKEW]));
            }
}

Test(copy, every_order_of_three_axes_and_the_reverse_of_eight)
{
    static const int64_t shape[] = {5, 33, 35}, twos[] = {2, 3, 2, 2, 3, 2, 2, 3};
    static const int orders[][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    rng r = {4};
    for_each_side (place) {
        for (int t = 0; t < COUNT_OF(types_by_width); t++) {
            const ferry_dtype type = types_by_width[t];
            for (int k = 0; k < COUNT_OF(orders); k++) {
                int64_t stride[3];
                for (int64_t i = 0, span = 1; i < 3; span *= shape[orders[k][i++]])
                    stride[orders[k][i]] = span;
                check_copy(&r, array_new(place, type, 3, shape), array_strided(place, type, 3, shape, stride, 0));
            }
            check_copy(&r, array_new(place, type, 8, twos),
                       array_strided(place, type, 8, twos, SHAPE(1, 2, 6, 12, 24, 72, 144, 288), 0));
        }
    }
}

Test(copy, outputs_that_outgrow_the_cache)
{
    const int64_t count = STREAMED_BYTES / 16, rows = 1531, columns = count / rows + 2;
    const int64_t matrix[] = {rows, columns};
    rng r = {5};
    check_copy(&r, array_skewed(FERRY_HOST, FERRY_C128, count - 1, 1),
               array_skewed(FERRY_HOST, FERRY_C128, count - 1, 0));
    check_copy(&r, array_skewed(FERRY_HOST, FERRY_F64, 2 * count + 1, 3), array_skewed(FERRY_HOST, FERRY_F64, 1, 0));
    check_copy(&r, array_new(FERRY_HOST, FERRY_C128, 2, SHAPE(count / 17 + 1, 17)), /* rows that are read ahead */
               array_strided(FERRY_HOST, FERRY_C128, 2, SHAPE(count / 17 + 1, 17), SHAPE(18, 1), 0));
    for_each_side (place) {
        check_copy(&r, array_skewed(place, FERRY_C128, count, 1), array_skewed(place, FERRY_C128, count, 0));
        check_copy(&r, array_strided(place, FERRY_C128, 2, matrix, SHAPE(columns + 1, 1), 3),
                   array_strided(place, FERRY_C128, 2, matrix, SHAPE(1, -rows), 0));
    }
}

Test(copy, fill_takes_one_element_from_anywhere)
{
    rng r = {6};
    for (int round = 0; round < 200; round++) {
        int64_t shape[FERRY_MAX_RANK];
        const int rank = any_shape(&r, FERRY_MAX_RANK, 3000, shape), place = any_place(&r);
        const ferry_dtype type = any_type(&r);
        array out = array_random_layout(&r, place, type, rank, shape);
        array value = scrambled(&r, array_new(any_place(&r), type, round % 3, SHAPE(1, 1)));
        require_ok(ferry_fill(out.view, value.view));
        require_same_bytes(&out, &value);
        array_free(&out);
        array_free(&value);
    }
}

Test(copy, bad_arguments_are_named_and_change_nothing)
{
    static const float six[6] = {1, 2, 3, 4, 5, 6}, zeros[6];
    const ferry_view in = ferry_in_f32(six, 6);
    for_each_place (place) {
        array a = array_of(place, FERRY_F32, 6, zeros);
        const ferry_view out = a.view;
        require_failure(ferry_copy(ferry_read_only(out), in), FERRY_BAD_ARGUMENT, "ferry_copy: out is read-only");
        require_failure(ferry_copy(out, ferry_in_f32(six, 5)), FERRY_BAD_ARGUMENT,
                        "in has shape [5], which does not broadcast to out's [6]");
        require_failure(ferry_copy(out, ferry_matrix(in, 1, 6)), FERRY_BAD_ARGUMENT, "in has shape [1, 6], which");
        require_failure(ferry_copy(out, ferry_in(six, FERRY_I32, 6)), FERRY_BAD_ARGUMENT,
                        "in is i32, but needs to be f16, bf16, f32 or f64");
        require_failure(ferry_copy(ferry_strided(out, 0, 1, SHAPE(6), SHAPE(0)), in), FERRY_BAD_ARGUMENT,
                        "out may overlap itself: shape [6], strides [0]");
        require_failure(ferry_copy(ferry_strided(out, 0, 2, SHAPE(2, 3), SHAPE(2, 1)), ferry_matrix(in, 2, 3)),
                        FERRY_BAD_ARGUMENT, "out may overlap itself: shape [2, 3], strides [2, 1]");
        require_failure(ferry_copy(out, ferry_row(in, 0)), FERRY_BAD_ARGUMENT,
                        "ferry_copy: in is an invalid view: a matrix has rank 2, not 1");
        require_failure(ferry_copy(out, ferry_on_device(in, device_count())), FERRY_BAD_DEVICE, "in is on device");
        require_failure(ferry_fill(out, in), FERRY_BAD_ARGUMENT,
                        "ferry_fill: value has shape [6], but needs one element");
        require_failure(ferry_fill(out, ferry_in_f32(NULL, 0)), FERRY_BAD_ARGUMENT, "needs one element");
        require_failure(ferry_fill(out, ferry_in_c64(six, 1)), FERRY_BAD_ARGUMENT, "value is c64, but needs to be");
        require_ok(ferry_copy(ferry_on_device(ferry_out_f32(NULL, 0), place), ferry_in_f32(NULL, 0)));
        array_download(&a);
        cr_assert_arr_eq(a.host.data, zeros, sizeof zeros);
        array_free(&a);
    }
}
