/* Part of map.inc: contiguous rows of output, cut into packets at the output's aligned addresses. An input's packet is
 * one access too if it happens to be aligned, and is otherwise gathered through the cache. The elements before a row's
 * first packet and after its last go one each to the row's first lanes. */

#define WIDER(a, b) ((a) > (b) ? (a) : (b))
#define SIZE ((int)(FERRY_WIDEST / WIDER(sizeof(MAP_OUT), sizeof(MAP_IN))))
#define DEPTH (sizeof(MAP_IN) * SIZE * MAP_INPUTS < FERRY_WIDEST || SIZE * MAP_INPUTS == 8 ? 4 : 2)

typedef struct FERRY_ALIGNED(sizeof(MAP_OUT) * SIZE) {
    MAP_OUT element[SIZE];
} MAP_OWN(out_packet);

typedef struct FERRY_ALIGNED(sizeof(MAP_IN) * SIZE) {
    MAP_IN element[SIZE];
} MAP_OWN(in_packet);

FERRY_INLINE void MAP_OWN(gather)(MAP_OWN(in_packet) * packets, const char *from, int64_t step, int gap, unsigned teeth)
{
    FOR_EACH_TOOTH (i, teeth, DEPTH)
        FOR_EACH_TOOTH (j, ~0U, SIZE)
            packets[i].element[j] = *(const MAP_IN *)(from + i * gap * step + j * step);
}

/* Narrow elements that are not aligned come in the whole words among them. Those at the two ends make up one more word,
 * and the ring of words is then turned into place. */
FERRY_INLINE void MAP_OWN(gather_words)(MAP_OWN(in_packet) * packets, const char *from, int gap, unsigned teeth)
{
    enum { WIDTH = sizeof(MAP_IN), BYTES = sizeof *packets, WORDS = (BYTES + 3) / 4 };
    const int lead = (int)(-(uintptr_t)from % 4);
    uint32_t ring[DEPTH][WORDS + 4];
    FOR_EACH_TOOTH (i, teeth, DEPTH) {
        FOR_EACH_TOOTH (j, ~0U, WORDS - 1)
            ring[i][j] = *(const uint32_t *)(from + lead + (i * gap * WIDTH + 4 * j));
        FOR_EACH_TOOTH (j, ~0U, 4 / WIDTH) {
            const char *end = from + (lead + BYTES - 4 + j * WIDTH) % BYTES + i * gap * WIDTH;
            ring[i][WORDS + j] = WIDTH == 1 ? *(const uint8_t *)end : *(const uint16_t *)end;
        }
    }
    FOR_EACH_TOOTH (i, teeth, DEPTH) {
        ring[i][WORDS - 1] = 0;
        FOR_EACH_TOOTH (j, ~0U, 4 / WIDTH)
            ring[i][WORDS - 1] |= ring[i][WORDS + j] << 8 * WIDTH * j;
        FOR_EACH_TOOTH (j, ~0U, WORDS)
            ((uint32_t *)&packets[i])[j] =
                (uint32_t)(((uint64_t)ring[i][j] << 32 | ring[i][(j + WORDS - 1) % WORDS]) >> (32 - 8 * lead));
    }
}

FERRY_INLINE void MAP_OWN(load)(MAP_OWN(in_packet) * packets, const char *from, int64_t step, int gap, unsigned teeth)
{
    const int is_aligned = (uintptr_t)from % sizeof *packets == 0;
    if (step != sizeof(MAP_IN))
        MAP_OWN(gather)(packets, from, step, gap, teeth);
    else if (!is_aligned && sizeof(MAP_IN) < 4)
        MAP_OWN(gather_words)(packets, from, gap, teeth);
    else if (!is_aligned)
        MAP_OWN(gather)(packets, from, sizeof(MAP_IN), gap, teeth);
    else
        FOR_EACH_TOOTH (i, teeth, DEPTH)
            ferry_move_packet(&packets[i], from + i * gap * (int)sizeof(MAP_IN), sizeof *packets);
}

