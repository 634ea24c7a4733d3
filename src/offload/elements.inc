/* Part of map.inc: any layout, an element at a time. Neighbouring lanes take neighbouring elements. */

#ifdef MAP_WIDENS
#define HELD(type) uint64_t
#define LOAD(type, operand) ferry_load_bits(grid->data[operand] + at.of[operand], ferry_width(grid->type_of[operand]))
#define WIDEN(type, bits, operand)                                                           \
    (MAP_WIDE_TYPE(type) == FERRY_F64 ? (type)ferry_widen_real(bits, grid->type_of[operand]) \
                                      : (type)ferry_widen_integer(bits, grid->type_of[operand]))
#else
#define HELD(type) type
#define LOAD(type, operand) (*(const type *)(grid->data[operand] + at.of[operand]))
#define WIDEN(type, element, operand) (element)
#endif

#ifndef MAP_DEPTH
#define MAP_DEPTH 4
#endif

FERRY_INLINE void MAP_OWN(elements_lane)(const MAP_OWN(parameters) * p, int64_t team, int lane)
{
    const ferry_grid *grid = &p->grid;
    const int64_t first = team * FERRY_LANES * MAP_DEPTH + lane;
    HELD(MAP_IN) a[MAP_DEPTH];
    HELD(MAP_SECOND) b[MAP_DEPTH];
    int64_t out[MAP_DEPTH];
    FERRY_UNROLL
    for (int i = 0; i < MAP_DEPTH; i++)
        if (first + i * FERRY_LANES < grid->count) {
            const ferry_offsets at = ferry_find_element(grid, first + i * FERRY_LANES);
            out[i] = at.of[0];
            a[i] = LOAD(MAP_IN, 1);
            if (MAP_INPUTS == 2)
                b[i] = LOAD(MAP_SECOND, 2);
        }
    FERRY_UNROLL
    for (int i = 0; i < MAP_DEPTH; i++)
        if (first + i * FERRY_LANES < grid->count) {
            const MAP_OUT result = MAP_APPLY(&p->job, WIDEN(MAP_IN, a[i], 1), WIDEN(MAP_SECOND, b[i], 2));
#if defined(MAP_FINDS)
            if (result)
                ferry_raise(p->report, ferry_standing(&p->scoring, result, out[i]));
#elif defined(MAP_WIDENS)
            const ferry_dtype type = grid->type_of[0];
            const int is_real = MAP_WIDE_TYPE(MAP_OUT) == FERRY_F64;
            ferry_store_bits(grid->data[0] + out[i],
                             is_real ? ferry_narrow_real((double)result, type) : (uint64_t)result, ferry_width(type));
#else
            *(MAP_OUT *)(grid->data[0] + out[i]) = result;
#endif
        }
}

#define LAUNCH_NAME MAP_OWN(elements)
#define LAUNCH_PARAMETERS MAP_OWN(parameters)
#include "launch.inc"

static void MAP_OWN(run_elements)(int device, const MAP_OWN(parameters) * p)
{
    MAP_OWN(elements_launch)(device, ferry_divide_up(p->grid.count, (int64_t)FERRY_LANES * MAP_DEPTH), p);
}

#undef HELD
#undef LOAD
#undef WIDEN
#undef MAP_DEPTH
