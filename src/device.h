/* Which devices exist, and memory on them. Here `device` may be FERRY_HOST, which never touches the offload runtime. */
#ifndef FERRY_DEVICE_H
#define FERRY_DEVICE_H

#include "status.h"

int ferry_device_exists(int device);
/* Fails in `function` unless the device, on which `subject` is said to be, exists. */
ferry_status ferry_check_device(const char *function, const char *subject, int device);

/* NULL if there is no room. Free with ferry_free. */
void *ferry_allocate(size_t bytes, int device);
/* The same for an array that kernels will stream through: on the host it is first touched by the plan. */
void *ferry_allocate_array(size_t bytes, int device);
ferry_status ferry_fail_to_allocate(const char *function, size_t bytes, int device);

#endif