FERRY_INLINE void MAP_OWN(packets_lane)(const MAP_OWN(parameters) * p, int64_t team, int lane)
{
    const ferry_grid *grid = &p->grid;
    const int64_t slot = team * FERRY_LANES + lane, length = grid->deep_extent;
    if (slot >= grid->slots)
        return;
    int64_t comb, row;
    ferry_offsets at = ferry_unravel(grid, slot, &comb, &row);
    if (grid->rank > 1)
        ferry_advance(&at, &grid->inner[1], row);
    MAP_OUT *out = (MAP_OUT *)(grid->data[0] + at.of[0]);
    const int head = (int)(-(uintptr_t)out / sizeof *out % SIZE), gap = SIZE << grid->gap_bits;
    const int64_t packets = (int64_t)((uint64_t)(length - head) / SIZE), first = ferry_first_tooth(grid, comb, DEPTH);
    const int64_t column = head + first * SIZE, lone = comb < head ? comb : comb + packets * SIZE;
    const int64_t *step = grid->inner[0].step;
    const char *row_a = grid->data[1] + at.of[1], *row_b = MAP_INPUTS == 2 ? grid->data[2] + at.of[2] : row_a;
    const unsigned teeth = ferry_teeth_below(packets - first, grid->gap_bits, DEPTH);
    MAP_IN lone_a = {0}, lone_b = {0};
    if (lone < length) {
        lone_a = *(const MAP_IN *)(row_a + lone * step[1]);
        lone_b = MAP_INPUTS == 2 ? *(const MAP_IN *)(row_b + lone * step[2]) : lone_b;
    }
    MAP_OWN(in_packet) a[DEPTH], b[DEPTH];
    MAP_OWN(load)(a, row_a + column * step[1], step[1], gap, teeth);
    if (MAP_INPUTS == 2)
        MAP_OWN(load)(b, row_b + column * step[2], step[2], gap, teeth);
    FOR_EACH_TOOTH (i, teeth, DEPTH) {
        MAP_OWN(out_packet) result;
        FOR_EACH_TOOTH (j, ~0U, SIZE)
            result.element[j] = MAP_OWN(apply)(&p->job, a[i].element[j], (MAP_INPUTS == 2 ? b : a)[i].element[j]);
        ferry_store_packet(out + column + i * gap, &result, sizeof result, sizeof *out);
    }
    if (lone < length)
        out[lone] = MAP_OWN(apply)(&p->job, lone_a, lone_b);
}

#define LAUNCH_NAME MAP_OWN(packets)
#define LAUNCH_PARAMETERS MAP_OWN(parameters)
#include "launch.inc"

/* Returns 0 if the layout does not suit packets. */
static int MAP_OWN(run_packets)(int device, const ferry_plan *plan, MAP_OWN(parameters) * p)
{
    const ferry_axis *row = &plan->axis[0];
    uintptr_t starts = (uintptr_t)plan->data[0];
    for (int i = 1; i < plan->rank; i++)
        starts |= (uintptr_t)plan->axis[i].step[0];
    const int edges = starts % sizeof(MAP_OWN(out_packet)) ? 2 * (SIZE - 1) : (int)(row->extent % SIZE);
    const int64_t packets = row->extent / SIZE;
    if (row->step[0] != sizeof(MAP_OUT) || starts % sizeof(MAP_OUT) != 0 || packets < DEPTH * (int64_t)(edges + 4))
        return 0;
    ferry_recut(&p->grid, 0, ferry_set_combs(&p->grid, 0, packets, DEPTH));
    p->grid.deep_extent = row->extent;
    MAP_OWN(packets_launch)(device, ferry_divide_up(p->grid.slots, FERRY_LANES), p);
    return 1;
}

#undef WIDER
#undef SIZE
#undef DEPTH
