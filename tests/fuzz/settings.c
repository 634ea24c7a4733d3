/* Placement, devices and plain memory. */
#include "cases.h"

#include <limits.h>

static void set_placement(void)
{
    ferry_placement old, now, wanted = {(ferry_bind_policy)choose(4), (int)choose(5), 0, (int)choose(5)};
    wanted.local_rank = (int)choose(wanted.local_ranks ? wanted.local_ranks : 9);
    if (plants("policy", "not a"))
        wanted.policy = (ferry_bind_policy)choose_unknown(FERRY_BIND_OFF);
    if (plants(NULL, "max_threads"))
        wanted.max_threads = one_in(2) ? -1 : INT_MIN;
    if (plants(NULL, "local_rank"))
        wanted.local_rank = wanted.local_ranks && one_in(2) ? wanted.local_ranks : -1;
    if (plants(NULL, "local_ranks"))
        wanted.local_ranks = -1;
    require_ok(ferry_get_placement(&old));
    const ferry_placement *due = judge("ferry_set_placement", ferry_set_placement(&wanted)) ? &wanted : &old;
    if (judge("ferry_get_placement", ferry_get_placement(plants("placement", "NULL") ? NULL : &now)))
        require(memcmp(&now, due, sizeof now) == 0, "the placement is not the one last accepted");
}

static void plan_threads(const ferry_placement *placement)
{
    enum { ROOM = 8, UNTOUCHED = -2 };
    int cpus[ROOM];
    for (int i = 0; i < ROOM; i++)
        cpus[i] = UNTOUCHED;
    const int capacity = (int)choose(ROOM + 2) - 1, threads = ferry_thread_plan(cpus, capacity);
    const int binds = ferry_why_no_binding() == NULL;
    require(threads >= 1 && (!placement->max_threads || threads <= placement->max_threads) &&
                threads == ferry_thread_plan(NULL, 0),
            "%d threads are planned under a limit of %d", threads, placement->max_threads);
    require(!binds || placement->policy != FERRY_BIND_OFF, "threads are bound although that is off");
    for (int i = 0; i < ROOM; i++)
        require(i >= capacity || i >= threads ? cpus[i] == UNTOUCHED
                : binds                       ? cpus[i] >= 0
                                              : cpus[i] == -1,
                "thread %d of %d has CPU %d", i, threads, cpus[i]);
}

static void query_devices(const ferry_placement *placement)
{
    const int count = ferry_device_count(), device = ferry_default_device();
    const char *isa = ferry_host_isa();
    require(device >= FERRY_HOST && device < count && (device == FERRY_HOST) == (ferry_why_no_device() != NULL),
            "the default of %d devices is %d", count, device);
    require(count == 0 || placement->local_ranks == 0 || device == placement->local_rank % count,
            "rank %d has device %d", placement->local_rank, device);
    require(!strcmp(isa, "avx512") || !strcmp(isa, "avx2") || !strcmp(isa, "baseline"), "%s is no instruction set",
            isa);
}

static void allocate(void)
{
    void *memory = &memory, **result = plants("memory", "NULL") ? NULL : &memory;
    size_t bytes = (size_t)choose_count();
    int place = home();
    if (wants_flaw())
        expect(FERRY_BAD_DEVICE, "memory", "device %d", place = choose_missing_device());
    if (wants_flaw())
        expect(FERRY_NO_MEMORY, NULL, "%zu bytes", bytes = SIZE_MAX - (size_t)choose(4096));
    const int has_memory = judge("ferry_alloc", ferry_alloc(result, bytes, place)) && bytes > 0;
    if (!result)
        return;
    require((memory != NULL) == has_memory && (uintptr_t)memory % 16 == 0, "%zu bytes lie at %p", bytes, memory);
    ferry_release_scratch();
    if (has_memory) /* AddressSanitizer would see too small a block */
        require_ok(ferry_fill(ferry_on_device(ferry_out(memory, FERRY_U8, (int64_t)bytes), place),
                              ferry_in_u8(&(uint8_t){1}, 1)));
    ferry_free(memory, place);
}

void fuzz_settings(void)
{
    ferry_placement placement;
    set_placement();
    require_ok(ferry_get_placement(&placement));
    plan_threads(&placement);
    query_devices(&placement);
    allocate();
    require_ok(ferry_set_placement(NULL));
    require(ferry_dtype_size((ferry_dtype)choose_unknown(FERRY_U64)) == 0, "an unknown type has a size");
}
