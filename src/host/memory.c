#include "host.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { SMALL_PAGE = 4096, HUGE_PAGE = 2 << 20 };

/* A block of at least half a huge page gets a whole one: lookups in hundreds of such tables would otherwise miss the
 * TLB as often as the cache. */
void *ferry_host_alloc(size_t bytes)
{
    const int is_large = bytes >= HUGE_PAGE / 2;
    void *memory;
    bytes = is_large && bytes < HUGE_PAGE ? HUGE_PAGE : bytes;
    if (posix_memalign(&memory, is_large ? HUGE_PAGE : FERRY_LINE, bytes) != 0)
        return NULL;
    if (is_large)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

/* The system may have given small pages after all, so each of those is touched. */
static void touch_huge_pages(void *memory, int64_t begin, int64_t end)
{
    for (int64_t at = begin * HUGE_PAGE; at < end * HUGE_PAGE; at += SMALL_PAGE)
        ((char *)memory)[at] = 0;
}

void ferry_host_first_touch(void *memory, size_t bytes)
{
    const int64_t pages = (int64_t)(bytes / HUGE_PAGE);
    if (pages < 2 || ferry_host_threads() == 1)
        return;
    /* The stated cost makes the threads bind, as that is the point. */
    const ferry_fp_mode mode = ferry_fp_enter();
    ferry_host_parallel(pages, FERRY_NANOSECONDS_TO_BIND, touch_huge_pages, memory);
    ferry_fp_leave(mode);
}
