/* Ragged to dense and back on a device, by width. Lanes are dealt the dense array, whatever the rows' lengths. */
#include "kernels/ragged.h"
#include "skeleton.h"

typedef struct {
    ferry_ragged_job job;
    int64_t packets;
    int64_t first_row;     /* for the elements' loop */
    ferry_divisor units;   /* in an item */
    ferry_divisor per_row; /* runs of slots that neighbours share, or for packets units */
    int neighbour_bits;    /* 2^this lanes take slots or rows that are next to each other */
    int is_crossed, pads;
} ragged_parameters;

#define RAGGED_NAME ragged_1
#define RAGGED_UNIT uint8_t
#include "ragged.inc"

#define RAGGED_NAME ragged_2
#define RAGGED_UNIT uint16_t
#include "ragged.inc"

#define RAGGED_NAME ragged_4
#define RAGGED_UNIT uint32_t
#include "ragged.inc"

#define RAGGED_NAME ragged_8
#define RAGGED_UNIT uint64_t
#include "ragged.inc"

#define RAGGED_NAME ragged_16
#define RAGGED_UNIT ferry_16_bytes
#include "ragged.inc"

static void run(int device, const ferry_ragged_job *job, int pads)
{
    const int width = job->width;
    ragged_parameters p = {.job = *job, .units = ferry_divisor_of(job->units), .pads = pads};
    (width == 1   ? ragged_1
     : width == 2 ? ragged_2
     : width == 4 ? ragged_4
     : width == 8 ? ragged_8
                  : ragged_16)(device, &p);
}

void FERRY_ON_TARGET(pad_rows)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    (void)plan;
    run(channel->device, job, 1);
}

void FERRY_ON_TARGET(unpad_rows)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    (void)plan;
    run(channel->device, job, 0);
}
