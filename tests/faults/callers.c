/* Callers that fork, or change the floating-point mode. */
#include "operations.h"

#include <fenv.h>
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

static int child_agrees(const uint64_t *outcomes)
{
    void *memory;
    alarm(300); /* a hang must end */
    for_each_operation (op)
        if (outcome(op, FERRY_HOST, THREADED) != outcomes[op - operations])
            return 0;
    return ferry_thread_plan(NULL, 0) == 1 && ferry_default_device() == FERRY_HOST &&
           ferry_alloc(&memory, 1, 0) == FERRY_BAD_DEVICE && strstr(ferry_last_error(), "forked child");
}

Test(callers, a_forked_child_computes_on_the_host)
{
    uint64_t outcomes[OPERATION_COUNT];
    omp_set_num_threads(2);
    for_each_operation (op)
        outcomes[op - operations] = outcome(op, ferry_default_device(), THREADED);
    outcome(operations, FERRY_HOST, 16 * (int64_t)THREADED); /* certain to have started threads */
    const pid_t child = fork();
    if (child == 0)
        _exit(child_agrees(outcomes) ? 0 : 1);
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
