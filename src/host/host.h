/* The host's threads, memory and instruction sets. */
#ifndef FERRY_HOST_H
#define FERRY_HOST_H

#include "loops.h"
#include "threads.h"

enum { FERRY_LINE = 64 }; /* bytes in a cache line */

/* The loops for the best instruction set that this CPU has and FERRY_ISA allows. */
ferry_loop *const *ferry_host_loops(void);

/* Aligned to a cache line, and if large in huge pages. NULL if there is no room. Free with free. */
void *ferry_host_alloc(size_t bytes);
/* Puts each page of a new block on the NUMA node of the thread that will work on it. Overwrites some bytes. */
void ferry_host_first_touch(void *memory, size_t bytes);

#endif
