/* The planner, on machines that this one is not. */
#include "support/support.h"

#ifndef WITHOUT_HWLOC
#include "../src/host/hwloc/planner.h"

#include <stdio.h>

enum { MOST_CPUS = 256 };

/* Numbered as Linux does: cores 0-7 are on one socket, 8-15 on the other, and CPU n + 16 shares core n. */
#define TWO_SOCKETS "pack:2 numa:1 l3:2 core:4 pu:2(indexes=2*16:1*2)"

static const ferry_placement spread = {.policy = FERRY_BIND_SPREAD}, compact = {.policy = FERRY_BIND_COMPACT};

static hwloc_bitmap_t set_of(const char *list)
{
    hwloc_bitmap_t set = hwloc_bitmap_alloc();
    cr_assert_eq(hwloc_bitmap_list_sscanf(set, list), 0);
    return set;
}

static hwloc_topology_t synthetic(const char *description)
{
    hwloc_topology_t topology;
    cr_assert_eq(hwloc_topology_init(&topology), 0);
    cr_assert_eq(hwloc_topology_set_synthetic(topology, description), 0, "%s", description);
    cr_assert_eq(hwloc_topology_load(topology), 0);
    return topology;
}

static void register_kind(hwloc_topology_t topology, const char *cpus, int efficiency)
{
    hwloc_bitmap_t set = set_of(cpus);
    cr_assert_eq(hwloc_cpukinds_register(topology, set, efficiency, 0, NULL, 0), 0);
    hwloc_bitmap_free(set);
}

/* From XML, as lstopo would save it: two clusters of four slow cores (0 2 4 6, 8 10 12 14), and then two fast cores
 * with two hardware threads and a cache each (16-17, 24-25). */
static hwloc_topology_t hybrid(void)
{
    hwloc_topology_t draft = synthetic("pack:1 l2:4 core:4 pu:2"), topology;
    hwloc_bitmap_t present = set_of("0,2,4,6,8,10,12,14,16-17,24-25");
    cr_assert_eq(hwloc_topology_restrict(draft, present, 0), 0);
    hwloc_bitmap_free(present);
    register_kind(draft, "0,2,4,6,8,10,12,14", 0);
    register_kind(draft, "16-17,24-25", 1);

    char *xml;
    int length;
    cr_assert_eq(hwloc_topology_export_xmlbuffer(draft, &xml, &length, 0), 0);
    cr_assert_eq(hwloc_topology_init(&topology), 0);
    cr_assert_eq(hwloc_topology_set_xmlbuffer(topology, xml, length), 0);
    cr_assert_eq(hwloc_topology_load(topology), 0);
    hwloc_free_xmlbuffer(draft, xml);
    hwloc_topology_destroy(draft);
    return topology;
}

static void expect_plan(hwloc_topology_t topology, const char *mask, int threads, ferry_placement settings,
                        const char *expected)
{
    int cpus[MOST_CPUS];
    char text[4 * MOST_CPUS] = "";
    hwloc_bitmap_t set = set_of(mask);
    const int planned = ferry_plan_cpus(cpus, threads, topology, set, &settings);
    for (int i = 0, used = 0; i < planned; i++)
        used += snprintf(text + used, sizeof text - (size_t)used, i ? " %d" : "%d", cpus[i]);
    cr_expect_str_eq(text, expected, "%d threads in %s got \"%s\", not \"%s\"", threads, mask, text, expected);
    hwloc_bitmap_free(set);
}

static ferry_placement rank_of(int rank, int ranks) { return (ferry_placement){FERRY_BIND_AUTO, 0, rank, ranks}; }

Test(planner, known_machines)
{
    hwloc_topology_t t = synthetic(TWO_SOCKETS);
    expect_plan(t, "0-31", 2, spread, "0 8");
    expect_plan(t, "0-31", 4, spread, "0 4 8 12");
    expect_plan(t, "0-31", 6, spread, "0 1 4 8 9 12");
    expect_plan(t, "0-31", 18, spread, "0 16 1 2 3 4 5 6 7 8 24 9 10 11 12 13 14 15");
    expect_plan(t, "0-31", 6, compact, "0 1 2 3 4 5");
    expect_plan(t, "0-31", 18, compact, "0 16 1 17 2 3 4 5 6 7 8 9 10 11 12 13 14 15");

    expect_plan(t, "7-15", 2, spread, "7 8");
    expect_plan(t, "7-15", 4, spread, "7 8 9 12");
    expect_plan(t, "1,17,18", 2, compact, "1 18");
    expect_plan(t, "1,17,18,200", 8, spread, "1 17 18");
    expect_plan(t, "200", 8, spread, "");

    expect_plan(t, "0-31", 2, rank_of(1, 2), "8 12");
    expect_plan(t, "0-31", 32, rank_of(2, 4), "8 24 9 25 10 26 11 27");
    expect_plan(t, "0-1,16-17", 4, rank_of(1, 4), "16");
    expect_plan(t, "0-1,16-17", 4, rank_of(1, 5), "");
    hwloc_topology_destroy(t);

    t = hybrid();
    expect_plan(t, "0-31", 2, spread, "16 24");
    expect_plan(t, "0-31", 4, spread, "0 8 16 24");
    expect_plan(t, "0-31", 4, compact, "0 2 16 24");
    expect_plan(t, "0-31", 11, spread, "0 2 4 6 8 10 12 14 16 17 24");
    expect_plan(t, "0-15,25", 2, spread, "0 25");
    hwloc_topology_destroy(t);

    t = synthetic("pack:1 numa:4 pu:2"); /* no cores, and NUMA nodes inside a socket */
    expect_plan(t, "0-7", 4, spread, "0 2 4 6");
    hwloc_topology_destroy(t);
}

