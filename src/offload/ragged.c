/* Ragged to dense and back on a device, by width. Lanes are dealt the dense array, whatever the rows' lengths. */
#include "kernels/ragged.h"
#include "skeleton.h"

enum { PACKET_WORDS = FERRY_WIDEST / sizeof(uint32_t), PACKET_DEPTH = 4, STRADDLER_DEPTH = 3 };

typedef struct {
    ferry_ragged_job job;
    int64_t packets;
    uint32_t fill_words[PACKET_WORDS]; /* a packet of a fill that is passed by value; else zeros */
    ferry_divisor units;               /* in an item */
    ferry_divisor per_row;             /* runs of slots that neighbours share, or for packets units */
    int gap_rows, gap_columns;         /* from one of a lane's packets to its next */
    int neighbour_bits;                /* 2^this lanes take slots or rows that are next to each other */
    int is_crossed, pads;
} ragged_parameters;

/* From four bits to four bytes of ones or zeros. */
FERRY_INLINE uint32_t byte_mask(unsigned bits) { return ((bits & 15) * 0x204081U & 0x01010101U) * 0xFF; }

/* The values that a packet takes, as they were loaded. Narrow ones come in the aligned words round them. */
typedef struct {
    uint32_t words[PACKET_WORDS + 1];
    int skew;       /* bytes before the packet's first */
    unsigned taken; /* a bit for each of its bytes that is a value */
} window;

/* The packet starts at byte `first` of the values. Nothing outside them is read. */
FERRY_INLINE void load_window(window *w, const ferry_ragged_job *job, int64_t first, unsigned taken)
{
    *w = (window){{0}, (int)(((uintptr_t)job->values + (uintptr_t)first) % 4), taken};
    const int64_t start = first - w->skew;
    const int is_inside = start >= 0 && start + (int64_t)sizeof w->words <= job->count * job->item_step;
    FERRY_NO_UNROLL
    for (unsigned left = is_inside ? 0 : taken << w->skew; FERRY_RARELY(left != 0); left &= left - 1) {
        const int at = ferry_lowest_bit(left);
        const uint32_t byte = (uint32_t)(uint8_t)job->values[start + at] << 8 * (at % 4);
        FOR_EACH_TOOTH (i, 1U << at / 4, PACKET_WORDS + 1)
            w->words[i] |= byte;
    }
    if (is_inside && taken)
        FOR_EACH_TOOTH (i, ~0U, PACKET_WORDS + 1)
            w->words[i] = ((const uint32_t *)(job->values + start))[i];
}

FERRY_INLINE void merge_window(uint32_t *packet, const window *w)
{
    FOR_EACH_TOOTH (i, ~0U, PACKET_WORDS) {
        const uint32_t mask = byte_mask(w->taken >> 4 * i);
        const uint32_t value = (uint32_t)(((uint64_t)w->words[i + 1] << 32 | w->words[i]) >> 8 * w->skew);
        packet[i] = (packet[i] & ~mask) | (value & mask);
    }
}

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
