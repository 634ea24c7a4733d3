/* Making views, and views of views. Element i of the base holds i, so a view's elements say where they lie. */
#include "support/elements.h"

#include <omp.h>

enum { BASE_SIZE = 720 };

static ferry_view numbers(int64_t count)
{
    static int32_t memory[BASE_SIZE];
    for (int i = 0; i < BASE_SIZE; i++)
        memory[i] = i;
    return ferry_out_i32(memory, count);
}

/* The view has that shape, and its row-major elements follow. */
#define require_shows(view, shape, ...)                                                                 \
    require(shows(view, (int)COUNT_OF(shape), shape, SHAPE(__VA_ARGS__), COUNT_OF(SHAPE(__VA_ARGS__))), \
            "the view is %s", layout_of((ferry_view[]){view}).text)

static int shows(ferry_view v, int rank, const int64_t *shape, const int64_t *expected, int64_t count)
{
    int same = ferry_size(v) == count && v.rank == rank && memcmp(v.shape, shape, sizeof *shape * (size_t)rank) == 0;
    for (int64_t i = 0; same && i < count; i++)
        same = get_real(&v, i) == (double)expected[i];
    return same;
}

#define require_invalid(view, cause) require_failure(ferry_view_status(view), FERRY_BAD_ARGUMENT, cause)

