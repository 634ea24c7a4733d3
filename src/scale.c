/* The front door of FFT scaling. */
#include "kernels/scale.h"
#include "call.h"

static ferry_loop_id loop_for(ferry_dtype out, ferry_dtype in)
{
    if (out != in)
        return in == FERRY_C64 ? FERRY_LOOP_scale_real_of_c64 : FERRY_LOOP_scale_real_of_c128;
    return in == FERRY_F16 ? FERRY_LOOP_scale_f16 : FERRY_LOOP_scale_f32 + (in - FERRY_F32);
}

/* The types that scale to this one. */
static unsigned sources_of(ferry_dtype out)
{
    return FERRY_ONLY(out) | (out == FERRY_F32 ? FERRY_ONLY(FERRY_C64) : out == FERRY_F64 ? FERRY_ONLY(FERRY_C128) : 0);
}

static void admit(ferry_call *call, ferry_view *out, ferry_view *in, unsigned flags, unsigned known_flags)
{
    if (ferry_admit(call, "out", out, FERRY_OUTPUT, FERRY_IEEE_REALS | FERRY_COMPLEXES))
        ferry_admit(call, "in", in, FERRY_PAIRED, sources_of(out->type));
    if (flags & ~known_flags)
        ferry_reject(call, FERRY_BAD_ARGUMENT, "flags is %#x, of which it does not take %#x", flags,
                     flags & ~known_flags);
}

static void scale_by(ferry_call *call, const ferry_view *out, const ferry_view *in, double scale, unsigned flags)
{
    if (!ferry_is_ok(call))
        return;
    const double imaginary = flags & FERRY_CONJUGATE ? -scale : scale;
    const ferry_scale_job job = {{scale, imaginary}, {(float)scale, (float)imaginary}, (flags & FERRY_MULTIPLY) != 0};
    const int is_double = ferry_part_type(in->type) == FERRY_F64;
    const double used = is_double ? scale : job.single[0];
    if (used == 0 || !ferry_is_finite(used))
        ferry_reject(call, FERRY_BAD_ARGUMENT, "scale is %s, but needs to be finite and not 0 as a %s",
                     ferry_real_text(scale).text, is_double ? "double" : "float");
    if (ferry_ready(call))
        ferry_map(&call->site, loop_for(out->type, in->type), out, in, NULL, &job);
}

ferry_status ferry_fft_scale(ferry_view out, ferry_view in, double scale, unsigned flags)
{
    ferry_call call;
    ferry_begin(&call, __func__);
    admit(&call, &out, &in, flags, FERRY_CONJUGATE | FERRY_MULTIPLY);
    scale_by(&call, &out, &in, scale, flags);
    return ferry_end(&call);
}

/* In double, which does not overflow where an integer would. */
static double count_points(ferry_call *call, int dimensions, const int64_t *lengths)
{
    if (dimensions < 0)
        ferry_reject(call, FERRY_BAD_ARGUMENT, "dimensions is negative: %d", dimensions);
    if (dimensions > 0 && !lengths)
        ferry_reject(call, FERRY_BAD_ARGUMENT, "lengths is NULL");
    double points = 1;
    for (int i = 0; lengths && i < dimensions; i++) {
        if (lengths[i] < 1)
            ferry_reject(call, FERRY_BAD_ARGUMENT, "lengths[%d] = %" PRId64 " is below 1", i, lengths[i]);
        points *= (double)lengths[i];
    }
    return points;
}

ferry_status ferry_fft_normalize(ferry_view out, ferry_view in, int dimensions, const int64_t *lengths,
                                 ferry_fft_norm norm, ferry_fft_direction direction, unsigned flags)
{
    ferry_call call;
    ferry_begin(&call, __func__);
    admit(&call, &out, &in, flags, FERRY_CONJUGATE);
    if ((unsigned)norm > FERRY_NORM_ORTHO)
        ferry_reject(&call, FERRY_BAD_ARGUMENT, "norm is %d, which is not a ferry_fft_norm", (int)norm);
    if ((unsigned)direction > FERRY_FFT_INVERSE)
        ferry_reject(&call, FERRY_BAD_ARGUMENT, "direction is %d, which is not a ferry_fft_direction", (int)direction);
    const double points = count_points(&call, dimensions, lengths);
    const int is_divided = (norm == FERRY_NORM_FORWARD) == (direction == FERRY_FFT_FORWARD);
    scale_by(&call, &out, &in, norm == FERRY_NORM_ORTHO ? sqrt(points) : is_divided ? points : 1, flags);
    return ferry_end(&call);
}
