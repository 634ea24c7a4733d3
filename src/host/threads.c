/* The one parallel region on the host, and when its threads are bound. */
#include "host.h"

#include "binding.h"
#include "settings.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

#define NANOSECONDS_PER_THREAD 15000.0 /* a thread is worth waking for this much work */

static int is_forked;

static void note_fork(void) { is_forked = 1; }

/* At load time, because the program may use OpenMP and then fork before its first call to Ferry. */
__attribute__((constructor)) static void watch_for_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

int ferry_host_is_forked(void) { return is_forked; }

int ferry_host_threads(void)
{
    if (is_forked || omp_in_parallel())
        return 1;
    const ferry_placement settings = ferry_host_settings();
    int64_t threads = ferry_min(omp_get_max_threads(), omp_get_thread_limit());
    if (settings.max_threads > 0)
        threads = ferry_min(threads, settings.max_threads);
    if (settings.local_ranks > 0)
        threads = ferry_min(threads, ferry_max(omp_get_num_procs() / settings.local_ranks, 1));
    return (int)threads;
}

/* The reasons that take no topology to find. */
static const char *why_leave_alone(ferry_bind_policy policy)
{
    if (policy == FERRY_BIND_OFF)
        return "the policy is off";
    if (is_forked)
        return "a forked child runs serially";
    if (omp_in_parallel())
        return "the caller is in a parallel region";
    if (omp_get_proc_bind() != omp_proc_bind_false)
        return "OpenMP binds its threads already";
    if (policy == FERRY_BIND_AUTO && (getenv("OMP_PROC_BIND") || getenv("KMP_AFFINITY")))
        return "OpenMP was told how to place its threads";
    return NULL;
}

static ferry_team assemble(int threads)
{
    const ferry_placement settings = ferry_host_settings();
    const char *why = why_leave_alone(settings.policy);
    return why ? ferry_unbound_team(threads, why) : ferry_claim_cpus(&settings, threads);
}

/* Each thread's run is the same fraction of the whole, however finely a loop cuts an array into items. */
static int64_t start_of_run(int64_t items, int64_t thread, int64_t threads)
{
    return items / threads * thread + items % threads * thread / threads;
}

static void run_team(const ferry_team *team, int64_t items, ferry_host_work *work, void *context)
{
    /* The caller binds itself only inside the region: new threads would inherit its narrow mask. */
#pragma omp parallel num_threads(team->threads)
    {
        const int me = omp_get_thread_num(), threads = omp_get_num_threads();
        omp_set_num_threads(1); /* until the region ends: a team of one must not start threads while it is bound */
        const ferry_fp_mode mode = ferry_fp_enter();
        void *mask = team->cpus && threads == team->threads ? ferry_bind_thread(team->cpus[me]) : NULL;
        work(context, start_of_run(items, me, threads), start_of_run(items, me + 1, threads));
        ferry_unbind_thread(mask);
        ferry_fp_leave(mode);
    }
}

void ferry_host_parallel(int64_t items, double nanoseconds, ferry_host_work *work, void *context)
{
    const double total = (double)items * nanoseconds;
    if (total < 2 * NANOSECONDS_PER_THREAD) {
        work(context, 0, items);
        return;
    }
    const int64_t worthwhile = nanoseconds < NANOSECONDS_PER_THREAD ? (int64_t)(total / NANOSECONDS_PER_THREAD) : items;
    const int threads = (int)ferry_min(worthwhile, ferry_host_threads());
    const ferry_team team =
        total < threads * FERRY_NANOSECONDS_TO_BIND ? ferry_unbound_team(threads, "little work") : assemble(threads);
    if (threads == 1 && !team.cpus)
        work(context, 0, items);
    else
        run_team(&team, items, work, context);
    ferry_release_cpus(&team);
}

int ferry_thread_plan(int *cpus, int capacity)
{
    const ferry_team team = assemble(ferry_host_threads());
    for (int thread = 0; cpus && thread < team.threads && thread < capacity; thread++)
        cpus[thread] = team.cpus ? team.cpus[thread] : -1;
    ferry_release_cpus(&team);
    return team.threads;
}

const char *ferry_why_no_binding(void)
{
    const ferry_team team = assemble(ferry_host_threads());
    ferry_release_cpus(&team);
    return team.why_unbound;
}
