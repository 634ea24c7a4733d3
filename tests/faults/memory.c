/* Running out of memory, failing transfers, and long runs. */
#include "inject.h"
#include "operations.h"

#include <malloc.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>

enum {
    INDEXED = 1 << 15, /* queries enough for an index on the host, and rows enough for two teams to scan */
    STAGED = 9 << 17,  /* doubles enough to cross in several pinned pieces, and for an index on a device */
    ALL = INT32_MAX
};

/* With nothing kept for later, so that the next call makes all its requests. */
static int64_t blocks_in_use(void)
{
    ferry_release_scratch();
    return blocks_held();
}

/* The call either got round its trouble, or said so, changed nothing and works when it is tried again. */
static void check_aftermath(const operation *op, workbench *b, ferry_status status, uint64_t before, uint64_t expected)
{
    if (status != FERRY_OK) {
        require(status == FERRY_NO_MEMORY && strstr(ferry_last_error(), "no room"), "%s: status %d, %s", op->name,
                status, ferry_last_error());
        require(digest(b) == before, "%s changed something, and then failed: %s", op->name, ferry_last_error());
        require_ok(op->run(b));
    }
    require(digest(b) == expected, "%s on %d has a wrong result", op->name, b->place);
}

static uint64_t untouched(int place, int64_t size)
{
    workbench b = open_bench(place, size);
    const uint64_t hash = digest(&b);
    close_bench(&b);
    return hash;
}

/* Refuses `count` requests from the first on, then from the second on, until none is left. Returns the calls that
 * failed. */
static int refuse_in_turn(request kind, int64_t count, const operation *op, int place, int64_t size)
{
    const uint64_t before = untouched(place, size), expected = outcome(op, place, size);
    int failures = 0;
    for (int64_t granted = 0, refused = 1; refused > 0; granted++) {
        const int64_t held = blocks_in_use();
        workbench b = open_bench(place, size);
        ferry_release_scratch();
        start_refusing(kind, granted, count);
        const ferry_status status = op->run(&b);
        refused = stop_refusing();
        failures += status != FERRY_OK;
        if (kind == TRANSFER && refused > 0) {
            require(status == FERRY_BAD_DEVICE, "%s lost transfer %" PRId64 ", but has status %d", op->name, granted,
                    status);
            digest(&b); /* the output is unspecified, but everything must still work */
        } else {
            check_aftermath(op, &b, status, before, expected);
        }
        close_bench(&b);
        require(blocks_in_use() == held, "%s on %d leaks after %" PRId64 " requests", op->name, place, granted);
    }
    return failures;
}

/* The plan that binding keeps would count as a leak. It has a test of its own. */
static void stop_binding(void) { require_ok(ferry_set_placement(&(ferry_placement){.policy = FERRY_BIND_OFF})); }

Test(memory, each_allocation_may_fail)
{
    stop_binding();
    for_each_side (place) {
        int failures = 0;
        for_each_operation (op)
            failures +=
                refuse_in_turn(ALLOCATION, 1, op, place, INDEXED) + refuse_in_turn(ALLOCATION, ALL, op, place, INDEXED);
        cr_assert_gt(failures, OPERATION_COUNT, "the allocations were not diverted");
    }
}

Test(memory, staging_and_device_indexes_may_fail)
{
    stop_binding();
    omp_set_num_threads(2);
    for (int i = 0; i < SIZE_SENSITIVE && device_count() > 0; i++)
        cr_assert_gt(refuse_in_turn(ALLOCATION, ALL, &operations[i], 0, STAGED), 0);
}

Test(memory, each_transfer_may_fail)
{
    if (device_count() == 0)
        cr_skip_test("there is no device");
    stop_binding();
    int failures = 0;
    for_each_operation (op)
        failures += refuse_in_turn(TRANSFER, 1, op, 0, INDEXED);
    cr_assert_gt(failures, OPERATION_COUNT, "the transfers were not diverted");
}

#ifndef WITHOUT_HWLOC
enum { BYTES = 64 << 20 }; /* enough for two threads to bind */

static void fill_and_check(ferry_view v, uint8_t value)
{
    cpu_set_t before, after;
    const uint8_t *bytes = v.data;
    cr_assert_eq(sched_getaffinity(0, sizeof before, &before), 0);
    require_ok(ferry_fill(v, ferry_in_u8(&value, 1)));
    cr_assert(bytes[0] == value && memcmp(bytes, bytes + 1, (size_t)v.shape[0] - 1) == 0);
    cr_assert(sched_getaffinity(0, sizeof after, &after) == 0 && CPU_EQUAL(&before, &after));
}

