/* Which CPUs a team takes. It depends on its arguments alone, and binds nothing. */
#ifndef FERRY_PLANNER_H
#define FERRY_PLANNER_H

#include <ferry.h>
#include <hwloc.h>

/* Chooses a different CPU for each thread from this rank's share of the mask: cores before their second hardware
 * threads, then fast cores before slow ones, then by the policy. `cpus` gets their numbers in the order of the
 * topology, so that one part of an array meets the same NUMA node whatever the size of the team.
 * Returns how many: fewer than `threads` if the share is smaller, and 0 if there are more ranks than CPUs or no memory.
 */
int ferry_plan_cpus(int *cpus, int threads, hwloc_topology_t topology, hwloc_const_cpuset_t mask,
                    const ferry_placement *settings);

#endif
