/* How much a call allocates: at most in proportion to its knots, and nothing for its queries or its other arrays. */
#include "inject.h"
#include "operations.h"

#include <math.h>

enum {
    ELEMENTS = 1 << 22, /* one bit for each would exceed the allowance */
    ALLOWANCE = 256 << 10,
    BYTES_PER_KNOT = 256
};

/* Fails the test unless the call succeeds, and allocates no more than that beyond the allowance. */
#define require_within(bytes, call) (start_counting(), check_count(call, #call, bytes))

static int64_t granted_before;

static void start_counting(void)
{
    ferry_release_scratch();
    granted_before = bytes_granted();
}

static int64_t check_count(ferry_status status, const char *call, int64_t most)
{
    const int64_t bytes = bytes_granted() - granted_before;
    require_ok(status);
    require(bytes <= most + ALLOWANCE, "%s took %" PRId64 " bytes, and not at most %" PRId64, call, bytes,
            most + ALLOWANCE);
    return bytes;
}

static array crowded_knots(int place, int64_t count)
{
    const array knots = array_new(place, FERRY_F64, 1, &count);
    for (int64_t i = 0; i < count; i++)
        set_real(&knots.host, i, (floor(8.0 * (double)i / (double)count) + 1e-3 * (double)i / (double)count) / 8);
    array_upload(&knots);
    return knots;
}

Test(scratch, lookups_take_memory_for_their_knots_alone)
{
    const ferry_interp_options periodic = {.period = 0.7};
    for_each_side (place) {
        workbench b = open_bench(place, ELEMENTS);
        for (int64_t count = 16; count <= 1 << 16; count *= 64) {
            array knots = crowded_knots(place, count);
            const ferry_view xp = knots.view;
            const int64_t most = BYTES_PER_KNOT * count;
            ferry_table *table;
            require_within(most, ferry_searchsorted(b.indices, b.x, xp, FERRY_RIGHT));
            require_within(most, ferry_interp(b.out, b.x, xp, xp, NULL));
            require_within(most, ferry_interp(b.out, b.x, knots.host, knots.host, &periodic));
            require_within(most, ferry_interp_at(b.out, b.x, b.indices, xp, xp, NULL));
            cr_assert_gt(require_within(most, ferry_table_create(&table, xp, xp, NULL, place)), 16 * count,
                         "the allocations were not counted");
            require_within(0, ferry_table_eval(b.out, b.x, table));
            ferry_table_destroy(table);
            array_free(&knots);
        }
        close_bench(&b);
    }
}

Test(scratch, other_kernels_take_none_for_their_arrays)
{
    for_each_side (place) {
        workbench b = open_bench(place, ELEMENTS);
        const ferry_view ulps = ferry_on_device(ferry_out_u64(b.indices.data, ELEMENTS), place);
        const ferry_view dense = ferry_matrix(b.out, b.rows, ELEMENTS / b.rows), one = ferry_select(b.host_x, 0, 0);
        uint64_t distance;
        int64_t longest;
        require_within(0, ferry_copy(b.out, ferry_slice(b.x, 0, ELEMENTS - 1, -1, -1)));
        require_within(0, ferry_copy(dense, ferry_matrix_column_major(b.x, dense.shape[0], dense.shape[1])));
        require_within(0, ferry_fill(b.out, one));
        require_within(0, ferry_spacing(b.out, b.out));
        require_within(0, ferry_nextafter(b.out, b.x, b.out));
        require_within(0, ferry_ulp_distance(ulps, b.x, b.out));
        require_within(0, ferry_max_ulp_distance(&distance, NULL, b.x, b.out));
        require_within(0, ferry_fft_scale(b.out, b.out, 3, 0));
        require_within(0, ferry_ragged_to_dense(dense, b.x, b.splits, one, NULL));
        require_within(0, ferry_dense_to_ragged(b.x, dense, b.splits, NULL));
        require_within(0, ferry_longest_row(&longest, b.splits));
        close_bench(&b);
    }
}

Test(scratch, three_exceptions_have_bounds_of_their_own)
{
    enum { STAGING_PER_THREAD = 8 << 20 };
    require_ok(ferry_set_placement(&(ferry_placement){.max_threads = 1}));
    for_each_side (place) {
        workbench b = open_bench(place, ELEMENTS);
        const ferry_view backwards = ferry_slice(b.x, 0, ELEMENTS - 1, -1, -1);
        const ferry_view lengths = ferry_broadcast(ferry_select(b.lengths, 0, 0), 1, (int64_t[]){ELEMENTS - 1});
        require_within(ELEMENTS * (int64_t)sizeof(double), ferry_copy(b.x, backwards));
        require_within(STAGING_PER_THREAD, ferry_copy(b.host_x, backwards));
        require_within(ELEMENTS / 100, ferry_lengths_to_splits(b.indices, lengths));
        close_bench(&b);
    }
}

/* Returns how much had to be allocated for a temporary of that size. */
static int64_t cost_of_shifting(ferry_view bytes, int64_t mebibytes)
{
    const int64_t count = mebibytes << 20, before = bytes_granted();
    require_ok(ferry_copy(ferry_slice(bytes, 0, 0, count, 1), ferry_slice(bytes, 0, 16, count + 16, 1)));
    return (bytes_granted() - before) >> 20;
}

Test(scratch, a_device_keeps_256_mebibytes_for_later_calls)
{
    enum { LARGE = 200, MEDIUM = 60, SMALL = 20, BYTES = (LARGE + 1) << 20 };
    if (device_count() == 0)
        cr_skip_test("there is no device");
    void *memory;
    require_ok(ferry_alloc(&memory, BYTES, 0));
    const ferry_view bytes = ferry_on_device(ferry_out_u8(memory, BYTES), 0);
    cr_assert_eq(cost_of_shifting(bytes, LARGE), LARGE);
    cr_assert_eq(cost_of_shifting(bytes, SMALL), SMALL);
    cr_assert_eq(cost_of_shifting(bytes, LARGE), 0);
    cr_assert_eq(cost_of_shifting(bytes, MEDIUM), MEDIUM);
    cr_assert_eq(cost_of_shifting(bytes, LARGE), LARGE, "more than 256 MiB were kept");
    ferry_free(memory, 0);
}
