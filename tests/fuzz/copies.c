/* ferry_copy and ferry_fill. */
#include "../support/arithmetic.h"
#include "cases.h"

static unsigned convertible_to(ferry_dtype type)
{
    const unsigned own = ONLY(type);
    return own & REALS ? REALS : own & COMPLEXES ? COMPLEXES : own & INDICES ? INDICES : own;
}

operand *convertible_input(const char *name, ferry_view form, unsigned rules)
{
    const unsigned types = convertible_to(form.type);
    operand *in = input(name, retyped(form, one_in(2) ? choose_type(types) : form.type), types, rules | ANYWHERE);
    const int64_t count = ferry_size(in->before);
    if (form.type != FERRY_I32 || in->before.type != FERRY_I64 || count == 0)
        return in;
    for (int64_t i = 0; i < count; i++)
        set_bits(&in->before, i, (uint64_t)(int32_t)get_bits(&in->before, i));
    for (int64_t strangers = choose(3); strangers > 0; strangers--)
        set_bits(&in->before, choose(count), (uint64_t)choose_extreme());
    return in;
}

void expect_to_fit(const operand *in, ferry_dtype type)
{
    if (type == FERRY_I32)
        expect_integers_within(in->name, &in->before, INT32_MIN, INT32_MAX);
}

/* NumPy's rule, without ferry_broadcast. */
static ferry_view stretched(ferry_view in, const ferry_view *out)
{
    ferry_view result = retyped(*out, in.type);
    result.data = in.data;
    for (int axis = out->rank - 1, own = in.rank - 1; axis >= 0 && own >= 0; axis--, own--)
        result.stride[axis] = in.shape[own] == 1 ? 0 : in.stride[own];
    return result;
}

static void finish(const char *function, ferry_status status, const operand *out, const operand *in)
{
    if (ferry_size(out->before) > 0)
        expect_to_fit(in, out->before.type);
    if (settle(function, status))
        require_converted(out->after, stretched(in->before, &out->after));
}

void fuzz_copy(void)
{
    const ferry_view form = choose_form(choose_type(one_in(2) ? ALL_TYPES : REALS | COMPLEXES | INDICES));
    const int broadcasts = one_in(4), dropped = broadcasts ? (int)choose(form.rank + 1) : 0;
    ferry_view source = form_of(form.type, form.rank - dropped, form.shape + dropped);
    for (int axis = 0; broadcasts && axis < source.rank; axis++)
        source.shape[axis] = one_in(2) || source.shape[axis] == VAST ? 1 : source.shape[axis];
    operand *in = convertible_input("in", source, 0);
    const operand *out = output("out", form, ALL_TYPES, ANYWHERE);
    stage();
    if (source.rank > 0 && plants("in", "broadcast")) {
        const int64_t axis = choose(source.rank);
        in->view = ferry_on_device(in->before, in->view.device);
        in->view.shape[axis] = form.shape[dropped + axis] + 2;
    }
    finish("ferry_copy", ferry_copy(out->view, in->view), out, in);
}

void fuzz_fill(void)
{
    const ferry_view form = choose_form(choose_type(ALL_TYPES));
    const ferry_view single = form_of(form.type, (int)choose(4), SHAPE(1, 1, 1));
    const operand *value = convertible_input("value", single, FIXED_SHAPE);
    const operand *out = output("out", form, ALL_TYPES, ANYWHERE);
    stage();
    finish("ferry_fill", ferry_fill(out->view, value->view), out, value);
}
