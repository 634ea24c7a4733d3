/* The offload runtime: runtime.c, or absent.c in a build with no devices. Device numbers are ones that exist. */
#ifndef FERRY_OFFLOAD_RUNTIME_H
#define FERRY_OFFLOAD_RUNTIME_H

#include "loops.h"

extern ferry_loop *const ferry_offload_loops[FERRY_LOOP_COUNT];

/* Counts the devices, or says why there are none. Call it once, before anything else here. */
int ferry_offload_discover(const char **why_none);

/* These return NULL if there is no room. */
void *ferry_offload_alloc(size_t bytes, int device);
void *ferry_offload_alloc_pinned(size_t bytes, int device);
void ferry_offload_free(void *memory, int device);
void ferry_offload_free_pinned(void *memory, int device);

/* Either end may be FERRY_HOST. Returns whether it went well. */
int ferry_offload_transfer(void *to, int to_device, const void *from, int from_device, size_t bytes);

/* The device's copy of those host bytes; NULL unless their ends, and a sample between, lie in order there. */
void *ferry_offload_mapped(const void *first, int64_t bytes, int device);

#endif
