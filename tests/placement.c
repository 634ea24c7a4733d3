/* Placement on this machine, as the kernel reports it. Each test is a process of its own, so settings do not carry. */
#include "support/support.h"

#include "../src/host/threads.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef WITHOUT_HWLOC
#define CAN_BIND 0
#else
#define CAN_BIND 1
#endif

enum { MOST_THREADS = CPU_SETSIZE + 1, ITEMS = 100003 };
#define LARGE 1e6 /* nanoseconds for each item */

static cpu_set_t own_mask(void)
{
    cpu_set_t mask;
    require(sched_getaffinity(0, sizeof mask, &mask) == 0, "sched_getaffinity failed");
    return mask;
}

/* What the threads of one call saw while they worked. */
typedef struct sighting {
    int threads;
    cpu_set_t mask[MOST_THREADS];
    int64_t begin[MOST_THREADS], end[MOST_THREADS];
} sighting;

static void look(void *context, int64_t begin, int64_t end)
{
    sighting *seen = context;
    const int me = omp_get_thread_num();
    seen->mask[me] = own_mask();
    seen->begin[me] = begin;
    seen->end[me] = end;
    if (me == 0)
        seen->threads = omp_get_num_threads();
}

static void look_from_team(sighting *seen, int threads)
{
#pragma omp parallel num_threads(threads)
    look(seen, 0, 0);
}

static int same_masks(const sighting *a, const sighting *b, int threads)
{
    return memcmp(a->mask, b->mask, (size_t)threads * sizeof *a->mask) == 0;
}

static sighting before, during, after;

/* Makes a call, which must cover the items in order, and leave every thread's mask as it was. */
static void watch_call(double nanoseconds)
{
    const int most = omp_get_max_threads();
    look_from_team(&before, most);
    ferry_host_parallel(ITEMS, nanoseconds, look, &during);
    look_from_team(&after, most);
    require(omp_get_max_threads() == most, "the default team has changed");
    require(same_masks(&before, &after, most), "a mask was not restored");
    for (int t = 0; t < during.threads; t++)
        require(during.begin[t] == (t ? during.end[t - 1] : 0), "thread %d does not follow its neighbour", t);
    require(during.end[during.threads - 1] == ITEMS, "the last items were left out");
}

static void expect_unbound(int threads, const char *reason)
{
    int cpu = 0;
    const char *why = ferry_why_no_binding();
    require(why && (!CAN_BIND || strstr(why, reason)), "the reason is \"%s\"", why ? why : "");
    require(ferry_thread_plan(&cpu, 1) == threads && cpu == -1, "the plan is not %d unbound threads", threads);
    watch_call(LARGE);
    require(during.threads == threads, "%d threads ran, not %d", during.threads, threads);
    require(same_masks(&before, &during, threads), "a thread was bound although %s", why);
}

/* Each thread must run on its CPU of the plan alone. That CPU is removed from `vacant`, where it must have been. */
static void expect_bound(cpu_set_t *vacant)
{
    int cpus[MOST_THREADS];
    require(!ferry_why_no_binding(), "%s", ferry_why_no_binding());
    const int threads = ferry_thread_plan(cpus, MOST_THREADS);
    watch_call(LARGE);
    require(during.threads == threads, "%d threads ran, not %d", during.threads, threads);
    for (int t = 0; t < threads; t++) {
        require(CPU_COUNT(&during.mask[t]) == 1 && CPU_ISSET(cpus[t], &during.mask[t]), "thread %d is not on CPU %d", t,
                cpus[t]);
        require(CPU_ISSET(cpus[t], vacant), "CPU %d is taken, or outside the mask", cpus[t]);
        CPU_CLR(cpus[t], vacant);
    }
}

static void place(ferry_bind_policy policy, int max_threads, int rank, int ranks)
{
    require_ok(ferry_set_placement(&(ferry_placement){policy, max_threads, rank, ranks}));
}

