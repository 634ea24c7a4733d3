/* Ragged to dense and back on the host. The dense array is cut into boxes of equal size, whatever the rows' lengths. A
 * box is put together in a buffer, where a short row may spill into the next at no cost and so needs no branch. */
#include "kernels/ragged.h"
#include "skeleton.h"

enum { BOX_BYTES = 8192, LEAST_SPILL = 16, SPILL = 256, CROSSED_BOX_ROWS = 64 };
enum { UNIT, SLOT, ROW, AXES };

typedef struct box {
    int64_t first[AXES], extent[AXES];
} box;

typedef struct boxing {
    const ferry_ragged_job *job;
    int64_t size[AXES], boxes[AXES];
    int pads, streams;
} boxing;

typedef struct FERRY_ALIGNED(64) box_buffer {
    char bytes[BOX_BYTES + 2 * SPILL];
} box_buffer;

static box box_number(const boxing *b, int64_t number)
{
    const int64_t whole[AXES] = {b->job->units, b->job->slots, b->job->rows};
    box x;
    for (int axis = 0; axis < AXES; number /= b->boxes[axis++]) {
        x.first[axis] = number % b->boxes[axis] * b->size[axis];
        x.extent[axis] = ferry_min(b->size[axis], whole[axis] - x.first[axis]);
    }
    return x;
}

