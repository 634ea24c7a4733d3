#include "arithmetic.h"

#include "elements.h"

#include <math.h>

int digits_of(ferry_dtype type)
{
    return type == FERRY_F16 ? 10 : type == FERRY_BF16 ? 7 : type == FERRY_F32 ? 23 : 52;
}

int least_exponent(ferry_dtype type) { return type == FERRY_F16 ? -14 : type == FERRY_F64 ? -1022 : -126; }

double next_value(double x, double toward, ferry_dtype type)
{
    if (type == FERRY_F64)
        return nextafter(x, toward);
    if (type == FERRY_F32)
        return nextafterf((float)x, (float)toward);
    if (isnan(x) || isnan(toward) || x == toward)
        return isnan(x) ? x : toward;
    if (x == 0)
        return copysign(from_half(1, type), toward);
    const double outwards = from_half(to_half(x, type) + 1, type), inwards = from_half(to_half(x, type) - 1, type);
    return (toward > x) == (inwards > x) ? inwards : outwards;
}

double spacing_of(double x, ferry_dtype type)
{
    return isinf(x) ? NAN : next_value(x, type == FERRY_F16 ? INFINITY : copysign(INFINITY, x), type) - x;
}

/* How many values lie from 0 up to |x|, counted binade by binade. */
static uint64_t steps_from_zero(double x, ferry_dtype type)
{
    const int least = least_exponent(type), digits = digits_of(type);
    if (isinf(x))
        return (uint64_t)(3 - 2 * least) << digits;
    const int exponent = x == 0 || ilogb(x) < least ? least : ilogb(x);
    return ((uint64_t)(exponent - least) << digits) + (uint64_t)ldexp(fabs(x), digits - exponent);
}

static uint64_t ulps_between(double a, double b, ferry_dtype type)
{
    if (isnan(a) || isnan(b))
        return isnan(a) && isnan(b) ? 0 : FERRY_ULP_NAN;
    const uint64_t m = steps_from_zero(a, type), n = steps_from_zero(b, type);
    return (a < 0) != (b < 0) ? m + n : m > n ? m - n : n - m;
}

void require_spacings(ferry_view out, ferry_view x)
{
    for (int64_t i = 0, count = ferry_size(x); i < count; i++) {
        const double given = get_real(&x, i), got = get_real(&out, i);
        require(isnan(given) ? get_bits(&out, i) == get_bits(&x, i) : same_double(got, spacing_of(given, x.type)),
                "spacing(%a) is %a in %s", given, got, layout_of(&out).text);
    }
}

void require_next_values(ferry_view out, ferry_view x, ferry_view toward)
{
    for (int64_t i = 0, count = ferry_size(x); i < count; i++) {
        const double from = get_real(&x, i), to = get_real(&toward, i), got = get_real(&out, i);
        require(same_double(got, next_value(from, to, x.type)), "nextafter(%a, %a) is %a in %s", from, to, got,
                layout_of(&out).text);
    }
}

void require_distances(ferry_view out, ferry_view a, ferry_view b)
{
    for (int64_t i = 0, count = ferry_size(a); i < count; i++) {
        const double x = get_real(&a, i), y = get_real(&b, i);
        require(get_bits(&out, i) == ulps_between(x, y, a.type), "%a and %a are not %" PRIu64 " apart, in %s", x, y,
                get_bits(&out, i), layout_of(&a).text);
    }
}

void require_largest_distance(uint64_t distance, const int64_t *position, ferry_view a, ferry_view b)
{
    uint64_t most = 0;
    int64_t at = -1;
    for (int64_t i = 0, count = ferry_size(a); i < count; i++) {
        const uint64_t apart = ulps_between(get_real(&a, i), get_real(&b, i), a.type);
        if (i == 0 || apart > most) {
            most = apart;
            at = i;
        }
    }
    require(distance == most && (!position || *position == at),
            "the most is %" PRIu64 " at %" PRId64 ", not %" PRIu64 " at %" PRId64 ", in %s", most, at, distance,
            position ? *position : at, layout_of(&a).text);
}

/* A float quotient or product is the double one rounded again: 53 digits are more than twice 24. */
static double scaled(double x, ferry_dtype type, double scale, unsigned flags)
{
    const double by = type == FERRY_F64 ? scale : (float)scale, wide = flags & FERRY_MULTIPLY ? x * by : x / by;
    return type == FERRY_F64 ? wide : rounded_to(type, (float)wide);
}

void require_scaled(ferry_view out, ferry_view in, double scale, unsigned flags)
{
    for (int part = 0; part <= has_complex_type(out); part++) {
        const ferry_view got = part_of(out, part), given = part_of(in, part);
        for (int64_t i = 0, count = ferry_size(got); i < count; i++) {
            const double plain = scaled(get_real(&given, i), got.type, scale, flags);
            require(same_double(get_real(&got, i), part == 1 && flags & FERRY_CONJUGATE ? -plain : plain),
                    "part %d of element %" PRId64 ": %a by %a with flags %u gave %a in %s", part, i,
                    get_real(&given, i), scale, flags, get_real(&got, i), layout_of(&out).text);
        }
    }
}

static int is_converted(const ferry_view *out, const ferry_view *in, int64_t i)
{
    if (out->type == in->type)
        return memcmp(element(out, i), element(in, i), (size_t)ferry_width(in->type)) == 0;
    if (has_integer_type(*in))
        return get_integer(out, i) == get_integer(in, i);
    return same_double(get_real(out, i), rounded_to(out->type, get_real(in, i)));
}

void require_converted(ferry_view out, ferry_view in)
{
    for (int part = 0; part <= has_complex_type(out); part++) {
        const ferry_view got = part_of(out, part), given = part_of(in, part);
        for (int64_t i = 0, count = ferry_size(got); i < count; i++)
            require(is_converted(&got, &given, i),
                    "element %" PRId64 ", %#" PRIx64 ", became %#" PRIx64 " from %s to %s", i, get_bits(&given, i),
                    get_bits(&got, i), layout_of(&given).text, layout_of(&got).text);
    }
}
