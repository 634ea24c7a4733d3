/* The front door of ragged to dense, and back. */
#include "inspect.h"
#include "splits.h"

typedef struct operands {
    ferry_view *dense, *values, *fill; /* the fill has the shape of an item */
} operands;

static int is_aligned(const ferry_view *v) { return ((uintptr_t)v->data & (uintptr_t)(ferry_width(v->type) - 1)) == 0; }

/* Whether the axes from `leading` on are one evenly spaced run. If that has two elements or more, sets its step. */
static int has_flat_items(const ferry_view *v, int leading, int64_t *step)
{
    int64_t units = 1;
    for (int axis = v->rank - 1; axis >= leading; units *= v->shape[axis--]) {
        if (v->shape[axis] > 1 && units == 1)
            *step = v->stride[axis] * ferry_width(v->type);
        if (v->shape[axis] > 1 && v->stride[axis] * ferry_width(v->type) != units * *step)
            return 0;
    }
    return 1;
}

/* Along an axis with one index, says what suits the fastest loops. */
static int64_t step_along(const ferry_view *v, int axis, int64_t if_single)
{
    return v->shape[axis] > 1 ? v->stride[axis] * ferry_width(v->type) : if_single;
}

static int is_interleaved(const ferry_ragged_job *job)
{
    const int64_t unit_step = ferry_magnitude(job->unit_step);
    return job->units == 1 ||
           (unit_step < ferry_magnitude(job->slot_step) && unit_step < ferry_magnitude(job->row_step));
}

/* The loops take items that are one evenly spaced run of aligned elements, nearer to each other than to the next
 * item's. Any other item is moved in parts that are. */
static void move_items(ferry_site *site, ferry_loop_id loop, ferry_ragged_job *job, /* NOLINT(misc-no-recursion) */
                       const operands *o)
{
    if (!is_aligned(o->dense) || !is_aligned(o->values) || !is_aligned(o->fill)) {
        for (int is_imaginary = 0; is_imaginary < 2; is_imaginary++) {
            ferry_view (*const part_of)(ferry_view) = is_imaginary ? ferry_imag : ferry_real;
            ferry_view dense = part_of(*o->dense), values = part_of(*o->values), fill = part_of(*o->fill);
            move_items(site, loop, job, &(operands){&dense, &values, &fill});
        }
        return;
    }
    job->units = ferry_count(o->fill);
    job->width = (uint8_t)ferry_width(o->dense->type);
    job->unit_step = job->value_step = job->width;
    job->fill_step = 0;
    const int is_flat = has_flat_items(o->dense, 2, &job->unit_step) &&
                        has_flat_items(o->values, 1, &job->value_step) && has_flat_items(o->fill, 0, &job->fill_step);
    if (is_flat) {
        job->dense = o->dense->data;
        job->values = o->values->data;
        job->slot_step = step_along(o->dense, 1, job->units * ferry_magnitude(job->unit_step));
        job->row_step = step_along(o->dense, 0, job->slots * ferry_magnitude(job->slot_step));
        job->item_step = step_along(o->values, 0, job->units * job->width);
        job->fill = job->fill_step == 0 && o->fill->device == FERRY_HOST ? NULL : o->fill->data;
        if (!job->fill)
            /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): a valid view of an element has data */
            memcpy(job->fill_bits, o->fill->data, job->width);
    }
    if (is_flat && is_interleaved(job)) {
        ferry_each(site, loop, 1, job);
        return;
    }
    int axes[FERRY_MAX_RANK], slowest = ferry_axes_by_stride(o->dense, axes) - 1;
    while (axes[slowest] < 2)
        slowest--;
    const int axis = axes[slowest];
    for (int64_t i = 0; i < o->dense->shape[axis]; i++) {
        ferry_view dense = ferry_select(*o->dense, axis, i), values = ferry_select(*o->values, axis - 1, i),
                   fill = ferry_select(*o->fill, axis - 2, i);
        move_items(site, loop, job, &(operands){&dense, &values, &fill});
    }
}

/* Checks what both directions share, once `dense` and `values` are admitted. */
static void admit_rest(ferry_call *call, const char *name, const ferry_view *dense, const ferry_view *values,
                       ferry_view *splits, ferry_view *lengths, const ferry_ragged_options *options)
{
    if (!ferry_admit(call, "splits", splits, FERRY_INPUT, FERRY_INDICES))
        return;
    if (dense->rank < 2 || values->rank != dense->rank - 1 ||
        memcmp(dense->shape + 2, values->shape + 1, sizeof *dense->shape * (size_t)(dense->rank - 2)) != 0)
        ferry_reject(call, FERRY_BAD_ARGUMENT,
                     "%s has shape %s and values has %s, but they need [rows, width, item...] and [count, item...]",
                     name, ferry_shape_text(dense).text, ferry_shape_text(values).text);
    else
        ferry_require_shape(call, "splits", splits, 1, (int64_t[]){dense->shape[0] + 1});
    if ((unsigned)options->truncation > FERRY_KEEP_LAST)
        ferry_reject(call, FERRY_BAD_ARGUMENT, "truncation is %d, which is not a ferry_truncation",
                     (int)options->truncation);
    if (!options->lengths)
        return;
    *lengths = *options->lengths;
    ferry_admit(call, "lengths", lengths, FERRY_OUTPUT, FERRY_INDICES);
    if (ferry_require_shape(call, "lengths", lengths, 1, dense->shape) && lengths->type == FERRY_I32 &&
        ferry_min(dense->shape[1], values->shape[0]) > INT32_MAX)
        ferry_reject(call, FERRY_BAD_ARGUMENT, "lengths is i32, which cannot count %" PRId64 " items", dense->shape[1]);
}