static void move_either_way(ferry_patch own, ferry_patch other, int64_t columns, int64_t rows, int64_t width,
                            int to_other)
{
    ferry_move(to_other ? other : own, to_other ? own : other, columns, rows, width);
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

/* The part of a row that lies in a box, with its slots counted from the box's first. */
FERRY_INLINE ferry_ragged_row row_in_box(const ferry_ragged_job *job, const box *x, int64_t i)
{
    const ferry_ragged_row row = ferry_row_of(job, x->first[ROW] + i);
    const int64_t first = x->first[SLOT], slots = x->extent[SLOT];
    return (ferry_ragged_row){ferry_min(ferry_max(row.begin - first, 0), slots),
                              ferry_min(ferry_max(row.end - first, 0), slots), row.shift + first};
}

/* Between one row of a buffer and the values. */
FERRY_INLINE void move_items(const ferry_ragged_job *job, const box *x, ferry_ragged_row row, char *line, int to_values)
{
    const int64_t item = x->extent[UNIT] * job->width, items = row.end - row.begin;
    if (items == 0)
        return;
    char *own = line + row.begin * item;
    char *values = job->values + (row.begin + row.shift) * job->item_step + x->first[UNIT] * job->value_step;
    if (ferry_values_are_a_run(job))
        memcpy(to_values ? values : own, to_values ? own : values, (size_t)(items * item));
    else if (job->units == 1)
        move_either_way((ferry_patch){own, item, 0}, (ferry_patch){values, job->item_step, 0}, items, 1, item,
                        to_values);
    else
        move_either_way((ferry_patch){own, job->width, item}, (ferry_patch){values, job->value_step, job->item_step},
                        x->extent[UNIT], items, job->width, to_values);
}

/* Whole rows of at most `spill` bytes, padded on the right. */
FERRY_INLINE void pad_short_rows(const ferry_ragged_job *job, const box *x, char *restrict buffer,
                                 const char *restrict padding, size_t spill)
{
    const int64_t item = job->item_step, last_safe = job->count * item - (int64_t)spill;
    for (int64_t i = 0; i < x->extent[ROW]; i++, buffer += job->slots * item) {
        const ferry_ragged_row row = ferry_row_of(job, x->first[ROW] + i);
        if (FERRY_RARELY(row.shift * item > last_safe))
            move_items(job, x, row, buffer, 0);
        else
            memcpy(buffer, job->values + row.shift * item, spill);
        memcpy(buffer + row.end * item, padding, spill);
    }
}

/* Whether pad_short_rows can do the boxes. */
static int has_short_rows(const boxing *b)
{
    const ferry_ragged_job *job = b->job;
    return b->boxes[SLOT] == 1 && job->slots * job->units * job->width <= SPILL && !job->pads_left &&
           ferry_values_are_a_run(job);
}

static void pad_box(const boxing *b, const box *x, char *buffer, const char *padding)
{
    ferry_ragged_job job = *b->job;
    const int64_t item = x->extent[UNIT] * job.width, bytes = x->extent[SLOT] * item;
    if (has_short_rows(b)) {
        job.pads_left = 0;
        /* Five copies of the loop, in each of which the spill is a constant. */
        FERRY_UNROLL
        for (int64_t spill = LEAST_SPILL; spill <= SPILL; spill *= 2)
            if (bytes <= spill && (bytes > spill / 2 || spill == LEAST_SPILL))
                pad_short_rows(&job, x, buffer, padding, (size_t)spill);
        return;
    }
    ferry_move((ferry_patch){buffer, job.width, 0}, (ferry_patch){(char *)padding, job.width, 0},
               x->extent[ROW] * bytes / job.width, 1, job.width);
    for (int64_t i = 0; i < x->extent[ROW]; i++)
        move_items(&job, x, row_in_box(&job, x, i), buffer + i * bytes, 0);
}

static void pad_boxes(void *context, int64_t begin, int64_t end)
{
    const boxing *b = context;
    const ferry_ragged_job *job = b->job;
    box_buffer buffer, padding;
    for (int64_t number = begin; number < end; number++) {
        const box x = box_number(b, number);
        if (number == begin || b->boxes[UNIT] > 1) {
            const char *fill = job->fill ? job->fill + x.first[UNIT] * job->fill_step : (const char *)job->fill_bits;
            ferry_move((ferry_patch){padding.bytes, job->width, x.extent[UNIT] * job->width},
                       (ferry_patch){(char *)fill, job->fill_step, 0}, x.extent[UNIT],
                       b->size[SLOT] * (has_short_rows(b) ? 1 : b->size[ROW]), job->width);
        }
        pad_box(b, &x, buffer.bytes, padding.bytes);
        move_box(b, &x, buffer.bytes);
    }
    if (b->streams)
        ferry_stream_fence();
}

static void unpad_boxes(void *context, int64_t begin, int64_t end)
{
    const boxing *b = context;
    const ferry_ragged_job job = *b->job;
    const int in_place = ferry_dense_rows_are_runs(&job);
    box_buffer buffer;
    for (int64_t number = begin; number < end; number++) {
        const box x = box_number(b, number);
        char *lines = in_place ? dense_corner(&job, &x) : buffer.bytes;
        const int64_t line_step = in_place ? job.row_step : x.extent[SLOT] * x.extent[UNIT] * job.width;
        if (!in_place)
            move_box(b, &x, buffer.bytes);
        for (int64_t i = 0; i < x.extent[ROW]; i++)
            move_items(&job, &x, row_in_box(&job, &x, i), lines + i * line_step, 1);
    }
}

static void run_boxes(const ferry_ragged_job *job, int pads)
{
    const int64_t whole[AXES] = {job->units, job->slots, job->rows};
    const int64_t bytes = job->units * job->slots * job->rows * job->width;
    boxing b = {.job = job, .pads = pads, .streams = pads && ferry_outgrows_cache(bytes)};
    int64_t room = BOX_BYTES / job->width, boxes = 1;
    for (int axis = 0; axis < AXES; axis++) {
        const int64_t share =
            axis == SLOT && ferry_is_crossed(job) ? room / ferry_min(job->rows, CROSSED_BOX_ROWS) : room;
        b.size[axis] = ferry_min(whole[axis], ferry_max(share, 1));
        b.boxes[axis] = ferry_divide_up(whole[axis], b.size[axis]);
        room /= b.size[axis];
        boxes *= b.boxes[axis];
    }
    ferry_host_parallel(boxes, ((double)bytes / 12 + 2 * (double)job->rows) / (double)boxes,
                        pads ? pad_boxes : unpad_boxes, &b);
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
