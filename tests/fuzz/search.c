/* ferry_searchsorted. */
#include "../support/problem.h"
#include "cases.h"

#include <math.h>
#include <stdlib.h>

enum { KEYS = ONLY(FERRY_F32) | ONLY(FERRY_F64) | INDICES };

/* Keeps the order of the numbers. An i64 is moved by `shift`, to where doubles cannot tell neighbours apart. */
static void set_keys(const ferry_view *keys, const double *numbers, int64_t shift)
{
    const double limit = keys->type == FERRY_I32 ? INT32_MAX : 0x1p62;
    for (int64_t i = 0, count = ferry_size(*keys); i < count; i++)
        if (has_integer_type(*keys))
            set_bits(keys, i, (uint64_t)((int64_t)fmax(-limit, fmin(numbers[i], limit)) + shift));
        else
            set_real(keys, i, numbers[i]);
}

static void fill_keys(const ferry_view *x, const ferry_view *knots)
{
    const int64_t knot_count = knots->shape[0], shift = one_in(4) ? INT64_C(1) << 61 : 0;
    double *sorted = new_doubles(knot_count), *queries = new_doubles(ferry_size(*x));
    make_knots(choose_noise(), (grid)choose(GRID_KINDS), sorted, knot_count);
    for (int64_t i = one_in(4) ? choose(knot_count + 1) : knot_count; i < knot_count; i++)
        sorted[i] = NAN;
    while (knot_count > 0 && one_in(6))
        sorted[choose(knot_count)] = random_special(choose_noise());
    make_queries(choose_noise(), sorted, knot_count ? knot_count : 1, queries, ferry_size(*x));
    set_keys(knots, sorted, shift);
    set_keys(x, queries, shift);
    free(sorted);
    free(queries);
}

static void expect_ascending(const ferry_view *knots)
{
    for (int64_t i = 1; i < knots->shape[0]; i++)
        if (sorts_before(knots, i, knots, i - 1)) {
            expect_bad_element("knots", knots, i);
            return;
        }
}

void fuzz_searchsorted(void)
{
    const int64_t count = choose_count() / (1 + choose(16));
    const operand *x = input("x", choose_form(choose_type(KEYS)), KEYS, FIXED_SHAPE);
    operand *knots = input("knots", form_of(choose_type(KEYS), 1, &count), KEYS, MAY_BE_ON_HOST | FIXED_RANK);
    fill_keys(&x->before, &knots->before);
    const operand *out = output("out", retyped(x->before, choose_type(INDICES)), INDICES, FIXED_SHAPE);
    stage();
    if (count > 0 && out->before.type == FERRY_I32 && plants("knots", "cannot count"))
        knots->view = ferry_broadcast(ferry_select(knots->view, 0, 0), 1, SHAPE(INT64_C(1) << 31));
    const ferry_side side = (ferry_side)(plants("side", "FERRY_LEFT") ? choose_unknown(FERRY_RIGHT) : one_in(2));
    expect_ascending(&knots->before);
    if (settle("ferry_searchsorted", ferry_searchsorted(out->view, x->view, knots->view, side)))
        require_searched("search", out->after, x->before, knots->before, side);
}
