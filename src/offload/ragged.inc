/* The ragged loops of one width. RAGGED_NAME names them, and RAGGED_UNIT is a type that wide. */

#define OWN(suffix) FERRY_JOIN(RAGGED_NAME, suffix)
#define WIDTH ((int)sizeof(RAGGED_UNIT))
#define SIZE (FERRY_WIDEST / WIDTH)
#define ELEMENT_DEPTH (WIDTH < 8 ? 8 : 4)

/* Units narrower than a word are kept in words, or each would take a register. */
typedef union FERRY_ALIGNED(FERRY_WIDEST) {
    uint32_t word[PACKET_WORDS];
    RAGGED_UNIT unit[SIZE];
} OWN(packet);

FERRY_INLINE RAGGED_UNIT OWN(fill)(const ferry_ragged_job *job, int64_t unit)
{
    RAGGED_UNIT bits;
    FERRY_COPY_BYTES(&bits, job->fill_bits, sizeof bits);
    return job->fill ? *(const RAGGED_UNIT *)(job->fill + unit * job->fill_step) : bits;
}

/* Any layout, either way. A lane takes one unit from each of several slots of one row. Its neighbours take the next
 * slots or, in a transposed layout, the next rows. */
FERRY_INLINE void OWN(elements_lane)(const ragged_parameters *p, int64_t team, int lane)
{
    const ferry_ragged_job *job = &p->job;
    int64_t rest = team * FERRY_LANES + lane;
    const int64_t unit = job->units == 1 ? 0 : ferry_peel(&rest, &p->units);
    const int gap_bits = p->is_crossed ? 0 : p->neighbour_bits, neighbour = (int)rest & ((1 << p->neighbour_bits) - 1);
    rest >>= p->neighbour_bits;
    const int64_t slot = (ferry_peel(&rest, &p->per_row) * ELEMENT_DEPTH << gap_bits) + (p->is_crossed ? 0 : neighbour);
    const int64_t index = p->is_crossed ? rest << p->neighbour_bits | neighbour : rest;
    if (index >= job->rows)
        return;
    const ferry_ragged_row row = ferry_row_of(job, index);
    const unsigned items = ferry_teeth_below(row.end - slot, gap_bits, ELEMENT_DEPTH) &
                           ~ferry_teeth_below(row.begin - slot, gap_bits, ELEMENT_DEPTH);
    if (!p->pads && !items)
        return;
    char *dense = job->dense + index * job->row_step + slot * job->slot_step + unit * job->unit_step;
    const int64_t value = (slot + row.shift) * job->item_step + unit * job->value_step;
    const int64_t dense_gap = job->slot_step * (1 << gap_bits), value_gap = job->item_step * (1 << gap_bits);
    RAGGED_UNIT held[ELEMENT_DEPTH];
    FOR_EACH_TOOTH (i, ~0U, ELEMENT_DEPTH)
        held[i] = OWN(fill)(job, unit);
    if (p->pads) {
        FOR_EACH_TOOTH (i, items, ELEMENT_DEPTH)
            held[i] = *(const RAGGED_UNIT *)(job->values + (value + i * value_gap));
        FOR_EACH_TOOTH (i, ferry_teeth_below(job->slots - slot, gap_bits, ELEMENT_DEPTH), ELEMENT_DEPTH)
            *(RAGGED_UNIT *)(dense + i * dense_gap) = held[i];
    } else {
        FOR_EACH_TOOTH (i, items, ELEMENT_DEPTH)
            held[i] = *(const RAGGED_UNIT *)(dense + i * dense_gap);
        FOR_EACH_TOOTH (i, items, ELEMENT_DEPTH)
            *(RAGGED_UNIT *)(job->values + (value + i * value_gap)) = held[i];
    }
}

#define LAUNCH_NAME OWN(elements)
#define LAUNCH_PARAMETERS ragged_parameters
#include "launch.inc"

