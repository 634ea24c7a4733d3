/* Spacing, nextafter, ULP distances and FFT scaling. */
#include "../support/arithmetic.h"
#include "../support/grids.h"
#include "cases.h"

#include <math.h>

/* Random bits, among which special values would be too rare. */
static operand *reals(const char *name, ferry_view form, unsigned types)
{
    operand *o = input(name, form, types, FIXED_SHAPE);
    rng *r = choose_noise();
    for (int part = 0; part <= has_complex_type(form); part++) {
        const ferry_view numbers = part_of(o->before, part);
        for (int64_t i = 0, count = ferry_size(numbers); i < count; i += 1 + random_below(r, 16))
            set_real(&numbers, i, random_special(r));
    }
    return o;
}

/* Half of the time it nearly agrees with the first, so that many positions share the largest distance. */
static operand *partner(const char *name, const operand *first)
{
    const ferry_dtype type = first->before.type;
    if (one_in(2))
        return reals(name, retyped(first->before, type), ONLY(type));
    operand *o = input(name, first->before, ONLY(type), FIXED_SHAPE);
    rng *r = choose_noise();
    for (int64_t i = choose(200), count = ferry_size(o->before); i < count; i += 1 + random_below(r, 200))
        set_bits(&o->before, i, get_bits(&o->before, i) + (uint64_t)random_below(r, 5) - 2);
    return o;
}

void fuzz_spacing(void)
{
    const ferry_view form = choose_form(choose_type(REALS));
    const operand *x = reals("x", form, ONLY(form.type)), *toward = one_in(2) ? partner("toward", x) : NULL;
    const operand *out = output("out", form, REALS, FIXED_SHAPE);
    stage();
    if (toward && settle("ferry_nextafter", ferry_nextafter(out->view, x->view, toward->view)))
        require_next_values(out->after, x->before, toward->before);
    if (!toward && settle("ferry_spacing", ferry_spacing(out->view, x->view)))
        require_spacings(out->after, x->before);
}

static void fuzz_largest_distance(const operand *a, const operand *b)
{
    enum { UNTOUCHED = 12345 };
    uint64_t distance = UNTOUCHED;
    int64_t position = UNTOUCHED, *wanted = one_in(4) ? NULL : &position;
    stage();
    uint64_t *result = plants("distance", "NULL") ? NULL : &distance;
    if (settle("ferry_max_ulp_distance", ferry_max_ulp_distance(result, wanted, a->view, b->view)))
        require_largest_distance(distance, wanted, a->before, b->before);
    else
        require(distance == UNTOUCHED && position == UNTOUCHED, "a refused call wrote its results");
}

void fuzz_distances(void)
{
    const operand *a = reals("a", choose_form(choose_type(REALS)), REALS), *b = partner("b", a);
    if (one_in(2)) {
        fuzz_largest_distance(a, b);
        return;
    }
    const operand *out = output("out", retyped(a->before, FERRY_U64), ONLY(FERRY_U64), FIXED_SHAPE);
    stage();
    if (settle("ferry_ulp_distance", ferry_ulp_distance(out->view, a->view, b->view)))
        require_distances(out->after, a->before, b->before);
}

typedef struct scaling {
    const operand *out, *in;
    unsigned flags;
} scaling;

static scaling stage_scaling(unsigned known_flags)
{
    const ferry_view form = choose_form(choose_type(IEEE_REALS | COMPLEXES));
    const unsigned complex_source = form.type == FERRY_F32   ? ONLY(FERRY_C64)
                                    : form.type == FERRY_F64 ? ONLY(FERRY_C128)
                                                             : 0;
    const unsigned sources = ONLY(form.type) | complex_source;
    scaling s = {.flags = (unsigned)choose(4) & known_flags};
    s.in = reals("in", retyped(form, choose_type(sources)), sources);
    s.out = output("out", form, IEEE_REALS | COMPLEXES, FIXED_SHAPE);
    stage();
    if (plants("flags", "does not take"))
        s.flags |= (known_flags + 1) << choose(30);
    return s;
}

static void finish_scaling(const char *function, ferry_status status, const scaling *s, double scale)
{
    const double used = part_of(s->in->before, 0).type == FERRY_F64 ? scale : (float)scale;
    if (used == 0 || !isfinite(used))
        expect(FERRY_BAD_ARGUMENT, "scale", "finite and not 0");
    if (settle(function, status))
        require_scaled(s->out->after, s->in->before, scale, s->flags);
}

void fuzz_fft_scale(void)
{
    const scaling s = stage_scaling(FERRY_CONJUGATE | FERRY_MULTIPLY);
    rng *r = choose_noise();
    const double scale = one_in(4) ? random_special(r) : one_in(8) ? random_finite(r) : 1e4 * (random_unit(r) - 0.2);
    finish_scaling("ferry_fft_scale", ferry_fft_scale(s.out->view, s.in->view, scale, s.flags), &s, scale);
}

void fuzz_fft_normalize(void)
{
    const scaling s = stage_scaling(FERRY_CONJUGATE);
    int64_t lengths[4];
    int dimensions = (int)choose(COUNT_OF(lengths) + 1);
    double points = 1;
    for (int i = 0; i < dimensions; i++) {
        lengths[i] = one_in(8) ? choose_extreme() : choose(256);
        points *= (double)lengths[i];
        if (lengths[i] < 1)
            expect(FERRY_BAD_ARGUMENT, "lengths", "[%d]", i);
    }
    const int is_null = dimensions > 0 ? plants("lengths", "NULL") : one_in(2);
    dimensions = plants("dimensions", "negative") ? -1 : dimensions;
    const int norm = plants("norm", "ferry_fft_norm") ? choose_unknown(FERRY_NORM_ORTHO) : (int)choose(3);
    const int direction = plants("direction", "ferry_fft_direction") ? choose_unknown(FERRY_FFT_INVERSE) : one_in(2);
    const int divided = norm == FERRY_NORM_BACKWARD ? FERRY_FFT_INVERSE : FERRY_FFT_FORWARD;
    finish_scaling("ferry_fft_normalize",
                   ferry_fft_normalize(s.out->view, s.in->view, dimensions, is_null ? NULL : lengths,
                                       (ferry_fft_norm)norm, (ferry_fft_direction)direction, s.flags),
                   &s,
                   norm == FERRY_NORM_ORTHO ? sqrt(points)
                   : direction == divided   ? points
                                            : 1);
}
