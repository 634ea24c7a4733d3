#include "survey.h"

#include "inspect.h"

enum { MOST_KNOTS_IN_PASSING = 1 << 21 };

void ferry_sample_knots(ferry_site *site, const ferry_knots *knots, ferry_samples *samples)
{
    const ferry_survey_job job = {.knots = *knots, .samples = samples};
    ferry_each(site, FERRY_LOOP_survey_knots, FERRY_SAMPLES, &job);
}

/* The first i for which knot i + 1 breaks the order, or FERRY_NOTHING. */
static int64_t first_break(ferry_site *site, const ferry_view *vector, ferry_order order, ferry_samples *samples)
{
    const ferry_survey_job job = {ferry_knots_of(vector, 0), site->channel.report, samples, order};
    ferry_each(site, FERRY_LOOP_survey_knots, ferry_max(job.knots.count - 1, samples ? FERRY_SAMPLES : 0), &job);
    return ferry_take_report(site);
}

static void reject_break(ferry_call *call, const char *name, const ferry_view *vector, const char *order, int64_t at)
{
    ferry_reject(call, FERRY_BAD_DATA, "%s is not %s: %s follows %s", name, order,
                 ferry_element_text(call, name, vector, at + 1).text, ferry_element_text(call, name, vector, at).text);
}

void ferry_require_ascending(ferry_call *call, const char *name, const ferry_view *vector, ferry_samples *samples)
{
    const int64_t fall = first_break(&call->site, vector, FERRY_ASCENDING_TO_NAN, samples);
    if (fall != FERRY_NOTHING)
        reject_break(call, name, vector, "ascending", fall);
}

int ferry_require_monotonic(ferry_call *call, const char *name, const ferry_view *vector, ferry_samples *samples)
{
    if (vector->shape[0] == 1 && ferry_is_nan(ferry_peek_real(call, vector, 0)))
        ferry_reject(call, FERRY_BAD_DATA, "%s is not a knot", ferry_element_text(call, name, vector, 0).text);
    const int64_t fall = first_break(&call->site, vector, FERRY_ASCENDING, samples);
    if (fall == FERRY_NOTHING)
        return 0;
    /* The earlier of the two sets the direction, and the later one breaks it. NaN counts as both. */
    const int64_t rise = first_break(&call->site, vector, FERRY_DESCENDING, NULL);
    const ferry_knots reversed = ferry_knots_of(vector, 1);
    if (rise != FERRY_NOTHING)
        reject_break(call, name, vector, "monotonic", ferry_max(rise, fall));
    else if (samples)
        ferry_sample_knots(&call->site, &reversed, samples);
    return 1;
}

int ferry_can_check_in_passing(const ferry_view *out, const ferry_view *x, const ferry_view *knots)
{
    const int64_t count = knots->shape[0];
    return out->device != FERRY_HOST && out->data != x->data && ferry_is_in(knots->type, FERRY_REALS) && count > 1 &&
           count <= MOST_KNOTS_IN_PASSING && ferry_count(x) > 0;
}
