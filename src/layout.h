/* Where a valid view's elements lie. */
#ifndef FERRY_LAYOUT_H
#define FERRY_LAYOUT_H

#include "view.h"

/* The bytes from `begin` up to `end`, counted from the view's pointer, hold all its elements. */
typedef struct ferry_reach {
    int64_t begin, end;
} ferry_reach;

ferry_reach ferry_reach_of(const ferry_view *v);

/* Lists the axes with more than one index, smallest stride first, and returns their number. */
int ferry_axes_by_stride(const ferry_view *v, int axes[FERRY_MAX_RANK]);

int ferry_is_row_major(const ferry_view *v);
/* Whether each stride, in order of size, clears the span of the smaller ones. */
int ferry_is_free_of_self_overlap(const ferry_view *v);
/* Whether two views of one shape step through memory alike, element for element. */
int ferry_same_steps(const ferry_view *a, const ferry_view *b);
/* 0 only if the two provably share no byte. */
int ferry_may_overlap(const ferry_view *a, const ferry_view *b);

/* Gives v the strides that leave no gaps and keep its order of axes and its repeats. Returns the bytes it then needs.
 */
int64_t ferry_pack(ferry_view *v);

#endif
