/* Part of map.inc: contiguous rows of output, cut into packets at the output's aligned addresses. An input's packet is
 * one access too if it happens to be aligned, and otherwise gathered through the cache. */

#define WIDER(a, b) ((a) > (b) ? (a) : (b))
#define SIZE ((int)(FERRY_WIDEST / WIDER(sizeof(MAP_OUT), WIDER(sizeof(MAP_IN), sizeof(MAP_SECOND)))))
#define DEPTH (sizeof(MAP_IN) * SIZE * MAP_INPUTS < FERRY_WIDEST ? 4 : 2)

typedef struct FERRY_ALIGNED(sizeof(MAP_OUT) * SIZE) {
    MAP_OUT element[SIZE];
} MAP_OWN(out_packet);

typedef struct FERRY_ALIGNED(sizeof(MAP_IN) * SIZE) {
    MAP_IN element[SIZE];
} MAP_OWN(in_packet);

/* Elements `begin` up to `end` of the packet whose element 0 would be at `from`. */
FERRY_INLINE MAP_OWN(in_packet) MAP_OWN(load)(const char *from, int64_t step, int begin, int end)
{
    MAP_OWN(in_packet) packet;
    if (end - begin == SIZE && step == sizeof(MAP_IN) && (uintptr_t)from % sizeof packet == 0) {
        ferry_move_packet(&packet, from, sizeof packet);
        return packet;
    }
    FERRY_UNROLL
    for (int i = 0; i < SIZE; i++) /* repeats an element in place of those that are not there */
        packet.element[i] = *(const MAP_IN *)(from + (i < begin || i >= end ? begin : i) * step);
    return packet;
}

FERRY_INLINE void MAP_OWN(packets_lane)(const MAP_OWN(parameters) * p, int64_t team, int lane)
{
    const ferry_grid *grid = &p->grid;
    const ferry_axis *row = &grid->inner[0];
    MAP_OWN(in_packet) a[DEPTH], b[DEPTH];
    MAP_OUT *out[DEPTH];
    int begin[DEPTH], end[DEPTH];
    FERRY_UNROLL
    for (int i = 0; i < DEPTH; i++) {
        int64_t slot = (team * DEPTH + i) * FERRY_LANES + lane;
        begin[i] = end[i] = 0;
        if (slot >= grid->count)
            continue;
        ferry_offsets at = ferry_find_row(grid, &slot);
        const int skew = (int)((uintptr_t)(grid->data[0] + at.of[0]) / sizeof(MAP_OUT) % SIZE);
        const int64_t column = slot * SIZE - skew;
        begin[i] = slot == 0 ? skew : 0;
        end[i] = (int)ferry_min(SIZE, row->extent - column);
        if (end[i] <= 0)
            continue;
        out[i] = (MAP_OUT *)(grid->data[0] + at.of[0]) + column;
        ferry_advance(&at, row, column);
        a[i] = MAP_OWN(load)(grid->data[1] + at.of[1], row->step[1], begin[i], end[i]);
        if (MAP_INPUTS == 2)
            b[i] = MAP_OWN(load)(grid->data[2] + at.of[2], row->step[2], begin[i], end[i]);
    }
    FERRY_UNROLL
    for (int i = 0; i < DEPTH; i++) {
        if (end[i] <= 0)
            continue;
        MAP_OWN(out_packet) result;
        FERRY_UNROLL
        for (int j = 0; j < SIZE; j++)
            result.element[j] = MAP_APPLY(&p->job, a[i].element[j], b[i].element[j]);
        if (end[i] - begin[i] == SIZE) {
            ferry_move_packet(out[i], &result, sizeof result);
            continue;
        }
        FERRY_UNROLL
        for (int j = 0; j < SIZE; j++)
            if (j >= begin[i] && j < end[i])
                out[i][j] = result.element[j];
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
    if (row->step[0] != sizeof(MAP_OUT) || starts % sizeof(MAP_OUT) != 0)
        return 0;
    const int64_t per_row = ferry_divide_up(row->extent + (starts % sizeof(MAP_OWN(out_packet)) ? SIZE - 1 : 0), SIZE);
    if (4 * row->extent < 3 * per_row * SIZE) /* they would be too empty */
        return 0;
    p->grid.count = per_row * (plan->count / row->extent);
    p->grid.slots_per_row = ferry_divisor_of(per_row);
    MAP_OWN(packets_launch)(device, ferry_divide_up(p->grid.count, (int64_t)FERRY_LANES * DEPTH), p);
    return 1;
}

#undef WIDER
#undef SIZE
#undef DEPTH
