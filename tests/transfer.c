/* Copies from one place to another. */
#include "support/elements.h"

/* A transfer goes in pieces of this size, and through pinned memory once there are two. */
enum { PIECE_BYTES = 4 << 20 };

Test(transfer, any_layout_goes_between_any_two_places)
{
    rng r = {1};
    const int rounds = 600 / ((device_count() + 1) * (device_count() + 1)) + 1;
    for_each_place (from) {
        for_each_place (to) {
            for (int round = 0; round < rounds; round++) {
                int64_t shape[FERRY_MAX_RANK];
                const int rank = any_shape(&r, FERRY_MAX_RANK, 4000, shape);
                const ferry_dtype type = any_type(&r);
                const array out = array_random_layout(&r, to, type, rank, shape);
                for (int axis = 0; round % 3 == 0 && axis < rank; axis++)
                    shape[axis] = random_below(&r, 2) ? shape[axis] : 1;
                check_copy(&r, out, array_random_layout(&r, from, type, rank, shape));
            }
        }
    }
}

/* The arrays' own uploads and downloads are transfers too, and an error that one makes, the other could undo. Here the
 * device moves the data in between, so that no piece comes back the way that it went. */
Test(transfer, runs_of_one_piece_and_of_several)
{
    static const int64_t sizes[] = {PIECE_BYTES, PIECE_BYTES + 8, 2 * PIECE_BYTES, 13 * PIECE_BYTES + 24};
    const int device = ferry_default_device();
    for (int k = 0; k < COUNT_OF(sizes); k++) {
        const int64_t count = sizes[k] / 8;
        void *near, *far;
        require_ok(ferry_alloc(&near, (size_t)sizes[k], FERRY_HOST));
        require_ok(ferry_alloc(&far, 2 * (size_t)sizes[k], device));
        const ferry_view halves = ferry_matrix(ferry_on_device(ferry_out_i64(far, 2 * count), device), 2, count);
        int64_t *numbers = near;
        for (int64_t i = 0; i < count; i++)
            numbers[i] = i;
        require_ok(ferry_copy(ferry_row(halves, 0), ferry_in_i64(numbers, count)));
        require_ok(ferry_copy(ferry_row(halves, 1), ferry_slice(ferry_row(halves, 0), 0, count - 1, -1, -1)));
        require_ok(ferry_copy(ferry_out_i64(numbers, count), ferry_row(halves, 1)));
        for (int64_t i = 0; i < count; i++)
            require(numbers[i] == count - 1 - i, "element %" PRId64 " of %" PRId64 " is %" PRId64, i, count,
                    numbers[i]);
        ferry_free(near, FERRY_HOST);
        ferry_free(far, device);
    }
}

Test(transfer, large_layouts_are_cut_into_pieces)
{
    enum { PIECE = PIECE_BYTES / 16 };
    static const struct {
        int64_t shape[3], out_stride[3], in_stride[3];
    } cases[] = {
        {{1, 601, 499}, {0, 499, 1}, {0, 1, 601}},             /* transposed */
        {{1, 601, 499}, {0, 512, 1}, {0, -500, 1}},            /* pitched, and upside down */
        {{1, 2, PIECE + 3}, {0, 1, 2}, {0, PIECE + 3, 1}},     /* one end's rows are longer than a piece */
        {{2, 300, 901}, {300 * 901, 901, 1}, {1, 2 * 901, 2}}, /* a cut across the middle axis */
        {{1, 2, PIECE + 3}, {0, PIECE + 3, 1}, {0, 0, 1}},     /* broadcast */
    };
    const int first = ferry_default_device(), last = device_count() - 1;
    const int routes[][2] = {{FERRY_HOST, first}, {first, FERRY_HOST}, {first, last}};
    rng r = {2};
    for (int route = 0; route < (last > 0 ? 3 : last + 2); route++)
        for (int k = 0; k < COUNT_OF(cases); k++)
            check_copy(&r, array_strided(routes[route][1], FERRY_C128, 3, cases[k].shape, cases[k].out_stride, 1),
                       array_strided(routes[route][0], FERRY_C128, 3, cases[k].shape, cases[k].in_stride, 0));
}

Test(transfer, a_large_transfer_converts_on_the_way)
{
    const int64_t count = PIECE_BYTES / 2 + 5;
    array doubles = array_new(FERRY_HOST, FERRY_F64, 1, &count);
    array floats = array_new(ferry_default_device(), FERRY_F32, 1, &count);
    double *x = doubles.host.data;
    for (int64_t i = 0; i < count; i++)
        x[i] = (double)i / 3;
    require_ok(ferry_copy(floats.view, doubles.host));
    require_ok(ferry_copy(doubles.host, floats.view));
    array_download(&floats);
    for (int64_t i = 0; i < count; i++) {
        const float expected = (float)((double)i / 3);
        require(x[i] == expected && FERRY_AT1(float, floats.host, i) == expected, "element %" PRId64 " is wrong", i);
    }
    array_free(&doubles);
    array_free(&floats);
}
