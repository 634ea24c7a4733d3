/* The host's threads, memory and instruction sets. */
#ifndef FERRY_HOST_H
#define FERRY_HOST_H

#include "loops.h"

/* The loops for the best instruction set that this CPU has and FERRY_ISA allows. */
ferry_loop *const *ferry_host_loops(void);

/* Aligned to a cache line. NULL if there is no room. Free with free. */
void *ferry_host_alloc(size_t bytes);

int ferry_host_is_forked(void);
/* The most threads that a call from this thread may use. */
int ferry_host_threads(void);

typedef void ferry_host_work(void *context, int64_t begin, int64_t end);
/* Gives each thread one run of the items, in the default floating-point mode. `nanoseconds` is a core's time for one
 * item; small work stays on the calling thread. */
void ferry_host_parallel(int64_t items, double nanoseconds, ferry_host_work *work, void *context);

#endif
