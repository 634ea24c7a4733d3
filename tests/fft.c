/* FFT scaling and normalisation. */
#include "support/arithmetic.h"
#include "support/elements.h"

#include <float.h>
#include <math.h>

static const struct form {
    ferry_dtype out, in;
} forms[] = {{FERRY_F16, FERRY_F16},   {FERRY_F32, FERRY_F32}, {FERRY_F64, FERRY_F64}, {FERRY_C64, FERRY_C64},
             {FERRY_C128, FERRY_C128}, {FERRY_F32, FERRY_C64}, {FERRY_F64, FERRY_C128}};

static int parts_in(ferry_dtype type) { return type == FERRY_C64 || type == FERRY_C128 ? 2 : 1; }

/* Scales out of place, and then in place if the types allow. Frees both arrays. */
static void check_scale(array out, array in, double scale, unsigned flags, int unusual_arithmetic)
{
    use_unusual_arithmetic(unusual_arithmetic);
    require_ok(ferry_fft_scale(out.view, in.view, scale, flags));
    if (out.view.type == in.view.type)
        require_ok(ferry_fft_scale(in.view, in.view, scale, flags));
    use_unusual_arithmetic(0);
    array_download(&out);
    require_scaled(out.host, in.host, scale, flags);
    if (out.view.type == in.view.type)
        require_same_bytes(&in, &out);
    array_free(&out);
    array_free(&in);
}

Test(fft, known_values)
{
    static const struct {
        ferry_dtype type;
        unsigned flags;
        double scale, in[2], out[2];
    } cases[] = {
        {FERRY_F32, 0, 41, {41}, {1}},
        {FERRY_F64, 0, 49, {49}, {1}},
        {FERRY_F64, FERRY_MULTIPLY, 1.0 / 49, {49}, {1 - 0x1p-53}},
        {FERRY_F32, FERRY_CONJUGATE, -2, {1}, {-0.5}},
        {FERRY_F16, 0, 1 << 17, {65504}, {65504.0 / (1 << 17)}},
        {FERRY_C64, FERRY_CONJUGATE, 2, {1, 0}, {0.5, -0.0}},
        {FERRY_C128, FERRY_CONJUGATE, 2, {1, 0}, {0.5, -0.0}},
        {FERRY_C64, FERRY_CONJUGATE, 2, {INFINITY, 1}, {INFINITY, -0.5}},
        {FERRY_C128, FERRY_CONJUGATE, 2, {INFINITY, 1}, {INFINITY, -0.5}},
        {FERRY_C128, FERRY_CONJUGATE | FERRY_MULTIPLY, 2, {NAN, -0.0}, {NAN, 0}},
        {FERRY_C64, 0, 1e-40, {0, 0}, {0, 0}},
    };
    for_each_place (place) {
        for (int k = 0; k < COUNT_OF(cases); k++) {
            array z = array_new(place, cases[k].type, 0, NULL);
            const ferry_view parts[] = {part_of(z.host, 0), part_of(z.host, 1)};
            for (int part = 0; part < parts_in(cases[k].type); part++)
                set_real(&parts[part], 0, cases[k].in[part]);
            array_upload(&z);
            require_ok(ferry_fft_scale(z.view, z.view, cases[k].scale, cases[k].flags));
            array_download(&z);
            for (int part = 0; part < parts_in(cases[k].type); part++)
                require(same_double(get_real(&parts[part], 0), cases[k].out[part]), "part %d of case %d is %a", part, k,
                        get_real(&parts[part], 0));
            array_free(&z);
        }
    }
}

