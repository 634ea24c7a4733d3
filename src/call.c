#include "call.h"

#include "copy.h"
#include "device.h"

#include <stdio.h>

void ferry_reject(ferry_call *call, ferry_status status, const char *format, ...)
{
    if (!ferry_is_ok(call))
        return;
    va_list values;
    va_start(values, format);
    call->status = ferry_fail_with(call->function, status, format, values);
    va_end(values);
}

void ferry_call_on(ferry_call *call, const char *name, int device)
{
    call->device = device;
    call->placed_by = name;
    if (ferry_is_ok(call))
        call->status = ferry_check_device(call->function, name, device);
}

static ferry_text type_set_text(unsigned types)
{
    ferry_text list = {""};
    size_t used = 0;
    for (int type = 0; type < FERRY_DTYPE_COUNT; type++) {
        const char *separator = used == 0 ? "" : types >> type == 1 ? " or " : ", ";
        if (ferry_is_in(type, types))
            used += (size_t)sprintf(list.text + used, "%s%s", separator, ferry_dtype_name(type));
    }
    return list;
}

int ferry_require_rank(ferry_call *call, const char *name, const ferry_view *view, int rank)
{
    if (ferry_is_ok(call) && view->rank != rank)
        ferry_reject(call, FERRY_BAD_ARGUMENT, "%s has shape %s, but needs rank %d", name, ferry_shape_text(view).text,
                     rank);
    return ferry_is_ok(call);
}

int ferry_require_shape(ferry_call *call, const char *name, const ferry_view *view, int rank, const int64_t *shape)
{
    if (ferry_is_ok(call) && !ferry_has_shape(view, rank, shape))
        ferry_reject(call, FERRY_BAD_ARGUMENT, "%s has shape %s, but needs %s", name, ferry_shape_text(view).text,
                     ferry_list_text(shape, rank).text);
    return ferry_is_ok(call);
}

static int is_well_placed(const ferry_call *call, int device, ferry_role role)
{
    return device == call->device || role == FERRY_ANYWHERE || role == FERRY_REMOTE ||
           (role == FERRY_SIDE && device == FERRY_HOST);
}

int ferry_admit_any(ferry_call *call, const char *name, ferry_view *view, ferry_role role, unsigned types)
{
    const int64_t span = ferry_span_at_a_glance(view);
    if (ferry_is_ok(call) && (!span || view->owner || view->device != FERRY_HOST))
        call->status = ferry_check_view(call->function, name, view);
    if (!ferry_is_ok(call))
        return 0;
    ferry_enlist(call, name, view, role, span ? (ferry_reach){0, span} : ferry_reach_of(view));
    const ferry_argument *first = call->argument;
    if (!ferry_is_in(view->type, types))
        ferry_reject(call, FERRY_BAD_ARGUMENT, "%s is %s, but needs to be %s", name, ferry_dtype_name(view->type),
                     type_set_text(types).text);
    else if (!is_well_placed(call, view->device, role))
        ferry_reject(call, FERRY_BAD_ARGUMENT, "%s is on %s, but %s is on %s; ferry_copy moves data", call->placed_by,
                     ferry_place_text(call->device).text, name, ferry_place_text(view->device).text);
    else if (role == FERRY_PAIRED && !ferry_has_shape(view, first->view->rank, first->view->shape))
        ferry_reject(call, FERRY_BAD_ARGUMENT, "%s has shape %s, but %s has %s", first->name,
                     ferry_shape_text(first->view).text, name, ferry_shape_text(view).text);
    else if (role == FERRY_OUTPUT && !view->writable)
        ferry_reject(call, FERRY_BAD_ARGUMENT, "%s is read-only", name);
    else if (role == FERRY_OUTPUT && !ferry_is_free_of_self_overlap(view))
        ferry_reject(call, FERRY_BAD_ARGUMENT, "%s may overlap itself: shape %s, strides %s", name,
                     ferry_shape_text(view).text, ferry_list_text(view->stride, view->rank).text);
    return ferry_is_ok(call);
}

static ferry_scratch *borrow(ferry_call *call, int64_t bytes, int device, ferry_scratch_kind kind, int is_needed)
{
    ferry_scratch *block = &call->block[call->blocks];
    *block = ferry_is_ok(call) ? ferry_borrow((size_t)bytes, device, kind) : (ferry_scratch){0};
    call->blocks += block->memory != NULL;
    if (!block->memory && is_needed && ferry_is_ok(call))
        call->status = ferry_fail_to_allocate(call->function, (size_t)bytes, device);
    return block;
}

