#include "flaws.h"

static ferry_buffer *lender; /* of a stale view */

static void replace(operand *o, ferry_view invalid, const char *cause)
{
    o->view = ferry_on_device(invalid, o->view.device);
    expect(FERRY_BAD_ARGUMENT, o->name, "%s", cause);
}

static void make_invalid(operand *o)
{
    char *data = o->view.data;
    const ferry_dtype type = o->view.type;
    const int64_t root = INT64_C(1) << 32;
    switch (choose(7)) {
    case 0:
        replace(o, ferry_out(NULL, type, 1), "NULL");
        break;
    case 1:
        replace(o, ferry_out(data + ((uintptr_t)data % 2 == 0), FERRY_F32, 1), "aligned");
        break;
    case 2:
        replace(o, ferry_out(data, type, one_in(2) ? -1 : INT64_MIN), "negative");
        break;
    case 3:
        replace(o, ferry_out(data, (ferry_dtype)choose_unknown(FERRY_U64), 1), "type");
        break;
    case 4:
        replace(o, ferry_out(data, type, INT64_MAX), "too large");
        break;
    case 5:
        replace(o, ferry_broadcast(ferry_out(data, type, 1), 2, SHAPE(root, root)), "too large");
        break;
    default:
        replace(o, ferry_select(o->view, o->view.rank, 0), "axis");
    }
}

static void change_type(operand *o)
{
    if (o->types == ALL_TYPES)
        return;
    o->view.type = choose_type(ALL_TYPES & ~o->types);
    o->view.data = (char *)o->view.data - (uintptr_t)o->view.data % 16;
    expect(FERRY_BAD_ARGUMENT, o->name, "needs to be");
}

static void change_shape(operand *o)
{
    ferry_view *v = &o->view;
    if (o->rules & FIXED_EXTENTS && v->rank > 0 && !one_in(3)) {
        int64_t *extent = &v->shape[choose(v->rank)];
        *extent += *extent == 0 || one_in(2) ? 1 : -1;
    } else if (o->rules & FIXED_RANK && v->rank < FERRY_MAX_RANK) {
        v->stride[v->rank] = 1;
        v->shape[v->rank++] = 2 * choose(2);
    } else {
        return;
    }
    expect(FERRY_BAD_ARGUMENT, NULL, "shape"); /* of two that disagree, either may be named */
}

static void change_place(operand *o)
{
    const int place = choose_place();
    if (o->rules & ANYWHERE || place == home() || (place == FERRY_HOST && o->rules & MAY_BE_ON_HOST))
        return;
    o->view = ferry_on_device(o->view, place);
    expect(FERRY_BAD_ARGUMENT, o->name, "is on");
}

static void name_missing_device(operand *o)
{
    o->view = ferry_on_device(o->view, choose_missing_device());
    expect(FERRY_BAD_DEVICE, o->name, "device %d", o->view.device);
}

static void make_stale(operand *o)
{
    require_ok(ferry_buffer_create(&lender, o->view.type, ferry_size(o->view)));
    o->view = ferry_reshape(ferry_buffer_write(lender, o->view.device), o->view.rank, o->view.shape);
    require_ok(one_in(2) ? ferry_buffer_discard(lender) : ferry_buffer_resize(lender, ferry_size(o->view) + 1));
    expect(FERRY_STALE_VIEW, o->name, "stale");
}

static void make_unwritable(operand *o)
{
    if (!(o->rules & WRITTEN))
        return;
    ferry_view *v = &o->view;
    const int64_t axis = choose(v->rank + 1), other = choose(v->rank + 1);
    if (axis == v->rank || v->shape[axis] < 2 || ferry_size(*v) == 0) {
        replace(o, ferry_read_only(*v), "read-only");
        return;
    }
    v->stride[axis] = other < v->rank && other != axis && v->shape[other] > 1 ? -v->stride[other] : 0;
    expect(FERRY_BAD_ARGUMENT, o->name, "overlap");
}

void spoil(operand *o)
{
    static void (*const flaws[])(operand *) = {make_invalid,        change_type, change_shape,   change_place,
                                               name_missing_device, make_stale,  make_unwritable};
    CHOOSE_FROM(flaws)(o);
}

void forget_flaws(void)
{
    ferry_buffer_destroy(lender);
    lender = NULL;
}
