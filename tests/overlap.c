/* Outputs that overlap inputs: the result is as if the inputs had been read first. */
#include "support/elements.h"

enum { ARENA_BYTES = 1 << 13 };

/* The arguments of a call are all views into the host's twin of one arena. */
static array arena_new(rng *r, int place) { return scrambled(r, array_new(place, FERRY_U8, 1, SHAPE(ARENA_BYTES))); }

/* A random layout near the arena's start. */
static ferry_view somewhere_in(rng *r, const array *arena, ferry_dtype type, int rank, const int64_t *shape)
{
    const ferry_view base = ferry_out(arena->host.data, type, ARENA_BYTES / ferry_width(type));
    for (;;) {
        array model = array_random_layout(r, FERRY_HOST, type, rank, shape);
        const int64_t origin = ((char *)model.host.data - (char *)model.host_whole.data) / ferry_width(type);
        const ferry_view v = ferry_strided(base, origin + random_below(r, 8), rank, shape, model.host.stride);
        array_free(&model);
        if (!v.fault)
            return v;
    }
}

static array clone_of(const array *arena)
{
    return array_of(arena->view.device, FERRY_U8, ARENA_BYTES, arena->host.data);
}

static ferry_view in_clone(const array *clone, const array *arena, ferry_view v)
{
    v.data = (char *)clone->host.data + ((char *)v.data - (char *)arena->host.data);
    return in_place_of(clone, v);
}

typedef ferry_status kernel(ferry_view out, ferry_view a, ferry_view b);

/* Compares a call within the arena with one from a clone into another, which the other suites vouch for. */
static void check_overlap(array arena, kernel *run, ferry_view out, ferry_view a, ferry_view b)
{
    array inputs = clone_of(&arena), expected = clone_of(&arena);
    array_upload(&arena);
    const ferry_status status =
        run(in_clone(&expected, &arena, out), in_clone(&inputs, &arena, a), in_clone(&inputs, &arena, b));
    require(status == FERRY_OK || status == FERRY_TRUNCATED, "%s", ferry_last_error());
    require(run(in_place_of(&arena, out), in_place_of(&arena, a), in_place_of(&arena, b)) == status, "%s",
            ferry_last_error());
    require_same_bytes(&arena, &expected);
    array_free(&arena);
    array_free(&inputs);
    array_free(&expected);
}

static ferry_status copy(ferry_view out, ferry_view a, ferry_view b) { return (void)b, ferry_copy(out, a); }
static ferry_status spacing(ferry_view out, ferry_view a, ferry_view b) { return (void)b, ferry_spacing(out, a); }

static ferry_status scale(ferry_view out, ferry_view a, ferry_view b)
{
    return (void)b, ferry_fft_scale(out, a, 3, FERRY_CONJUGATE);
}

static ferry_status scan(ferry_view splits, ferry_view lengths, ferry_view b)
{
    return (void)b, ferry_lengths_to_splits(splits, lengths);
}

static ferry_status pad(ferry_view out, ferry_view values, ferry_view splits)
{
    return ferry_ragged_to_dense(out, values, splits, ferry_select(values, 0, 0), NULL);
}

static ferry_status unpad(ferry_view values, ferry_view dense, ferry_view splits)
{
    return ferry_dense_to_ragged(values, dense, splits, NULL);
}

Test(overlap, random_layouts_in_one_arena)
{
    static const struct {
        kernel *run;
        ferry_dtype out, in;
    } calls[] = {
        {copy, FERRY_U8, FERRY_U8},     {copy, FERRY_F32, FERRY_F32},
        {copy, FERRY_C128, FERRY_C128}, {copy, FERRY_F64, FERRY_F32},
        {copy, FERRY_F16, FERRY_F64},   {copy, FERRY_BF16, FERRY_F16},
        {copy, FERRY_I64, FERRY_I32},   {spacing, FERRY_F32, FERRY_F32},
        {scale, FERRY_C64, FERRY_C64},  {ferry_nextafter, FERRY_F16, FERRY_F16},
        {scale, FERRY_F32, FERRY_C64},  {ferry_ulp_distance, FERRY_U64, FERRY_F64},
    };
    rng r = {1};
    for (int round = 0; round < 1200; round++) {
        int64_t shape[FERRY_MAX_RANK];
        const int rank = any_shape(&r, 4, 100, shape), k = round % (int)COUNT_OF(calls);
        const array arena = arena_new(&r, any_place(&r));
        ferry_view out = somewhere_in(&r, &arena, calls[k].out, rank, shape);
        const ferry_view a = somewhere_in(&r, &arena, calls[k].in, rank, shape);
        /* Often the same steps, from the same element or a near one: in place, shifted, or interleaved. */
        if (ferry_width(out.type) <= ferry_width(a.type) && random_below(&r, 2)) {
            out = a;
            out.type = calls[k].out;
            out.data = (char *)a.data - random_below(&r, 3) * ferry_width(out.type);
        }
        check_overlap(arena, calls[k].run, out, a, somewhere_in(&r, &arena, calls[k].in, rank, shape));
    }
}

