#include "curve.h"

#include "inspect.h"

#include <stdlib.h>

void ferry_curve_set_options(ferry_call *call, ferry_curve *curve, const ferry_interp_options *options)
{
    *curve = (ferry_curve){.mode = {FERRY_CLAMP, FERRY_CLAMP}};
    if (!options)
        return;
    curve->period = fabs(options->period);
    if (!ferry_is_finite(options->period))
        ferry_reject(call, FERRY_BAD_ARGUMENT, "the period is %g, but needs to be finite", options->period);
    for (int side = 0; side < 2; side++) {
        const ferry_edge *edge = side ? &options->right : &options->left;
        if ((unsigned)edge->mode > FERRY_FAIL)
            ferry_reject(call, FERRY_BAD_ARGUMENT, "%s.mode is %d, which is not a ferry_edge_mode",
                         side ? "right" : "left", (int)edge->mode);
        curve->mode[side] = (uint8_t)(curve->period == 0 ? edge->mode : FERRY_CLAMP);
        curve->fill[side][0] = edge->value;
        curve->fill[side][1] = edge->imag;
    }
}

static int compare_knots(const void *first, const void *second)
{
    const ferry_numbered_knot *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->number > b->number) - (a->number < b->number);
}

/* Reduces the knots by the period and sorts them, on the host. Each end then gains the other's knot, a period away. */
static void wrap_knots(ferry_call *call, ferry_curve *curve, const char *name, const ferry_view *given)
{
    const int64_t count = given->shape[0];
    ferry_view knots = *given;
    ferry_numbered_knot *sorted = ferry_need_scratch(call, (count + 2) * (int64_t)sizeof *sorted, FERRY_HOST);
    if (!sorted || (knots.device != FERRY_HOST && !ferry_bring(call, &knots, FERRY_HOST)))
        return;
    const ferry_knots unsorted = ferry_knots_of(&knots, 0);
    int in_order = 1;
    for (int64_t i = 0; i < count; i++) {
        sorted[i + 1] = (ferry_numbered_knot){ferry_wrap(ferry_knot(&unsorted, i), curve->period), i};
        if (ferry_is_nan(sorted[i + 1].x)) {
            ferry_reject(call, FERRY_BAD_DATA, "%s has no place in a period",
                         ferry_element_text(call, name, &knots, i).text);
            return;
        }
        in_order &= i == 0 || sorted[i].x <= sorted[i + 1].x;
    }
    if (!in_order)
        qsort(sorted + 1, (size_t)count, sizeof *sorted, compare_knots);
    sorted[0] = (ferry_numbered_knot){sorted[count].x - curve->period, sorted[count].number};
    sorted[count + 1] = (ferry_numbered_knot){sorted[1].x + curve->period, sorted[1].number};

    ferry_view words = ferry_in(sorted, FERRY_U64, 2 * (count + 2));
    if (call->device != FERRY_HOST && !ferry_bring(call, &words, call->device))
        return;
    curve->knots = (ferry_knots){words.data, sizeof *sorted, count + 2, FERRY_F64};
    curve->order = words.data;
}

int ferry_curve_set_knots(ferry_call *call, ferry_curve *curve, const char *name, const ferry_view *knots,
                          const ferry_interp_options *options, ferry_samples *samples)
{
    const int checks = curve->period == 0 && !(options && options->assume_sorted);
    int descending = 0;
    if (curve->period != 0) {
        wrap_knots(call, curve, name, knots);
    } else {
        descending = checks ? ferry_require_monotonic(call, name, knots, samples)
                            : ferry_peek_real(call, knots, 0) > ferry_peek_real(call, knots, knots->shape[0] - 1);
        curve->knots = ferry_knots_of(knots, descending);
    }
    if (samples && !checks && ferry_is_ok(call))
        ferry_sample_knots(&call->site, &curve->knots, samples);
    return descending;
}

void ferry_curve_set_values(ferry_curve *curve, const ferry_view *values, int descending)
{
    const ferry_knots first_column = ferry_knots_of(values, descending);
    curve->values = first_column.data;
    curve->value_step = first_column.step;
    curve->column_step = values->rank == 2 ? values->stride[1] * ferry_width(values->type) : 0;
    curve->part_type = (uint8_t)ferry_part_type(values->type);
    curve->is_complex = (uint8_t)ferry_is_complex(values->type);
    curve->columns = (int32_t)(values->rank == 2 ? values->shape[1] : 1) << curve->is_complex;
}

static double end_knot(ferry_call *call, const ferry_knots *knots, int64_t i)
{
    const ferry_view knot = ferry_on_device(ferry_in(knots->data + i * knots->step, knots->type, 1), call->device);
    return ferry_peek_real(call, &knot, 0);
}

void ferry_reject_outside(ferry_call *call, const ferry_curve *curve, const ferry_view *x)
{
    const double low = curve->mode[0] == FERRY_FAIL ? end_knot(call, &curve->knots, 0) : -INFINITY;
    const double high = curve->mode[1] == FERRY_FAIL ? end_knot(call, &curve->knots, curve->knots.count - 1) : INFINITY;
    ferry_require_reals_within(call, "x", x, low, high);
}
