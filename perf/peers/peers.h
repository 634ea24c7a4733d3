/* The peers that are written in C. compare.py times the rest. The plain loops are what a user would write, at -O2. */
#ifndef PERF_PEERS_H
#define PERF_PEERS_H

#include "../trial.h"

/* A plain copy of the trial's bytes; and for a small call on a device, a bare target region. */
void time_ceiling(trial *t);

/* Plain loops stand for one thread on contiguous doubles. */
int suits_plain_loop(const trial *t);

/* How many knots are below x, or with `or_equal` not above it. */
int64_t plain_search(const double *knots, int64_t count, double x, int or_equal);
/* For an x from the first knot to the last. Values lie `stride` apart. */
double plain_interp(const double *xp, const double *fp, int64_t stride, int64_t knots, double x);

void time_interp_peers(trial *t, double *out, const double *x, const double *xp, const double *fp, int64_t knots);
void time_search_peers(trial *t, int64_t *out, const double *x, const double *knots, int64_t count);
void time_spacing_peers(trial *t, double *out, const double *x);
void time_scale_peers(trial *t, float *out, const float *in, float scale);
void time_ragged_peers(trial *t, float *out, const float *values, const int64_t *splits, int64_t rows, int64_t width);

#endif
