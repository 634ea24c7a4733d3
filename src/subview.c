/* Views of views: parts, other shapes and other orders of the same memory. */
#include "layout.h"

static ferry_view refuse(const char *format, int64_t a, int64_t b, int64_t c)
{
    return ferry_invalid_view(FERRY_BAD_ARGUMENT, format, a, b, c);
}

/* Moves index 0. An empty view keeps its pointer, which may be NULL. */
static ferry_view moved(ferry_view v, int64_t elements)
{
    if (ferry_count(&v) > 0)
        v.data = (char *)v.data + elements * ferry_width(v.type);
    return v;
}

/* v with another shape, and those strides or else zero ones. */
static ferry_view reshaped(ferry_view v, int rank, const int64_t *shape, const int64_t *stride)
{
    if (rank > 0 && !shape)
        return refuse("its shape is NULL", 0, 0, 0);
    v.rank = rank;
    for (int axis = 0; axis < FERRY_MAX_RANK; axis++) {
        v.shape[axis] = axis < rank ? shape[axis] : 0;
        v.stride[axis] = axis < rank && stride ? stride[axis] : 0;
    }
    ferry_vet(&v);
    return v;
}

ferry_view ferry_strided(ferry_view base, int64_t offset, int rank, const int64_t *shape, const int64_t *stride)
{
    if (!ferry_vet(&base))
        return base;
    if (!ferry_is_row_major(&base))
        return refuse("ferry_strided: the base is not contiguous", 0, 0, 0);
    if (rank > 0 && !stride)
        return refuse("ferry_strided: its strides are NULL", 0, 0, 0);
    const ferry_view v = reshaped(base, rank, shape, stride);
    if (v.fault || ferry_count(&v) == 0)
        return v;
    const ferry_reach reach = ferry_reach_of(&v);
    const int64_t size = ferry_count(&base), width = ferry_width(v.type);
    if (offset < 0 || offset >= size)
        return refuse("ferry_strided: offset %" PRId64 " is outside a base of %" PRId64 " elements", offset, size, 0);
    const int64_t first = offset + reach.begin / width, last = offset + reach.end / width - 1;
    if (first < 0 || last >= size)
        return refuse("the layout reaches from element %" PRId64 " to %" PRId64 ", but its base has %" PRId64, first,
                      last, size);
    return moved(v, offset);
}

ferry_view ferry_reshape(ferry_view v, int rank, const int64_t *shape)
{
    if (!ferry_vet(&v))
        return v;
    ferry_view result = reshaped(v, rank, shape, NULL);
    if (result.fault)
        return result;
    const int64_t count = ferry_count(&v);
    if (ferry_count(&result) != count)
        return refuse("a shape of %" PRId64 " elements does not suit a view of %" PRId64, ferry_count(&result), count,
                      0);
    /* From the last axis up, each new axis is cut from a run of evenly spaced elements. */
    int64_t run = 1, stride = 1;
    for (int axis = rank - 1, old = v.rank - 1; axis >= 0; axis--) {
        const int64_t extent = count ? result.shape[axis] : 1;
        for (; run % extent != 0; old--) {
            if (run == 1)
                stride = v.stride[old];
            else if (v.shape[old] != 1 && v.stride[old] != run * stride)
                return refuse("no strides give that shape: the view has a gap after its axis %" PRId64, old, 0, 0);
            run *= v.shape[old];
        }
        result.stride[axis] = stride;
        stride *= extent;
        run /= extent;
    }
    return result;
}

ferry_view ferry_matrix(ferry_view v, int64_t rows, int64_t columns)
{
    return ferry_reshape(v, 2, (int64_t[]){rows, columns});
}

ferry_view ferry_matrix_column_major(ferry_view v, int64_t rows, int64_t columns)
{
    return ferry_transpose(ferry_reshape(v, 2, (int64_t[]){columns, rows}));
}

ferry_view ferry_matrix_pitched(ferry_view base, int64_t rows, int64_t columns, int64_t pitch)
{
    if (ferry_vet(&base) && pitch < columns)
        return refuse("ferry_matrix_pitched: a pitch of %" PRId64 " is less than %" PRId64 " columns", pitch, columns,
                      0);
    return ferry_strided(base, 0, 2, (int64_t[]){rows, columns}, (int64_t[]){pitch, 1});
}

/* If it has not, v becomes invalid. */
static int has_axis(ferry_view *v, int axis)
{
    const int is_valid = ferry_vet(v), has_it = is_valid && axis >= 0 && axis < v->rank;
    if (is_valid && !has_it)
        *v = refuse("a view of rank %" PRId64 " has no axis %" PRId64, v->rank, axis, 0);
    return has_it;
}

static ferry_view as_matrix(ferry_view v)
{
    return ferry_vet(&v) && v.rank != 2 ? refuse("a matrix has rank 2, not %" PRId64, v.rank, 0, 0) : v;
}

