/* Chains of views. Each step works out the view that is due, or the flaw, and makes the library's. No element is read.
 */
#include "../support/problem.h"
#include "cases.h"

#include <math.h>

enum { MOST_ELEMENTS = 240, STEPS = 6 };

/* Takes v to its successor. `due` starts as a copy of v. */
typedef ferry_view step(ferry_view v, ferry_view *due);

/* Sound about as often as not, when the sound ones run from 0 to n - 1. */
static int64_t near(int64_t n)
{
    return one_in(16) ? choose_extreme() : one_in(8) || n < 1 ? choose(n + 4) - 2 : choose(n);
}
static int choose_axis(const ferry_view *v) { return (int)near(v->rank); }

static int refuses(int is_flawed, const char *cause)
{
    if (is_flawed)
        expect(FERRY_BAD_ARGUMENT, "invalid", "%s", cause);
    return is_flawed;
}

static int lacks_axis(const ferry_view *v, int axis) { return refuses(axis < 0 || axis >= v->rank, "axis"); }
static int is_no_matrix(const ferry_view *v) { return refuses(v->rank != 2, "rank"); }

/* In floating point, which does not overflow. */
static double count_of(const ferry_view *v)
{
    double count = 1;
    for (int axis = 0; axis < v->rank; axis++)
        count *= (double)v->shape[axis];
    return count;
}

static void advance(ferry_view *v, int64_t elements)
{
    v->data = (void *)((uintptr_t)v->data + (uintptr_t)elements * (uintptr_t)ferry_width(v->type));
}

static int is_row_major(const ferry_view *v)
{
    for (int64_t i = 0, count = (int64_t)count_of(v); i < count; i++)
        if ((char *)element(v, i) - (char *)v->data != i * ferry_width(v->type))
            return 0;
    return 1;
}

/* Gives `due` that shape, or says why no view has it. An extreme extent must come with another, to overflow. */
static int is_no_shape(ferry_view *due, int rank, int64_t *shape)
{
    if (rank > 0 && wants_flaw()) {
        const int overflows = rank > 1 && one_in(2);
        shape[0] = overflows ? INT64_C(1) << 32 : -1;
        shape[rank - 1] = shape[0];
        return refuses(1, overflows ? "too large" : "negative");
    }
    due->rank = rank;
    memcpy(due->shape, shape, (size_t)rank * sizeof *shape);
    return 0;
}

static ferry_view select_index(ferry_view v, ferry_view *due)
{
    const int of_matrix = v.rank == 2 ? one_in(2) : one_in(16), axis = of_matrix ? one_in(2) : choose_axis(&v);
    const int64_t index = near(axis >= 0 && axis < v.rank ? v.shape[axis] : 1);
    if (!(of_matrix && is_no_matrix(&v)) && !lacks_axis(&v, axis) &&
        !refuses(index < 0 || index >= v.shape[axis], "index")) {
        advance(due, index * v.stride[axis]);
        due->rank--;
        for (int kept = axis; kept < due->rank; kept++) {
            due->shape[kept] = v.shape[kept + 1];
            due->stride[kept] = v.stride[kept + 1];
        }
    }
    return !of_matrix ? ferry_select(v, axis, index) : axis ? ferry_column(v, index) : ferry_row(v, index);
}

static ferry_view slice(ferry_view v, ferry_view *due)
{
    const int axis = choose_axis(&v);
    const int64_t n = axis >= 0 && axis < v.rank ? v.shape[axis] : 1,
                  by = one_in(16) ? choose_extreme() : choose(7) - 3;
    const int64_t low = by < 0 ? -1 : 0, start = one_in(2) ? near(n) : by < 0 ? n - 1 : 0;
    const int64_t stop = one_in(2) ? near(n) : by < 0 ? -1 : n;
    if (!lacks_axis(&v, axis) && !refuses(by == 0, "step") &&
        !refuses(start < low || stop < low || start > n + low || stop > n + low, "slice")) {
        due->shape[axis] = (int64_t)fmax(0, ceil((double)(stop - start) / (double)by));
        due->stride[axis] = due->shape[axis] > 1 ? by * v.stride[axis] : 0;
        advance(due, start * v.stride[axis]);
    }
    return ferry_slice(v, axis, start, stop, by);
}