Test(memory, only_large_calls_load_the_topology_and_they_can_do_without)
{
    if (omp_get_proc_bind() != omp_proc_bind_false)
        cr_skip_test("OpenMP binds its threads");
    require_ok(ferry_set_placement(&(ferry_placement){.policy = FERRY_BIND_SPREAD, .max_threads = 2}));
    start_refusing(TOPOLOGY, 0, ALL);
    for_each_operation (op)
        outcome(op, FERRY_HOST, 1 << 10);
    cr_assert_eq(stop_refusing(), 0);

    const ferry_view v = ferry_out_u8(malloc(BYTES), BYTES);
    start_refusing(TOPOLOGY, 0, ALL);
    fill_and_check(v, 1);
    fill_and_check(v, 2);
    cr_assert_eq(stop_refusing(), 1);
    cr_assert(strstr(ferry_why_no_binding(), "could not read the topology"));
    free(v.data);
}

Test(memory, a_call_that_cannot_bind_still_computes)
{
    const ferry_placement policies[] = {{FERRY_BIND_SPREAD, 2, 0, 0}, {FERRY_BIND_COMPACT, 2, 0, 0}};
    const ferry_view v = ferry_out_u8(malloc(BYTES), BYTES);
    require_ok(ferry_set_placement(&policies[0]));
    if (ferry_why_no_binding())
        cr_skip_test("%s", ferry_why_no_binding());
    const int64_t held = blocks_held();

    start_refusing(BIND, 0, ALL);
    fill_and_check(v, 255);
    cr_assert_gt(stop_refusing(), 0);

    int64_t granted = 0;
    for (int64_t refused = 1; refused > 0; granted++) {
        require_ok(ferry_set_placement(&policies[(granted + 1) % 2])); /* so that it must plan again */
        start_refusing(ALLOCATION, granted, 1);
        fill_and_check(v, (uint8_t)granted);
        refused = stop_refusing();
        cr_assert_null(ferry_why_no_binding());
        cr_assert_eq(blocks_held(), held);
    }
    cr_assert_gt(granted, 3);
    free(v.data);
}
#endif

static void run_rounds(workbench *b, int64_t rounds)
{
    for (int64_t round = 0; round < rounds; round++) {
        for_each_operation (op)
            require(op->run(b) == FERRY_OK, "%s: %s", op->name, ferry_last_error());
        require_ok(ferry_buffer_resize(b->buffer, b->size));
    }
}

static size_t heap_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* The heap includes what the OpenMP runtime holds. Its slack is less than the smallest block for each round. */
Test(memory, a_long_run_does_not_grow)
{
    for_each_side (place) {
        const int64_t rounds = (place == FERRY_HOST ? 1000000 : 10000) / OPERATION_COUNT + 1;
        workbench b = open_bench(place, 16);
        run_rounds(&b, 20);
        const int64_t blocks = blocks_held();
        const size_t heap = heap_in_use();
        run_rounds(&b, rounds);
        cr_assert_eq(blocks_held(), blocks);
        cr_assert_leq(heap_in_use(), heap + 16 * (size_t)rounds, "the heap grew by %zu bytes", heap_in_use() - heap);
        close_bench(&b);
    }
}

/* It takes all of device 0, so it runs only when asked for. */
Test(memory, a_full_device)
{
    enum { MOST_BLOCKS = 1 << 16 };
    static void *blocks[MOST_BLOCKS];
    if (!getenv("FERRY_TEST_FULL_DEVICE") || device_count() == 0)
        cr_skip_test("set FERRY_TEST_FULL_DEVICE=1 to fill a GPU");
    const uint64_t before = untouched(0, STAGED);
    int failures = 0;
    for_each_operation (op) {
        const uint64_t expected = outcome(op, 0, STAGED);
        workbench b = open_bench(0, STAGED);
        int count = 0;
        for (size_t bytes = (size_t)1 << 38; bytes >= 1 << 16; bytes /= 2)
            while (count < MOST_BLOCKS && ferry_alloc(&blocks[count], bytes, 0) == FERRY_OK)
                count++;
        const ferry_status status = op->run(&b);
        failures += status != FERRY_OK;
        while (count > 0)
            ferry_free(blocks[--count], 0);
        check_aftermath(op, &b, status, before, expected);
        close_bench(&b);
    }
    cr_assert_gt(failures, 0, "the device was not full");
}