ferry_view ferry_select(ferry_view v, int axis, int64_t index)
{
    if (!has_axis(&v, axis))
        return v;
    if (index < 0 || index >= v.shape[axis])
        return refuse("index %" PRId64 " is outside axis %" PRId64 ", of extent %" PRId64, index, axis, v.shape[axis]);
    v = moved(v, index * v.stride[axis]);
    for (v.rank--; axis < v.rank; axis++) {
        v.shape[axis] = v.shape[axis + 1];
        v.stride[axis] = v.stride[axis + 1];
    }
    return v;
}

ferry_view ferry_row(ferry_view matrix, int64_t index) { return ferry_select(as_matrix(matrix), 0, index); }
ferry_view ferry_column(ferry_view matrix, int64_t index) { return ferry_select(as_matrix(matrix), 1, index); }

ferry_view ferry_slice(ferry_view v, int axis, int64_t start, int64_t stop, int64_t step)
{
    if (!has_axis(&v, axis))
        return v;
    if (step == 0)
        return refuse("ferry_slice: the step is 0", 0, 0, 0);
    const int64_t extent = v.shape[axis], lowest = step > 0 ? 0 : -1, highest = extent + lowest;
    if (start < lowest || start > highest || stop < lowest || stop > highest)
        return refuse("the slice from %" PRId64 " to %" PRId64 " leaves an axis of extent %" PRId64, start, stop,
                      extent);
    const int64_t distance = step > 0 ? stop - start : start - stop;
    v.shape[axis] = distance > 0 ? ferry_magnitude((distance - 1) / step) + 1 : 0;
    v = moved(v, start * v.stride[axis]);
    if (v.shape[axis] > 1) /* else the step may be vast */
        v.stride[axis] *= step;
    return v;
}

static ferry_view narrowed(ferry_view v, int axis, int64_t first, int64_t count)
{
    if (v.fault)
        return v;
    if (first < 0 || count < 0 || first > v.shape[axis] - count)
        return refuse("ferry_block: %" PRId64 " indices from %" PRId64 " on leave an axis of extent %" PRId64, count,
                      first, v.shape[axis]);
    return ferry_slice(v, axis, first, first + count, 1);
}

ferry_view ferry_block(ferry_view matrix, int64_t first_row, int64_t first_column, int64_t rows, int64_t columns)
{
    return narrowed(narrowed(as_matrix(matrix), 0, first_row, rows), 1, first_column, columns);
}

ferry_view ferry_permute(ferry_view v, const int *axes)
{
    if (!ferry_vet(&v))
        return v;
    if (v.rank > 0 && !axes)
        return refuse("ferry_permute: axes is NULL", 0, 0, 0);
    ferry_view result = v;
    unsigned seen = 0;
    for (int axis = 0; axis < result.rank; axis++) {
        const int from = axes[axis];
        if (!has_axis(&v, from))
            return v;
        if (seen >> from & 1)
            return refuse("ferry_permute: axis %" PRId64 " is named twice", from, 0, 0);
        seen |= 1U << from;
        result.shape[axis] = v.shape[from];
        result.stride[axis] = v.stride[from];
    }
    return result;
}

ferry_view ferry_transpose(ferry_view v)
{
    if (!ferry_vet(&v))
        return v;
    for (int first = 0, last = v.rank - 1; first < last; first++, last--) {
        const int64_t extent = v.shape[first], stride = v.stride[first];
        v.shape[first] = v.shape[last];
        v.stride[first] = v.stride[last];
        v.shape[last] = extent;
        v.stride[last] = stride;
    }
    return v;
}

ferry_view ferry_broadcast(ferry_view v, int rank, const int64_t *shape)
{
    if (!ferry_vet(&v))
        return v;
    if (rank < v.rank)
        return refuse("rank %" PRId64 " does not broadcast to rank %" PRId64, v.rank, rank, 0);
    ferry_view result = reshaped(ferry_read_only(v), rank, shape, NULL);
    for (int old = 0; old < v.rank && !result.fault; old++) {
        const int axis = old + rank - v.rank;
        if (v.shape[old] == result.shape[axis])
            result.stride[axis] = v.stride[old];
        else if (v.shape[old] != 1)
            return refuse("axis %" PRId64 ", of extent %" PRId64 ", does not broadcast to %" PRId64, old, v.shape[old],
                          shape[axis]);
    }
    return result;
}

static ferry_view part(ferry_view v, int which)
{
    if (!ferry_vet(&v))
        return v;
    if (!ferry_is_complex(v.type))
        return refuse("only a complex view has real and imaginary parts", 0, 0, 0);
    v.type = ferry_part_type(v.type);
    for (int axis = 0; axis < v.rank; axis++)
        v.stride[axis] *= v.shape[axis] > 1 ? 2 : 1;
    return moved(v, which);
}

ferry_view ferry_real(ferry_view v) { return part(v, 0); }
ferry_view ferry_imag(ferry_view v) { return part(v, 1); }
