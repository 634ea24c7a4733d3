/* A box of a dense array, which ragged.c cuts and box.c fills or empties. */
#ifndef FERRY_HOST_BOX_H
#define FERRY_HOST_BOX_H

#include "kernels/ragged.h"
#include "skeleton.h"

#define ferry_make_padding FERRY_ON_TARGET(make_padding)
#define ferry_convert_rows FERRY_ON_TARGET(convert_rows)

enum { BOX_BYTES = 8192, SPILL = 256 /* bytes in the longest row that counts as short */ };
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

FERRY_INLINE void move_either_way(ferry_patch own, ferry_patch other, int64_t columns, int64_t rows, int64_t width,
                                  int to_other)
{
    ferry_move(to_other ? other : own, to_other ? own : other, columns, rows, width);
}

/* As much fill as the method copies at once. */
void ferry_make_padding(const boxing *b, const box *x, char *padding);
/* Between the values and the box's rows, which lie at `lines`. */
void ferry_convert_rows(const boxing *b, const box *x, const ferry_patch *lines, const char *padding);

#endif
