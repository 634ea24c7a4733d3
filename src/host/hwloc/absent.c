/* A build without hwloc. As no team gets CPUs, no thread is ever bound. */
#include "host/binding.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

ferry_team ferry_claim_cpus(const ferry_placement *settings, int threads)
{
    return ferry_unbound_team(threads, "this library was built with HWLOC = no");
}

void ferry_release_cpus(const ferry_team *team) {}
void *ferry_bind_thread(int cpu) { return NULL; }
void ferry_unbind_thread(void *mask) {}
