/* The one parallel region on the host. */
#include "host.h"

#include <omp.h>
#include <pthread.h>

#define NANOSECONDS_PER_THREAD 15000.0 /* a thread is worth waking for this much work */

static int is_forked;

static void note_fork(void) { is_forked = 1; }

/* At load time, because the program may use OpenMP and then fork before its first call to Ferry. */
__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

int ferry_host_is_forked(void) { return is_forked; }

int ferry_host_threads(void) { return is_forked || omp_in_parallel() ? 1 : omp_get_max_threads(); }

void ferry_host_parallel(int64_t items, double nanoseconds, ferry_host_work *work, void *context)
{
    const double worthwhile = (double)items * nanoseconds / NANOSECONDS_PER_THREAD;
    const int threads =
        worthwhile < 2 ? 1 : (int)ferry_min(ferry_min((int64_t)worthwhile, items), ferry_host_threads());
    if (threads == 1) {
        work(context, 0, items);
        return;
    }
#pragma omp parallel num_threads(threads)
    {
        const int64_t team = omp_get_num_threads(), me = omp_get_thread_num();
        const int64_t share = items / team, extra = items % team, begin = me * share + ferry_min(me, extra);
        const ferry_fp_mode mode = ferry_fp_enter();
        work(context, begin, begin + share + (me < extra));
        ferry_fp_leave(mode);
    }
}
