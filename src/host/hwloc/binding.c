#include "host/binding.h"

#include "planner.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Held by the team that has CPUs. It guards the rest. */
static pthread_mutex_t claim = PTHREAD_MUTEX_INITIALIZER;
static hwloc_topology_t topology;

/* The last plan and what it was made for: a program asks for the same one again and again. */
static struct {
    hwloc_cpuset_t mask;
    ferry_placement settings;
    int wanted, planned, *cpus;
} last;

static void load_topology(void)
{
    hwloc_topology_t loaded;
    if (hwloc_topology_init(&loaded) != 0)
        return;
    if (hwloc_topology_set_flags(loaded, HWLOC_TOPOLOGY_FLAG_DONT_CHANGE_BINDING) == 0 &&
        hwloc_topology_load(loaded) == 0)
        topology = loaded;
    else
        hwloc_topology_destroy(loaded);
}

/* This thread's mask, or NULL. */
static hwloc_cpuset_t read_mask(void)
{
    hwloc_cpuset_t mask = hwloc_bitmap_alloc();
    if (mask && hwloc_get_cpubind(topology, mask, HWLOC_CPUBIND_THREAD) == 0)
        return mask;
    hwloc_bitmap_free(mask);
    return NULL;
}

/* Takes over the mask. */
static void update_plan(hwloc_cpuset_t mask, const ferry_placement *settings, int threads)
{
    const int is_current = last.planned > 0 && last.wanted == threads && hwloc_bitmap_isequal(last.mask, mask) &&
                           memcmp(&last.settings, settings, sizeof *settings) == 0;
    hwloc_bitmap_free(last.mask);
    last.mask = mask;
    if (is_current)
        return;
    free(last.cpus);
    last.cpus = malloc((size_t)threads * sizeof *last.cpus);
    last.settings = *settings;
    last.wanted = threads;
    last.planned = last.cpus ? ferry_plan_cpus(last.cpus, threads, topology, mask, settings) : 0;
}

/* Returns why there is no plan, or NULL. */
static const char *plan(const ferry_placement *settings, int threads)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_topology);
    hwloc_cpuset_t mask = topology ? read_mask() : NULL;
    if (!mask)
        return "hwloc could not read the topology or the caller's mask";
    const int cpus = hwloc_bitmap_weight(mask);
    update_plan(mask, settings, threads);
    if (settings->policy == FERRY_BIND_AUTO && settings->local_ranks == 0 && threads != cpus)
        return threads < cpus ? "the threads would cover only part of a mask that other processes may share"
                              : "there are more threads than CPUs in the caller's mask";
    if (settings->local_ranks > cpus)
        return "there are more ranks than CPUs in the caller's mask";
    return last.planned > 0 ? NULL : "there was no memory for a plan";
}

ferry_team ferry_claim_cpus(const ferry_placement *settings, int threads)
{
    if (pthread_mutex_trylock(&claim) != 0)
        return ferry_unbound_team(threads, "another thread's call has the CPUs");
    const char *why_not = plan(settings, threads);
    if (!why_not)
        return (ferry_team){last.planned, last.cpus, NULL};
    pthread_mutex_unlock(&claim);
    return ferry_unbound_team(threads, why_not);
}

void ferry_release_cpus(const ferry_team *team)
{
    if (team->cpus)
        pthread_mutex_unlock(&claim);
}

void *ferry_bind_thread(int cpu)
{
    hwloc_cpuset_t mask = read_mask();
    hwloc_const_cpuset_t seat = hwloc_get_pu_obj_by_os_index(topology, (unsigned)cpu)->cpuset;
    if (mask && hwloc_set_cpubind(topology, seat, HWLOC_CPUBIND_THREAD) == 0)
        return mask;
    hwloc_bitmap_free(mask);
    return NULL;
}

void ferry_unbind_thread(void *mask)
{
    if (mask)
        hwloc_set_cpubind(topology, mask, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(mask);
}
