/* Binding threads to CPUs: hwloc/binding.c, or hwloc/absent.c in a build without hwloc. */
#ifndef FERRY_BINDING_H
#define FERRY_BINDING_H

#include <ferry.h>

typedef struct ferry_team {
    int threads;
    const int *cpus;         /* one for each thread, or NULL */
    const char *why_unbound; /* if that is NULL */
} ferry_team;

static inline ferry_team ferry_unbound_team(int threads, const char *why) { return (ferry_team){threads, NULL, why}; }

/* Plans a team of at most that many threads inside the caller's mask. One team at a time has CPUs, since two would be
 * given the same ones. */
ferry_team ferry_claim_cpus(const ferry_placement *settings, int threads);
void ferry_release_cpus(const ferry_team *team);

/* For the threads of a team that has CPUs. Returns the mask to restore: NULL, which is ignored, if nothing changed. */
void *ferry_bind_thread(int cpu);
void ferry_unbind_thread(void *mask);

#endif
