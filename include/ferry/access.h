/* The elements of a view, from your own loops and target regions. Use a view's elements only where it lives. */
#ifndef FERRY_ACCESS_H
#define FERRY_ACCESS_H

#include "../ferry.h"

/* An lvalue of C type T. Nothing is checked. */
#define FERRY_AT1(T, view, i) (((T *)(view).data)[(i) * (view).stride[0]])
#define FERRY_AT2(T, view, i, j) (((T *)(view).data)[(i) * (view).stride[0] + (j) * (view).stride[1]])
#define FERRY_AT3(T, view, i, j, k) \
    (((T *)(view).data)[(i) * (view).stride[0] + (j) * (view).stride[1] + (k) * (view).stride[2]])

#ifdef _OPENMP
#pragma omp declare target
#endif

/* ferry_dtype_size for a type that exists. */
static inline int64_t ferry_width(ferry_dtype type)
{
    const uint64_t log2_widths = UINT64_C(0x32103210433211); /* a hex digit each, FERRY_F16's last */
    return INT64_C(1) << (log2_widths >> 4 * (unsigned)type & 15);
}

/* The address of the element at index[0], ..., index[rank - 1]. Nothing is checked. */
static inline void *ferry_at(const ferry_view *view, const int64_t *index)
{
    int64_t offset = 0;
    for (int axis = 0; axis < view->rank; axis++)
        offset += index[axis] * view->stride[axis];
    return (char *)view->data + offset * ferry_width(view->type);
}

/* The same, but NULL unless the view is valid, has that type and rank, and holds that index.
 * It cannot tell that a buffer's view is stale: ask ferry_view_status first. */
static inline void *ferry_at_checked(const ferry_view *view, ferry_dtype type, int rank, const int64_t *index)
{
    if (view->fault || !view->data || view->type != type || view->rank != rank)
        return NULL;
    for (int axis = 0; axis < rank; axis++)
        if (index[axis] < 0 || index[axis] >= view->shape[axis])
            return NULL;
    return ferry_at(view, index);
}

#ifdef _OPENMP
#pragma omp end declare target
#endif

#endif