Test(view, matrices_and_their_parts)
{
    const ferry_view six = numbers(6), m = ferry_matrix(numbers(12), 3, 4);
    require_shows(ferry_matrix(six, 2, 3), SHAPE(2, 3), 0, 1, 2, 3, 4, 5);
    require_shows(ferry_matrix_column_major(six, 2, 3), SHAPE(2, 3), 0, 2, 4, 1, 3, 5);
    require_shows(ferry_matrix_pitched(numbers(8), 2, 3, 5), SHAPE(2, 3), 0, 1, 2, 5, 6, 7);
    require_shows(ferry_strided(six, 4, 2, SHAPE(3, 2), SHAPE(-2, 1)), SHAPE(3, 2), 4, 5, 2, 3, 0, 1);
    require_shows(ferry_row(m, 2), SHAPE(4), 8, 9, 10, 11);
    require_shows(ferry_column(m, 1), SHAPE(3), 1, 5, 9);
    require_shows(ferry_block(m, 1, 2, 2, 2), SHAPE(2, 2), 6, 7, 10, 11);
    require_shows(ferry_transpose(ferry_matrix(six, 2, 3)), SHAPE(3, 2), 0, 3, 1, 4, 2, 5);
    require_shows(ferry_permute(ferry_reshape(six, 3, SHAPE(1, 2, 3)), (int[]){2, 0, 1}), SHAPE(3, 1, 2), 0, 3, 1, 4, 2,
                  5);
    require_shows(ferry_broadcast(ferry_matrix(numbers(2), 2, 1), 3, SHAPE(2, 2, 2)), SHAPE(2, 2, 2), 0, 0, 1, 1, 0, 0,
                  1, 1);
    require_shows(ferry_slice(six, 0, 5, -1, INT64_MIN), SHAPE(1), 5);
    require_shows(ferry_slice(six, 0, 1, 6, INT64_MAX), SHAPE(1), 1);
    cr_assert_eq(ferry_size(ferry_block(m, 3, 4, 0, 0)), 0);

    static const double parts[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const ferry_view z = ferry_transpose(ferry_matrix(ferry_in_c128(parts, 4), 2, 2));
    require_shows(ferry_real(z), SHAPE(2, 2), 0, 4, 2, 6);
    require_shows(ferry_imag(z), SHAPE(2, 2), 1, 5, 3, 7);
    require_shows(ferry_imag(ferry_in_c64((const float[]){0, 1, 2, 3}, 2)), SHAPE(2), 1, 3);
}

Test(view, every_slice_of_a_short_vector)
{
    for (int64_t n = 0; n <= 5; n++)
        for (int64_t k = 0; k < INT64_C(10) * 10 * 15; k++) {
            const int64_t start = k % 10 - 2, stop = k / 10 % 10 - 2, step = k / 100 - 7, low = step < 0 ? -1 : 0;
            const ferry_view v = ferry_slice(numbers(n), 0, start, stop, step);
            const int is_sound = step != 0 && start >= low && stop >= low && start <= n + low && stop <= n + low;
            int64_t expected[8], count = 0;
            for (int64_t i = start; is_sound && (step > 0 ? i < stop : i > stop); i += step)
                expected[count++] = i;
            require(is_sound ? shows(v, 1, &count, expected, count) : v.fault != NULL,
                    "%" PRId64 ":%" PRId64 ":%" PRId64 " of %" PRId64, start, stop, step, n);
        }
}

static int factorise(rng *r, int64_t count, int64_t *shape)
{
    const int rank = 1 + (int)random_below(r, 5);
    for (int axis = 0; axis < rank; axis++)
        shape[axis] = 1;
    for (int64_t factor = 2; count > 1; factor++)
        for (; count % factor == 0; count /= factor)
            shape[random_below(r, rank)] *= factor;
    return rank;
}

/* The only strides that could give a shape are the distances from element 0 to its neighbours. */
static int strides_can_express(const int64_t *elements, int64_t count, int rank, const int64_t *shape)
{
    for (int64_t i = 0; i < count; i++) {
        int64_t predicted = elements[0];
        for (int64_t axis = rank - 1, span = 1; axis >= 0; span *= shape[axis--])
            predicted += shape[axis] > 1 ? i / span % shape[axis] * (elements[span] - elements[0]) : 0;
        if (predicted != elements[i])
            return 0;
    }
    return 1;
}

static ferry_view any_part_of(rng *r, ferry_view v)
{
    const int axis = (int)random_below(r, v.rank);
    const int64_t n = v.shape[axis], choice = random_below(r, 5);
    if (choice == 0 && v.rank > 1)
        return ferry_select(v, axis, random_below(r, n));
    if (choice == 1)
        return ferry_slice(v, axis, n - 1, -1, -1 - random_below(r, 2));
    return choice == 2 ? ferry_transpose(v) : ferry_slice(v, axis, random_below(r, n), n, 1 + random_below(r, 2));
}

Test(view, reshaping_succeeds_just_when_strides_can_express_it)
{
    rng r = {1};
    int refusals = 0;
    for (int round = 0; round < 5000; round++) {
        int64_t shape[FERRY_MAX_RANK], elements[BASE_SIZE] = {0};
        ferry_view v = ferry_reshape(numbers(BASE_SIZE), factorise(&r, BASE_SIZE, shape), shape);
        for (int steps = round % 4; steps > 0; steps--)
            v = any_part_of(&r, v);
        const int64_t count = ferry_size(v);
        int is_contiguous = 1;
        for (int64_t i = 0; i < count; i++) {
            elements[i] = (int64_t)get_bits(&v, i);
            is_contiguous &= elements[i] == elements[0] + i;
        }
        require(ferry_is_contiguous(v) == is_contiguous, "wrong about %s", layout_of(&v).text);

        const int rank = factorise(&r, count, shape);
        const ferry_view reshaped = ferry_reshape(v, rank, shape);
        if (strides_can_express(elements, count, rank, shape)) {
            require(shows(reshaped, rank, shape, elements, count), "%s became %s", layout_of(&v).text,
                    layout_of(&reshaped).text);
        } else {
            require_invalid(reshaped, "no strides give that shape: the view has a gap after its axis");
            refusals++;
        }
    }
    cr_assert(refusals > 500 && refusals < 4500);
}

Test(view, queries_and_what_a_part_inherits)
{
    const ferry_view m = ferry_matrix(numbers(6), 2, 3), scalar = ferry_select(ferry_row(m, 1), 0, 2);
    cr_assert(ferry_size(m) == 6 && ferry_device_of(m) == FERRY_HOST);
    cr_assert(scalar.rank == 0 && ferry_size(scalar) == 1 && ferry_is_contiguous(scalar) && get_bits(&scalar, 0) == 5);
    cr_assert(ferry_size(ferry_row(m, 2)) == -1 && !ferry_is_contiguous(ferry_row(m, 2)));
    cr_assert(ferry_is_contiguous(ferry_transpose(ferry_matrix(ferry_in_f32(NULL, 0), 0, 3))));
    cr_assert(ferry_column(m, 0).writable && !ferry_column(ferry_read_only(m), 0).writable);
    cr_assert_not(ferry_broadcast(m, 2, m.shape).writable);
    cr_assert_eq(ferry_device_of(ferry_column(ferry_on_device(m, 3), 0)), 3);

    const ferry_view vast = ferry_broadcast(scalar, 2, SHAPE(INT64_C(1) << 33, 1 << 20));
    cr_assert_eq(ferry_size(ferry_slice(vast, 0, 1, INT64_C(1) << 33, 2)), INT64_C(1) << 52);
}

#define TYPED(suffix, type, bytes) {ferry_in_##suffix(NULL, 0), ferry_out_##suffix(NULL, 0), type, bytes}

Test(view, each_type_has_its_constructors_and_its_size)
{
    const struct {
        ferry_view in, out;
        ferry_dtype type;
        size_t bytes;
    } cases[] = {TYPED(f16, FERRY_F16, 2), TYPED(bf16, FERRY_BF16, 2), TYPED(f32, FERRY_F32, 4),
                 TYPED(f64, FERRY_F64, 8), TYPED(c64, FERRY_C64, 8),   TYPED(c128, FERRY_C128, 16),
                 TYPED(i8, FERRY_I8, 1),   TYPED(i16, FERRY_I16, 2),   TYPED(i32, FERRY_I32, 4),
                 TYPED(i64, FERRY_I64, 8), TYPED(u8, FERRY_U8, 1),     TYPED(u16, FERRY_U16, 2),
                 TYPED(u32, FERRY_U32, 4), TYPED(u64, FERRY_U64, 8)};
    for (int k = 0; k < COUNT_OF(cases); k++)
        require(cases[k].in.type == cases[k].type && cases[k].out.type == cases[k].type && !cases[k].in.writable &&
                    cases[k].out.writable && ferry_dtype_size(cases[k].type) == cases[k].bytes,
                "type %d is wrong", cases[k].type);
    cr_assert_eq(ferry_dtype_size((ferry_dtype)COUNT_OF(cases)), 0);
}

Test(view, bad_arguments_give_invalid_views_that_keep_their_cause)
{
    const ferry_view six = numbers(6), m = ferry_matrix(six, 2, 3);
    const int64_t nine[FERRY_MAX_RANK + 1] = {6, 1, 1, 1, 1, 1, 1, 1, 1}, huge = INT64_C(1) << 32;
    require_invalid(ferry_in_i32(NULL, 2),
                    "ferry_view_status: v is an invalid view: its pointer is NULL, but it has 2");
    require_invalid(ferry_in_i32(six.data, -1), "the extent of axis 0 is negative: -1");
    require_invalid(ferry_in_i32(six.data, INT64_MAX), "is too large");
    require_invalid(ferry_in(six.data, (ferry_dtype)99, 1), "99 is not an element type");
    require_invalid(ferry_in((char *)six.data + 2, FERRY_C64, 1), "its pointer is not aligned to 4 bytes");
    require_invalid(ferry_matrix(six, 2, 4), "a shape of 8 elements does not suit a view of 6");
    require_invalid(ferry_matrix(six, -2, -3), "is negative: -2");
    require_invalid(ferry_matrix(numbers(0), huge, huge), "is too large");
    require_invalid(ferry_matrix_pitched(six, 2, 3, 2), "a pitch of 2 is less than 3 columns");
    require_invalid(ferry_matrix_pitched(six, 2, 3, 4), "the layout reaches from element 0 to 6, but its base has 6");
    require_invalid(ferry_strided(six, 1, 1, SHAPE(3), SHAPE(-1)), "reaches from element -1 to 1");
    require_invalid(ferry_strided(six, INT64_MAX, 0, NULL, NULL), "is outside a base of 6 elements");
    require_invalid(ferry_strided(six, 0, 1, SHAPE(2), SHAPE(INT64_MIN)), "is too large");
    require_invalid(ferry_strided(ferry_column(m, 0), 0, 0, NULL, NULL), "the base is not contiguous");
    require_invalid(ferry_strided(six, 0, 1, NULL, SHAPE(1)), "its shape is NULL");
    require_invalid(ferry_strided(six, 0, 1, SHAPE(1), NULL), "its strides are NULL");
    require_invalid(ferry_reshape(six, 9, nine), "rank 9 is not from 0 to 8");
    require_invalid(ferry_reshape(six, -1, nine), "rank -1 is not from 0 to 8");
    require_invalid(ferry_row(m, -1), "index -1 is outside axis 0, of extent 2");
    require_invalid(ferry_column(m, 3), "index 3 is outside axis 1, of extent 3");
    require_invalid(ferry_column(six, 0), "a matrix has rank 2, not 1");
    require_invalid(ferry_block(m, 1, 0, 2, 1), "2 indices from 1 on leave an axis of extent 2");
    require_invalid(ferry_block(m, 0, INT64_MAX, 1, INT64_MAX), "leave an axis of extent 3");
    require_invalid(ferry_select(m, 2, 0), "a view of rank 2 has no axis 2");
    require_invalid(ferry_slice(m, -1, 0, 1, 1), "a view of rank 2 has no axis -1");
    require_invalid(ferry_slice(m, 0, 0, 1, 0), "the step is 0");
    require_invalid(ferry_slice(m, 1, 0, 4, 1), "the slice from 0 to 4 leaves an axis of extent 3");
    require_invalid(ferry_permute(m, (int[]){1, 1}), "axis 1 is named twice");
    require_invalid(ferry_permute(m, (int[]){0, 2}), "has no axis 2");
    require_invalid(ferry_permute(m, NULL), "axes is NULL");
    require_invalid(ferry_broadcast(m, 1, SHAPE(3)), "rank 2 does not broadcast to rank 1");
    require_invalid(ferry_broadcast(m, 2, SHAPE(4, 3)), "axis 0, of extent 2, does not broadcast to 4");
    require_invalid(ferry_real(m), "only a complex view has real and imaginary parts");
    require_failure(ferry_view_status(ferry_on_device(m, device_count())), FERRY_BAD_DEVICE, "v is on device");

    const ferry_view bad = ferry_row(m, 7);
    const ferry_view heirs[] = {
        ferry_on_device(bad, 0),
        ferry_mapped(bad, 0),
        ferry_read_only(bad),
        ferry_matrix(bad, 1, 1),
        ferry_matrix_column_major(bad, 1, 1),
        ferry_matrix_pitched(bad, 1, 1, 0),
        ferry_strided(bad, 0, 0, NULL, NULL),
        ferry_row(bad, 0),
        ferry_block(bad, 0, 0, 1, 1),
        ferry_slice(bad, 0, 0, 1, 1),
        ferry_transpose(bad),
        ferry_permute(bad, NULL),
        ferry_broadcast(bad, 1, nine),
        ferry_imag(bad),
    };
    for (int k = 0; k < COUNT_OF(heirs); k++)
        require_invalid(heirs[k], "index 7 is outside axis 0, of extent 2");
}

Test(view, mapping_to_the_host_or_to_no_device)
{
    const ferry_view six = numbers(6);
    require_shows(ferry_mapped(six, FERRY_HOST), SHAPE(6), 0, 1, 2, 3, 4, 5);
    require_failure(ferry_view_status(ferry_mapped(six, device_count())), FERRY_BAD_DEVICE, "does not exist");
    require_invalid(ferry_mapped(ferry_on_device(six, 0), 0), "ferry_mapped: the view is on device 0 already");
}

#ifdef EXPECT_DEVICES
/* Associating a pointer makes the same entry in the runtime's table as a map clause, and needs no offload compiler. */
Test(view, a_mapped_view_needs_one_mapping_for_all_of_it)
{
    static const int32_t far_values[] = {20, 21, 22, 23, 24, 25, 26, 27};
    const ferry_view all = numbers(12), middle = ferry_slice(all, 0, 2, 6, 1);
    const int32_t *memory = all.data;
    for_each_device (device) {
        array far = array_of(device, FERRY_I32, 8, far_values);
        require_invalid(ferry_mapped(middle, device), "ferry_mapped: its 16 bytes are not all mapped to device");
        cr_assert_eq(omp_target_associate_ptr(memory + 2, far.view.data, 16, 16, device), 0);
        cr_assert_eq(omp_target_associate_ptr(memory + 6, far.view.data, 16, 0, device), 0);

        int32_t seen[2];
        const ferry_view backwards = ferry_mapped(ferry_slice(all, 0, 5, 1, -2), device);
        require_ok(ferry_copy(ferry_out_i32(seen, 2), backwards));
        cr_assert(ferry_device_of(backwards) == device && seen[0] == 27 && seen[1] == 25);
        require_ok(ferry_view_status(ferry_mapped(middle, device)));
        require_ok(ferry_view_status(ferry_mapped(numbers(0), device)));
        require_invalid(ferry_mapped(ferry_slice(all, 0, 1, 4, 1), device), "are not all mapped");
        require_invalid(ferry_mapped(ferry_slice(all, 0, 7, 11, 1), device), "are not all mapped");
        require_invalid(ferry_mapped(ferry_slice(all, 0, 2, 10, 1), device), "are not all mapped");

        cr_assert_eq(omp_target_disassociate_ptr(memory + 2, device), 0);
        cr_assert_eq(omp_target_disassociate_ptr(memory + 6, device), 0);
        array_free(&far);
    }
}
#endif

Test(view, an_empty_view_may_have_the_largest_strides)
{
    double z[2];
    int64_t shape[FERRY_MAX_RANK] = {0}, stride[FERRY_MAX_RANK];
    for (int axis = 0; axis < FERRY_MAX_RANK; axis++)
        stride[axis] = -(INT64_C(1) << 56);
    const ferry_view empty = ferry_strided(ferry_out_c128(z, 1), 0, FERRY_MAX_RANK, shape, stride);
    require_ok(ferry_copy(empty, empty));
    require_ok(ferry_fft_scale(empty, empty, 2, 0));
}
