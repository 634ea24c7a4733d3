/* What interpolation and search must return, worked out naively from the manual's rules. All views are on the host. */
#ifndef SUPPORT_ORACLE_H
#define SUPPORT_ORACLE_H

#include "support.h"

/* Both fail the test at the first element of `out` that differs in any bit. `label` heads the message. */
void require_interpolated(const char *label, ferry_view out, ferry_view x, ferry_view xp, ferry_view fp,
                          const ferry_interp_options *options);
void require_searched(const char *label, ferry_view out, ferry_view x, ferry_view knots, ferry_side side);

/* Whether element i of a comes before element j of b in a search's order. */
int sorts_before(const ferry_view *a, int64_t i, const ferry_view *b, int64_t j);
/* An i32 or i64 element. */
int64_t get_integer(const ferry_view *v, int64_t i);
/* The value of a real type that is nearest to x. */
double rounded_to(ferry_dtype type, double x);

static inline int has_integer_type(ferry_view v) { return v.type == FERRY_I32 || v.type == FERRY_I64; }
static inline int has_complex_type(ferry_view v) { return v.type == FERRY_C64 || v.type == FERRY_C128; }

/* Part 0 or 1 of a complex view. A real view is its own part 0. */
static inline ferry_view part_of(ferry_view v, int part)
{
    return !has_complex_type(v) ? v : part ? ferry_imag(v) : ferry_real(v);
}

#endif
