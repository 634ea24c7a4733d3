#include "planner.h"

#include <limits.h>
#include <stdlib.h>

typedef struct seat {
    hwloc_obj_t cpu;
    int sibling; /* how many seats of its core come before it */
    int speed;   /* the rank of its kind of core */
    int is_taken;
} seat;

static hwloc_obj_t core_of(hwloc_topology_t topology, hwloc_obj_t cpu)
{
    hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_CORE, cpu);
    return core ? core : cpu;
}

static int speed_of(hwloc_topology_t topology, hwloc_obj_t cpu)
{
    const int kind = hwloc_cpukinds_get_by_cpuset(topology, cpu->cpuset, 0);
    int efficiency = -1;
    if (kind >= 0)
        hwloc_cpukinds_get_info(topology, (unsigned)kind, NULL, &efficiency, NULL, NULL, 0);
    return efficiency;
}

/* The CPUs in the mask, in the order of the topology. Returns their number. */
static int list_seats(seat *seats, hwloc_topology_t topology, hwloc_const_cpuset_t mask)
{
    int count = 0;
    for (hwloc_obj_t cpu = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); cpu; cpu = cpu->next_cousin) {
        if (!hwloc_bitmap_isset(mask, cpu->os_index))
            continue;
        const int follows = count > 0 && core_of(topology, seats[count - 1].cpu) == core_of(topology, cpu);
        seats[count] = (seat){cpu, follows ? seats[count - 1].sibling + 1 : 0, speed_of(topology, cpu), 0};
        count++;
    }
    return count;
}

/* Keeps one rank's run of whole cores, or of single CPUs if the cores are too few. Returns the seats left. */
static int keep_share(seat *seats, int count, int64_t rank, int64_t ranks)
{
    if (ranks > count)
        return 0;
    int cores = 0, kept = 0;
    for (int i = 0; i < count; i++)
        cores += seats[i].sibling == 0;
    const int splits_cores = ranks > cores, units = splits_cores ? count : cores;
    for (int i = 0, unit = -1; i < count; i++) {
        unit += splits_cores || seats[i].sibling == 0;
        if (unit >= rank * units / ranks && unit < (rank + 1) * units / ranks)
            seats[kept++] = seats[i];
    }
    return kept;
}

static int is_better(const seat *a, const seat *b)
{
    return a->sibling != b->sibling ? a->sibling < b->sibling : a->speed > b->speed;
}

/* The first of the best seats that are vacant. */
static seat *first_choice(seat *seats, int count)
{
    seat *best = NULL;
    for (int i = 0; i < count; i++)
        if (!seats[i].is_taken && (!best || is_better(&seats[i], best)))
            best = &seats[i];
    return best;
}

/* A seat as good as `model`, found by going down the tree into the child with the fewest threads that has one. */
static seat *loneliest_choice(hwloc_obj_t object, seat *seats, const seat *end, const seat *model)
{
    while (object->arity > 0) {
        int fewest = INT_MAX;
        seat *next = seats;
        for (hwloc_obj_t child = object->first_child; child; child = child->next_sibling) {
            seat *const first = next;
            int threads = 0, has_room = 0;
            for (; next < end && hwloc_bitmap_isset(child->cpuset, next->cpu->os_index); next++) {
                threads += next->is_taken;
                has_room |= !next->is_taken && !is_better(model, next);
            }
            if (has_room && threads < fewest) {
                fewest = threads;
                object = child;
                seats = first;
            }
        }
    }
    return seats;
}

int ferry_plan_cpus(int *cpus, int threads, hwloc_topology_t topology, hwloc_const_cpuset_t mask,
                    const ferry_placement *settings)
{
    /* NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): a topology has a CPU */
    seat *seats = malloc((size_t)hwloc_bitmap_weight(hwloc_topology_get_topology_cpuset(topology)) * sizeof *seats);
    if (!seats)
        return 0;
    int count = list_seats(seats, topology, mask);
    if (settings->local_ranks > 0)
        count = keep_share(seats, count, settings->local_rank, settings->local_ranks);
    for (int thread = 0; thread < threads && thread < count; thread++) {
        seat *choice = first_choice(seats, count);
        if (settings->policy != FERRY_BIND_COMPACT)
            choice = loneliest_choice(hwloc_get_root_obj(topology), seats, seats + count, choice);
        choice->is_taken = 1;
    }
    int planned = 0;
    for (int i = 0; i < count; i++)
        if (seats[i].is_taken)
            cpus[planned++] = (int)seats[i].cpu->os_index;
    free(seats);
    return planned;
}
