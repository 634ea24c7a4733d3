#include "inspect.h"

#include "kernels/convert.h"
#include "kernels/ranges.h"
#include "offload/runtime.h"

#include <stdio.h>

static void unravel(const ferry_view *view, int64_t position, int64_t *index)
{
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        index[axis] = position % view->shape[axis];
        position /= view->shape[axis];
    }
}

static uint64_t peek(ferry_call *call, const ferry_view *view, int64_t position)
{
    int64_t index[FERRY_MAX_RANK];
    uint64_t fetched = 0;
    unravel(view, position, index);
    const void *element = ferry_at(view, index);
    const int64_t width = ferry_width(view->type);
    if (view->device == FERRY_HOST)
        return ferry_load_bits(element, width);
    if (!ferry_offload_transfer(&fetched, FERRY_HOST, element, view->device, (size_t)width))
        call->site.channel.failed = 1;
    return ferry_load_bits(&fetched, width);
}

double ferry_peek_real(ferry_call *call, const ferry_view *view, int64_t position)
{
    return ferry_widen_real(peek(call, view, position), view->type);
}

int64_t ferry_peek_integer(ferry_call *call, const ferry_view *view, int64_t position)
{
    return ferry_widen_integer(peek(call, view, position), view->type);
}

ferry_text ferry_element_text(ferry_call *call, const char *name, const ferry_view *view, int64_t position)
{
    int64_t index[FERRY_MAX_RANK];
    ferry_text value, element;
    unravel(view, position, index);
    if (ferry_is_in(view->type, FERRY_INDICES))
        snprintf(value.text, sizeof value.text, "%" PRId64, ferry_peek_integer(call, view, position));
    else
        value = ferry_real_text(ferry_peek_real(call, view, position));
    snprintf(element.text, sizeof element.text, "%.16s%.140s = %.32s", name, ferry_list_text(index, view->rank).text,
             value.text);
    return element;
}

void ferry_require_integers_within(ferry_call *call, const char *name, const ferry_view *view, int64_t low,
                                   int64_t high)
{
    const ferry_integer_range range = {low, high};
    const int64_t at = ferry_find(&call->site, FERRY_LOOP_find_integer_outside, view, NULL, &range, NULL);
    if (at != FERRY_NOTHING)
        ferry_reject(call, FERRY_BAD_DATA, "%s is outside the range from %" PRId64 " to %" PRId64,
                     ferry_element_text(call, name, view, at).text, low, high);
}

void ferry_require_reals_within(ferry_call *call, const char *name, const ferry_view *view, double low, double high)
{
    const ferry_real_range range = {low, high};
    const int64_t at = ferry_find(&call->site, FERRY_LOOP_find_real_outside, view, NULL, &range, NULL);
    if (at != FERRY_NOTHING)
        ferry_reject(call, FERRY_BAD_DATA, "%s is outside the range from %s to %s",
                     ferry_element_text(call, name, view, at).text, ferry_real_text(low).text,
                     ferry_real_text(high).text);
}
