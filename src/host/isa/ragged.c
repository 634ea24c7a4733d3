/* Ragged to dense and back on the host. The dense array is cut into boxes of equal size, whatever the rows' lengths. A
 * box that is transposed, scattered or stored past the cache passes through a buffer. */
#include "box.h"

enum { CROSSED_BOX_ROWS = 64 };

static box box_number(const boxing *b, int64_t number)
{
    const int64_t whole[AXES] = {b->job->units, b->job->slots, b->job->rows};
    box x = {{0}, {b->size[UNIT], b->size[SLOT], b->size[ROW]}};
    for (int axis = 0; axis < AXES && number > 0; number /= b->boxes[axis++]) {
        x.first[axis] = number % b->boxes[axis] * b->size[axis];
        x.extent[axis] = ferry_min(b->size[axis], whole[axis] - x.first[axis]);
    }
    return x;
}

static char *dense_corner(const ferry_ragged_job *job, const box *x)
{
    return job->dense + x->first[ROW] * job->row_step + x->first[SLOT] * job->slot_step +
           x->first[UNIT] * job->unit_step;
}

/* Between the buffer and the dense array. */
static void move_box(const boxing *b, const box *x, char *buffer)
{
    const ferry_ragged_job *job = b->job;
    const int64_t width = job->width, item = x->extent[UNIT] * width, row = x->extent[SLOT] * item,
                  rows = x->extent[ROW];
    char *corner = dense_corner(job, x);
    if (ferry_dense_rows_are_runs(job)) {
        const int64_t runs = job->row_step == row ? 1 : rows, bytes = row * rows / runs;
        for (int64_t i = 0; b->streams && i < runs; i++)
            ferry_stream(corner + i * job->row_step, buffer + i * row, bytes);
        if (!b->streams)
            ferry_move((ferry_patch){corner, width, job->row_step}, (ferry_patch){buffer, width, row}, bytes / width,
                       runs, width);
        return;
    }
    /* The next box of a transposed array is too scattered for the CPU to foresee. */
    for (int64_t slot = 0; job->row_step == item && b->boxes[SLOT] > 1 && slot < x->extent[SLOT]; slot++)
        ferry_read_ahead(corner, (x->extent[SLOT] + slot) * job->slot_step, rows * item + FERRY_LINE - 1);
    for (int64_t unit = 0; unit < x->extent[UNIT]; unit++) {
        const ferry_patch own = {buffer + unit * width, item, row};
        const ferry_patch dense = {corner + unit * job->unit_step, job->slot_step, job->row_step};
        if (ferry_is_crossed(job))
            move_either_way(ferry_transposed(own), ferry_transposed(dense), rows, x->extent[SLOT], width, b->pads);
        else
            move_either_way(own, dense, x->extent[SLOT], rows, width, b->pads);
    }
}

/* Where a box's rows are worked on. */
FERRY_INLINE ferry_patch lines_of(const boxing *b, const box *x, box_buffer *buffer)
{
    const int64_t item = x->extent[UNIT] * b->job->width;
    return b->is_buffered ? (ferry_patch){buffer->bytes, item, x->extent[SLOT] * item}
                          : (ferry_patch){dense_corner(b->job, x), b->job->slot_step, b->job->row_step};
}

static void convert_boxes(void *context, int64_t begin, int64_t end)
{
    const boxing *b = context;
    box_buffer buffer, padding;
    for (int64_t number = begin; number < end; number++) {
        const box x = box_number(b, number);
        const ferry_patch lines = lines_of(b, &x, &buffer);
        if (b->pads && b->method != STEPPING && (number == begin || b->boxes[UNIT] > 1))
            ferry_make_padding(b, &x, padding.bytes);
        if (b->is_buffered && !b->pads)
            move_box(b, &x, buffer.bytes);
        ferry_convert_rows(b, &x, &lines, padding.bytes);
        if (b->is_buffered && b->pads)
            move_box(b, &x, buffer.bytes);
    }
    if (b->streams)
        ferry_stream_fence();
}

/* Cuts up one box that is the whole array, and returns how many that makes. */
static int64_t cut_into_boxes(boxing *b)
{
    const ferry_ragged_job *job = b->job;
    int64_t room = BOX_BYTES / job->width, boxes = 1;
    for (int axis = 0; axis < AXES; axis++) {
        const int64_t whole = b->size[axis];
        const int64_t share =
            axis == SLOT && ferry_is_crossed(job) ? room / ferry_min(job->rows, CROSSED_BOX_ROWS) : room;
        b->size[axis] = ferry_min(whole, ferry_max(share, 1));
        b->boxes[axis] = ferry_divide_up(whole, b->size[axis]);
        room /= b->size[axis];
        boxes *= b->boxes[axis];
    }
    return boxes;
}

static void choose_method(boxing *b, int64_t row_bytes)
{
    const ferry_ragged_job *job = b->job;
    const int has_runs = ferry_dense_rows_are_runs(job), is_transposed = !has_runs && ferry_is_crossed(job);
    b->streams = b->pads && has_runs && ferry_outgrows_cache(row_bytes * job->rows);
    if (job->units == 1 && (!ferry_values_are_a_run(job) || (!has_runs && !is_transposed))) {
        b->method = STEPPING;
        b->is_buffered = b->streams || is_transposed;
    } else if (b->pads && b->size[UNIT] * b->size[SLOT] * job->width <= SPILL) {
        b->method = b->boxes[SLOT] == 1 && !job->pads_left && ferry_values_are_a_run(job) ? SPILLING : OVERLAYING;
        b->is_buffered = b->streams || !has_runs || job->row_step != row_bytes;
    } else {
        b->method = COPYING;
        b->is_buffered = b->streams || !has_runs;
    }
}

static void run_boxes(const ferry_ragged_job *job, int pads)
{
    const int64_t row_bytes = job->units * job->slots * job->width, bytes = row_bytes * job->rows;
    boxing b = {job, {job->units, job->slots, job->rows}, {1, 1, 1}, .pads = pads};
    const int64_t boxes = bytes > BOX_BYTES ? cut_into_boxes(&b) : 1;
    choose_method(&b, row_bytes);
    if (boxes == 1)
        convert_boxes(&b, 0, 1);
    else
        ferry_host_parallel(boxes, ((double)bytes / 12 + 2 * (double)job->rows) / (double)boxes, convert_boxes, &b);
}

void FERRY_ON_TARGET(pad_rows)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    (void)channel, (void)plan;
    run_boxes(job, 1);
}

void FERRY_ON_TARGET(unpad_rows)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    (void)channel, (void)plan;
    run_boxes(job, 0);
}
