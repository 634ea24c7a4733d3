/* Part of map.inc: any layout, an element at a time. */

#define ADDRESS(operand, tooth) (grid->data[operand] + comb.first.of[operand] + (tooth) * comb.gap.of[operand])

#ifdef MAP_WIDENS
#define HELD(type) uint64_t
#define LOAD(type, operand, tooth) ferry_load_bits(ADDRESS(operand, tooth), ferry_width(grid->type_of[operand]))
#define WIDEN(type, bits, operand)                                                           \
    (MAP_WIDE_TYPE(type) == FERRY_F64 ? (type)ferry_widen_real(bits, grid->type_of[operand]) \
                                      : (type)ferry_widen_integer(bits, grid->type_of[operand]))
#else
#define HELD(type) type
#define LOAD(type, operand, tooth) (*(const type *)ADDRESS(operand, tooth))
#define WIDEN(type, element, operand) (element)
#endif

#ifndef LDEPTH
#define LDEPTH 4
#endif
#define DEPTH                                                                                                        \
    (MAP_NANOSECONDS > 4 ? 1 : sizeof(HELD(MAP_IN)) * MAP_INPUTS <= 4 ? 8 : LDEPTH) /* slow work hides its own loads \
                                                                                     */

FERRY_INLINE void MAP_OWN(elements_lane)(const MAP_OWN(parameters) * p, int64_t team, int lane)
{
    const ferry_grid *grid = &p->grid;
    const ferry_comb comb = ferry_find_comb(grid, team * FERRY_LANES + lane, DEPTH);
    HELD(MAP_IN) a[DEPTH];
    HELD(MAP_SECOND) b[DEPTH];
    FERRY_UNROLL
    for (int i = 0; i < DEPTH; i++) {
        if (i < comb.teeth)
            a[i] = LOAD(MAP_IN, 1, i);
        if (i < comb.teeth && MAP_INPUTS == 2)
            b[i] = LOAD(MAP_SECOND, 2, i);
    }
#ifdef MAP_FINDS
    uint64_t best = 0;
    int best_tooth = 0;
#endif
    FERRY_UNROLL
    for (int i = 0; i < DEPTH; i++) {
        if (i >= comb.teeth)
            break;
        const MAP_OUT result = MAP_APPLY(&p->job, WIDEN(MAP_IN, a[i], 1), WIDEN(MAP_SECOND, b[i], 2));
#if defined(MAP_FINDS)
        best_tooth = result > best ? i : best_tooth;
        best = result > best ? result : best;
#elif defined(MAP_WIDENS)
        const ferry_dtype type = grid->type_of[0];
        const int is_real = MAP_WIDE_TYPE(MAP_OUT) == FERRY_F64;
        ferry_store_bits(ADDRESS(0, i), is_real ? ferry_narrow_real((double)result, type) : (uint64_t)result,
                         ferry_width(type));
#else
        *(MAP_OUT *)ADDRESS(0, i) = result;
#endif
    }
#ifdef MAP_FINDS
    if (best)
        ferry_raise(p->report, ferry_standing(&p->scoring, best, comb.first.of[0] + best_tooth * comb.gap.of[0]));
#endif
}

#define LAUNCH_NAME MAP_OWN(elements)
#define LAUNCH_PARAMETERS MAP_OWN(parameters)
#include "launch.inc"

static void MAP_OWN(run_elements)(int device, MAP_OWN(parameters) * p)
{
    ferry_comb_elements(&p->grid, DEPTH);
    MAP_OWN(elements_launch)(device, ferry_divide_up(p->grid.slots, FERRY_LANES), p);
}

#undef ADDRESS
#undef HELD
#undef LOAD
#undef WIDEN
#undef DEPTH
