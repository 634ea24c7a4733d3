/* The layout planner: turns views of one shape into the fewest and longest loops that pair up their elements. */
#ifndef FERRY_PLAN_H
#define FERRY_PLAN_H

#include "view.h"

enum {
    FERRY_OPERANDS = 3,                  /* the output and up to two inputs */
    FERRY_PLAN_RANK = FERRY_MAX_RANK + 1 /* an element may be split along an axis of its own */
};

typedef struct ferry_axis {
    int64_t extent;
    int64_t step[FERRY_OPERANDS]; /* in bytes */
} ferry_axis;

typedef struct ferry_plan {
    int64_t count;
    char *data[FERRY_OPERANDS]; /* NULL for an absent input, and for the output of a search */
    ferry_dtype type[FERRY_OPERANDS];
    int rank;                         /* at least 1; axis[1] is there even then, with an extent of 1 */
    int across;                       /* the axis that best makes tiles with axis 0 */
    int crossed;                      /* whether an input runs along `across`, as in a transposition */
    int in_place;                     /* whether the output is also an input */
    ferry_axis axis[FERRY_PLAN_RANK]; /* by the output's step, which is positive; smallest first */
} ferry_plan;

/* Whether the output and the first input, which are of one type, are both contiguous along axis 0. */
static inline int ferry_has_runs(const ferry_plan *plan)
{
    const int64_t width = ferry_width(plan->type[0]);
    return plan->axis[0].step[0] == width && plan->axis[0].step[1] == width;
}

/* The views are not empty; b may be NULL. */
void ferry_plan_map(ferry_plan *plan, const ferry_view *out, const ferry_view *a, const ferry_view *b);
/* For a search: in place of an output's address, operand 0 counts out the row-major position. */
void ferry_plan_search(ferry_plan *plan, const ferry_view *a, const ferry_view *b);
/* Plans again with the elements of a complex output and input as pairs of reals. */
void ferry_plan_parts(ferry_plan *plan);
/* Plans again for the first elements of its rows alone. It has two axes or more. */
void ferry_plan_row_starts(ferry_plan *plan);
/* Plans a copy again in the widest unit, up to 16 bytes, that its addresses and runs allow. */
void ferry_plan_bytes(ferry_plan *plan);

#endif