static int cores_touched(hwloc_topology_t topology, hwloc_const_cpuset_t set)
{
    int count = 0;
    for (hwloc_obj_t core = NULL; (core = hwloc_get_next_obj_by_type(topology, HWLOC_OBJ_CORE, core));)
        count += hwloc_bitmap_intersects(core->cpuset, set);
    return count;
}

/* Adds a plan's CPUs to `taken`, where none may be yet, and returns how many cores they are on. */
static int take_plan(hwloc_bitmap_t taken, hwloc_topology_t topology, hwloc_const_cpuset_t mask, int threads,
                     ferry_placement settings)
{
    int cpus[MOST_CPUS], previous = -1;
    hwloc_bitmap_t own = hwloc_bitmap_alloc();
    const int planned = ferry_plan_cpus(cpus, threads, topology, mask, &settings);
    require(planned > 0, "no plan");
    for (int i = 0; i < planned; i++) {
        const unsigned cpu = (unsigned)cpus[i];
        require(hwloc_bitmap_isset(mask, cpu), "CPU %u is outside the mask", cpu);
        require(!hwloc_bitmap_isset(taken, cpu), "CPU %u is taken twice", cpu);
        const int position = (int)hwloc_get_pu_obj_by_os_index(topology, cpu)->logical_index;
        require(position > previous, "CPU %u is out of order", cpu);
        previous = position;
        hwloc_bitmap_set(taken, cpu);
        hwloc_bitmap_set(own, cpu);
    }
    const int cores = cores_touched(topology, own);
    hwloc_bitmap_free(own);
    return cores;
}

static int least(int a, int b) { return a < b ? a : b; }

static void check_random_mask(rng *r, hwloc_topology_t topology)
{
    hwloc_bitmap_t mask = hwloc_bitmap_alloc(), taken = hwloc_bitmap_alloc();
    const int machine = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    for (int64_t draws = 1 + random_below(r, 2 * (int64_t)machine); draws > 0; draws--)
        hwloc_bitmap_set(mask,
                         hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, (unsigned)random_below(r, machine))->os_index);
    const int cpus = hwloc_bitmap_weight(mask), cores = cores_touched(topology, mask);

    const int threads = 1 + (int)random_below(r, cpus + 2);
    const int cores_used = take_plan(taken, topology, mask, threads, random_below(r, 2) ? spread : compact);
    require(hwloc_bitmap_weight(taken) == least(threads, cpus), "%d threads got too few of %d CPUs", threads, cpus);
    require(cores_used == least(threads, cores), "%d threads are on %d of %d cores", threads, cores_used, cores);

    const int ranks = 1 + (int)random_below(r, cpus);
    int cores_of_ranks = 0;
    hwloc_bitmap_zero(taken);
    for (int rank = 0; rank < ranks; rank++)
        cores_of_ranks += take_plan(taken, topology, mask, MOST_CPUS, rank_of(rank, ranks));
    require(hwloc_bitmap_isequal(taken, mask), "%d ranks leave some of %d CPUs idle", ranks, cpus);
    require(ranks > cores || cores_of_ranks == cores, "two of %d ranks share one of %d cores", ranks, cores);
    hwloc_bitmap_free(mask);
    hwloc_bitmap_free(taken);
}

Test(planner, any_mask_is_respected_and_ranks_are_disjoint)
{
    hwloc_topology_t machines[] = {synthetic(TWO_SOCKETS), synthetic("pack:2 numa:2 l3:3 core:3 pu:4"),
                                   synthetic("core:5 pu:1"), hybrid()};
    rng r = {7};
    for (int64_t m = 0; m < COUNT_OF(machines); m++) {
        for (int trial = 0; trial < 200; trial++)
            check_random_mask(&r, machines[m]);
        hwloc_topology_destroy(machines[m]);
    }
}

#endif
