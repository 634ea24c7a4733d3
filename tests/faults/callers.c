/* Callers that run many threads, fork, or change the floating-point mode. */
#include "operations.h"

#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CALLERS = 4, THREADED = 1 << 16 /* elements enough for several threads */ };

typedef struct caller {
    int number;
    uint64_t outcomes[OPERATION_COUNT];
} caller;

/* Each starts at a different operation, and with devices every second one uses the first. */
static void do_everything(caller *c)
{
    const int place = c->number % 2 && device_count() > 0 ? 0 : FERRY_HOST;
    for (int i = 0; i < OPERATION_COUNT; i++) {
        const int op = (i + 7 * c->number) % OPERATION_COUNT;
        c->outcomes[op] = outcome(&operations[op], place, THREADED);
    }
}

static void compare_with_a_lone_caller(const caller *callers)
{
    caller alone = {0};
    do_everything(&alone);
    for (int c = 0; c < CALLERS; c++)
        for (int op = 0; op < OPERATION_COUNT; op++)
            require(callers[c].outcomes[op] == alone.outcomes[op], "caller %d: %s differs", c, operations[op].name);
}

static pthread_barrier_t all_callers;

static void run_pthreads(void *(*function)(void *), caller *callers)
{
    pthread_t threads[CALLERS];
    pthread_barrier_init(&all_callers, NULL, CALLERS);
    for (int c = 0; c < CALLERS; c++) {
        callers[c].number = c;
        cr_assert_eq(pthread_create(&threads[c], NULL, function, &callers[c]), 0);
    }
    for (int c = 0; c < CALLERS; c++)
        pthread_join(threads[c], NULL);
    pthread_barrier_destroy(&all_callers);
}

static void *start_together(void *c)
{
    pthread_barrier_wait(&all_callers);
    do_everything(c);
    return NULL;
}

Test(callers, pthreads_from_the_first_call_on)
{
    caller callers[CALLERS];
    run_pthreads(start_together, callers);
    compare_with_a_lone_caller(callers);
}

Test(callers, openmp_threads_from_the_first_call_on)
{
    caller callers[CALLERS];
#pragma omp parallel for num_threads(CALLERS)
    for (int c = 0; c < CALLERS; c++) {
        callers[c].number = c;
        do_everything(&callers[c]);
    }
    compare_with_a_lone_caller(callers);
}

static workbench shared;

static void *share_and_meddle(void *context)
{
    caller *c = context;
    workbench own = open_bench(shared.place, shared.size);
    void *memory;
    pthread_barrier_wait(&all_callers);
    require_ok(ferry_set_placement(&(ferry_placement){.policy = (ferry_bind_policy)(c->number % 3)}));
    require_ok(ferry_alloc(&memory, 16 << 20, FERRY_HOST)); /* large enough to bind */
    ferry_free(memory, FERRY_HOST);
    require_ok(ferry_copy(own.host_x, ferry_buffer_read(shared.buffer, c->number % 2 ? shared.place : FERRY_HOST)));
    ferry_release_scratch();
    require_ok(ferry_table_eval(own.out, ferry_buffer_read(shared.buffer, shared.place), shared.table));
    c->outcomes[0] = digest(&own);
    close_bench(&own);

    const char *const messages[CALLERS] = {"device -2", "device -3", "device -4", "device -5"};
    const ferry_status status = ferry_alloc(&memory, 1, -2 - c->number);
    pthread_barrier_wait(&all_callers);
    require_failure(status, FERRY_BAD_DEVICE, messages[c->number]);
    return NULL;
}

Test(callers, threads_share_tables_and_buffers_but_not_errors)
{
    caller callers[CALLERS];
    shared = open_bench(ferry_default_device(), THREADED);
    run_pthreads(share_and_meddle, callers);
    require_ok(ferry_copy(shared.host_x, shared.out));
    require_ok(ferry_table_eval(shared.out, shared.out, shared.table));
    for (int c = 0; c < CALLERS; c++)
        cr_assert_eq(callers[c].outcomes[0], digest(&shared));
    close_bench(&shared);
}

static int child_agrees(const caller *parent)
{
    caller child = {0};
    void *memory;
    alarm(300); /* a hang must end */
    do_everything(&child);
    return memcmp(child.outcomes, parent->outcomes, sizeof child.outcomes) == 0 && ferry_thread_plan(NULL, 0) == 1 &&
           ferry_default_device() == FERRY_HOST && ferry_alloc(&memory, 1, 0) == FERRY_BAD_DEVICE &&
           strstr(ferry_last_error(), "forked child");
}

Test(callers, a_forked_child_computes_on_the_host)
{
    caller parent = {.number = 1};
    omp_set_num_threads(2);
    do_everything(&parent);
    outcome(operations, FERRY_HOST, 16 * (int64_t)THREADED); /* certain to have started threads */
    const pid_t child = fork();
    if (child == 0)
        _exit(child_agrees(&parent) ? 0 : 1);
    int status = -1;
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert_eq(status, 0);
}

/* What linking with -ffast-math sets, with another rounding and with traps. */
static void set_hostile_mode(void)
{
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
#ifdef __x86_64__
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#endif
}

static int is_hostile_mode(void)
{
    volatile double tiny = 0x1p-1074, one = 1, small = 0x1p-80;
    const int raised = fetestexcept(FE_ALL_EXCEPT);
#ifdef __x86_64__
    if (tiny != 0)
        return 0;
#endif
    return !raised && one + small > 1;
}

Test(callers, the_floating_point_mode_changes_nothing_and_is_kept)
{
    omp_set_num_threads(2);
    for_each_side (place) {
        for_each_operation (op) {
            workbench b = open_bench(place, THREADED);
#pragma omp parallel
            set_hostile_mode();
            set_hostile_mode();
            const ferry_status status = op->run(&b);
            const int is_kept = is_hostile_mode();
#pragma omp parallel
            fesetenv(FE_DFL_ENV);
            fesetenv(FE_DFL_ENV);
            require_ok(status);
            require(is_kept, "%s on %d changed the caller's mode or flags", op->name, place);
            require(digest(&b) == outcome(op, place, THREADED), "%s on %d depends on the mode", op->name, place);
            close_bench(&b);
        }
    }
}