/* Gives the fill the shape of an item, and forgets where empty values point, which may be anywhere. */
static void normalise(const operands *o)
{
    const int is_single = ferry_count(o->fill) == 1;
    o->fill->rank = o->values->rank - 1;
    for (int axis = 0; is_single && axis < o->fill->rank; axis++) {
        o->fill->shape[axis] = o->values->shape[axis + 1];
        o->fill->stride[axis] = 0;
    }
    o->values->data = ferry_count(o->values) ? o->values->data : NULL;
}

static void convert(ferry_call *call, ferry_loop_id loop, const operands *o, const ferry_view *splits,
                    const ferry_view *lengths, const ferry_ragged_options *options)
{
    ferry_measure_job job = {.ragged = {.rows = o->dense->shape[0],
                                        .slots = o->dense->shape[1],
                                        .count = o->values->shape[0],
                                        .splits = ferry_integers_of(splits),
                                        .report = call->site.channel.report,
                                        .pads_left = options->pad_left != 0,
                                        .truncation = (uint8_t)options->truncation}};
    const int64_t rows = job.ragged.rows;
    normalise(o);
    if (options->lengths)
        job.lengths = ferry_integers_of(lengths);
    if (rows == 0)
        ferry_require_integers_within(call, "splits", splits, 0, job.ragged.count);
    if (options->lengths || ferry_count(o->dense) == 0)
        ferry_each(&call->site, FERRY_LOOP_measure_rows, rows, &job);
    if (ferry_count(o->dense) > 0)
        move_items(&call->site, loop, &job.ragged, o);

    const int64_t found = ferry_take_report(&call->site);
    if (found < rows) {
        ferry_reject_row(call, splits, found, job.ragged.count);
    } else if (found != FERRY_NOTHING) {
        const int64_t row = found - rows;
        ferry_reject(call, FERRY_TRUNCATED, "row %" PRId64 " has %" PRId64 " items, but the width is %" PRId64, row,
                     ferry_peek_integer(call, splits, row + 1) - ferry_peek_integer(call, splits, row),
                     job.ragged.slots);
    }
}

static const ferry_ragged_options defaults;

ferry_status ferry_ragged_to_dense(ferry_view out, ferry_view values, ferry_view splits, ferry_view fill,
                                   const ferry_ragged_options *options)
{
    ferry_call call;
    ferry_view lengths = {0};
    options = options ? options : &defaults;
    ferry_begin(&call, __func__);
    if (ferry_admit(&call, "out", &out, FERRY_OUTPUT, FERRY_ANY_TYPE)) {
        ferry_admit(&call, "values", &values, FERRY_INPUT, FERRY_ONLY(out.type));
        /* One element on the host travels among the loop's parameters. */
        const int by_value = fill.device == FERRY_HOST && ferry_vet(&fill) && ferry_count(&fill) == 1;
        ferry_admit(&call, "fill", &fill, by_value ? FERRY_REMOTE : FERRY_SIDE, FERRY_ONLY(out.type));
    }
    admit_rest(&call, "out", &out, &values, &splits, &lengths, options);
    if (ferry_is_ok(&call) && ferry_count(&fill) != 1)
        ferry_require_shape(&call, "fill", &fill, values.rank - 1, values.shape + 1);
    if (ferry_ready(&call))
        convert(&call, FERRY_LOOP_pad_rows, &(operands){&out, &values, &fill}, &splits, &lengths, options);
    return ferry_end(&call);
}

ferry_status ferry_dense_to_ragged(ferry_view values, ferry_view dense, ferry_view splits,
                                   const ferry_ragged_options *options)
{
    static const FERRY_ALIGNED(16) double no_fill[2];
    ferry_call call;
    ferry_view lengths = {0};
    options = options ? options : &defaults;
    ferry_begin(&call, __func__);
    if (ferry_admit(&call, "values", &values, FERRY_OUTPUT, FERRY_ANY_TYPE))
        ferry_admit(&call, "dense", &dense, FERRY_INPUT, FERRY_ONLY(values.type));
    admit_rest(&call, "dense", &dense, &values, &splits, &lengths, options);
    call.writes_in_part = 1;
    ferry_view fill = ferry_in(no_fill, values.type, 1);
    if (ferry_ready(&call))
        convert(&call, FERRY_LOOP_unpad_rows, &(operands){&dense, &values, &fill}, &splits, &lengths, options);
    return ferry_end(&call);
}
