/* Part of map.inc: any layout, an element at a time. With MAP_WIDENS a device's loop may also have
 *
 *   MAP_QUICK(job, count, a, b, out) a short path without branches for `count` elements. It returns a bit for each one
 *                                   that it could not do, and those go through MAP_APPLY afterwards.
 *   MAP_DEPTH                       with that: how many elements a lane takes
 *   MAP_BESIDES(job, lane, lanes)    other work, which all the lanes of the launch share
 *   MAP_FEWEST_LANES(job)            and how many that takes
 */

#define ADDRESS(operand, tooth) (grid->data[operand] + comb.first.of[operand] + (tooth) * comb.gap.of[operand])

#ifdef MAP_WIDENS
#define LOAD(values, type, operand, first, teeth, depth)                                        \
    ferry_load_wide(values, MAP_WIDE_TYPE(type), ADDRESS(operand, first), comb.gap.of[operand], \
                    grid->type_of[operand], teeth, depth)
#define STORE(values, first, teeth, depth) \
    ferry_store_wide(ADDRESS(0, first), comb.gap.of[0], grid->type_of[0], values, MAP_WIDE_TYPE(MAP_OUT), teeth, depth)
#else
#define LOAD(values, type, operand, first, teeth, depth) \
    FOR_EACH_TOOTH (i, teeth, depth)                     \
    (values)[i] = *(const type *)ADDRESS(operand, i)
#define STORE(values, first, teeth, depth) \
    FOR_EACH_TOOTH (i, teeth, depth)       \
    *(MAP_OUT *)ADDRESS(0, i) = (values)[i]
#endif

/* Slow work hides its own loads. */
#ifdef MAP_QUICK
#define DEPTH MAP_DEPTH
#define BATCH 2
#else
#define DEPTH (MAP_NANOSECONDS > 4 ? 1 : sizeof(MAP_IN) <= 4 ? 8 : 4)
#endif

FERRY_INLINE void MAP_OWN(elements_lane)(const MAP_OWN(parameters) * p, int64_t team, int lane)
{
    const ferry_grid *grid = &p->grid;
    const ferry_comb comb = ferry_find_comb(grid, team * FERRY_LANES + lane, DEPTH);
    MAP_IN a[DEPTH] = {0};
    MAP_SECOND b[DEPTH] = {0};
    MAP_OUT out[DEPTH] = {0};
#ifdef MAP_BESIDES
    MAP_BESIDES(&p->job, team * FERRY_LANES + lane, p->teams * FERRY_LANES);
#endif
    if (comb.teeth == 0)
        return;
    LOAD(a, MAP_IN, 1, 0, comb.teeth, DEPTH);
    if (MAP_INPUTS == 2) {
        LOAD(b, MAP_SECOND, 2, 0, comb.teeth, DEPTH);
    }
#ifdef MAP_QUICK
    unsigned left = 0;
    FERRY_UNROLL
    for (int first = 0; first < DEPTH; first += BATCH) { /* more at once would take too many registers */
        left |= MAP_QUICK(&p->job, BATCH, a + first, b + first, out) << first & comb.teeth;
        STORE(out, first, (comb.teeth & ~left) >> first, BATCH);
    }
    FERRY_NO_UNROLL
    for (; left != 0; left &= left - 1) {
        const int tooth = ferry_lowest_bit(left);
        LOAD(a, MAP_IN, 1, tooth, 1, 1);
        if (MAP_INPUTS == 2)
            LOAD(b, MAP_SECOND, 2, tooth, 1, 1);
        out[0] = MAP_OWN(apply)(&p->job, a[0], b[0]);
        STORE(out, tooth, 1, 1);
    }
#elif defined(MAP_FINDS)
    int best = 0;
    FOR_EACH_TOOTH (i, comb.teeth, DEPTH) {
        out[i] = MAP_OWN(apply)(&p->job, a[i], b[i]);
        best = out[i] > out[0] ? i : best;
        out[0] = out[i] > out[0] ? out[i] : out[0];
    }
    if (out[0])
        ferry_raise(p->report, ferry_standing(&p->scoring, out[0], comb.first.of[0] + best * comb.gap.of[0]));
#else
    FOR_EACH_TOOTH (i, comb.teeth, DEPTH)
        out[i] = MAP_OWN(apply)(&p->job, a[i], b[i]);
    STORE(out, 0, comb.teeth, DEPTH);
#endif
}

#define LAUNCH_NAME MAP_OWN(elements)
#define LAUNCH_PARAMETERS MAP_OWN(parameters)
#include "launch.inc"

static void MAP_OWN(run_elements)(int device, MAP_OWN(parameters) * p)
{
    ferry_comb_elements(&p->grid, DEPTH);
    int64_t teams = ferry_divide_up(p->grid.slots, FERRY_LANES);
#ifdef MAP_BESIDES
    teams = p->teams = ferry_max(teams, MAP_FEWEST_LANES(&p->job) / FERRY_LANES);
#endif
    MAP_OWN(elements_launch)(device, teams, p);
}

#undef ADDRESS
#undef LOAD
#undef STORE
#undef DEPTH
#undef BATCH
#undef MAP_QUICK
#undef MAP_DEPTH
#undef MAP_BESIDES
#undef MAP_FEWEST_LANES
