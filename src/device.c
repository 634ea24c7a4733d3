#include "device.h"

#include "host/host.h"
#include "host/settings.h"
#include "offload/runtime.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

static int device_count;
static const char *why_none;

static void discover(void) { device_count = ferry_offload_discover(&why_none); }

int ferry_device_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (ferry_host_is_forked())
        return 0;
    pthread_once(&once, discover);
    return device_count;
}

int ferry_device_exists(int device) { return device == FERRY_HOST || (device >= 0 && device < ferry_device_count()); }

int ferry_default_device(void)
{
    if (ferry_device_count() == 0)
        return FERRY_HOST;
    const ferry_placement settings = ferry_host_settings();
    if (settings.local_rank > 0 || settings.local_ranks > 0)
        return settings.local_rank % device_count;
    return ferry_device_exists(omp_get_default_device()) ? omp_get_default_device() : FERRY_HOST;
}

const char *ferry_why_no_device(void)
{
    if (ferry_default_device() != FERRY_HOST)
        return NULL;
    if (ferry_host_is_forked())
        return "a forked child cannot use its parent's offload runtime";
    return device_count > 0 ? "OpenMP's default device (OMP_DEFAULT_DEVICE) is not one of the devices" : why_none;
}

ferry_status ferry_check_device(const char *function, const char *subject, int device)
{
    if (ferry_device_exists(device))
        return FERRY_OK;
    if (ferry_device_count() == 0)
        return ferry_fail(function, FERRY_BAD_DEVICE, "%s is on device %d, but there are no devices: %s", subject,
                          device, ferry_why_no_device());
    return ferry_fail(function, FERRY_BAD_DEVICE, "%s is on device %d, but the devices are numbered from 0 to %d",
                      subject, device, device_count - 1);
}

void *ferry_allocate(size_t bytes, int device)
{
    if (bytes > PTRDIFF_MAX / 2) /* allocators round sizes up, and that must not wrap */
        return NULL;
    if (device == FERRY_HOST)
        return ferry_host_alloc(bytes);
    void *memory = ferry_offload_alloc(bytes, device);
    if (!memory) {
        ferry_release_scratch();
        memory = ferry_offload_alloc(bytes, device);
    }
    return memory;
}

void *ferry_allocate_array(size_t bytes, int device)
{
    void *memory = ferry_allocate(bytes, device);
    if (memory && device == FERRY_HOST)
        ferry_host_first_touch(memory, bytes);
    return memory;
}

ferry_status ferry_fail_to_allocate(const char *function, size_t bytes, int device)
{
    return ferry_fail(function, FERRY_NO_MEMORY, "no room for %zu bytes on %s", bytes, ferry_place_text(device).text);
}

ferry_status ferry_alloc(void **memory, size_t bytes, int device)
{
    if (!memory)
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "memory is NULL");
    *memory = NULL;
    const ferry_status status = ferry_check_device(__func__, "the memory", device);
    if (status != FERRY_OK || bytes == 0)
        return status;
    *memory = ferry_allocate_array(bytes, device);
    return *memory ? FERRY_OK : ferry_fail_to_allocate(__func__, bytes, device);
}

void ferry_free(void *memory, int device)
{
    if (device == FERRY_HOST)
        free(memory);
    else if (memory && ferry_device_exists(device))
        ferry_offload_free(memory, device);
}