/* One thread for each CPU, as with no variables set. Returns their number. */
static int use_defaults(void)
{
    const cpu_set_t mask = own_mask();
    if (CPU_COUNT(&mask) < 2 || omp_get_proc_bind() != omp_proc_bind_false || getenv("OMP_PROC_BIND"))
        cr_skip_test("this needs two CPUs, and OpenMP's default placement");
    omp_set_num_threads(CPU_COUNT(&mask));
    place(FERRY_BIND_AUTO, 0, 0, 0);
    return CPU_COUNT(&mask);
}

Test(placement, large_calls_bind_inside_the_mask_and_restore_it, .disabled = !CAN_BIND)
{
    const int cpus = use_defaults();
    const cpu_set_t whole = own_mask();

    /* The call that creates the threads must not hand them a narrow mask. */
    ferry_host_parallel(ITEMS, LARGE, look, &during);
    look_from_team(&after, cpus);
    for (int t = 0; t < cpus; t++)
        cr_assert(CPU_EQUAL(&after.mask[t], &whole));

    cpu_set_t vacant = whole;
    expect_bound(&vacant);
    cr_assert_eq(CPU_COUNT(&vacant), 0);

    for (ferry_bind_policy policy = FERRY_BIND_SPREAD; policy <= FERRY_BIND_COMPACT; policy++) {
        place(policy, cpus - 1, 0, 0);
        vacant = whole;
        expect_bound(&vacant);
        cr_assert_eq(CPU_COUNT(&vacant), 1);
    }

    vacant = whole;
    for (int rank = 0; rank < 2; rank++) {
        place(FERRY_BIND_AUTO, 0, rank, 2);
        expect_bound(&vacant);
    }

    /* The mask loses the CPU that the plan likes best. */
    int first;
    place(FERRY_BIND_SPREAD, 0, 0, 0);
    ferry_thread_plan(&first, 1);
    vacant = whole;
    CPU_CLR(first, &vacant);
    cr_assert_eq(sched_setaffinity(0, sizeof vacant, &vacant), 0);
    expect_bound(&vacant);
    cr_assert_eq(CPU_COUNT(&vacant), 0);
}

static void *ask_why_not(void *why)
{
    *(const char **)why = ferry_why_no_binding();
    return NULL;
}

static void ask_from_another_thread(void *why, int64_t begin, int64_t end)
{
    pthread_t thread;
    if (begin == 0 && end > 0 && pthread_create(&thread, NULL, ask_why_not, why) == 0)
        pthread_join(thread, NULL);
}

static void count_threads(void *threads, int64_t begin, int64_t end)
{
    if (begin == 0 && end > 0)
        *(int *)threads = ferry_host_threads();
}

Test(placement, other_calls_leave_the_threads_alone)
{
    const int cpus = use_defaults();
    watch_call(0.1);
    cr_assert_eq(during.threads, 1);
    cr_assert(same_masks(&before, &during, 1));
    watch_call(0.5 * cpus * FERRY_NANOSECONDS_TO_BIND / ITEMS);
    cr_assert_eq(during.threads, cpus);
    cr_assert(same_masks(&before, &during, cpus));

    const char *why = NULL;
    ferry_host_parallel(ITEMS, LARGE, ask_from_another_thread, (void *)&why);
    cr_assert(why && strstr(why, CAN_BIND ? "another thread's call" : "HWLOC = no"));

    int threads = 0, cpu = 0;
#pragma omp parallel num_threads(2)
#pragma omp master
    {
        why = ferry_why_no_binding();
        threads = ferry_thread_plan(&cpu, 1);
    }
    cr_assert(why && strstr(why, "in a parallel region") && threads == 1 && cpu == -1);

    place(FERRY_BIND_SPREAD, 0, 0, 0);
    ferry_host_parallel(1, LARGE, count_threads, &threads);
    cr_assert_eq(threads, CAN_BIND ? 1 : cpus, "a lone bound thread would start others on its own CPU");

    place(FERRY_BIND_OFF, 0, 0, 0);
    expect_unbound(cpus, "off");
    place(FERRY_BIND_AUTO, cpus - 1, 0, 0);
    expect_unbound(cpus - 1, "only part of a mask");
    place(FERRY_BIND_AUTO, 0, 0, cpus + 1);
    expect_unbound(1, "more ranks than CPUs");
    place(FERRY_BIND_AUTO, 0, 0, 0);
    omp_set_num_threads(cpus + 1);
    expect_unbound(cpus + 1, "more threads than CPUs");
}

