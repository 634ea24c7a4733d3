#include "plan.h"

#include "layout.h"

enum { SMALL_TILE = 64 };

static int continues(const ferry_axis *outer, const ferry_axis *inner)
{
    for (int k = 0; k < FERRY_OPERANDS; k++)
        if (outer->step[k] != inner->step[k] * inner->extent)
            return 0;
    return 1;
}

static void choose_across(ferry_plan *plan)
{
    const ferry_axis *axis = plan->axis;
    for (int k = 1; k < FERRY_OPERANDS && !plan->crossed; k++) {
        FERRY_NO_UNROLL
        for (int i = 1, densest = 0; i < plan->rank; i++)
            if (axis[i].step[k] != 0 && ferry_magnitude(axis[i].step[k]) < ferry_magnitude(axis[densest].step[k])) {
                plan->across = densest = i;
                plan->crossed = 1;
            }
    }
    for (int i = 1; i < plan->rank && axis[0].extent * axis[plan->across].extent < SMALL_TILE; i++)
        if (axis[i].extent > axis[plan->across].extent) {
            plan->across = i;
            plan->crossed = 0;
        }
}

/* Drops axes of extent 1 and joins each axis to the one that it continues. */
FERRY_INLINE void simplify(ferry_plan *plan, int axes)
{
    int rank = 0;
    for (int i = 0; i < axes; i++) {
        if (rank > 0 && continues(&plan->axis[i], &plan->axis[rank - 1])) {
            plan->axis[rank - 1].extent *= plan->axis[i].extent;
        } else if (plan->axis[i].extent > 1) {
            if (rank < i)
                plan->axis[rank] = plan->axis[i];
            rank++;
        }
    }
    if (rank == 0)
        plan->axis[rank++] =
            (ferry_axis){1, {ferry_width(plan->type[0]), ferry_width(plan->type[1]), ferry_width(plan->type[2])}};
    if (rank == 1)
        plan->axis[1] = (ferry_axis){1, {0}};
    plan->rank = rank;
    plan->across = 1;
    plan->crossed = 0;
    if (rank > 1)
        choose_across(plan);
}

FERRY_INLINE void reverse(ferry_plan *plan, ferry_axis *axis)
{
    for (int k = 0; k < FERRY_OPERANDS; k++)
        if (axis->step[k] != 0) {
            plan->data[k] += axis->step[k] * (axis->extent - 1);
            axis->step[k] = -axis->step[k];
        }
}

/* `order` lists `rank` axes of the views. */
FERRY_INLINE void take_axes(ferry_plan *restrict plan, const ferry_view *out, const ferry_view *a, const ferry_view *b,
                            const int *order, int rank)
{
    const ferry_view *const views[FERRY_OPERANDS] = {out, a, b};
    const int has_operand[FERRY_OPERANDS] = {1, 1, b != NULL};
    FERRY_UNROLL
    for (int k = 0; k < FERRY_OPERANDS; k++) {
        plan->data[k] = has_operand[k] ? views[k]->data : NULL;
        plan->type[k] = has_operand[k] ? views[k]->type : FERRY_U8;
    }
    plan->in_place = plan->data[0] == plan->data[1] || (b && plan->data[0] == plan->data[2]);
    plan->count = 1;
    for (int i = 0; i < rank; i++) {
        ferry_axis *axis = &plan->axis[i];
        axis->extent = out->shape[order[i]];
        plan->count *= axis->extent;
        FERRY_UNROLL
        for (int k = 0; k < FERRY_OPERANDS; k++)
            axis->step[k] = has_operand[k] ? views[k]->stride[order[i]] * ferry_width(plan->type[k]) : 0;
        if (FERRY_RARELY(axis->step[0] < 0))
            reverse(plan, axis);
    }
    simplify(plan, rank);
}

FERRY_APART void take_sorted_axes(ferry_plan *plan, const ferry_view *out, const ferry_view *a, const ferry_view *b)
{
    int order[FERRY_MAX_RANK];
    take_axes(plan, out, a, b, order, ferry_axes_by_stride(out, order));
}

void ferry_plan_map(ferry_plan *plan, const ferry_view *out, const ferry_view *a, const ferry_view *b)
{
    if (out->rank == 1)
        take_axes(plan, out, a, b, (const int[]){0}, 1);
    else
        take_sorted_axes(plan, out, a, b);
}

void ferry_plan_search(ferry_plan *plan, const ferry_view *a, const ferry_view *b)
{
    ferry_view positions = *a;
    positions.data = NULL;
    positions.type = FERRY_U8;
    int64_t stride = 1;
    for (int axis = a->rank - 1; axis >= 0; stride *= a->shape[axis--])
        positions.stride[axis] = stride;
    ferry_plan_map(plan, &positions, a, b);
}

/* Splits each element of the output and the first input into `pieces` of another type. */
static void split(ferry_plan *plan, int64_t pieces, ferry_dtype out_type, ferry_dtype in_type)
{
    for (int i = plan->rank++; i > 0; i--)
        plan->axis[i] = plan->axis[i - 1];
    plan->axis[0] = (ferry_axis){pieces, {ferry_width(out_type), ferry_width(in_type), 0}};
    plan->type[0] = out_type;
    plan->type[1] = in_type;
    plan->count *= pieces;
    simplify(plan, plan->rank);
}

void ferry_plan_row_starts(ferry_plan *plan)
{
    plan->count /= plan->axis[0].extent;
    plan->axis[0].extent = 1;
    simplify(plan, plan->rank);
}

void ferry_plan_parts(ferry_plan *plan)
{
    split(plan, 2, ferry_part_type(plan->type[0]), ferry_part_type(plan->type[1]));
}

void ferry_plan_bytes(ferry_plan *plan)
{
    split(plan, ferry_width(plan->type[0]), FERRY_U8, FERRY_U8);
    ferry_axis *run = &plan->axis[0];
    if (!ferry_has_runs(plan))
        return;
    uint64_t offsets = 16 | (uint64_t)run->extent | (uintptr_t)plan->data[0] | (uintptr_t)plan->data[1];
    for (int i = 1; i < plan->rank; i++)
        offsets |= (uint64_t)plan->axis[i].step[0] | (uint64_t)plan->axis[i].step[1];
    const int shift = offsets & 1 ? 0 : offsets & 2 ? 1 : offsets & 4 ? 2 : offsets & 8 ? 3 : 4;
    static const ferry_dtype units[] = {FERRY_U8, FERRY_U16, FERRY_U32, FERRY_U64, FERRY_C128};
    plan->type[0] = plan->type[1] = units[shift];
    run->step[0] = run->step[1] = INT64_C(1) << shift;
    run->extent >>= shift;
    plan->count >>= shift;
    simplify(plan, plan->rank);
}
