/* Ragged to dense and back on the host. The dense array is cut into boxes of equal size, whatever the rows' lengths. A
 * box that is transposed, scattered or stored past the cache passes through a buffer. */
#include "kernels/ragged.h"
#include "skeleton.h"

enum { BOX_BYTES = 8192, LEAST_SPILL = 16, SPILL_STEP = 32, SPILL = 256, CROSSED_BOX_ROWS = 64, WIDEST = 16 };
enum { UNIT, SLOT, ROW, AXES };

typedef struct box {
    int64_t first[AXES], extent[AXES];
} box;

typedef enum row_method {
    COPYING,    /* a row's items, and then its padding */
    OVERLAYING, /* the whole box is padded, and then short rows are copied over that */
    SPILLING,   /* short rows move at one length, with no branch, and each overwrites the excess of the last */
    STEPPING    /* items of one unit that are not adjacent move one by one */
} row_method;

typedef struct boxing {
    const ferry_ragged_job *job;
    int64_t size[AXES], boxes[AXES];
    row_method method;
    int pads, streams, is_buffered;
} boxing;

typedef struct FERRY_ALIGNED(64) box_buffer {
    char bytes[BOX_BYTES + 2 * SPILL];
} box_buffer;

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

/* Where a box's rows are worked on. */
FERRY_INLINE ferry_patch lines_of(const boxing *b, const box *x, box_buffer *buffer)
{
    const int64_t item = x->extent[UNIT] * b->job->width;
    return b->is_buffered ? (ferry_patch){buffer->bytes, item, x->extent[SLOT] * item}
                          : (ferry_patch){dense_corner(b->job, x), b->job->slot_step, b->job->row_step};
}

/* The part of a row that lies in a box, with its slots counted from the box's first. */
FERRY_INLINE ferry_ragged_row row_in_box(const ferry_ragged_job *job, const box *x, int64_t i)
{
    const ferry_ragged_row row = ferry_row_of(job, x->first[ROW] + i);
    const int64_t first = x->first[SLOT], slots = x->extent[SLOT];
    if (slots == job->slots)
        return row;
    return (ferry_ragged_row){ferry_min(ferry_max(row.begin - first, 0), slots),
                              ferry_min(ferry_max(row.end - first, 0), slots), row.shift + first};
}

/* Between the values and one row of a box, whose slots are adjacent. */
FERRY_INLINE void move_items(const ferry_ragged_job *job, const box *x, ferry_ragged_row row, char *line, int to_values)
{
    const int64_t item = x->extent[UNIT] * job->width, items = row.end - row.begin;
    if (items == 0)
        return;
    char *own = line + row.begin * item;
    char *values = job->values + (row.begin + row.shift) * job->item_step + x->first[UNIT] * job->value_step;
    if (ferry_values_are_a_run(job))
        memcpy(to_values ? values : own, to_values ? own : values, (size_t)(items * item));
    else
        move_either_way((ferry_patch){own, job->width, item}, (ferry_patch){values, job->value_step, job->item_step},
                        x->extent[UNIT], items, job->width, to_values);
}

/* From row `first` of the box on. With no padding, it moves only the items. */
FERRY_INLINE void copy_rows(ferry_ragged_job job, box x, ferry_patch lines, int64_t first, const char *padding,
                            int to_values)
{
    const int64_t item = x.extent[UNIT] * job.width;
    for (int64_t i = first; i < x.extent[ROW]; i++) {
        const ferry_ragged_row row = row_in_box(&job, &x, i);
        char *line = lines.data + i * lines.row_step;
        move_items(&job, &x, row, line, to_values);
        if (padding)
            memcpy(line + (job.pads_left ? 0 : row.end * item), padding,
                   (size_t)((x.extent[SLOT] - (row.end - row.begin)) * item));
    }
}

/* ferry_move_row for short rows, whose remainders would cost more than the rest: four elements move in a turn, and the
 * last four overlap those before them. */
FERRY_INLINE void step_along(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                             int64_t width)
{
    enum { GROUP = 4 };
    if (count < GROUP) {
        FERRY_UNROLL
        for (int64_t i = 0; i < GROUP - 1; i++)
            if (i < count)
                memcpy(to + i * to_step, from + i * from_step, (size_t)width);
        return;
    }
    char *last_to = to + (count - GROUP) * to_step;
    const char *last_from = from + (count - GROUP) * from_step;
    FERRY_NO_UNROLL
    for (; count > GROUP; count -= GROUP, to += GROUP * to_step, from += GROUP * from_step)
        ferry_move_row(to, to_step, from, from_step, GROUP, width);
    ferry_move_row(last_to, to_step, last_from, from_step, GROUP, width);
}

