#include "scratch.h"

#include "device.h"
#include "host/host.h"
#include "offload/runtime.h"

#include <pthread.h>

enum { MOST_BLOCKS = 128 };
#define MOST_BYTES ((size_t)256 << 20)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ferry_scratch kept[MOST_BLOCKS]; /* oldest first */
static int kept_count;
static size_t kept_bytes;

static ferry_scratch take(int i)
{
    const ferry_scratch block = kept[i];
    memmove(&kept[i], &kept[i + 1], (size_t)(--kept_count - i) * sizeof *kept);
    kept_bytes -= block.bytes;
    return block;
}

ferry_scratch ferry_borrow(size_t bytes, int device, ferry_scratch_kind kind)
{
    ferry_scratch block = {NULL, NULL, bytes, device, kind, 1};
    if (device != FERRY_HOST) { /* malloc keeps a pool of its own */
        pthread_mutex_lock(&lock);
        for (int i = kept_count - 1; i >= 0 && !block.memory; i--)
            if (kept[i].device == device && kept[i].kind == kind && kept[i].bytes >= bytes &&
                kept[i].bytes / 2 <= bytes)
                block = take(i);
        pthread_mutex_unlock(&lock);
    }
    if (block.memory)
        return block;
    block.memory = kind == FERRY_PINNED ? ferry_offload_alloc_pinned(bytes, device) : ferry_allocate(bytes, device);
    if (block.memory && kind == FERRY_TWINNED)
        block.pinned_twin = ferry_offload_alloc_pinned(bytes, device);
    if (!block.pinned_twin && kind == FERRY_TWINNED) {
        ferry_throw_away(block);
        block.memory = NULL;
    }
    return block;
}

void ferry_throw_away(ferry_scratch block)
{
    if (block.pinned_twin)
        ferry_offload_free_pinned(block.pinned_twin, block.device);
    if (block.memory && block.kind == FERRY_PINNED)
        ferry_offload_free_pinned(block.memory, block.device);
    else
        ferry_free(block.memory, block.device);
}

void ferry_give_back(ferry_scratch block)
{
    if (block.device == FERRY_HOST || !block.memory || block.bytes > MOST_BYTES) {
        ferry_throw_away(block);
        return;
    }
    block.is_fresh = 0;
    pthread_mutex_lock(&lock);
    while (kept_count == MOST_BLOCKS || kept_bytes + block.bytes > MOST_BYTES)
        ferry_throw_away(take(0));
    kept[kept_count++] = block;
    kept_bytes += block.bytes;
    pthread_mutex_unlock(&lock);
}

void ferry_release_scratch(void)
{
    if (ferry_host_is_forked())
        return;
    pthread_mutex_lock(&lock);
    while (kept_count > 0)
        ferry_throw_away(take(kept_count - 1));
    pthread_mutex_unlock(&lock);
}
