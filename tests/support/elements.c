#include "elements.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

const ferry_dtype types_by_width[5] = {FERRY_U8, FERRY_F16, FERRY_I32, FERRY_F64, FERRY_C128};
const ferry_dtype real_types[4] = {FERRY_F16, FERRY_BF16, FERRY_F32, FERRY_F64};

ferry_dtype any_type(rng *r) { return (ferry_dtype)random_below(r, FERRY_U64 + 1); }

int any_place(rng *r)
{
    return device_count() > 0 && random_below(r, 2) ? (int)random_below(r, device_count()) : FERRY_HOST;
}

int any_shape(rng *r, int most_rank, int64_t most_elements, int64_t *shape)
{
    const int rank = (int)random_below(r, (most_rank < 3 || random_below(r, 3) == 0 ? most_rank : 3) + 1);
    const int64_t first = random_below(r, FERRY_MAX_RANK);
    for (int i = 0; i < rank; i++) {
        const int64_t limit = INT64_C(2) << random_below(r, rank == 1 ? 16 : 16 / rank);
        const int64_t extent = 1 + random_below(r, limit < most_elements ? limit : most_elements);
        shape[(first + i) % rank] = random_below(r, 100) ? extent : 0;
        most_elements /= extent;
    }
    return rank;
}

array array_strided(int place, ferry_dtype type, int rank, const int64_t *shape, const int64_t *stride, int64_t skew)
{
    int64_t origin = skew, count = skew + 1;
    for (int axis = 0; axis < rank; axis++) {
        const int64_t span = shape[axis] ? llabs(stride[axis]) * (shape[axis] - 1) : 0;
        origin += stride[axis] < 0 ? span : 0;
        count += span;
    }
    array a = array_new(place, type, 1, &count);
    a.view = ferry_strided(a.view, origin, rank, shape, stride);
    a.host = ferry_strided(a.host, origin, rank, shape, stride);
    require_ok(ferry_view_status(a.view));
    return a;
}

array array_skewed(int place, ferry_dtype type, int64_t count, int64_t skew)
{
    return array_strided(place, type, 1, &count, SHAPE(1), skew);
}

array scrambled(rng *r, array a)
{
    for (int64_t i = 0, count = ferry_size(a.host); i < count; i++) {
        const uint64_t bits[2] = {random_bits(r), random_bits(r)};
        memcpy(element(&a.host, i), bits, (size_t)ferry_width(a.host.type));
    }
    array_upload(&a);
    return a;
}

ferry_view in_place_of(const array *a, ferry_view part)
{
    part.data = (char *)a->whole.data + ((char *)part.data - (char *)a->host_whole.data);
    return ferry_on_device(part, a->whole.device);
}

uint64_t get_bits(const ferry_view *view, int64_t position)
{
    uint64_t bits = 0;
    memcpy(&bits, element(view, position), (size_t)ferry_width(view->type));
    return bits;
}

void set_bits(const ferry_view *view, int64_t position, uint64_t bits)
{
    memcpy(element(view, position), &bits, (size_t)ferry_width(view->type));
}

layout_text layout_of(const ferry_view *view)
{
    layout_text layout;
    int used = snprintf(layout.text, sizeof layout.text, "type %d at %p on %d, extent*stride", view->type, view->data,
                        view->device);
    for (int axis = 0; axis < view->rank; axis++)
        used += snprintf(layout.text + used, sizeof layout.text - (size_t)used, " %" PRId64 "*%" PRId64,
                         view->shape[axis], view->stride[axis]);
    return layout;
}

void require_same_bytes(const array *got, const array *expected)
{
    array_download(got);
    array_download(expected);
    ferry_view stretched = got->host;
    stretched.data = expected->host.data;
    for (int axis = 0, own = expected->host.rank - stretched.rank; axis < stretched.rank; axis++, own++)
        stretched.stride[axis] = own >= 0 && expected->host.shape[own] > 1 ? expected->host.stride[own] : 0;
    for (int64_t i = 0, count = ferry_size(got->host); i < count; i++)
        require(memcmp(element(&got->host, i), element(&stretched, i), (size_t)ferry_width(stretched.type)) == 0,
                "element %" PRId64 " of %s is not that of %s", i, layout_of(&got->view).text,
                layout_of(&expected->view).text);
}

void check_copy(rng *r, array out, array in)
{
    scrambled(r, in);
    require_ok(ferry_copy(out.view, ferry_read_only(in.view)));
    require_same_bytes(&out, &in);
    array_free(&out);
    array_free(&in);
}

static void set_arithmetic(int is_unusual)
{
    fesetround(is_unusual ? FE_UPWARD : FE_TONEAREST);
#ifdef __x86_64__
    const unsigned flush_outputs_and_inputs = 0x8040;
    _mm_setcsr(is_unusual ? _mm_getcsr() | flush_outputs_and_inputs : _mm_getcsr() & ~flush_outputs_and_inputs);
#endif
}

void use_unusual_arithmetic(int is_unusual)
{
    set_arithmetic(is_unusual); /* LLVM's runtime would undo what the calling thread sets inside a region */
#pragma omp parallel
    set_arithmetic(is_unusual);
}