FERRY_INLINE void step_rows_of_width(ferry_ragged_job job, box x, ferry_patch lines, int pads, int64_t width)
{
    const int64_t step = lines.column_step;
    for (int64_t i = 0; i < x.extent[ROW]; i++) {
        const ferry_ragged_row row = row_in_box(&job, &x, i);
        const int64_t items = row.end - row.begin;
        char *line = lines.data + i * lines.row_step;
        if (items > 0) {
            char *own = line + row.begin * step, *values = job.values + (row.begin + row.shift) * job.item_step;
            if (pads)
                step_along(own, step, values, job.item_step, items, width);
            else
                step_along(values, job.item_step, own, step, items, width);
        }
        if (pads)
            step_along(line + (job.pads_left ? 0 : row.end * step), step, (const char *)job.fill_bits, 0,
                       x.extent[SLOT] - items, width);
    }
}

FERRY_APART void step_rows(const boxing *b, const box *x, const ferry_patch *lines)
{
    /* A copy of the loop for each width and direction. */
    FERRY_UNROLL
    for (int64_t width = 1; width <= WIDEST; width *= 2)
        if (width == b->job->width && b->pads)
            step_rows_of_width(*b->job, *x, *lines, 1, width);
        else if (width == b->job->width)
            step_rows_of_width(*b->job, *x, *lines, 0, width);
}

/* Stops before a row that would reach past the values, or past `room` bytes of the lines. Returns the rows done. */
FERRY_INLINE int64_t spill_rows_by(ferry_ragged_job job, box x, char *restrict line, int64_t room,
                                   const char *restrict padding, int64_t spill)
{
    const int64_t item = job.item_step, bytes = job.slots * item, last_safe = job.count * item - spill;
    int64_t rows = x.extent[ROW], first = ferry_integer_at(&job.splits, x.first[ROW]);
    while (rows > 0 && rows * bytes + spill > room)
        rows--;
    job.pads_left = 0;
    for (int64_t i = 0; i < rows; i++, line += bytes) {
        const int64_t next = ferry_integer_at(&job.splits, x.first[ROW] + i + 1);
        const ferry_ragged_row row = ferry_row_between(&job, x.first[ROW] + i, first, next);
        if (!FERRY_RARELY(row.shift * item > last_safe))
            memcpy(line, job.values + row.shift * item, (size_t)spill);
        else if (row.end > 0)
            return i;
        memcpy(line + row.end * item, padding, (size_t)spill);
        first = next;
    }
    return rows;
}

FERRY_APART int64_t spill_rows(const boxing *b, const box *x, const ferry_patch *lines, const char *padding)
{
    const int64_t bytes = lines->row_step, room = b->is_buffered ? (int64_t)sizeof(box_buffer) : x->extent[ROW] * bytes;
    int64_t done = 0;
    /* A copy of the loop for each spill, in which it is a constant. */
    FERRY_UNROLL
    for (int64_t spill = 0; spill <= SPILL; spill += SPILL_STEP)
        if (spill == (bytes <= LEAST_SPILL ? 0 : ferry_divide_up(bytes, SPILL_STEP) * SPILL_STEP))
            done = spill_rows_by(*b->job, *x, lines->data, room, padding, ferry_max(spill, LEAST_SPILL));
    return done;
}

/* As much fill as the method copies at once. */
static void make_padding(const boxing *b, const box *x, char *padding)
{
    const ferry_ragged_job *job = b->job;
    const char *fill = job->fill ? job->fill + x->first[UNIT] * job->fill_step : (const char *)job->fill_bits;
    ferry_move((ferry_patch){padding, job->width, x->extent[UNIT] * job->width},
               (ferry_patch){(char *)fill, job->fill_step, 0}, x->extent[UNIT],
               b->size[SLOT] * (b->method == OVERLAYING ? b->size[ROW] : 1), job->width);
}

static void convert_rows(const boxing *b, const box *x, const ferry_patch *lines, const char *padding)
{
    if (b->method == STEPPING) {
        step_rows(b, x, lines);
    } else if (!b->pads) {
        copy_rows(*b->job, *x, *lines, 0, NULL, 1);
    } else if (b->method == OVERLAYING) {
        memcpy(lines->data, padding, (size_t)(x->extent[ROW] * lines->row_step));
        copy_rows(*b->job, *x, *lines, 0, NULL, 0);
    } else {
        copy_rows(*b->job, *x, *lines, b->method == SPILLING ? spill_rows(b, x, lines, padding) : 0, padding, 0);
    }
}

static void convert_boxes(void *context, int64_t begin, int64_t end)
{
    const boxing *b = context;
    box_buffer buffer, padding;
    for (int64_t number = begin; number < end; number++) {
        const box x = box_number(b, number);
        const ferry_patch lines = lines_of(b, &x, &buffer);
        if (b->pads && b->method != STEPPING && (number == begin || b->boxes[UNIT] > 1))
            make_padding(b, &x, padding.bytes);
        if (b->is_buffered && !b->pads)
            move_box(b, &x, buffer.bytes);
        convert_rows(b, &x, &lines, padding.bytes);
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
