/* From the caller's knots, values and options to a ferry_curve. */
#ifndef FERRY_CURVE_H
#define FERRY_CURVE_H

#include "kernels/curve.h"
#include "survey.h"

enum { FERRY_VALUE_TYPES = FERRY_IEEE_REALS | FERRY_COMPLEXES };

/* The output types that suit such values. */
static inline unsigned ferry_result_types(int is_complex) { return is_complex ? FERRY_COMPLEXES : FERRY_IEEE_REALS; }

/* Checks the options, which may be NULL, and starts the curve with them. */
void ferry_curve_set_options(ferry_call *call, ferry_curve *curve, const ferry_interp_options *options);
/* Checks the knots, of which there is at least one, and puts them in order: they may be a sorted copy until ferry_end.
 * `samples` may be NULL. Returns whether they descend. */
int ferry_curve_set_knots(ferry_call *call, ferry_curve *curve, const char *name, const ferry_view *knots,
                          const ferry_interp_options *options, ferry_samples *samples);
/* `values` is [knots] or [knots, columns]. */
void ferry_curve_set_values(ferry_curve *curve, const ferry_view *values, int descending);

static inline int ferry_curve_can_fail(const ferry_curve *curve)
{
    return curve->mode[0] == FERRY_FAIL || curve->mode[1] == FERRY_FAIL;
}

/* After a loop has raised its report: names the first x beyond an edge that fails. */
void ferry_reject_outside(ferry_call *call, const ferry_curve *curve, const ferry_view *x);

#endif