Test(overlap, parts_of_one_matrix_are_copied_as_if_read_first)
{
    enum { N = 6 };
    int32_t numbers[N * N];
    for (int i = 0; i < N * N; i++)
        numbers[i] = i;
    for_each_place (place) {
        array a = array_of(place, FERRY_I32, COUNT_OF(numbers), numbers);
        const ferry_view m = ferry_matrix(a.host, N, N);
        const ferry_view pairs[][2] = {
            {m, m},
            {m, ferry_transpose(m)},
            {m, ferry_slice(m, 1, N - 1, -1, -1)},
            {m, ferry_broadcast(ferry_column(m, 2), 2, m.shape)},
            {ferry_column(m, 0), ferry_column(m, 1)},
            {ferry_column(m, 4), ferry_row(m, 1)},
            {ferry_block(m, 1, 1, 5, 5), ferry_block(m, 0, 0, 5, 5)},
            {ferry_block(m, 0, 0, 5, 5), ferry_block(m, 1, 1, 5, 5)},
            {ferry_block(m, 0, 3, 6, 3), ferry_block(m, 0, 0, 6, 3)},
            {ferry_block(m, 1, 2, 5, 3), ferry_block(m, 0, 0, 5, 3)},
        };
        for (int k = 0; k < COUNT_OF(pairs); k++) {
            int32_t expected[N * N];
            memcpy(a.host.data, numbers, sizeof numbers);
            memcpy(expected, numbers, sizeof numbers);
            array_upload(&a);
            for (int64_t i = 0; i < ferry_size(pairs[k][0]); i++)
                expected[get_bits(&pairs[k][0], i)] = (int32_t)get_bits(&pairs[k][1], i);
            require_ok(ferry_copy(in_place_of(&a, pairs[k][0]), in_place_of(&a, pairs[k][1])));
            array_download(&a);
            require(memcmp(a.host.data, expected, sizeof expected) == 0, "pair %d is wrong on %d", k, place);
        }
        array_free(&a);
    }
}

Test(overlap, ragged_arrays_and_scans)
{
    enum { ROWS = 9, WIDTH = 4, COUNT = 50 };
    rng r = {2};
    for (int round = 0; round < 150; round++) {
        const array arena = arena_new(&r, any_place(&r));
        const ferry_view dense = somewhere_in(&r, &arena, FERRY_I32, 2, SHAPE(ROWS, WIDTH));
        const ferry_view values = somewhere_in(&r, &arena, FERRY_I32, 1, SHAPE(COUNT));
        const ferry_view splits = somewhere_in(&r, &arena, FERRY_I32, 1, SHAPE(ROWS + 1));
        for (int64_t row = 0, total = 0; row <= ROWS; row++, total += random_below(&r, WIDTH + 2))
            set_bits(&splits, row, (uint64_t)total);
        if (round % 3 == 0)
            check_overlap(arena, pad, dense, values, splits);
        else if (round % 3 == 1)
            check_overlap(arena, unpad, values, dense, splits);
        else
            check_overlap(arena, scan, ferry_slice(values, 0, 0, ROWS + 2, 1), splits, splits);
    }
}

Test(overlap, bad_data_leaves_an_overlapped_input_intact)
{
    static const int64_t numbers[] = {0, 2, 1, -4, INT64_MAX};
    for_each_place (place) {
        array a = array_of(place, FERRY_I64, 5, numbers);
        const ferry_view four = ferry_slice(a.view, 0, 0, 4, 1), three = ferry_slice(a.view, 0, 0, 3, 1);
        const ferry_view narrow = ferry_on_device(ferry_out_i32(a.view.data, 5), place);
        require_failure(ferry_copy(narrow, a.view), FERRY_BAD_DATA, "in[4] = 9223372036854775807");
        require_failure(ferry_lengths_to_splits(a.view, four), FERRY_BAD_DATA, "lengths[3] = -4 is negative");
        require_failure(pad(ferry_matrix(four, 2, 2), a.view, three), FERRY_BAD_DATA, "splits[1] = 2, splits[2] = 1");
        require_failure(unpad(a.view, ferry_matrix(four, 2, 2), three), FERRY_BAD_DATA, "row 1 ends before it begins");
        array_download(&a);
        cr_assert_arr_eq(a.host.data, numbers, sizeof numbers);
        array_free(&a);
    }
}
