#include "skeleton.h"

#include <dlfcn.h>
#include <stdlib.h>

/* libomptarget exports these, but omp.h does not declare them. */
void *llvm_omp_target_alloc_host(size_t bytes, int device);
void llvm_omp_target_free_host(void *memory, int device);

/* libomptarget makes CUDA sleep while it waits for a kernel, which doubles the time of a short call. This restores
 * CUDA's own default, for the whole process. */
static void restore_cuda_wait_policy(int devices)
{
    const char *policy = getenv("FERRY_CUDA_WAIT");
    void *cuda = policy && strcmp(policy, "keep") == 0 ? NULL : dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    if (!cuda)
        return;
    int (*set_flags)(int device, unsigned flags);
    *(void **)&set_flags = dlsym(cuda, "cuDevicePrimaryCtxSetFlags_v2");
    for (int device = 0; set_flags && device < devices; device++)
        set_flags(device, 0);
    dlclose(cuda);
}

int64_t ferry_teams_per_region = INT32_MAX;

/* OMP_NUM_TEAMS and OMP_TEAMS_THREAD_LIMIT cut down what a region gets. Returns whether that is still enough. */
static int measure_limits(int device)
{
#ifdef FERRY_LANE_PER_THREAD
    int teams = 0, threads = 0;
#pragma omp target teams device(device) num_teams(FERRY_MOST_TEAMS) thread_limit(FERRY_THREADS) \
    map(from : teams, threads)
#pragma omp parallel
    if (omp_get_team_num() == 0 && omp_get_thread_num() == 0) {
        teams = omp_get_num_teams();
        threads = omp_get_num_threads();
    }
    ferry_teams_per_region = teams;
    return threads == FERRY_LANES;
#else
    (void)device;
    return 1;
#endif
}

int ferry_offload_discover(const char **why_none)
{
    const int devices = omp_get_num_devices();
    *why_none = "the OpenMP runtime found no device that suits this build (" FERRY_OFFLOAD_TEXT ")";
    if (devices == 0)
        return 0;
    /* With offloading disabled the runtime still counts devices, but runs their regions on the host. */
    const int preferred = omp_get_default_device();
    const int device = preferred >= 0 && preferred < devices ? preferred : 0;
    int ran_on_host = 1;
#pragma omp target device(device) map(from : ran_on_host)
    ran_on_host = omp_is_initial_device();
    *why_none = "target regions run on the host: OMP_TARGET_OFFLOAD is disabled, or the runtime rejected the image";
    if (ran_on_host)
        return 0;
    *why_none = "Ferry's teams have 256 threads, but OMP_TEAMS_THREAD_LIMIT allows fewer";
    if (!measure_limits(device))
        return 0;
    restore_cuda_wait_policy(devices);
    return devices;
}

void *ferry_offload_alloc(size_t bytes, int device) { return omp_target_alloc(bytes, device); }
void *ferry_offload_alloc_pinned(size_t bytes, int device) { return llvm_omp_target_alloc_host(bytes, device); }
void ferry_offload_free(void *memory, int device) { omp_target_free(memory, device); }
void ferry_offload_free_pinned(void *memory, int device) { llvm_omp_target_free_host(memory, device); }

static int omp_number(int device) { return device == FERRY_HOST ? omp_get_initial_device() : device; }

int ferry_offload_transfer(void *to, int to_device, const void *from, int from_device, size_t bytes)
{
    return omp_target_memcpy(to, from, bytes, 0, 0, omp_number(to_device), omp_number(from_device)) == 0;
}

/* The runtime looks up one byte at a time, and does not say where a mapping ends. */
void *ferry_offload_mapped(const void *first, int64_t bytes, int device)
{
    enum { GAPS = 32 };
    char *begin = omp_get_mapped_ptr(first, device);
    for (int64_t i = 1; begin && i <= GAPS; i++) {
        const int64_t at = i < GAPS ? bytes / GAPS * i : bytes - 1;
        if ((uintptr_t)omp_get_mapped_ptr((const char *)first + at, device) != (uintptr_t)begin + (uintptr_t)at)
            return NULL;
    }
    return begin;
}
