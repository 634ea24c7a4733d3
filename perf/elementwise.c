/* Spacing, ULP distances and FFT scaling.  For scale: real (the output)  in-place */
#include "peers/peers.h"

#include <math.h>

static twin random_input(trial *t, int seed)
{
    const twin in = laid_out_twin(t, t->type, 0);
    randomise(in, seed);
    return in;
}

/* Of a number that randomise made: f16's is a pattern. */
static double plain_spacing(ferry_dtype type, double x)
{
    if (type == FERRY_F16)
        return (((((int)x & 0x7FFF) - (x > 0x8000)) >> 10) - 10) << 10;
    return type == FERRY_F32 ? nextafterf((float)x, (float)(2 * x)) - x : nextafter(x, 2 * x) - x;
}

void time_spacing(trial *t)
{
    const twin in = random_input(t, 1), out = laid_out_twin(t, t->type, 1);
    t->bytes = 2 * ferry_size(in.host) * ferry_width(t->type);
    TIME (t, "ferry")
        must(ferry_spacing(out.view, in.view));
    download(out);
    for (int check = 0; check < CHECKS; check++) {
        const int64_t at = check_position(check, ferry_size(in.host));
        verify(t, real_at(&out.host, at) == plain_spacing(t->type, real_at(&in.host, at)), at);
    }
    if (suits_plain_loop(t))
        time_spacing_peers(t, out.host.data, in.host.data);
}

/* Each element of b is one step from a's, but for one that is further. */
void time_ulps(trial *t)
{
    const twin a = random_input(t, 1), b = random_input(t, 2);
    const int64_t worst = ferry_size(b.view) / 3, row = b.view.shape[b.view.rank - 1];
    const ferry_view b_row = b.view.rank == 2 ? ferry_select(b.view, 0, worst / row) : b.view;
    const ferry_view b_worst = ferry_select(b_row, 0, worst % row);
    must(ferry_spacing(b.view, a.view));
    must(ferry_nextafter(b.view, a.view, b.view));
    must(ferry_fft_scale(b_worst, b_worst, 1.00001, 0));
    t->bytes = 2 * t->size * ferry_width(t->type);
    uint64_t distance;
    int64_t position = -1;
    TIME (t, "ferry")
        must(ferry_max_ulp_distance(&distance, &position, a.view, b.view));
    verify(t, position == worst, position);
}

static ferry_view part_of(ferry_view v, int is_imaginary)
{
    return v.type != FERRY_C64 && v.type != FERRY_C128 ? v : is_imaginary ? ferry_imag(v) : ferry_real(v);
}

void time_scale(trial *t)
{
    const float scale = 1.0001F;
    const twin in = random_input(t, 1);
    const twin out = laid_out_twin(t, has_setting(t, "real") ? part_of(in.host, 0).type : t->type, 1);
    t->bytes = ferry_size(in.host) * (ferry_width(t->type) + ferry_width(out.host.type));
    if (has_setting(t, "in-place")) {
        must(ferry_copy(out.view, in.view));
        TIME (t, "ferry")
            must(ferry_fft_scale(out.view, out.view, scale, FERRY_CONJUGATE));
        must(ferry_copy(out.view, in.view));
        must(ferry_fft_scale(out.view, out.view, scale, FERRY_CONJUGATE));
    } else {
        TIME (t, "ferry")
            must(ferry_fft_scale(out.view, in.view, scale, FERRY_CONJUGATE));
    }
    download(out);
    for (int check = 0; check < CHECKS; check++) {
        const int is_imaginary = check % 2 && out.host.type >= FERRY_C64;
        const ferry_view from = part_of(in.host, is_imaginary), to = part_of(out.host, is_imaginary);
        const int64_t at = check_position(check, ferry_size(in.host));
        const double x = is_imaginary ? -real_at(&from, at) : real_at(&from, at);
        verify(t, real_at(&to, at) == (to.type == FERRY_F32 ? (float)x / scale : x / scale), at);
    }
    if (suits_plain_loop(t) && out.host.type == FERRY_C64 && !has_setting(t, "in-place"))
        time_scale_peers(t, out.host.data, in.host.data, scale);
}