/* The packet's unit 0 is at that column of a row. */
FERRY_INLINE void OWN(fill_packet)(OWN(packet) * packet, const ragged_parameters *p, int column)
{
    const ferry_ragged_job *job = &p->job;
    FERRY_COPY_BYTES(packet->word, p->fill_words, sizeof p->fill_words);
    if (!job->fill)
        return;
    int unit = (int)((unsigned)column % (unsigned)job->units);
    FOR_EACH_TOOTH (i, ~0U, SIZE) {
        const RAGGED_UNIT fill = OWN(fill)(job, unit);
        uint32_t bits = 0;
        FERRY_COPY_BYTES(&bits, &fill, WIDTH < 4 ? WIDTH : 0);
        if (WIDTH < 4)
            packet->word[i * WIDTH / 4] |= bits << 8 * (i * WIDTH % 4);
        else
            packet->unit[i] = fill;
        unit = unit + 1 < (int)job->units ? unit + 1 : 0;
    }
}

/* Takes into a packet, whose unit 0 is at that column of a row, those of its units that are values of that row.
 * Narrow units wait in a window, so that several packets' loads are under way before any is needed.
 * A row has fewer than 2^30 units. */
FERRY_INLINE void OWN(take_values)(OWN(packet) * packet, window *narrow, const ferry_ragged_job *job,
                                   ferry_ragged_row row, int column)
{
    const int units = (int)job->units, begin = (int)row.begin * units - column, end = (int)row.end * units - column;
    const int64_t first = row.shift * units + column;
    if (WIDTH < 4) {
        load_window(narrow, job, first * WIDTH,
                    ferry_low_bits(end * WIDTH, FERRY_WIDEST) & ~ferry_low_bits(begin * WIDTH, FERRY_WIDEST));
        return;
    }
    const unsigned taken = ferry_low_bits(end, SIZE) & ~ferry_low_bits(begin, SIZE);
    FOR_EACH_TOOTH (i, taken, SIZE)
        packet->unit[i] = ((const RAGGED_UNIT *)job->values)[first + i];
}

/* To a dense array that is one aligned run, from values that are one run: a packet at a time. */
FERRY_INLINE void OWN(pad_packets)(const ragged_parameters *p, int64_t team, int lane, int straddle)
{
    const ferry_ragged_job *job = &p->job;
    const int depth = straddle ? STRADDLER_DEPTH : PACKET_DEPTH;
    const int64_t first = team * depth * FERRY_LANES + lane;
    const unsigned teeth = ferry_teeth_below(p->packets - first, FERRY_LANE_BITS, depth);
    const int row_units = (int)p->per_row.value;
    OWN(packet) packet[PACKET_DEPTH];
    int64_t index[PACKET_DEPTH], split[PACKET_DEPTH][2];
    int column[PACKET_DEPTH];
    window narrow[PACKET_DEPTH];
    if (!teeth)
        return;
    index[0] = first * SIZE;
    column[0] = (int)ferry_peel(&index[0], &p->per_row);
    FOR_EACH_TOOTH (i, ~1U, depth) { /* a tooth that does not exist repeats the one before */
        const int exists = (int)(teeth >> i & 1), further = column[i - 1] + (exists ? p->gap_columns : 0);
        index[i] = index[i - 1] + ((exists ? p->gap_rows : 0) + (further >= row_units));
        column[i] = further >= row_units ? further - row_units : further;
    }
    FOR_EACH_TOOTH (i, ~0U, depth)
        ferry_load_wide(split[i], FERRY_I64, job->splits.data + index[i] * job->splits.step, job->splits.step,
                        job->splits.type, 3, 2);
    FOR_EACH_TOOTH (i, WIDTH < 4 ? 0 : ~0U, depth)
        OWN(fill_packet)(&packet[i], p, column[i]);
    FOR_EACH_TOOTH (i, ~0U, depth)
        OWN(take_values)(&packet[i], &narrow[i], job, ferry_row_between(job, index[i], split[i][0], split[i][1]),
                         column[i]);
    FOR_EACH_TOOTH (i, teeth, depth) {
        if (WIDTH < 4) { /* only now, since the windows take the registers */
            OWN(fill_packet)(&packet[i], p, column[i]);
            merge_window(packet[i].word, &narrow[i]);
        }
        FERRY_NO_UNROLL
        while (straddle && (column[i] -= row_units) > -SIZE) {
            OWN(take_values)(&packet[i], &narrow[i], job, ferry_row_of(job, ++index[i]), column[i]);
            if (WIDTH < 4)
                merge_window(packet[i].word, &narrow[i]);
        }
        ferry_move_packet(job->dense + (first + i * FERRY_LANES) * FERRY_WIDEST, &packet[i], FERRY_WIDEST);
    }
}