static ferry_view cut_block(ferry_view v, ferry_view *due)
{
    int64_t first[2] = {0}, count[2] = {0};
    for (int axis = 0, is_flawed = is_no_matrix(&v); axis < 2 && !is_flawed; axis++) {
        const int64_t n = v.shape[axis];
        first[axis] = near(n / 2 + 1);
        count[axis] = due->shape[axis] = near(n / 2 + 1);
        is_flawed = refuses(first[axis] < 0 || count[axis] < 0 || (double)first[axis] + (double)count[axis] > (double)n,
                            "ferry_block");
        advance(due, is_flawed ? 0 : first[axis] * v.stride[axis]);
    }
    return ferry_block(v, first[0], first[1], count[0], count[1]);
}

static ferry_view permute(ferry_view v, ferry_view *due)
{
    const int transposes = one_in(2);
    int axes[FERRY_MAX_RANK] = {0};
    for (int axis = 0; axis < v.rank; axis++) {
        const int64_t other = transposes ? axis : choose(axis + 1);
        axes[axis] = axes[other];
        axes[other] = v.rank - 1 - axis;
    }
    for (int axis = 0; axis < v.rank; axis++) {
        due->shape[axis] = v.shape[axes[axis]];
        due->stride[axis] = v.stride[axes[axis]];
    }
    if (transposes)
        return ferry_transpose(v);
    if (v.rank > 0 && plants("invalid", "axis"))
        axes[v.rank - 1] = v.rank > 1 && one_in(2) ? axes[0] : choose_unknown(v.rank - 1);
    return ferry_permute(v, (v.rank > 0 ? plants("axes", "NULL") : one_in(2)) ? NULL : axes);
}

/* The only strides that could serve are the distances from element 0 to its neighbours. */
static void work_out_strides(const ferry_view *v, ferry_view *due)
{
    const int64_t count = (int64_t)count_of(v);
    if (refuses(count_of(due) != (double)count, "elements") || count == 0)
        return;
    for (int64_t axis = due->rank - 1, span = 1; axis >= 0; span *= due->shape[axis--])
        due->stride[axis] = ((char *)element(v, span % count) - (char *)v->data) / ferry_width(v->type);
    for (int64_t i = 0; i < count; i++)
        if (refuses(element(due, i) != element(v, i), "strides"))
            return;
}

static ferry_view reshape(ferry_view v, ferry_view *due)
{
    const int rank = one_in(2) ? 2 : 1 + (int)choose(FERRY_MAX_RANK);
    int64_t shape[FERRY_MAX_RANK] = {0};
    if (plants("invalid", "rank"))
        return ferry_reshape(v, choose_unknown(FERRY_MAX_RANK), shape);
    if (plants("shape", "NULL"))
        return ferry_reshape(v, rank, NULL);
    random_shape(choose_noise(), (int64_t)count_of(&v) + one_in(16), rank, shape);
    if (!is_no_shape(due, rank, shape))
        work_out_strides(&v, due);
    if (rank != 2 || one_in(3))
        return ferry_reshape(v, rank, shape);
    return one_in(2) ? ferry_matrix(v, shape[0], shape[1])
                     : ferry_transpose(ferry_matrix_column_major(v, shape[1], shape[0]));
}

static ferry_view broadcast(ferry_view v, ferry_view *due)
{
    const int added = v.rank > 0 && plants("invalid", "rank") ? -1 : (int)choose(v.rank < FERRY_MAX_RANK ? 2 : 1);
    int64_t shape[FERRY_MAX_RANK] = {0};
    for (int axis = 0; added >= 0 && axis < v.rank + added; axis++) {
        const int stretches = axis < added || v.shape[axis - added] == 1;
        shape[axis] = stretches ? choose(4) : v.shape[axis - added] + plants("invalid", "broadcast");
        due->stride[axis] = stretches ? 0 : v.stride[axis - added];
    }
    is_no_shape(due, v.rank + added, shape);
    due->writable = 0;
    return ferry_broadcast(v, v.rank + added, shape);
}

static void expect_inside_base(ferry_view *due, int64_t offset, double size)
{
    double lowest = (double)offset, highest = lowest;
    for (int axis = 0; axis < due->rank; axis++)
        *(due->stride[axis] < 0 ? &lowest : &highest) += (double)due->stride[axis] * (double)(due->shape[axis] - 1);
    if (count_of(due) > 0 && !refuses(lowest < 0 || highest >= size, "base"))
        advance(due, offset);
}

