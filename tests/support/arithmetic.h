/* What the element-wise kernels must return, from libm and the values of the 16-bit patterns. Views are on the host. */
#ifndef SUPPORT_ARITHMETIC_H
#define SUPPORT_ARITHMETIC_H

#include "oracle.h"

/* Of the mantissa, without the hidden one. */
int digits_of(ferry_dtype type);
/* Of a normal number. */
int least_exponent(ferry_dtype type);
double next_value(double x, double toward, ferry_dtype type);
double spacing_of(double x, ferry_dtype type);

/* Each takes the arguments of its kernel, and fails the test at the first element that is wrong. */
void require_spacings(ferry_view out, ferry_view x);
void require_next_values(ferry_view out, ferry_view x, ferry_view toward);
void require_distances(ferry_view out, ferry_view a, ferry_view b);
void require_largest_distance(uint64_t distance, const int64_t *position, ferry_view a, ferry_view b);
void require_scaled(ferry_view out, ferry_view in, double scale, unsigned flags);
/* For ferry_copy, between views of one shape. */
void require_converted(ferry_view out, ferry_view in);

#endif