/* One of the units after the last whole packet. */
FERRY_INLINE void OWN(pad_last_unit)(const ragged_parameters *p, int64_t position)
{
    const ferry_ragged_job *job = &p->job;
    int64_t index = position, slot = ferry_peel(&index, &p->per_row);
    const int64_t unit = ferry_peel(&slot, &p->units);
    if (index >= job->rows)
        return;
    const ferry_ragged_row row = ferry_row_of(job, index);
    ((RAGGED_UNIT *)job->dense)[position] =
        slot >= row.begin && slot < row.end ? ((const RAGGED_UNIT *)job->values)[(slot + row.shift) * job->units + unit]
                                            : OWN(fill)(job, unit);
}

/* Packets that straddle rows take a loop, and so more registers: the others get a kernel without it. */
FERRY_INLINE void OWN(straddlers_lane)(const ragged_parameters *p, int64_t team, int lane)
{
    if (team == 0 && lane < SIZE)
        OWN(pad_last_unit)(p, p->packets * SIZE + lane);
    OWN(pad_packets)(p, team, lane, 1);
}
FERRY_INLINE void OWN(packets_lane)(const ragged_parameters *p, int64_t team, int lane)
{
    OWN(pad_packets)(p, team, lane, 0);
}

#define LAUNCH_NAME OWN(straddlers)
#define LAUNCH_PARAMETERS ragged_parameters
#include "launch.inc"

#define LAUNCH_NAME OWN(packets)
#define LAUNCH_PARAMETERS ragged_parameters
#include "launch.inc"

static void OWN(run_elements)(int device, ragged_parameters *p)
{
    const ferry_ragged_job *job = &p->job;
    p->is_crossed = ferry_is_crossed(job);
    const int64_t rows = job->rows, available = p->is_crossed ? rows : ferry_divide_up(job->slots, ELEMENT_DEPTH);
    while (1 << p->neighbour_bits < available && (job->units * WIDTH) << p->neighbour_bits < 64)
        p->neighbour_bits++;
    const int64_t neighbours = INT64_C(1) << p->neighbour_bits;
    p->per_row = ferry_divisor_of(ferry_divide_up(job->slots, ELEMENT_DEPTH * (p->is_crossed ? 1 : neighbours)));
    const int64_t bands = p->is_crossed ? ferry_divide_up(rows, neighbours) : rows;
    OWN(elements_launch)(device, ferry_divide_up(bands * p->per_row.value * neighbours * job->units, FERRY_LANES), p);
}

static void RAGGED_NAME(int device, ragged_parameters *p)
{
    ferry_ragged_job *job = &p->job;
    const int64_t row_units = job->slots * job->units;
    if (p->pads && ferry_dense_rows_are_runs(job) && ferry_values_are_a_run(job) &&
        job->row_step == row_units * WIDTH && (uintptr_t)job->dense % FERRY_WIDEST == 0 &&
        row_units < INT32_MAX / 2 - SIZE) {
        for (int at = 0; at < FERRY_WIDEST && !job->fill; at += WIDTH)
            memcpy((char *)p->fill_words + at, job->fill_bits, WIDTH);
        p->per_row = ferry_divisor_of(row_units);
        p->gap_rows = FERRY_LANES * SIZE / (int)row_units;
        p->gap_columns = FERRY_LANES * SIZE % (int)row_units;
        p->packets = job->rows * row_units / SIZE;
        const int64_t per_tooth = ferry_divide_up(job->rows * row_units, (int64_t)FERRY_LANES * SIZE);
        if (row_units % SIZE)
            OWN(straddlers_launch)(device, ferry_divide_up(per_tooth, STRADDLER_DEPTH), p);
        else
            OWN(packets_launch)(device, ferry_divide_up(per_tooth, PACKET_DEPTH), p);
    } else {
        OWN(run_elements)(device, p);
    }
}

#undef OWN
#undef WIDTH
#undef SIZE
#undef ELEMENT_DEPTH
#undef RAGGED_NAME
#undef RAGGED_UNIT
