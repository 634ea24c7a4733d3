/* The methods that move the rows of one box. */
#include "box.h"

enum { LEAST_SPILL = 16, SPILL_STEP = 32, WIDEST = 16 };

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

void ferry_make_padding(const boxing *b, const box *x, char *padding)
{
    const ferry_ragged_job *job = b->job;
    const char *fill = job->fill ? job->fill + x->first[UNIT] * job->fill_step : (const char *)job->fill_bits;
    ferry_move((ferry_patch){padding, job->width, x->extent[UNIT] * job->width},
               (ferry_patch){(char *)fill, job->fill_step, 0}, x->extent[UNIT],
               b->size[SLOT] * (b->method == OVERLAYING ? b->size[ROW] : 1), job->width);
}

void ferry_convert_rows(const boxing *b, const box *x, const ferry_patch *lines, const char *padding)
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
