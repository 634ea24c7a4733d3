#include "support.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { GUARD_BYTES = 128, GUARD = 0xA5 };

/* Weak, for programs that do not run under Criterion. */
__attribute__((weak)) void fail_test(const char *file, int line, const char *format, ...)
{
    char message[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    cr_assert_fail("%s:%d: %s", file, line, message);
    abort();
}

void check_failure(const char *file, int line, ferry_status got, ferry_status expected, const char *text)
{
    if (got != expected || !strstr(ferry_last_error(), text))
        fail_test(file, line, "expected status %d and \"%s\", but got %d and \"%s\"", expected, text, got,
                  got == FERRY_OK ? "" : ferry_last_error());
}

int device_count(void)
{
#ifdef EXPECT_DEVICES
    require(ferry_device_count() > 0, "no device: %s", ferry_why_no_device());
#endif
    return ferry_device_count();
}

static ferry_view allocate(int place, int64_t bytes)
{
    void *memory;
    require_ok(ferry_alloc(&memory, (size_t)bytes, place));
    return ferry_on_device(ferry_out(memory, FERRY_U8, bytes), place);
}

static array lay_out(int place, blueprint plan)
{
    const int64_t bytes = plan.bytes + 2 * (int64_t)GUARD_BYTES;
    array a = {plan.layout, plan.layout, allocate(place, bytes), allocate(FERRY_HOST, bytes)};
    a.view.data = (char *)a.whole.data + GUARD_BYTES + plan.origin;
    a.view.device = place;
    a.host.data = (char *)a.host_whole.data + GUARD_BYTES + plan.origin;
    memset(a.host_whole.data, GUARD, (size_t)a.host_whole.shape[0]);
    array_upload(&a);
    return a;
}

blueprint random_blueprint(rng *r, ferry_dtype type, int rank, const int64_t *shape)
{
    ferry_view layout = ferry_out(NULL, type, 0);
    int order[FERRY_MAX_RANK] = {0};
    const int permutes = r && random_below(r, 2), has_gaps = r && random_below(r, 2),
              flips = r && random_below(r, 3) == 0;
    layout.rank = rank;
    for (int i = 0; i < rank; i++) {
        const int other = permutes ? (int)random_below(r, i + 1) : i;
        order[i] = order[other];
        order[other] = rank - 1 - i;
    }
    int64_t span = 1, origin = 0;
    for (int i = 0; i < rank; i++) {
        const int axis = order[i];
        const int64_t stride = span + (has_gaps && random_below(r, 2) ? random_below(r, 4) : 0);
        const int is_flipped = flips && random_below(r, 2) && shape[axis] > 0;
        layout.shape[axis] = shape[axis];
        layout.stride[axis] = is_flipped ? -stride : stride;
        origin += is_flipped ? stride * (shape[axis] - 1) : 0;
        span = stride * (shape[axis] ? shape[axis] : 1);
    }
    const int64_t width = ferry_width(type), alignment = type == FERRY_C64 || type == FERRY_C128 ? width / 2 : width;
    const int64_t skew = r && random_below(r, 2) ? random_below(r, 16) * alignment : 0;
    return (blueprint){layout, origin * width + skew, span * width + skew};
}

array array_new(int place, ferry_dtype type, int rank, const int64_t *shape)
{
    return lay_out(place, random_blueprint(NULL, type, rank, shape));
}

array array_random_layout(rng *r, int place, ferry_dtype type, int rank, const int64_t *shape)
{
    return lay_out(place, random_blueprint(r, type, rank, shape));
}

array array_of(int place, ferry_dtype type, int64_t count, const void *elements)
{
    const array a = array_new(place, type, 1, &count);
    if (count > 0)
        memcpy(a.host.data, elements, (size_t)count * ferry_dtype_size(type));
    array_upload(&a);
    return a;
}

void array_free(array *a)
{
    ferry_free(a->whole.data, a->whole.device);
    ferry_free(a->host_whole.data, FERRY_HOST);
}

void array_upload(const array *a) { require_ok(ferry_copy(a->whole, a->host_whole)); }

void array_download(const array *a)
{
    const size_t bytes = (size_t)a->host_whole.shape[0];
    require_ok(ferry_copy(a->host_whole, a->whole));
    unsigned char *rest = malloc(bytes);
    require(rest, "out of memory");
    memcpy(rest, a->host_whole.data, bytes);
    for (int64_t i = 0, count = ferry_size(a->host); i < count; i++)
        memset(rest + ((char *)element(&a->host, i) - (char *)a->host_whole.data), GUARD,
               ferry_dtype_size(a->host.type));
    for (size_t i = 0; i < bytes; i++)
        require(rest[i] == GUARD, "byte %zu of %zu is outside the array, but was written", i, bytes);
    free(rest);
}

int same_double(double a, double b) { return (a == b && !signbit(a) == !signbit(b)) || (isnan(a) && isnan(b)); }

static int mantissa_bits(ferry_dtype type) { return type == FERRY_F16 ? 10 : 7; }
static int exponent_bias(ferry_dtype type) { return type == FERRY_F16 ? 15 : 127; }

double from_half(uint16_t bits, ferry_dtype type)
{
    const int digits = mantissa_bits(type), bias = exponent_bias(type);
    const int exponent = (bits & 0x7FFF) >> digits, mantissa = bits & ((1 << digits) - 1);
    const double finite =
        exponent ? ldexp(mantissa + (1 << digits), exponent - bias - digits) : ldexp(mantissa, 1 - bias - digits);
    return copysign(exponent <= 2 * bias ? finite : mantissa ? NAN : INFINITY, bits >> 15 ? -1 : 1);
}

uint16_t to_half(double x, ferry_dtype type)
{
    const int digits = mantissa_bits(type), bias = exponent_bias(type), infinity = (2 * bias + 1) << digits;
    const int sign = signbit(x) ? 0x8000 : 0;
    if (!isfinite(x))
        return (uint16_t)(sign | infinity | (isnan(x) ? 1 << (digits - 1) : 0));
    const int exponent = x == 0 || ilogb(x) < 1 - bias ? 1 - bias : ilogb(x);
    const int pattern = ((exponent + bias - 1) << digits) + (int)rint(ldexp(fabs(x), digits - exponent));
    return (uint16_t)(sign | (pattern < infinity ? pattern : infinity));
}

double get_real(const ferry_view *view, int64_t position)
{
    const void *at = element(view, position);
    switch (view->type) {
    case FERRY_F64:
        return *(const double *)at;
    case FERRY_F32:
        return *(const float *)at;
    case FERRY_I32:
        return *(const int32_t *)at;
    case FERRY_I64:
        return (double)*(const int64_t *)at;
    default:
        return from_half(*(const uint16_t *)at, view->type);
    }
}

void set_real(const ferry_view *view, int64_t position, double x)
{
    void *at = element(view, position);
    switch (view->type) {
    case FERRY_F64:
        *(double *)at = x;
        break;
    case FERRY_F32:
        *(float *)at = (float)x;
        break;
    case FERRY_I32:
        *(int32_t *)at = (int32_t)x;
        break;
    case FERRY_I64:
        *(int64_t *)at = (int64_t)x;
        break;
    default:
        *(uint16_t *)at = to_half(x, view->type);
    }
}
