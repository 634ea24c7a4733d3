/* The front door of spacing, nextafter and ULP distances. */
#include "call.h"

static const uint64_t infinities[] = {
    [FERRY_F16] = 0x7C00, [FERRY_BF16] = 0x7F80, [FERRY_F32] = 0x7F800000, [FERRY_F64] = UINT64_C(0x7FF) << 52};

/* Among loops for 16, 32 and 64 bits. */
static ferry_loop_id by_width(ferry_loop_id first, ferry_dtype type) { return first + ferry_width(type) / 4; }

ferry_status ferry_spacing(ferry_view out, ferry_view x)
{
    ferry_call call;
    ferry_begin(&call, __func__);
    if (ferry_admit(&call, "out", &out, FERRY_OUTPUT, FERRY_REALS))
        ferry_admit(&call, "x", &x, FERRY_PAIRED, FERRY_ONLY(out.type));
    if (ferry_ready(&call))
        ferry_map(&call.site, FERRY_LOOP_spacing_f16 + x.type, &out, &x, NULL, NULL);
    return ferry_end(&call);
}

ferry_status ferry_nextafter(ferry_view out, ferry_view x, ferry_view toward)
{
    ferry_call call;
    ferry_begin(&call, __func__);
    if (ferry_admit(&call, "out", &out, FERRY_OUTPUT, FERRY_REALS)) {
        ferry_admit(&call, "x", &x, FERRY_PAIRED, FERRY_ONLY(out.type));
        ferry_admit(&call, "toward", &toward, FERRY_PAIRED, FERRY_ONLY(out.type));
    }
    if (ferry_ready(&call))
        ferry_map(&call.site, by_width(FERRY_LOOP_nextafter_16, x.type), &out, &x, &toward, &infinities[x.type]);
    return ferry_end(&call);
}

ferry_status ferry_ulp_distance(ferry_view out, ferry_view a, ferry_view b)
{
    ferry_call call;
    ferry_begin(&call, __func__);
    ferry_admit(&call, "out", &out, FERRY_OUTPUT, FERRY_ONLY(FERRY_U64));
    if (ferry_admit(&call, "a", &a, FERRY_PAIRED, FERRY_REALS))
        ferry_admit(&call, "b", &b, FERRY_PAIRED, FERRY_ONLY(a.type));
    if (ferry_ready(&call))
        ferry_map(&call.site, by_width(FERRY_LOOP_ulps_16, a.type), &out, &a, &b, &infinities[a.type]);
    return ferry_end(&call);
}

ferry_status ferry_max_ulp_distance(uint64_t *distance, int64_t *position, ferry_view a, ferry_view b)
{
    if (!distance)
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "distance is NULL");
    ferry_call call;
    ferry_begin(&call, __func__);
    if (ferry_admit(&call, "a", &a, FERRY_INPUT, FERRY_REALS))
        ferry_admit(&call, "b", &b, FERRY_PAIRED, FERRY_ONLY(a.type));
    if (ferry_ready(&call)) {
        const ferry_loop_id loop = by_width(FERRY_LOOP_most_ulps_16, a.type);
        const int64_t at = ferry_find(&call.site, loop, &a, &b, &infinities[a.type], distance);
        if (position)
            *position = at != FERRY_NOTHING ? at : ferry_count(&a) > 0 ? 0 : -1;
    }
    return ferry_end(&call);
}
