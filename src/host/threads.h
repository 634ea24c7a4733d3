/* The host's threads. */
#ifndef FERRY_THREADS_H
#define FERRY_THREADS_H

#include <stdint.h>

int ferry_host_is_forked(void);
/* The most threads that a call from this thread may use. */
int ferry_host_threads(void);

/* Binding a thread and restoring its mask takes 5 to 30 us, so each must have this much work. */
#define FERRY_NANOSECONDS_TO_BIND 500000.0

typedef void ferry_host_work(void *context, int64_t begin, int64_t end);
/* Gives each thread one run of the items, in the default floating-point mode. `nanoseconds` is a core's time for one
 * item: small work stays on the calling thread, and large work is bound by the plan. */
void ferry_host_parallel(int64_t items, double nanoseconds, ferry_host_work *work, void *context);

#endif
