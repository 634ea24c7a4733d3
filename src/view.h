/* The library's own knowledge of views. Except where it says so, a function here trusts its view. */
#ifndef FERRY_VIEW_H
#define FERRY_VIEW_H

#include "dtype.h"
#include "status.h"

#include <ferry/hints.h>

/* Two factors of this many bits make an extent so small that no sum of offsets or sizes, in bytes, can overflow. */
enum { FERRY_SAFE_BITS = 28 };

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

static inline int ferry_has_shape(const ferry_view *v, int rank, const int64_t *shape)
{
    if (v->rank != rank)
        return 0;
    FERRY_NO_UNROLL
    for (int axis = 0; axis < rank; axis++)
        if (v->shape[axis] != shape[axis])
            return 0;
    return 1;
}

/* Takes any view. The bytes that it spans, if it is plainly valid: not empty, not vast and not reversed. Otherwise 0.
 */
FERRY_INLINE int64_t ferry_span_at_a_glance(const ferry_view *v)
{
    if (FERRY_RARELY(v->fault || !v->data || !ferry_is_dtype(v->type) || (unsigned)v->rank > FERRY_MAX_RANK))
        return 0;
    uint64_t count = 1, span = 1, sizes = 0;
    FERRY_NO_UNROLL
    for (int axis = 0; axis < v->rank; axis++) {
        const uint64_t last = (uint64_t)v->shape[axis] - 1, stride = (uint64_t)v->stride[axis];
        sizes |= count | last | stride;
        count *= last + 1;
        span += last * stride;
    }
    const uint64_t width = (uint64_t)ferry_width(v->type);
    return sizes >> FERRY_SAFE_BITS || (uintptr_t)v->data & (width - 1) ? 0 : (int64_t)(span * width);
}

static inline ferry_text ferry_shape_text(const ferry_view *v) { return ferry_list_text(v->shape, v->rank); }

#endif