Test(fft, every_form_in_any_layouts)
{
    static const double scales[] = {1, -3, 41, 49, 1024, 0.1, 1e-40, 0x1p-149, 1e30, FLT_MAX, 16777217};
    rng r = {1};
    for (int round = 0; round < 1000; round++) {
        int64_t shape[FERRY_MAX_RANK];
        const int rank = any_shape(&r, FERRY_MAX_RANK, 3000, shape), place = any_place(&r);
        const struct form form = RANDOM_ITEM(&r, forms);
        const double scale = round % 2 ? RANDOM_ITEM(&r, scales) : 1 + 1e4 * random_unit(&r);
        const array in = scrambled(&r, array_random_layout(&r, place, form.in, rank, shape));
        const array out = array_random_layout(&r, place, form.out, rank, shape);
        check_scale(out, in, scale, (unsigned)random_below(&r, 4), round % 3 == 0);
    }
}

Test(fft, padded_rows_of_every_length_and_alignment)
{
    static const int64_t lengths[] = {1, 2, 3, 5, 6, 7, 8, 9, 11, 12, 13, 16, 17, 23, 24, 31, 32, 33, 65};
    rng r = {2};
    for_each_side (place) {
        for (int f = 0; f < COUNT_OF(forms); f++)
            for (int k = 0; k < 2 * COUNT_OF(lengths); k++) {
                const int64_t n = lengths[k / 2], shape[] = {2, 5, n}, skew = k % 2 * (1 + random_below(&r, 7));
                const int64_t pitch = skew ? n + 1 : n / 8 * 8 + 8;
                const array in = array_strided(place, forms[f].in, 3, shape, SHAPE(5 * n + 16, n + 2, 1), k / 2 % 3);
                const array out = array_strided(place, forms[f].out, 3, shape, SHAPE(6 * pitch, pitch, 1), skew);
                check_scale(out, scrambled(&r, in), 10 * (double)n, FERRY_CONJUGATE, 0);
            }
    }
}

Test(fft, padded_rows_that_outgrow_the_cache)
{
    static const struct {
        ferry_dtype out, in;
        int64_t length;
    } cases[] = {{FERRY_C128, FERRY_C128, 257}, {FERRY_C64, FERRY_C64, 35}, {FERRY_F64, FERRY_C128, 100001}};
    rng r = {3};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const int64_t n = cases[i].length, shape[] = {STREAMED_BYTES / ferry_width(cases[i].out) / n + 1, n};
        const array in = array_strided(FERRY_HOST, cases[i].in, 2, shape, SHAPE(n, 1), 0);
        check_scale(array_strided(FERRY_HOST, cases[i].out, 2, shape, SHAPE(n + 2, 1), 1), scrambled(&r, in), 49,
                    FERRY_CONJUGATE, cases[i].out == FERRY_C128);
    }
}

Test(fft, normalising_divides_as_numpy_does)
{
    static const struct {
        int dimensions;
        int64_t lengths[3];
        double points;
    } transforms[] = {{0, {0}, 1},
                      {1, {49}, 49},
                      {3, {3, 5, 7}, 105},
                      {3, {2048, 2048, 1536}, 0x3p31},
                      {2, {INT64_C(3) << 40, INT64_C(1) << 40}, 0x3p80}};
    rng r = {4};
    for_each_side (place) {
        for (int t = 0; t < COUNT_OF(transforms); t++) {
            const double n = transforms[t].points;
            const double divisors[3][2] = {[FERRY_NORM_BACKWARD] = {[FERRY_FFT_FORWARD] = 1, [FERRY_FFT_INVERSE] = n},
                                           [FERRY_NORM_FORWARD] = {[FERRY_FFT_FORWARD] = n, [FERRY_FFT_INVERSE] = 1},
                                           [FERRY_NORM_ORTHO] = {sqrt(n), sqrt(n)}};
            for (int k = 0; k < 6 * COUNT_OF(forms); k++) {
                const int norm = k % 3, direction = k / 3 % 2;
                const unsigned flags = random_below(&r, 2) ? FERRY_CONJUGATE : 0;
                array in = scrambled(&r, array_new(place, forms[k / 6].in, 1, SHAPE(20)));
                array out = array_new(place, forms[k / 6].out, 1, SHAPE(20));
                require_ok(ferry_fft_normalize(out.view, in.view, transforms[t].dimensions, transforms[t].lengths, norm,
                                               direction, flags));
                array_download(&out);
                require_scaled(out.host, in.host, divisors[norm][direction], flags);
                array_free(&in);
                array_free(&out);
            }
        }
    }
}

