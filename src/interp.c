/* The front door of ferry_interp and ferry_interp_at. */
#include "inspect.h"
#include "rows.h"

/* Returns 0 if there is no memory for it. */
static int interpolate_prepared(ferry_call *call, const ferry_curve *curve, const ferry_samples *samples,
                                const ferry_view *out, const ferry_view *x, const ferry_view *indices)
{
    const ferry_rows_design design = ferry_design_rows(curve, samples, ferry_count(x), call->device);
    void *memory = ferry_try_scratch(call, design.bytes, call->device);
    if (!memory)
        return 0;
    ferry_table_job table = ferry_prepare_rows(&call->site, &design, curve, memory);
    table.report = call->site.channel.report;
    if (indices)
        ferry_map(&call->site, FERRY_LOOP_interp_table_at, out, x, indices, &table);
    else
        ferry_evaluate_rows(&call->site, &table, out, x, 0, 1, 0);
    return 1;
}

static void interpolate_directly(ferry_call *call, const ferry_curve *curve, const ferry_view *out, const ferry_view *x,
                                 const ferry_view *indices)
{
    const ferry_loop_id loop = indices ? FERRY_LOOP_interp_curve_at : FERRY_LOOP_interp_curve;
    ferry_curve_job job = {*curve, call->site.channel.report, 0, 0};
    if (!curve->is_complex) {
        ferry_map(&call->site, loop, out, x, indices, &job);
        return;
    }
    for (; job.column < 2; job.column++) {
        const ferry_view part = job.column ? ferry_imag(*out) : ferry_real(*out);
        ferry_map(&call->site, loop, &part, x, indices, &job);
    }
}

/* Returns whether that settled the call. */
static int interpolate_in_one_launch(ferry_call *call, const ferry_curve *curve, const ferry_view *out,
                                     const ferry_view *x, const ferry_view *xp, const ferry_view *fp)
{
    if (curve->period != 0 || ferry_is_complex(out->type) || !ferry_can_check_in_passing(out, x, xp))
        return 0;
    ferry_curve_job job = {*curve, call->site.channel.report, 0, 1};
    job.curve.knots = ferry_knots_of(xp, 0);
    ferry_curve_set_values(&job.curve, fp, 0);
    ferry_map(&call->site, FERRY_LOOP_interp_curve, out, x, NULL, &job);
    return ferry_take_report(&call->site) == FERRY_NOTHING;
}

static void interpolate(ferry_call *call, ferry_curve *curve, const ferry_view *out, const ferry_view *x,
                        const ferry_view *indices, const ferry_view *xp, const ferry_view *fp,
                        const ferry_interp_options *options)
{
    const int64_t given_knots = xp->shape[0];
    const int pays = ferry_index_pays(call->device, given_knots, ferry_count(x));
    if (!pays && !indices && interpolate_in_one_launch(call, curve, out, x, xp, fp))
        return;
    /* Indices say nothing about a periodic table, and a prepared complex one has no loop that takes them. */
    const int uses_indices = indices && curve->period == 0 && !(pays && ferry_is_complex(fp->type));
    ferry_samples *samples = pays && !uses_indices ? ferry_room_for_samples(&call->site) : NULL;
    ferry_curve_set_values(curve, fp, ferry_curve_set_knots(call, curve, "xp", xp, options, samples));
    if (indices && !uses_indices) {
        ferry_require_integers_within(call, "indices", indices, 0, given_knots);
        indices = NULL;
    }
    if (!ferry_is_ok(call))
        return;
    if (!pays || !interpolate_prepared(call, curve, samples, out, x, indices))
        interpolate_directly(call, curve, out, x, indices);
    if (ferry_take_report(&call->site) == FERRY_NOTHING)
        return;
    if (indices)
        ferry_require_integers_within(call, "indices", indices, 0, given_knots);
    ferry_reject_outside(call, curve, x);
}

static ferry_status front_door(const char *function, ferry_view *out, ferry_view *x, ferry_view *indices,
                               ferry_view *xp, ferry_view *fp, const ferry_interp_options *options)
{
    ferry_call call;
    ferry_curve curve;
    ferry_begin(&call, function);
    ferry_admit(&call, "out", out, FERRY_OUTPUT, FERRY_VALUE_TYPES);
    ferry_admit(&call, "x", x, FERRY_PAIRED, FERRY_IEEE_REALS);
    if (indices)
        ferry_admit(&call, "indices", indices, FERRY_PAIRED, FERRY_INDICES);
    if (ferry_admit(&call, "xp", xp, FERRY_SIDE, FERRY_IEEE_REALS) && ferry_require_rank(&call, "xp", xp, 1))
        ferry_admit(&call, "fp", fp, FERRY_SIDE, ferry_result_types(ferry_is_complex(out->type)));
    if (ferry_require_shape(&call, "fp", fp, 1, xp->shape) && xp->shape[0] == 0 && ferry_count(x) > 0)
        ferry_reject(&call, FERRY_BAD_ARGUMENT, "xp is empty, but x is not");
    ferry_curve_set_options(&call, &curve, options);
    /* A failure must leave the inputs intact, and a complex output may be written a part at a time. */
    call.rereads_inputs =
        indices || ferry_curve_can_fail(&curve) || (ferry_is_ok(&call) && ferry_is_complex(out->type));
    if (xp->shape[0] > 0 && ferry_ready(&call))
        interpolate(&call, &curve, out, x, indices, xp, fp, options);
    return ferry_end(&call);
}

ferry_status ferry_interp(ferry_view out, ferry_view x, ferry_view xp, ferry_view fp,
                          const ferry_interp_options *options)
{
    return front_door(__func__, &out, &x, NULL, &xp, &fp, options);
}

ferry_status ferry_interp_at(ferry_view out, ferry_view x, ferry_view indices, ferry_view xp, ferry_view fp,
                             const ferry_interp_options *options)
{
    return front_door(__func__, &out, &x, &indices, &xp, &fp, options);
}
