/* Part of map.inc: contiguous rows of output, cut into packets at the output's aligned addresses. An input's packet is
 * one access too if it happens to be aligned, and is otherwise gathered through the cache. The elements before a row's
 * first packet and after its last get a lane each. */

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

FERRY_INLINE void MAP_OWN(load)(MAP_OWN(in_packet) * packets, const char *from, int64_t step, int gap, unsigned teeth)
{
    const int is_aligned = (uintptr_t)from % sizeof *packets == 0;
    /* Given bytes at a constant step, LLVM 19 loads 16 at once even if they are not aligned. */
    if (step != sizeof(MAP_IN) || (!is_aligned && sizeof(MAP_IN) == 1))
        MAP_OWN(gather)(packets, from, step, gap, teeth);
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
    const int64_t packets = (int64_t)((uint64_t)(length - head) / SIZE), edge = comb - p->combs_per_row;
    const int64_t first = ferry_first_tooth(grid, comb, DEPTH);
    const int64_t column = edge < 0 ? head + first * SIZE : edge < head ? edge : edge + packets * SIZE;
    if (column >= length)
        return;
    ferry_advance(&at, &grid->inner[0], column);
    const char *first_a = grid->data[1] + at.of[1], *first_b = MAP_INPUTS == 2 ? grid->data[2] + at.of[2] : first_a;
    if (edge >= 0) {
        out[column] = MAP_APPLY(&p->job, *(const MAP_IN *)first_a, *(const MAP_IN *)first_b);
        return;
    }
    const unsigned teeth = ferry_teeth_below(packets - first, grid->gap_bits, DEPTH);
    MAP_OWN(in_packet) a[DEPTH], b[DEPTH];
    MAP_OWN(load)(a, first_a, grid->inner[0].step[1], gap, teeth);
    if (MAP_INPUTS == 2)
        MAP_OWN(load)(b, first_b, grid->inner[0].step[2], gap, teeth);
    FOR_EACH_TOOTH (i, teeth, DEPTH) {
        MAP_OWN(out_packet) result;
        FOR_EACH_TOOTH (j, ~0U, SIZE)
            result.element[j] = MAP_APPLY(&p->job, a[i].element[j], b[i].element[j]);
        ferry_store_packet(out + column + i * gap, &result, sizeof result, sizeof *out);
    }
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
    if (row->step[0] != sizeof(MAP_OUT) || starts % sizeof(MAP_OUT) != 0 || packets < 2 * DEPTH * (int64_t)(edges + 2))
        return 0;
    p->combs_per_row = ferry_set_combs(&p->grid, 0, packets, DEPTH);
    p->grid.deep_extent = row->extent;
    ferry_recut(&p->grid, 0, p->combs_per_row + edges);
    MAP_OWN(packets_launch)(device, ferry_divide_up(p->grid.slots, FERRY_LANES), p);
    return 1;
}

#undef WIDER
#undef SIZE
#undef DEPTH
