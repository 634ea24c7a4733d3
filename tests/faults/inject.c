#include "inject.h"

#include <errno.h>
#include <omp.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

static request refused_kind;
static int64_t first_refused, most_refused, seen, refused, held, granted_bytes;

static int64_t add(int64_t *counter, int64_t amount) { return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED); }

void start_refusing(request kind, int64_t granted, int64_t count)
{
    refused_kind = kind;
    first_refused = granted;
    most_refused = count;
    seen = refused = 0;
}

int64_t stop_refusing(void)
{
    most_refused = 0;
    return refused;
}

int64_t blocks_held(void) { return add(&held, 0); }
int64_t bytes_granted(void) { return add(&granted_bytes, 0); }

static int refuses(request kind)
{
    if (kind != refused_kind)
        return 0;
    const int64_t number = add(&seen, 1) - first_refused;
    const int is_refused = number >= 0 && number < most_refused;
    add(&refused, is_refused);
    return is_refused;
}

static void *gained(void *block, size_t bytes)
{
    add(&granted_bytes, block ? (int64_t)bytes : 0);
    add(&held, block != NULL);
    return block;
}

static void *lost(void *block)
{
    add(&held, -(block != NULL));
    return block;
}

/* NOLINTBEGIN(misc-use-internal-linkage): the linker calls these */
#define WRAP(type, name, parameters) \
    type __real_##name parameters;   \
    type __wrap_##name parameters
#define ALLOCATE(call, bytes) refuses(ALLOCATION) ? NULL : gained(call, bytes)

WRAP(void *, malloc, (size_t bytes)) { return ALLOCATE(__real_malloc(bytes), bytes); }
WRAP(void *, calloc, (size_t count, size_t bytes)) { return ALLOCATE(__real_calloc(count, bytes), count * bytes); }
WRAP(void, free, (void *block)) { __real_free(lost(block)); }

WRAP(int, posix_memalign, (void **block, size_t alignment, size_t bytes))
{
    const int error = refuses(ALLOCATION) ? ENOMEM : __real_posix_memalign(block, alignment, bytes);
    gained(error ? NULL : *block, bytes);
    return error;
}

WRAP(void *, ferry_offload_alloc_pinned, (size_t bytes, int device))
{
    return ALLOCATE(__real_ferry_offload_alloc_pinned(bytes, device), bytes);
}
WRAP(void, ferry_offload_free, (void *block, int device)) { __real_ferry_offload_free(lost(block), device); }
WRAP(void, ferry_offload_free_pinned, (void *block, int device))
{
    __real_ferry_offload_free_pinned(lost(block), device);
}

/* Weak, since a runtime without devices may lack it. */
__attribute__((weak)) WRAP(int, omp_target_memcpy,
                           (void *to, const void *from, size_t bytes, size_t to_offset, size_t from_offset,
                            int to_device, int from_device))
{
    return refuses(TRANSFER)
               ? -1
               : __real_omp_target_memcpy(to, from, bytes, to_offset, from_offset, to_device, from_device);
}

/* What a lost transfer should have replaced must not be harmless zeros, or the right values from last time. */
WRAP(void *, ferry_offload_alloc, (size_t bytes, int device))
{
    char *block = ALLOCATE(__real_ferry_offload_alloc(bytes, device), bytes), rubbish[4096];
    memset(rubbish, 0x7B, sizeof rubbish);
    if (block && refused_kind == TRANSFER)
        __real_omp_target_memcpy(block, rubbish, bytes < sizeof rubbish ? bytes : sizeof rubbish, 0, 0, device,
                                 omp_get_initial_device());
    return block;
}

#ifndef WITHOUT_HWLOC
WRAP(void *, hwloc_bitmap_alloc, (void)) { return ALLOCATE(__real_hwloc_bitmap_alloc(), 0); }
WRAP(void, hwloc_bitmap_free, (void *set)) { __real_hwloc_bitmap_free(lost(set)); }

WRAP(int, hwloc_topology_load, (void *topology))
{
    return refuses(TOPOLOGY) ? -1 : __real_hwloc_topology_load(topology);
}

WRAP(int, hwloc_set_cpubind, (void *topology, const void *set, int flags))
{
    return refuses(BIND) ? -1 : __real_hwloc_set_cpubind(topology, set, flags);
}
#endif
/* NOLINTEND(misc-use-internal-linkage) */
