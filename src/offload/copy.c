/* Copies on a device, by width. */
#include "skeleton.h"

#define COPY_NAME copy_1
#define COPY_UNIT uint8_t
#include "copy.inc"

#define COPY_NAME copy_2
#define COPY_UNIT uint16_t
#include "copy.inc"

#define COPY_NAME copy_4
#define COPY_UNIT uint32_t
#include "copy.inc"

#define COPY_NAME copy_8
#define COPY_UNIT uint64_t
#include "copy.inc"

#define COPY_NAME copy_16
#define COPY_UNIT ferry_16_bytes
#include "copy.inc"

/* Single bytes cannot keep memory busy, so they are transposed as squares, with a word for each side. */
enum { SIDE = sizeof(uint32_t) };

FERRY_INLINE ferry_16_bytes load_square(const char *from, int64_t step)
{
    FERRY_ALIGNED(FERRY_WIDEST) uint32_t columns[SIDE];
    FOR_EACH_TOOTH (i, ~0U, SIDE)
        columns[i] = *(const uint32_t *)(from + i * (step >> 2));
    return *(const ferry_16_bytes *)columns;
}

FERRY_INLINE void store_square(char *to, int64_t step, ferry_16_bytes square)
{
    const uint32_t *columns = (const uint32_t *)&square;
    FOR_EACH_TOOTH (i, ~0U, SIDE) {
        uint32_t row = 0;
        FOR_EACH_TOOTH (j, ~0U, SIDE)
            row |= (columns[j] >> 8 * i & 0xFF) << 8 * j;
        *(uint32_t *)(to + i * (step >> 2)) = row;
    }
}

#define TILE_NAME squares
#define TILE_UNIT ferry_16_bytes
#define TILE_LOAD load_square
#define TILE_STORE store_square
#include "tiles.inc"

/* Returns 0 if the bytes do not make whole, aligned squares. */
static int transpose_in_squares(ferry_channel *channel, const ferry_plan *plan)
{
    ferry_plan squares = *plan;
    ferry_axis *sides[] = {&squares.axis[0], &squares.axis[plan->across]}; /* the output's runs, and the input's */
    uint64_t offsets = 0;
    for (int k = 0; k < 2; k++) {
        offsets |= (uintptr_t)plan->data[k] | (uint64_t)sides[k]->extent | (sides[k]->step[k] != 1);
        for (const ferry_axis *axis = squares.axis; axis < squares.axis + plan->rank; axis++)
            offsets |= axis == sides[k] ? 0 : (uint64_t)axis->step[k];
    }
    for (int k = 0; k < 2; k++)
        *sides[k] = (ferry_axis){sides[k]->extent / SIDE, {sides[k]->step[0] * SIDE, sides[k]->step[1] * SIDE}};
    squares.count /= (int64_t)SIDE * SIDE;
    return offsets % SIDE == 0 && squares_transpose(channel, &squares);
}

void FERRY_ON_TARGET(copy)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    const int64_t width = ferry_width(plan->type[0]);
    (void)job;
    if (width == 1 && transpose_in_squares(channel, plan))
        return;
    (width == 1 ? copy_1 : width == 2 ? copy_2 : width == 4 ? copy_4 : width == 8 ? copy_8 : copy_16)(channel, plan);
}
