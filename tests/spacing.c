/* Spacing, nextafter and ULP distances, against libm and the values of the 16-bit patterns. */
#include "support/arithmetic.h"
#include "support/elements.h"

#include <float.h>
#include <math.h>

/* Runs all four functions, into outputs of random layouts, and frees a and b. */
static void check_all(rng *r, array a, array b, int unusual_arithmetic)
{
    const ferry_dtype type = a.view.type;
    const int place = a.view.device, rank = a.view.rank;
    array gaps = array_random_layout(r, place, type, rank, a.view.shape);
    array nexts = array_random_layout(r, place, type, rank, a.view.shape);
    array ulps = array_random_layout(r, place, FERRY_U64, rank, a.view.shape);
    uint64_t most = 1;
    int64_t at = -2;
    array_upload(&a);
    array_upload(&b);
    use_unusual_arithmetic(unusual_arithmetic);
    require_ok(ferry_spacing(gaps.view, a.view));
    require_ok(ferry_nextafter(nexts.view, a.view, b.view));
    require_ok(ferry_ulp_distance(ulps.view, a.view, b.view));
    require_ok(ferry_max_ulp_distance(&most, &at, a.view, b.view));
    use_unusual_arithmetic(0);
    array_download(&gaps);
    array_download(&nexts);
    array_download(&ulps);

    require_spacings(gaps.host, a.host);
    require_next_values(nexts.host, a.host, b.host);
    require_distances(ulps.host, a.host, b.host);
    require_largest_distance(most, &at, a.host, b.host);
    array *const used[] = {&a, &b, &gaps, &nexts, &ulps};
    for (int k = 0; k < COUNT_OF(used); k++)
        array_free(used[k]);
}

Test(spacing, known_values)
{
    static const struct {
        ferry_dtype type;
        double x[6], gap[6];
    } cases[] = {
        {FERRY_F16, {0, -0.0, 1, -1, 65504, -65504}, {0x1p-24, 0x1p-24, 0x1p-10, 0x1p-11, INFINITY, 32}},
        {FERRY_BF16,
         {0, -0.0, 1, -1, 0x1.FEp127, -0x1.FEp127},
         {0x1p-133, -0x1p-133, 0x1p-7, -0x1p-7, INFINITY, -INFINITY}},
        {FERRY_F32, {0, -0.0, 1, -1, FLT_MAX, -FLT_MAX}, {0x1p-149, -0x1p-149, 0x1p-23, -0x1p-23, INFINITY, -INFINITY}},
        {FERRY_F64,
         {0, -0.0, 1, -1, DBL_MAX, -DBL_MAX},
         {0x1p-1074, -0x1p-1074, 0x1p-52, -0x1p-52, INFINITY, -INFINITY}},
    };
    for_each_place (place) {
        for (int k = 0; k < COUNT_OF(cases); k++) {
            array a = array_new(place, cases[k].type, 1, SHAPE(6));
            for (int i = 0; i < 6; i++)
                set_real(&a.host, i, cases[k].x[i]);
            array_upload(&a);
            require_ok(ferry_spacing(a.view, a.view));
            array_download(&a);
            for (int i = 0; i < 6; i++)
                require(get_real(&a.host, i) == cases[k].gap[i], "spacing(%a) of type %d is %a", cases[k].x[i],
                        cases[k].type, get_real(&a.host, i));
            array_free(&a);
        }
    }
}

/* Every 16-bit pattern; of the wider types, every sign and exponent with mantissas at both ends and in between. */
static array patterns_of(rng *r, int place, ferry_dtype type)
{
    const int digits = digits_of(type), is_half = ferry_width(type) == 2;
    const int64_t count = is_half ? 1 << 16 : INT64_C(6) << (8 * ferry_width(type) - digits);
    const uint64_t full = (UINT64_C(1) << digits) - 1;
    const array a = array_new(place, type, 1, &count);
    for (int64_t i = 0; i < count; i++) {
        const uint64_t mantissas[] = {0, 1, full / 2 + 1, full - 1, full, random_bits(r) & full};
        set_bits(&a.host, i, is_half ? (uint64_t)i : (uint64_t)(i / 6) << digits | mantissas[i % 6]);
    }
    return a;
}

Test(spacing, every_half_and_every_exponent_in_either_mode)
{
    static const double directions[] = {INFINITY, -INFINITY};
    rng r = {1};
    for_each_side (place) {
        for (int k = 0; k < 2 * COUNT_OF(real_types); k++) {
            const array x = patterns_of(&r, place, real_types[k / 2]);
            const array toward = array_new(place, x.view.type, 1, x.view.shape);
            for (int64_t i = 0; i < x.view.shape[0]; i++)
                set_real(&toward.host, i, directions[(i / 7 + k) % 2]);
            check_all(&r, x, toward, k % 2);
        }
    }
}

