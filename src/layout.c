#include "layout.h"

/* Leaves out the axes whose step in bytes is a multiple of `modulus`, unless that is 0. */
static ferry_reach reach_within(const ferry_view *v, int64_t modulus)
{
    const int64_t width = ferry_width(v->type);
    ferry_reach reach = {0, width};
    for (int axis = 0; axis < v->rank; axis++) {
        const int64_t step = v->stride[axis] * width;
        if (modulus == 0 || step % modulus != 0)
            *(step < 0 ? &reach.begin : &reach.end) += step * (v->shape[axis] - 1);
    }
    return reach;
}

ferry_reach ferry_reach_of(const ferry_view *v) { return ferry_count(v) ? reach_within(v, 0) : (ferry_reach){0, 0}; }

int ferry_axes_by_stride(const ferry_view *v, int axes[FERRY_MAX_RANK])
{
    int count = 0;
    FERRY_NO_UNROLL
    for (int axis = v->rank - 1; axis >= 0; axis--) {
        if (v->shape[axis] <= 1)
            continue;
        int at = count++;
        for (; at > 0 && ferry_magnitude(v->stride[axes[at - 1]]) > ferry_magnitude(v->stride[axis]); at--)
            axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    return count;
}

int ferry_is_row_major(const ferry_view *v)
{
    int64_t expected = 1;
    for (int axis = v->rank - 1; axis >= 0; axis--) {
        if (v->shape[axis] != 1 && v->stride[axis] != expected)
            return ferry_count(v) == 0;
        expected *= v->shape[axis];
    }
    return 1;
}

int ferry_is_free_of_self_overlap(const ferry_view *v)
{
    if (v->rank == 1 && v->stride[0] != 0)
        return 1;
    int axes[FERRY_MAX_RANK];
    int64_t span = 1;
    for (int i = 0, count = ferry_axes_by_stride(v, axes); i < count; i++) {
        const int64_t stride = ferry_magnitude(v->stride[axes[i]]);
        if (stride < span)
            return ferry_count(v) == 0;
        span += stride * (v->shape[axes[i]] - 1);
    }
    return 1;
}

int ferry_same_steps(const ferry_view *a, const ferry_view *b)
{
    for (int axis = 0; axis < a->rank; axis++)
        if (a->shape[axis] > 1 && a->stride[axis] != b->stride[axis])
            return 0;
    return ferry_width(a->type) == ferry_width(b->type);
}

static int64_t distance(const ferry_view *from, const ferry_view *to)
{
    return (int64_t)((uintptr_t)to->data - (uintptr_t)from->data);
}

/* Whether, taking addresses modulo one of a's steps, a and b occupy separate arcs of that circle. This is what keeps
 * apart the columns or blocks of one matrix. */
static int interleave(const ferry_view *a, const ferry_view *b)
{
    for (int axis = 0; axis < a->rank; axis++) {
        const int64_t modulus = ferry_magnitude(a->stride[axis]) * ferry_width(a->type);
        if (modulus == 0)
            continue;
        const ferry_reach arc_a = reach_within(a, modulus), arc_b = reach_within(b, modulus);
        const int64_t b_begins = ((distance(a, b) + arc_b.begin - arc_a.begin) % modulus + modulus) % modulus;
        if (b_begins >= arc_a.end - arc_a.begin && b_begins + (arc_b.end - arc_b.begin) <= modulus)
            return 1;
    }
    return 0;
}

int ferry_may_overlap(const ferry_view *a, const ferry_view *b)
{
    const ferry_reach reach_a = ferry_reach_of(a), reach_b = ferry_reach_of(b);
    if (distance(a, b) >= reach_a.end - reach_b.begin || distance(a, b) <= reach_a.begin - reach_b.end)
        return 0;
    return a->device == b->device && ferry_count(a) > 0 && ferry_count(b) > 0 && !interleave(a, b) && !interleave(b, a);
}

int64_t ferry_pack(ferry_view *v)
{
    int axes[FERRY_MAX_RANK];
    int64_t elements = 1;
    for (int i = 0, count = ferry_axes_by_stride(v, axes); i < count; i++)
        if (v->stride[axes[i]] != 0) {
            v->stride[axes[i]] = elements;
            elements *= v->shape[axes[i]];
        }
    return elements * ferry_width(v->type);
}
