/* Moving elements between layouts, by width. */
#include "skeleton.h"

enum { FEW_COLUMNS = 8, SQUARE_BYTES = sizeof(ferry_16_bytes) };

/* The steps that are common get loops of their own, which vectorise. */
FERRY_INLINE void move_rows(ferry_patch to, ferry_patch from, int64_t columns, int64_t rows, int64_t width)
{
    for (int64_t row = 0; row < rows; row++) {
        char *restrict out = to.data + row * to.row_step;
        const char *restrict in = from.data + row * from.row_step;
        if (to.column_step != width)
            ferry_move_row(out, to.column_step, in, from.column_step, columns, width);
        else if (from.column_step == width)
            memcpy(out, in, (size_t)(columns * width));
        else if (from.column_step == 2 * width)
            ferry_move_row(out, width, in, 2 * width, columns, width);
        else if (from.column_step == 0)
            ferry_move_row(out, width, in, 0, columns, width);
        else if (from.column_step == -width)
            ferry_move_row(out, width, in, -width, columns, width);
        else
            ferry_move_row(out, width, in, from.column_step, columns, width);
    }
}

/* A square with sides of 16 bytes, from runs along its columns to runs along its rows. Each round of zips moves one bit
 * of the column's number to the other side. */
FERRY_INLINE void turn_square(ferry_patch to, ferry_patch from, int width)
{
    const int side = SQUARE_BYTES / width;
    ferry_16_bytes runs[SQUARE_BYTES], zipped[SQUARE_BYTES];
    FERRY_UNROLL
    for (int i = 0; i < side; i++)
        memcpy(&runs[i], from.data + i * from.column_step, SQUARE_BYTES);
    FERRY_UNROLL
    for (int round = 1; round < side; round *= 2) {
        FERRY_UNROLL
        for (int i = 0; i < side; i += 2)
            ferry_zip(&zipped[i], &zipped[i + 1], runs[i / 2], runs[(i + side) / 2], width);
        memcpy(runs, zipped, (size_t)side * sizeof *runs);
    }
    FERRY_UNROLL
    for (int i = 0; i < side; i++)
        memcpy(to.data + i * to.row_step, &runs[i], SQUARE_BYTES);
}

FERRY_INLINE void move(ferry_patch to, ferry_patch from, int64_t columns, int64_t rows, int width, int in_squares)
{
    const int64_t side = SQUARE_BYTES / width;
    if (!in_squares) {
        move_rows(to, from, columns, rows, width);
        return;
    }
    /* The last squares overlap those before them. */
    for (int64_t row = 0; row < rows; row += side)
        for (int64_t column = 0; column < columns; column += side) {
            const int64_t left = ferry_min(column, columns - side), top = ferry_min(row, rows - side);
            turn_square(ferry_from_corner(to, left, top), ferry_from_corner(from, left, top), width);
        }
}

void ferry_move(ferry_patch to, ferry_patch from, int64_t columns, int64_t rows, int64_t width)
{
    if (to.column_step == width && from.column_step == width && (columns > 1 || rows == 1)) {
        ferry_move_runs(to.data, to.row_step, from.data, from.row_step, rows, columns * width);
        return;
    }
    const int has_squares = ferry_min(columns, rows) * width >= SQUARE_BYTES && width < SQUARE_BYTES;
    const int turns = has_squares && to.column_step == width && from.row_step == width;
    const int turns_back = has_squares && to.row_step == width && from.column_step == width;
    if (!turns && (turns_back || (columns < FEW_COLUMNS && columns < rows))) {
        const int64_t longer = rows;
        to = ferry_transposed(to);
        from = ferry_transposed(from);
        rows = columns;
        columns = longer;
    }
    const int in_squares = turns || turns_back;
    switch (width) {
    case 1:
        move(to, from, columns, rows, 1, in_squares);
        break;
    case 2:
        move(to, from, columns, rows, 2, in_squares);
        break;
    case 4:
        move(to, from, columns, rows, 4, in_squares);
        break;
    case 8:
        move(to, from, columns, rows, 8, in_squares);
        break;
    default:
        move(to, from, columns, rows, 16, 0);
    }
}