Test(spacing, every_pair_of_special_values)
{
    rng r = {2};
    for_each_place (place) {
        for (int t = 0; t < COUNT_OF(real_types); t++) {
            const ferry_dtype type = real_types[t];
            const double least = next_value(0, 1, type), largest = next_value(INFINITY, 0, type);
            const double special[] = {0, least, ldexp(1, least_exponent(type)), 1, largest, INFINITY, NAN};
            const int64_t n = 2 * COUNT_OF(special);
            const array a = array_new(place, type, 2, SHAPE(n, n)), b = array_new(place, type, 2, SHAPE(n, n));
            for (int64_t i = 0; i < n * n; i++) {
                set_real(&a.host, i, copysign(special[i / n / 2], i / n % 2 ? -1 : 1));
                set_real(&b.host, i, copysign(special[i % n / 2], i % 2 ? -1 : 1));
            }
            check_all(&r, a, b, place % 2 == 0);
        }
    }
}

/* Mostly arrays that nearly agree, so that the largest distance is small and many positions share it. */
Test(spacing, any_layouts)
{
    static const int64_t spreads[] = {1, 2, 5, 1000, INT64_C(1) << 61};
    rng r = {3};
    for (int round = 0; round < 400; round++) {
        int64_t shape[FERRY_MAX_RANK];
        const int rank = any_shape(&r, FERRY_MAX_RANK, round % 10 ? 2000 : 40000, shape), place = any_place(&r);
        const ferry_dtype type = RANDOM_ITEM(&r, real_types);
        const int64_t spread = RANDOM_ITEM(&r, spreads), rarity = 1 + random_below(&r, 200);
        const array a = scrambled(&r, array_random_layout(&r, place, type, rank, shape));
        const array b = array_random_layout(&r, place, type, rank, shape);
        for (int64_t i = 0, count = ferry_size(a.host); i < count; i++)
            set_bits(&b.host, i,
                     get_bits(&a.host, i) + (uint64_t)(random_below(&r, rarity) ? 0 : random_below(&r, spread)));
        check_all(&r, a, b, round % 4 == 0);
    }
}

Test(spacing, an_output_that_outgrows_the_cache)
{
    const int64_t count = STREAMED_BYTES / 8 + 1;
    rng r = {4};
    array x = scrambled(&r, array_skewed(FERRY_HOST, FERRY_F64, count, 2));
    array out = array_skewed(FERRY_HOST, FERRY_F64, count, 3);
    use_unusual_arithmetic(1);
    require_ok(ferry_spacing(out.view, x.view));
    use_unusual_arithmetic(0);
    array_download(&out);
    for (int64_t i = 0; i < count; i++)
        require(same_double(get_real(&out.host, i), spacing_of(get_real(&x.host, i), FERRY_F64)),
                "element %" PRId64 " is wrong", i);
    array_free(&x);
    array_free(&out);
}

Test(spacing, bad_arguments_are_named)
{
    float x[4] = {1, 2, 3, 4};
    uint64_t steps[4], most = 7;
    const ferry_view floats = ferry_out_f32(x, 4), halves = ferry_out_f16(x, 4), counts = ferry_out_u64(steps, 4);
    require_failure(ferry_spacing(counts, floats), FERRY_BAD_ARGUMENT,
                    "ferry_spacing: out is u64, but needs to be f16, bf16, f32 or f64");
    require_failure(ferry_spacing(floats, halves), FERRY_BAD_ARGUMENT, "x is f16, but needs to be f32");
    require_failure(ferry_spacing(floats, ferry_matrix(floats, 2, 2)), FERRY_BAD_ARGUMENT,
                    "out has shape [4], but x has [2, 2]");
    require_failure(ferry_nextafter(floats, floats, halves), FERRY_BAD_ARGUMENT, "ferry_nextafter: toward is f16");
    require_failure(ferry_nextafter(floats, floats, ferry_in_f32(x, 3)), FERRY_BAD_ARGUMENT, "but toward has [3]");
    require_failure(ferry_ulp_distance(floats, floats, floats), FERRY_BAD_ARGUMENT,
                    "ferry_ulp_distance: out is f32, but needs to be u64");
    require_failure(ferry_ulp_distance(counts, floats, halves), FERRY_BAD_ARGUMENT, "b is f16, but needs to be f32");
    require_failure(ferry_max_ulp_distance(NULL, NULL, floats, floats), FERRY_BAD_ARGUMENT,
                    "ferry_max_ulp_distance: distance is NULL");
    require_failure(ferry_max_ulp_distance(&most, NULL, floats, ferry_in_f32(x, 3)), FERRY_BAD_ARGUMENT,
                    "a has shape [4], but b has [3]");
    for_each_device (device) {
        array far = array_of(device, FERRY_F32, 4, x);
        require_failure(ferry_spacing(floats, far.view), FERRY_BAD_ARGUMENT, "out is on the host, but x is on device");
        require_failure(ferry_max_ulp_distance(&most, NULL, far.view, floats), FERRY_BAD_ARGUMENT,
                        "but b is on the host; ferry_copy moves data");
        array_free(&far);
    }
    cr_assert(most == 7 && x[0] == 1);
    require_ok(ferry_max_ulp_distance(&most, NULL, ferry_in_f32(x, 1), ferry_in_f32(x + 1, 1)));
    cr_assert_eq(most, 1 << 23);
}
