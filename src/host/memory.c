#include "host.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, SMALL_PAGE = 4096, HUGE_PAGE = 2 << 20 };

void *ferry_host_alloc(size_t bytes)
{
    void *memory;
    if (posix_memalign(&memory, bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, bytes) != 0)
        return NULL;
    if (bytes >= HUGE_PAGE)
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
