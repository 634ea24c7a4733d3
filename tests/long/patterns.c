/* Every f32 pattern, a block at a time, with the usual arithmetic and with flush-to-zero. */
#include "../support/elements.h"

#include <math.h>

enum { BLOCK = 1 << 22 };

typedef ferry_status kernel(ferry_view out, ferry_view x);
/* Sets one element of the output that is due for x. */
typedef void oracle(void *out, float x);

static void require_agreement(const ferry_view *got, const ferry_view *expected, const float *x)
{
    if (memcmp(got->data, expected->data, (size_t)(BLOCK * ferry_width(got->type))) == 0)
        return;
    for (int64_t i = 0; i < BLOCK; i++) /* NaNs may differ */
        require(same_double(get_real(got, i), get_real(expected, i)), "%a gave %a, not %a", x[i], get_real(got, i),
                get_real(expected, i));
}

static void check_every_pattern(kernel *run, oracle *expect, ferry_dtype type)
{
    array in[2], out[2], expected = array_new(FERRY_HOST, type, 1, SHAPE(BLOCK));
    for_each_side (place) {
        in[place + 1] = array_new(place, FERRY_F32, 1, SHAPE(BLOCK));
        out[place + 1] = array_new(place, type, 1, SHAPE(BLOCK));
    }
    float *x = in[0].host.data;
    for (int64_t first = 0; first <= UINT32_MAX; first += BLOCK) {
#pragma omp parallel for
        for (int64_t i = 0; i < BLOCK; i++) {
            const uint32_t bits = (uint32_t)(first + i);
            memcpy(&x[i], &bits, sizeof bits);
            expect((char *)expected.host.data + i * ferry_width(type), x[i]);
        }
        for_each_side (place) {
            const array *from = &in[place + 1], *to = &out[place + 1];
            require_ok(ferry_copy(from->view, in[0].host));
            for (int is_unusual = 0; is_unusual < 2; is_unusual++) {
                use_unusual_arithmetic(is_unusual);
                require_ok(run(to->view, from->view));
                use_unusual_arithmetic(0);
                require_ok(ferry_copy(to->host, to->view));
                require_agreement(&to->host, &expected.host, x);
            }
        }
    }
    for_each_side (place) {
        array_free(&in[place + 1]);
        array_free(&out[place + 1]);
    }
    array_free(&expected);
}

static void expect_spacing(void *out, float x)
{
    *(float *)out = isinf(x) ? NAN : nextafterf(x, copysignf(INFINITY, x)) - x;
}

Test(patterns, spacing) { check_every_pattern(ferry_spacing, expect_spacing, FERRY_F32); }

static void expect_step_to_one(void *out, float x) { *(float *)out = nextafterf(x, 1); }

static ferry_status step_to_one(ferry_view out, ferry_view x)
{
    const ferry_status status = ferry_fill(out, ferry_in_f32(&(float){1}, 1));
    return status == FERRY_OK ? ferry_nextafter(out, x, out) : status;
}

Test(patterns, nextafter) { check_every_pattern(step_to_one, expect_step_to_one, FERRY_F32); }

static void expect_f16(void *out, float x) { *(uint16_t *)out = to_half(x, FERRY_F16); }
static void expect_bf16(void *out, float x) { *(uint16_t *)out = to_half(x, FERRY_BF16); }

Test(patterns, to_f16) { check_every_pattern(ferry_copy, expect_f16, FERRY_F16); }
Test(patterns, to_bf16) { check_every_pattern(ferry_copy, expect_bf16, FERRY_BF16); }
