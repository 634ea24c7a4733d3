/* The library's own knowledge of views. Except where it says so, a function here trusts its view. */
#ifndef FERRY_VIEW_H
#define FERRY_VIEW_H

#include "dtype.h"
#include "status.h"

#include <ferry/hints.h>

/* An invalid view keeps its cause as a format with up to three int64_t values, and prints it only when it is used. */
ferry_view ferry_invalid_view(ferry_status status, const char *format, int64_t a, int64_t b, int64_t c);
/* Takes any view. If it is ill-formed, makes it invalid with that cause. Returns whether it is valid. */
int ferry_vet(ferry_view *v);
/* Takes any view. Fails in `function`, naming the argument, if it is invalid or stale or its device does not exist. */
ferry_status ferry_check_view(const char *function, const char *name, ferry_view *v);

static inline int64_t ferry_magnitude(int64_t n) { return n < 0 ? -n : n; }
static inline int64_t ferry_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t ferry_max(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t ferry_divide_up(int64_t n, int64_t divisor) { return (n + divisor - 1) / divisor; }

static inline int64_t ferry_count(const ferry_view *v)
{
    int64_t count = 1;
    FERRY_NO_UNROLL
    for (int axis = 0; axis < v->rank; axis++)
        count *= v->shape[axis];
    return count;
}

/* Takes any view. Whether it is a contiguous vector on the host that is clearly valid, and no buffer's. */
static inline int ferry_is_plain_vector(const ferry_view *v)
{
    return v->rank == 1 && v->stride[0] == 1 && (uint64_t)v->shape[0] <= UINT32_MAX && !v->fault && !v->owner &&
           v->device == FERRY_HOST && ferry_is_dtype(v->type) && v->data &&
           ((uintptr_t)v->data & (uintptr_t)(ferry_width(v->type) - 1)) == 0;
}

static inline ferry_text ferry_shape_text(const ferry_view *v) { return ferry_list_text(v->shape, v->rank); }

#endif