Test(fft, bad_arguments_are_named_and_change_nothing)
{
    double data[2] = {1, 2};
    const ferry_view z = ferry_out_c128(data, 1), narrow = ferry_out_c64(data, 1), x = ferry_out_f64(data, 1);
    require_failure(ferry_fft_scale(z, z, 0, 0), FERRY_BAD_ARGUMENT,
                    "ferry_fft_scale: scale is 0, but needs to be finite and not 0 as a double");
    require_failure(ferry_fft_scale(z, z, NAN, 0), FERRY_BAD_ARGUMENT, "scale is nan");
    require_failure(ferry_fft_scale(z, z, -INFINITY, FERRY_MULTIPLY), FERRY_BAD_ARGUMENT, "scale is -inf");
    require_failure(ferry_fft_scale(narrow, narrow, 1e-50, 0), FERRY_BAD_ARGUMENT,
                    "scale is 1e-50, but needs to be finite and not 0 as a float");
    require_failure(ferry_fft_scale(narrow, narrow, 1e39, 0), FERRY_BAD_ARGUMENT, "scale is 1e+39");
    require_failure(ferry_fft_scale(z, z, 2, 5), FERRY_BAD_ARGUMENT, "flags is 0x5, of which it does not take 0x4");
    require_failure(ferry_fft_scale(z, x, 2, 0), FERRY_BAD_ARGUMENT, "in is f64, but needs to be c128");
    require_failure(ferry_fft_scale(x, narrow, 2, 0), FERRY_BAD_ARGUMENT, "in is c64, but needs to be f64 or c128");
    require_failure(ferry_fft_scale(ferry_out_bf16(data, 1), x, 2, 0), FERRY_BAD_ARGUMENT,
                    "out is bf16, but needs to be f16, f32, f64, c64 or c128");
    require_failure(ferry_fft_scale(ferry_out_f64(data, 2), z, 2, 0), FERRY_BAD_ARGUMENT,
                    "out has shape [2], but in has [1]");

    const ferry_fft_norm norm = FERRY_NORM_BACKWARD;
    const ferry_fft_direction inverse = FERRY_FFT_INVERSE;
    require_failure(ferry_fft_normalize(z, z, 2, SHAPE(4, 0), norm, inverse, 0), FERRY_BAD_ARGUMENT,
                    "ferry_fft_normalize: lengths[1] = 0 is below 1");
    require_failure(ferry_fft_normalize(z, z, 2, NULL, norm, inverse, 0), FERRY_BAD_ARGUMENT, "lengths is NULL");
    require_failure(ferry_fft_normalize(z, z, -1, SHAPE(4), norm, inverse, 0), FERRY_BAD_ARGUMENT,
                    "dimensions is negative: -1");
    require_failure(ferry_fft_normalize(z, z, 1, SHAPE(4), 3, inverse, 0), FERRY_BAD_ARGUMENT,
                    "norm is 3, which is not a ferry_fft_norm");
    require_failure(ferry_fft_normalize(z, z, 1, SHAPE(4), norm, 2, 0), FERRY_BAD_ARGUMENT,
                    "direction is 2, which is not a ferry_fft_direction");
    require_failure(ferry_fft_normalize(z, z, 1, SHAPE(4), norm, inverse, FERRY_MULTIPLY), FERRY_BAD_ARGUMENT,
                    "it does not take 0x2");
    cr_assert(data[0] == 1 && data[1] == 2);
    require_ok(ferry_fft_scale(z, z, 1e-50, 0));
    cr_assert_eq(data[0], 1 / 1e-50);
}
