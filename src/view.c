/* Making views, and telling whether one is sound. */
#include "view.h"

#include "buffer.h"
#include "device.h"
#include "layout.h"
#include "offload/runtime.h"

#include <stdio.h>

#define LARGEST_EXTENT (INT64_C(1) << 2 * FERRY_SAFE_BITS)

ferry_view ferry_invalid_view(ferry_status status, const char *format, int64_t a, int64_t b, int64_t c)
{
    const ferry_view v = {.shape = {a, b, c}, .device = FERRY_HOST, .fault = format, .taken = status};
    return v;
}

static int spoil(ferry_view *v, const char *format, int64_t a, int64_t b)
{
    *v = ferry_invalid_view(FERRY_BAD_ARGUMENT, format, a, b, 0);
    return 0;
}

static int product_fits(int64_t a, int64_t b)
{
    return (a | b) >> FERRY_SAFE_BITS == 0 || b == 0 || a <= LARGEST_EXTENT / b;
}

FERRY_APART int vet_closely(ferry_view *v)
{
    if (v->fault)
        return 0;
    if (!ferry_is_dtype(v->type))
        return spoil(v, "%" PRId64 " is not an element type", (int)v->type, 0);
    if (v->rank < 0 || v->rank > FERRY_MAX_RANK)
        return spoil(v, "rank %" PRId64 " is not from 0 to %" PRId64, v->rank, FERRY_MAX_RANK);
    int64_t count = 1;
    int empty = 0;
    for (int axis = 0; axis < v->rank; axis++) {
        const int64_t extent = v->shape[axis], stride = v->stride[axis];
        if (extent < 0)
            return spoil(v, "the extent of axis %" PRId64 " is negative: %" PRId64, axis, extent);
        if (!product_fits(count, extent) || stride < -LARGEST_EXTENT || stride > LARGEST_EXTENT ||
            !product_fits(ferry_magnitude(stride), extent))
            return spoil(v, "an extent of %" PRId64 " with a stride of %" PRId64 " is too large", extent, stride);
        count *= ferry_max(extent, 1);
        empty |= extent == 0;
    }
    if (!empty && !v->data)
        return spoil(v, "its pointer is NULL, but it has %" PRId64 " elements", count, 0);
    const int64_t alignment = ferry_width(ferry_part_type(v->type));
    if (!empty && ((uintptr_t)v->data & (uintptr_t)(alignment - 1)))
        return spoil(v, "its pointer is not aligned to %" PRId64 " bytes", alignment, 0);
    return 1;
}

int ferry_vet(ferry_view *v) { return ferry_span_at_a_glance(v) || vet_closely(v); }

ferry_status ferry_check_view(const char *function, const char *name, ferry_view *v)
{
    if (!ferry_vet(v)) {
        char cause[256];
        snprintf(cause, sizeof cause, v->fault, v->shape[0], v->shape[1], v->shape[2]);
        return ferry_fail(function, (ferry_status)v->taken, "%s is an invalid view: %s", name, cause);
    }
    const char *staleness = v->owner ? ferry_why_stale(v) : NULL;
    if (staleness)
        return ferry_fail(function, FERRY_STALE_VIEW, "%s is a stale view: %s", name, staleness);
    return v->device == FERRY_HOST ? FERRY_OK : ferry_check_device(function, name, v->device);
}

ferry_status ferry_view_status(ferry_view v) { return ferry_check_view(__func__, "v", &v); }

/* Whatever takes the view vets it. */
ferry_view ferry_in(const void *data, ferry_dtype type, int64_t n)
{
    return (ferry_view){(void *)data, {n}, {1}, 1, type, FERRY_HOST, 0, NULL, NULL, 0};
}

ferry_view ferry_out(void *data, ferry_dtype type, int64_t n)
{
    return (ferry_view){data, {n}, {1}, 1, type, FERRY_HOST, 1, NULL, NULL, 0};
}

ferry_view ferry_read_only(ferry_view v)
{
    v.writable = 0;
    return v;
}

ferry_view ferry_on_device(ferry_view v, int device)
{
    if (v.owner && device != v.device)
        spoil(&v, "ferry_on_device: a buffer's view on device %" PRId64 " cannot move to %" PRId64, v.device, device);
    else
        v.device = device;
    return v;
}

ferry_view ferry_mapped(ferry_view v, int device)
{
    if (!ferry_vet(&v))
        return v;
    if (v.device != FERRY_HOST)
        return ferry_invalid_view(FERRY_BAD_ARGUMENT, "ferry_mapped: the view is on device %" PRId64 " already",
                                  v.device, 0, 0);
    if (device == FERRY_HOST)
        return v;
    if (!ferry_device_exists(device))
        return ferry_invalid_view(FERRY_BAD_DEVICE, "ferry_mapped: device %" PRId64 " does not exist", device, 0, 0);
    if (ferry_count(&v) > 0) {
        const ferry_reach reach = ferry_reach_of(&v);
        char *first = ferry_offload_mapped((char *)v.data + reach.begin, reach.end - reach.begin, device);
        if (!first)
            return ferry_invalid_view(FERRY_BAD_ARGUMENT,
                                      "ferry_mapped: its %" PRId64 " bytes are not all mapped to device %" PRId64,
                                      reach.end - reach.begin, device, 0);
        v.data = first - reach.begin;
    }
    v.device = device;
    v.owner = NULL;
    return v;
}

int64_t ferry_size(ferry_view v) { return ferry_vet(&v) ? ferry_count(&v) : -1; }
int ferry_is_contiguous(ferry_view v) { return ferry_vet(&v) && ferry_is_row_major(&v); }
int ferry_device_of(ferry_view v) { return v.device; }