void *ferry_try_scratch(ferry_call *call, int64_t bytes, int device)
{
    return borrow(call, bytes, device, FERRY_PLAIN, 0)->memory;
}

void *ferry_need_scratch(ferry_call *call, int64_t bytes, int device)
{
    return borrow(call, bytes, device, FERRY_PLAIN, 1)->memory;
}

void *ferry_need_zeros(ferry_call *call, int64_t bytes)
{
    ferry_scratch *block = borrow(call, bytes, call->device, FERRY_ZEROS, 1);
    if (block->memory && block->is_fresh) {
        const ferry_view all = ferry_on_device(ferry_out(block->memory, FERRY_U8, bytes), call->device);
        const ferry_view zeros = ferry_broadcast(ferry_in("", FERRY_U8, 1), 1, &bytes);
        ferry_deliver(call, &all, &zeros);
        block->kind = ferry_is_ok(call) && !call->site.channel.failed ? FERRY_ZEROS : FERRY_PLAIN;
    }
    return block->kind == FERRY_ZEROS ? block->memory : NULL;
}

static ferry_view temporary_like(ferry_call *call, ferry_view view, int device)
{
    view.device = device;
    view.owner = NULL;
    view.data = ferry_need_scratch(call, ferry_pack(&view), device);
    return view;
}

int ferry_bring(ferry_call *call, ferry_view *view, int device)
{
    const ferry_view copy = temporary_like(call, *view, device);
    if (ferry_is_ok(call)) {
        ferry_deliver(call, &copy, view);
        *view = copy;
    }
    return ferry_is_ok(call);
}

static int endangers(const ferry_call *call, const ferry_argument *output, const ferry_argument *input)
{
    const int in_step = input->role == FERRY_PAIRED && output == call->argument && !call->rereads_inputs &&
                        output->view->data == input->view->data && ferry_same_steps(output->view, input->view);
    return !in_step && ferry_may_overlap(output->view, input->view);
}

FERRY_APART void protect(ferry_call *call, ferry_argument *output)
{
    for (const ferry_argument *other = call->argument; other < call->argument + call->arguments; other++) {
        if (other == output || !endangers(call, output, other))
            continue;
        if (other->role == FERRY_OUTPUT)
            ferry_reject(call, FERRY_BAD_ARGUMENT, "the outputs %s and %s may overlap", output->name, other->name);
        output->is_diverted = 1;
    }
    if (!output->is_diverted)
        return;
    call->has_diverted = 1;
    output->destination = *output->view;
    if (call->writes_in_part)
        ferry_bring(call, output->view, call->device);
    else
        *output->view = temporary_like(call, *output->view, call->device);
}

static int shares_range_with_another(const ferry_call *call, const ferry_argument *output)
{
    int sharing = 0;
    FERRY_NO_UNROLL
    for (const ferry_argument *other = call->argument; other < call->argument + call->arguments; other++)
        sharing += ferry_share_range(output, other);
    return sharing > 1; /* one is itself */
}

FERRY_APART void take_care(ferry_call *call)
{
    for (int i = 0; i < call->arguments && ferry_is_ok(call); i++) {
        ferry_argument *argument = &call->argument[i];
        if (argument->role == FERRY_OUTPUT && shares_range_with_another(call, argument))
            protect(call, argument);
        else if (argument->view->device != call->device && argument->role != FERRY_REMOTE)
            ferry_bring(call, argument->view, call->device);
    }
}

int ferry_ready(ferry_call *call)
{
    if (!ferry_is_ok(call))
        return 0;
    call->is_open = ferry_open_site(&call->site, call->device);
    if (!call->is_open)
        ferry_reject(call, FERRY_NO_MEMORY, "no room for a channel to device %d", call->device);
    if (call->needs_care)
        take_care(call);
    return ferry_is_ok(call);
}

ferry_status ferry_end(ferry_call *call)
{
    if (call->is_open) {
        const int has_result = ferry_is_ok(call) || call->status == FERRY_TRUNCATED;
        for (int i = 0; call->has_diverted && i < call->arguments && has_result && !call->site.channel.failed; i++)
            if (call->argument[i].is_diverted)
                ferry_deliver(call, &call->argument[i].destination, call->argument[i].view);
        if (call->site.channel.failed)
            call->status = ferry_fail(call->function, FERRY_BAD_DEVICE, "a transfer to or from a device failed");
        ferry_close_site(&call->site);
    }
    while (call->blocks > 0)
        ferry_give_back(call->block[--call->blocks]);
    ferry_fp_leave(call->callers_mode);
    return call->status;
}
