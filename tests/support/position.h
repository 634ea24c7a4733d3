/* For the tests and the benchmarks. */
#ifndef SUPPORT_POSITION_H
#define SUPPORT_POSITION_H

#include <ferry/access.h>

/* The element of a host view at a row-major position. */
static inline void *element(const ferry_view *view, int64_t position)
{
    int64_t index[FERRY_MAX_RANK] = {position};
    for (int axis = view->rank - 1; axis > 0; axis--) {
        index[axis] = index[0] % view->shape[axis];
        index[0] /= view->shape[axis];
    }
    return ferry_at(view, index);
}

#endif
