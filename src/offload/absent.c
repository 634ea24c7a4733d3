/* A build with no devices. As none exists, nothing but discovery is ever called. */
#include "runtime.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

ferry_loop *const ferry_offload_loops[FERRY_LOOP_COUNT];

int ferry_offload_discover(const char **why_none)
{
    *why_none = "this library was built with OFFLOAD = none";
    return 0;
}

void *ferry_offload_alloc(size_t bytes, int device) { return NULL; }
void *ferry_offload_alloc_pinned(size_t bytes, int device) { return NULL; }
void ferry_offload_free(void *memory, int device) {}
void ferry_offload_free_pinned(void *memory, int device) {}
int ferry_offload_transfer(void *to, int to_device, const void *from, int from_device, size_t bytes) { return 0; }
void *ferry_offload_mapped(const void *first, int64_t bytes, int device) { return NULL; }
