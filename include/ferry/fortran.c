/* The C half of the Fortran module: it turns array descriptors into views. Descriptors differ between Fortran
 * compilers, so each program compiles this file with its own compiler's ISO_Fortran_binding.h. */
#include "../ferry.h"

#include <ISO_Fortran_binding.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes" /* ferry.f90 declares these functions */

typedef const CFI_cdesc_t *array;

/* Gives an array's type and layout to a blank view, or returns why it cannot. */
static const char *describe(ferry_view *v, array a)
{
    static const struct {
        CFI_type_t fortran;
        ferry_dtype ferry;
    } types[] = {{CFI_type_double, FERRY_F64},          {CFI_type_float, FERRY_F32},
                 {CFI_type_int32_t, FERRY_I32},         {CFI_type_int64_t, FERRY_I64},
                 {CFI_type_double_Complex, FERRY_C128}, {CFI_type_float_Complex, FERRY_C64},
                 {CFI_type_int16_t, FERRY_I16},         {CFI_type_int8_t, FERRY_I8}};
    const size_t count = sizeof types / sizeof *types;

    size_t i = 0;
    while (i < count && types[i].fortran != a->type)
        i++;
    if (i == count)
        return "the Fortran argument is not a view, nor of a real, complex or integer kind that Ferry has";
    if (a->rank > FERRY_MAX_RANK)
        return "the Fortran array has more than 8 dimensions";

    const CFI_index_t width = (CFI_index_t)a->elem_len;
    for (int axis = 0; axis < a->rank; axis++) {
        const CFI_index_t bytes = a->dim[axis].sm, stride = bytes == width ? 1 : bytes / width;
        if (stride * width != bytes)
            return "the Fortran array's stride is not a whole number of elements";
        v->shape[axis] = a->dim[axis].extent;
        v->stride[axis] = stride;
    }
    v->data = a->base_addr;
    v->rank = a->rank;
    v->type = types[i].ferry;
    return NULL;
}

static ferry_view view_of(array a, int writable)
{
    static const ferry_view blank = {.device = FERRY_HOST};
    const int is_view = a->type == CFI_type_struct && a->rank == 0 && a->elem_len == sizeof(ferry_view);
    /* One copy serves both cases, since gcc would clear a new view with a slow string instruction. */
    ferry_view v = *(is_view ? (const ferry_view *)a->base_addr : &blank);
    if (!is_view) {
        v.writable = writable;
        v.fault = describe(&v, a);
        v.taken = v.fault ? FERRY_BAD_ARGUMENT : 0;
    }
    return v;
}

static ferry_view input(array a) { return view_of(a, 0); }
static ferry_view output(array a) { return view_of(a, 1); }

ferry_view ferry_f_in(array a) { return ferry_read_only(input(a)); }
ferry_view ferry_f_out(array a) { return output(a); }

ferry_status ferry_f_copy(array out, array in) { return ferry_copy(output(out), input(in)); }
ferry_status ferry_f_fill(array out, array value) { return ferry_fill(output(out), input(value)); }

ferry_status ferry_f_buffer_append(ferry_buffer *buffer, array values)
{
    return ferry_buffer_append(buffer, input(values));
}

ferry_status ferry_f_interp(array out, array x, array xp, array fp, const ferry_interp_options *options)
{
    return ferry_interp(output(out), input(x), input(xp), input(fp), options);
}

ferry_status ferry_f_searchsorted(array out, array x, array knots, ferry_side side)
{
    return ferry_searchsorted(output(out), input(x), input(knots), side);
}

ferry_status ferry_f_interp_at(array out, array x, array indices, array xp, array fp,
                               const ferry_interp_options *options)
{
    return ferry_interp_at(output(out), input(x), input(indices), input(xp), input(fp), options);
}

ferry_status ferry_f_table_create(ferry_table **table, array knots, array values, const ferry_interp_options *options,
                                  int device)
{
    return ferry_table_create(table, input(knots), input(values), options, device);
}

ferry_status ferry_f_table_set_values(ferry_table *table, array values)
{
    return ferry_table_set_values(table, input(values));
}

ferry_status ferry_f_table_eval(array out, array x, const ferry_table *table)
{
    return ferry_table_eval(output(out), input(x), table);
}

ferry_status ferry_f_table_eval_columns(array out, array x, const ferry_table *table, int64_t first, int64_t count)
{
    return ferry_table_eval_columns(output(out), input(x), table, first, count);
}

ferry_status ferry_f_spacing(array out, array x) { return ferry_spacing(output(out), input(x)); }

ferry_status ferry_f_nextafter(array out, array x, array toward)
{
    return ferry_nextafter(output(out), input(x), input(toward));
}

ferry_status ferry_f_ulp_distance(array out, array a, array b)
{
    ferry_view distances = output(out);
    if (distances.type == FERRY_I64) /* Fortran has no unsigned integers */
        distances.type = FERRY_U64;
    return ferry_ulp_distance(distances, input(a), input(b));
}

ferry_status ferry_f_max_ulp_distance(uint64_t *distance, int64_t *position, array a, array b)
{
    return ferry_max_ulp_distance(distance, position, input(a), input(b));
}

ferry_status ferry_f_fft_scale(array out, array in, double scale, unsigned flags)
{
    return ferry_fft_scale(output(out), input(in), scale, flags);
}

ferry_status ferry_f_fft_normalize(array out, array in, int dimensions, const int64_t *lengths, ferry_fft_norm norm,
                                   ferry_fft_direction direction, unsigned flags)
{
    return ferry_fft_normalize(output(out), input(in), dimensions, lengths, norm, direction, flags);
}

ferry_status ferry_f_ragged_to_dense(array out, array values, array splits, array fill,
                                     const ferry_ragged_options *options)
{
    return ferry_ragged_to_dense(output(out), input(values), input(splits), input(fill), options);
}

ferry_status ferry_f_dense_to_ragged(array values, array dense, array splits, const ferry_ragged_options *options)
{
    return ferry_dense_to_ragged(output(values), input(dense), input(splits), options);
}

ferry_status ferry_f_lengths_to_splits(array splits, array lengths)
{
    return ferry_lengths_to_splits(output(splits), input(lengths));
}

ferry_status ferry_f_longest_row(int64_t *length, array splits) { return ferry_longest_row(length, input(splits)); }
