/* The front door of copies. */
#include "copy.h"

#include "inspect.h"

static ferry_loop_id conversion(ferry_dtype to, ferry_dtype from)
{
    if (ferry_is_in(to, FERRY_INDICES))
        return to == FERRY_I32 ? FERRY_LOOP_i32_from_i64 : FERRY_LOOP_i64_from_i32;
    /* Three loops for each real type: from each of the others. */
    return (ferry_loop_id)(FERRY_LOOP_f16_from_bf16 + 3 * to + (from - (from > to)));
}

void ferry_copy_at(ferry_site *site, const ferry_view *out, const ferry_view *in)
{
    ferry_plan plan;
    ferry_plan_map(&plan, out, in, NULL);
    if (out->type == in->type) {
        if (out->device != FERRY_HOST || (plan.rank > 1 && ferry_has_runs(&plan))) /* the host gains only among runs */
            ferry_plan_bytes(&plan);
        ferry_run(site, FERRY_LOOP_copy, &plan, NULL);
        return;
    }
    if (ferry_is_complex(out->type))
        ferry_plan_parts(&plan);
    ferry_run(site, conversion(plan.type[0], plan.type[1]), &plan, &(ferry_listener){site->channel.report});
}

void ferry_deliver(ferry_call *call, const ferry_view *out, const ferry_view *in)
{
    if (ferry_count(out) == 0)
        return;
    ferry_view to = *out, from = *in;
    for (int axis = 0; axis < to.rank; axis++)
        if (to.stride[axis] == 0)
            to.shape[axis] = from.shape[axis] = 1;
    if (to.device != from.device)
        ferry_transfer(call, &to, &from);
    else
        ferry_copy_at(&call->site, &to, &from);
}

static unsigned convertible_to(ferry_dtype type)
{
    return ferry_is_in(type, FERRY_REALS)     ? FERRY_REALS
           : ferry_is_complex(type)           ? FERRY_COMPLEXES
           : ferry_is_in(type, FERRY_INDICES) ? FERRY_INDICES
                                              : FERRY_ONLY(type);
}

/* Before a transfer: looks where the values are, which is not where the call runs. */
FERRY_APART void require_i32(ferry_call *call, const char *name, const ferry_view *values)
{
    ferry_call search;
    ferry_begin(&search, call->function);
    ferry_call_on(&search, name, values->device);
    if (ferry_ready(&search))
        ferry_require_integers_within(&search, name, values, INT32_MIN, INT32_MAX);
    call->status = ferry_end(&search);
}

/* `in` is as the caller gave it, and `source` is what to broadcast: the same, or its one element. */
FERRY_INLINE void copy(ferry_call *call, ferry_view *out, const char *name, const ferry_view *in,
                       const ferry_view *source)
{
    ferry_view stretched;
    if (FERRY_RARELY(!ferry_has_shape(source, out->rank, out->shape))) {
        stretched = ferry_broadcast(*source, out->rank, out->shape);
        source = &stretched;
    }
    if (FERRY_RARELY(source->fault))
        ferry_reject(call, FERRY_BAD_ARGUMENT, "%s has shape %s, which does not broadcast to out's %s", name,
                     ferry_shape_text(in).text, ferry_shape_text(out).text);
    if (!ferry_is_ok(call) || ferry_count(out) == 0)
        return;
    if (out->device == source->device && out->data == source->data && out->type == source->type &&
        ferry_same_steps(out, source))
        return;
    if (out->type == FERRY_I32 && in->type == FERRY_I64 && out->device != in->device)
        require_i32(call, name, in);
    if (!ferry_ready(call))
        return;
    if (out->device == source->device)
        ferry_copy_at(&call->site, out, source);
    else
        ferry_transfer(call, out, source);
    if (ferry_take_report(&call->site) != FERRY_NOTHING)
        ferry_require_integers_within(call, name, in, INT32_MIN, INT32_MAX);
}

ferry_status ferry_copy_for(const char *function, ferry_view *out, const char *name, ferry_view *in)
{
    ferry_call call;
    ferry_begin(&call, function);
    if (ferry_admit(&call, "out", out, FERRY_OUTPUT, FERRY_ANY_TYPE) &&
        ferry_admit(&call, name, in, FERRY_REMOTE, convertible_to(out->type)))
        copy(&call, out, name, in, in);
    return ferry_end(&call);
}

ferry_status ferry_copy(ferry_view out, ferry_view in) { return ferry_copy_for(__func__, &out, "in", &in); }

ferry_status ferry_fill(ferry_view out, ferry_view value)
{
    ferry_call call;
    ferry_begin(&call, __func__);
    if (ferry_admit(&call, "out", &out, FERRY_OUTPUT, FERRY_ANY_TYPE) &&
        ferry_admit(&call, "value", &value, FERRY_REMOTE, convertible_to(out.type))) {
        ferry_view element = value;
        element.rank = 0;
        if (ferry_count(&value) == 1)
            copy(&call, &out, "value", &value, &element);
        else
            ferry_reject(&call, FERRY_BAD_ARGUMENT, "value has shape %s, but needs one element",
                         ferry_shape_text(&value).text);
    }
    return ferry_end(&call);
}