static void expect_settings(ferry_placement expected)
{
    ferry_placement got;
    require_ok(ferry_get_placement(&got));
    cr_assert_arr_eq(&got, &expected, sizeof got);
}

Test(placement, settings_are_checked_and_pick_the_device)
{
    const ferry_placement chosen = {FERRY_BIND_COMPACT, 3, 1, 2};
    require_ok(ferry_set_placement(&chosen));
    require_failure(ferry_set_placement(&(ferry_placement){.policy = (ferry_bind_policy)4}), FERRY_BAD_ARGUMENT,
                    "ferry_set_placement: 4 is not a policy");
    require_failure(ferry_set_placement(&(ferry_placement){.max_threads = -1}), FERRY_BAD_ARGUMENT,
                    "max_threads is -1");
    require_failure(ferry_set_placement(&(ferry_placement){.local_rank = -1}), FERRY_BAD_ARGUMENT, "local_rank is -1");
    require_failure(ferry_set_placement(&(ferry_placement){.local_ranks = -1}), FERRY_BAD_ARGUMENT, "ranks is -1");
    require_failure(ferry_set_placement(&(ferry_placement){.local_rank = 2, .local_ranks = 2}), FERRY_BAD_ARGUMENT,
                    "local_rank is 2, and local_ranks is 2");
    require_failure(ferry_get_placement(NULL), FERRY_BAD_ARGUMENT, "placement is NULL");
    expect_settings(chosen);
    cr_assert_geq(ferry_thread_plan(NULL, 0), 1);

    setenv("FERRY_BIND", "off", 1);
    setenv("FERRY_MAX_THREADS", "5", 1);
    setenv("FERRY_LOCAL_RANK", "6", 1);
    setenv("FERRY_LOCAL_RANKS", "7", 1);
    expect_settings(chosen);
    require_ok(ferry_set_placement(NULL));
    expect_settings((ferry_placement){FERRY_BIND_OFF, 5, 6, 7});

    const int devices = device_count();
    for (int rank = 0; rank < 2 * devices + 2; rank++) {
        place(FERRY_BIND_AUTO, 0, rank, 0);
        cr_assert_eq(ferry_default_device(), devices ? rank % devices : FERRY_HOST);
    }
}

enum { BLOCK_BYTES = 64 << 20 };

static void expect_resident(void *memory)
{
    static unsigned char is_resident[BLOCK_BYTES / 4096];
    cr_assert_eq((uintptr_t)memory % (2 << 20), 0);
    cr_assert_eq(mincore(memory, BLOCK_BYTES, is_resident), 0);
    for (long page = 0; page < BLOCK_BYTES / sysconf(_SC_PAGESIZE); page++)
        require(is_resident[page] & 1, "page %ld has not been touched", page);
}

Test(placement, large_host_blocks_are_touched_first_by_the_team)
{
    use_defaults();
    const cpu_set_t mask = own_mask();
    void *memory;
    require_ok(ferry_alloc(&memory, BLOCK_BYTES, FERRY_HOST));
    expect_resident(memory);
    ferry_free(memory, FERRY_HOST);

    /* A discarded buffer that grows writes nothing to its new memory. */
    ferry_buffer *buffer;
    require_ok(ferry_buffer_create(&buffer, FERRY_U8, 0));
    require_ok(ferry_buffer_discard(buffer));
    require_ok(ferry_buffer_resize(buffer, BLOCK_BYTES));
    expect_resident(ferry_buffer_write(buffer, FERRY_HOST).data);
    ferry_buffer_destroy(buffer);

    const cpu_set_t now = own_mask();
    cr_assert(CPU_EQUAL(&mask, &now));
}
