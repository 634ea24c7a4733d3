/* Chooses an instruction set, once. */
#include "host.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct instruction_set {
    const char *name;
    ferry_loop *const *loops;
    int is_present;
} instruction_set;

extern ferry_loop *const ferry_baseline_loops[], *const ferry_avx2_loops[], *const ferry_avx512_loops[];

static instruction_set chosen;
static ferry_loop *const *chosen_loops; /* once set, spares each call the pthread_once */

static void choose(void)
{
#ifdef __x86_64__
    __builtin_cpu_init();
    const int avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    const int avx512 = avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                       __builtin_cpu_supports("avx512dq");
#endif
    const instruction_set sets[] = {
        {"baseline", ferry_baseline_loops, 1},
#ifdef __x86_64__
        {"avx2", ferry_avx2_loops, avx2},
        {"avx512", ferry_avx512_loops, avx512},
#endif
    };
    const char *limit = getenv("FERRY_ISA");
    for (size_t i = 0; i < sizeof sets / sizeof *sets && sets[i].is_present; i++) {
        chosen = sets[i];
        if (limit && strcmp(limit, chosen.name) == 0)
            break;
    }
}

static const instruction_set *choice(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return &chosen;
}

ferry_loop *const *ferry_host_loops(void)
{
    ferry_loop *const *loops;
#pragma omp atomic read
    loops = chosen_loops;
    if (FERRY_RARELY(!loops)) {
        loops = choice()->loops;
#pragma omp atomic write
        chosen_loops = loops;
    }
    return loops;
}

const char *ferry_host_isa(void) { return choice()->name; }