static ferry_view lay_out(ferry_view v, ferry_view *due)
{
    const int is_pitched = one_in(3), rank = is_pitched ? 2 : (int)choose(5);
    const int64_t offset = is_pitched ? 0 : near((int64_t)count_of(&v));
    int64_t shape[FERRY_MAX_RANK] = {0};
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = one_in(16) ? 0 : 1 + choose(4);
        due->stride[axis] = is_pitched && axis == 1 ? 1 : choose(12) - 3;
    }
    if (!is_pitched && rank > 0 && plants("strides", "NULL") && !refuses(!is_row_major(&v), "contiguous"))
        return ferry_strided(v, offset, rank, shape, NULL);
    const int overflows = rank > 0 && shape[0] > 1 && plants("invalid", "too large");
    if (overflows)
        due->stride[0] = one_in(2) ? INT64_MAX : INT64_MIN;
    if (!is_no_shape(due, rank, shape) && !overflows)
        expect_inside_base(due, offset, count_of(&v));
    refuses(!is_row_major(&v), "contiguous");
    refuses(is_pitched && due->stride[0] < shape[1], "pitch");
    return is_pitched ? ferry_matrix_pitched(v, shape[0], shape[1], due->stride[0])
                      : ferry_strided(v, offset, rank, shape, due->stride);
}

static ferry_view take_part(ferry_view v, ferry_view *due)
{
    const int is_imaginary = one_in(2);
    refuses(!has_complex_type(v), "complex");
    due->type = v.type == FERRY_C64 ? FERRY_F32 : FERRY_F64;
    for (int axis = 0; axis < v.rank; axis++)
        due->stride[axis] *= 2;
    advance(due, is_imaginary);
    return is_imaginary ? ferry_imag(v) : ferry_real(v);
}

/* Nothing here is mapped, so only an empty view can get to a device that way. */
static ferry_view relabel(ferry_view v, ferry_view *due)
{
    if (one_in(3)) {
        due->writable = 0;
        return ferry_read_only(v);
    }
    const int is_missing = wants_flaw(), maps = one_in(2);
    due->device = is_missing ? choose_missing_device() : choose_place();
    if (is_missing)
        expect(FERRY_BAD_DEVICE, NULL, "device %d", due->device);
    refuses(maps && v.device != FERRY_HOST, "already");
    refuses(maps && !is_missing && due->device != FERRY_HOST && count_of(&v) > 0, "mapped");
    return maps ? ferry_mapped(v, due->device) : ferry_on_device(v, due->device);
}

static void require_same_view(const ferry_view *got, const ferry_view *due)
{
    int same = got->rank == due->rank && got->type == due->type && ferry_device_of(*got) == due->device &&
               got->writable == due->writable && (double)ferry_size(*got) == count_of(due) &&
               memcmp(got->shape, due->shape, (size_t)due->rank * sizeof *due->shape) == 0 &&
               ferry_is_contiguous(*got) == is_row_major(due);
    for (int64_t i = 0, count = ferry_size(*got); same && i < count; i++)
        same = element(got, i) == element(due, i);
    require(same, "the view is %s, and not %s", layout_of(got).text, layout_of(due).text);
}

static ferry_view vector_like(const ferry_view *due)
{
    void *data = due->data;
    const int64_t n = due->shape[0];
#define TYPED(name) due->writable ? ferry_out_##name(data, n) : ferry_in_##name(data, n)
    const ferry_view by_type[] = {TYPED(f16), TYPED(bf16), TYPED(f32), TYPED(f64), TYPED(c64), TYPED(c128), TYPED(i8),
                                  TYPED(i16), TYPED(i32),  TYPED(i64), TYPED(u8),  TYPED(u16), TYPED(u32),  TYPED(u64)};
    return one_in(2)       ? by_type[due->type]
           : due->writable ? ferry_out(data, due->type, n)
                           : ferry_in(data, due->type, n);
}

void fuzz_views(void)
{
    static step *const steps[] = {select_index, slice,     cut_block, permute,   reshape,
                                  reshape,      broadcast, lay_out,   take_part, relabel};
    static double memory[2 * MOST_ELEMENTS];
    for (int chain = 0; chain < 4; chain++) {
        ferry_view due = {memory, {choose(MOST_ELEMENTS + 1)}, {1}, 1, .device = FERRY_HOST, .writable = one_in(2)};
        due.type = choose_type(one_in(2) ? COMPLEXES : ALL_TYPES);
        ferry_view v = vector_like(&due);
        for (int i = 0; i < STEPS; i++) {
            due = i > 0 ? v : due;
            const ferry_view next = CHOOSE_FROM(steps)(v, &due);
            const ferry_status status = ferry_view_status(next);
            if (judge("ferry_view_status", status))
                require_same_view(&next, &due);
            else if (status == FERRY_BAD_ARGUMENT)
                require(ferry_size(next) == -1 && !ferry_is_contiguous(next), "an invalid view has a size");
            v = status == FERRY_OK ? next : v;
        }
    }
}
