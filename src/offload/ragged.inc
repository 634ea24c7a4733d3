/* The ragged loops of one width. RAGGED_NAME names them, and RAGGED_UNIT is a type that wide. */

#define OWN(suffix) FERRY_JOIN(RAGGED_NAME, suffix)
#define WIDTH ((int)sizeof(RAGGED_UNIT))
#define SIZE (FERRY_WIDEST / WIDTH)
#define ELEMENT_DEPTH 4
#define PACKET_DEPTH 2

typedef struct FERRY_ALIGNED(FERRY_WIDEST) {
    RAGGED_UNIT unit[SIZE];
} OWN(packet);

FERRY_INLINE RAGGED_UNIT OWN(fill)(const ferry_ragged_job *job, int64_t unit)
{
    RAGGED_UNIT bits;
    FERRY_COPY_BYTES(&bits, job->fill_bits, sizeof bits);
    return job->fill ? *(const RAGGED_UNIT *)(job->fill + unit * job->fill_step) : bits;
}

/* Any layout, either way. In a transposed layout neighbouring lanes take neighbouring rows, and the team goes on to the
 * next slots of those rows while their values are in its cache. */
FERRY_INLINE void OWN(elements_lane)(const ragged_parameters *p, int64_t team, int lane)
{
    const ferry_ragged_job *job = &p->job;
    RAGGED_UNIT held[ELEMENT_DEPTH];
    char *to[ELEMENT_DEPTH];
    FERRY_UNROLL
    for (int i = 0; i < ELEMENT_DEPTH; i++) {
        int64_t rest = (team * ELEMENT_DEPTH + i) * FERRY_LANES + lane;
        const int64_t unit = job->units == 1 ? 0 : ferry_peel(&rest, &p->units);
        const int in_band = (int)rest & ((1 << p->band_bits) - 1);
        rest >>= p->band_bits;
        const int64_t slot = ferry_peel(&rest, &p->per_row), index = rest << p->band_bits | in_band;
        to[i] = NULL;
        if (index >= job->rows)
            continue;
        const ferry_ragged_row row = ferry_row_of(job, index);
        char *dense = job->dense + index * job->row_step + slot * job->slot_step + unit * job->unit_step;
        if (slot >= row.begin && slot < row.end) {
            char *value = job->values + (slot + row.shift) * job->item_step + unit * job->value_step;
            held[i] = *(const RAGGED_UNIT *)(p->pads ? value : dense);
            to[i] = p->pads ? dense : value;
        } else if (p->pads) {
            held[i] = OWN(fill)(job, unit);
            to[i] = dense;
        }
    }
    FERRY_UNROLL
    for (int i = 0; i < ELEMENT_DEPTH; i++)
        if (to[i])
            *(RAGGED_UNIT *)to[i] = held[i];
}

#define LAUNCH_NAME OWN(elements)
#define LAUNCH_PARAMETERS ragged_parameters
#include "launch.inc"

/* Takes into a packet, whose unit 0 is at that column of a row, those of its units that are values of that row. */
FERRY_INLINE void OWN(take_values)(OWN(packet) * packet, const ferry_ragged_job *job, ferry_ragged_row row,
                                   int64_t column)
{
    const int begin = (int)ferry_min(ferry_max(row.begin * job->units - column, 0), SIZE);
    const int end = (int)ferry_min(ferry_max(row.end * job->units - column, 0), SIZE);
    if (begin == end)
        return;
    const RAGGED_UNIT *values = (const RAGGED_UNIT *)job->values + (row.shift * job->units + column);
    FERRY_UNROLL
    for (int i = 0; i < SIZE; i++)
        if (i >= begin && i < end)
            packet->unit[i] = values[i];
}

/* To a dense array that is one aligned run, from values that are one run: a packet at a time, across the rows' ends. */
FERRY_INLINE void OWN(packets_lane)(const ragged_parameters *p, int64_t team, int lane)
{
    const ferry_ragged_job *job = &p->job;
    const int64_t first = team * PACKET_DEPTH * FERRY_LANES + lane;
    OWN(packet) packet[PACKET_DEPTH];
    int64_t index[PACKET_DEPTH], column[PACKET_DEPTH], split[PACKET_DEPTH][2];
    FERRY_UNROLL
    for (int i = 0; i < PACKET_DEPTH; i++) {
        index[i] = ferry_min(first + i * FERRY_LANES, p->slots - 1) * SIZE;
        column[i] = ferry_peel(&index[i], &p->per_row);
        split[i][0] = ferry_integer_at(&job->splits, index[i]);
        split[i][1] = ferry_integer_at(&job->splits, index[i] + 1);
    }
    FERRY_UNROLL
    for (int i = 0; i < PACKET_DEPTH; i++) {
        int64_t item = column[i], unit = job->fill ? ferry_peel(&item, &p->units) : 0;
        FERRY_UNROLL
        for (int j = 0; j < SIZE; j++, unit = unit + 1 < job->units ? unit + 1 : 0)
            packet[i].unit[j] = OWN(fill)(job, unit);
        OWN(take_values)(&packet[i], job, ferry_row_between(job, index[i], split[i][0], split[i][1]), column[i]);
    }
    FERRY_UNROLL
    for (int i = 0; i < PACKET_DEPTH; i++) {
        FERRY_NO_UNROLL
        while ((column[i] -= p->per_row.value) > -SIZE && ++index[i] < job->rows)
            OWN(take_values)(&packet[i], job, ferry_row_of(job, index[i]), column[i]);
        const int64_t slot = first + i * FERRY_LANES, left = job->rows * p->per_row.value - slot * SIZE;
        if (left >= SIZE) {
            ferry_move_packet(job->dense + slot * FERRY_WIDEST, &packet[i], FERRY_WIDEST);
            continue;
        }
        FERRY_UNROLL
        for (int j = 0; j < SIZE; j++)
            if (j < left)
                ((RAGGED_UNIT *)job->dense)[slot * SIZE + j] = packet[i].unit[j];
    }
}

#define LAUNCH_NAME OWN(packets)
#define LAUNCH_PARAMETERS ragged_parameters
#include "launch.inc"

static void RAGGED_NAME(int device, ragged_parameters *p)
{
    const ferry_ragged_job *job = &p->job;
    const int64_t row_units = job->slots * job->units;
    if (p->pads && ferry_dense_rows_are_runs(job) && ferry_values_are_a_run(job) &&
        job->row_step == row_units * WIDTH && (uintptr_t)job->dense % FERRY_WIDEST == 0) {
        p->per_row = ferry_divisor_of(row_units);
        p->slots = ferry_divide_up(job->rows * row_units, SIZE);
        OWN(packets_launch)(device, ferry_divide_up(p->slots, (int64_t)FERRY_LANES * PACKET_DEPTH), p);
        return;
    }
    if (ferry_magnitude(job->row_step) < ferry_magnitude(job->slot_step))
        while (1 << p->band_bits < job->rows && (job->units * WIDTH) << p->band_bits < ferry_tune("BAND", 256))
            p->band_bits++;
    p->per_row = ferry_divisor_of(job->slots);
    p->slots = (ferry_divide_up(job->rows, 1 << p->band_bits) << p->band_bits) * row_units;
    OWN(elements_launch)(device, ferry_divide_up(p->slots, (int64_t)FERRY_LANES * ELEMENT_DEPTH), p);
}

#undef OWN
#undef WIDTH
#undef SIZE
#undef ELEMENT_DEPTH
#undef PACKET_DEPTH
#undef RAGGED_NAME
#undef RAGGED_UNIT
