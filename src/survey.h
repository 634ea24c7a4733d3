/* Checks the order of knots, which live where their call runs, and samples them in the same pass. */
#ifndef FERRY_SURVEY_H
#define FERRY_SURVEY_H

#include "call.h"
#include "kernels/survey.h"

static inline ferry_knots ferry_knots_of(const ferry_view *vector, int descending)
{
    const int64_t count = vector->shape[0], step = vector->stride[0] * ferry_width(vector->type);
    if (descending)
        return (ferry_knots){(const char *)vector->data + (count - 1) * step, -step, count, vector->type};
    return (ferry_knots){vector->data, step, count, vector->type};
}

/* Room for samples, which the site's loops can write. */
static inline ferry_samples *ferry_room_for_samples(ferry_site *site) { return &site->mailbox->samples; }
/* There is at least one knot. */
void ferry_sample_knots(ferry_site *site, const ferry_knots *knots, ferry_samples *samples);

/* These fail the call with FERRY_BAD_DATA, naming the first knot at fault. `samples` may be NULL. */
/* NaN sorts last. */
void ferry_require_ascending(ferry_call *call, const char *name, const ferry_view *vector, ferry_samples *samples);
/* For at least one real, none of which may be NaN. Returns whether they descend. */
int ferry_require_monotonic(ferry_call *call, const char *name, const ferry_view *vector, ferry_samples *samples);

/* A small call on a device is mostly launches, so there the bisecting loop can check the knots' order in passing. If
 * they do not plainly ascend, the call starts again the usual way, for which x must have survived. */
int ferry_can_check_in_passing(const ferry_view *out, const ferry_view *x, const ferry_view *knots);

#endif
