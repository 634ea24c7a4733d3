/* Knots, values and queries that are hard on a lookup. */
#ifndef SUPPORT_GRIDS_H
#define SUPPORT_GRIDS_H

#include "random.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum grid {
    GRID_UNIFORM,
    GRID_LOG,
    GRID_SIGNED_LOG,
    GRID_LOG_FROM_FIRST, /* ever denser towards a first knot that is far from 0 */
    GRID_LOG_TO_LAST,
    GRID_CLUSTERED, /* a few narrow bands hold most knots, as resonances do */
    GRID_RESONANT,  /* log-spaced, with clusters in the middle third */
    GRID_RANDOM,
    GRID_REPEATED,
    GRID_ADJACENT, /* neighbouring doubles */
    GRID_HUGE,
    GRID_SUBNORMAL,
    GRID_ANY_EXPONENT,
    GRID_INFINITE_ENDS,
    GRID_KINDS
} grid;

/* Ascending. */
void make_knots(rng *r, grid kind, double *knots, int64_t count);
/* With `specials`, they include zeros, infinities, NaN, extremes and level stretches. */
void make_values(rng *r, int specials, double *values, int64_t count);
/* On, beside, between and beyond the knots, which may be in any order; special values; and long sorted runs. */
void make_queries(rng *r, const double *knots, int64_t knot_count, double *queries, int64_t count);

/* Any bits but those of an infinity or NaN. */
double random_finite(rng *r);
double random_special(rng *r);

#ifdef __cplusplus
}
#endif

#endif
