/* Checks on the data in a view, which lives where its call runs, and the messages that name what they find. */
#ifndef FERRY_INSPECT_H
#define FERRY_INSPECT_H

#include "call.h"

/* The element at a row-major position, fetched from wherever it is. */
double ferry_peek_real(ferry_call *call, const ferry_view *view, int64_t position);
int64_t ferry_peek_integer(ferry_call *call, const ferry_view *view, int64_t position);
/* Such as "x[2, 0] = 1.5". */
ferry_text ferry_element_text(ferry_call *call, const char *name, const ferry_view *view, int64_t position);

/* These fail the call with FERRY_BAD_DATA, naming the first element at fault. */
void ferry_require_integers_within(ferry_call *call, const char *name, const ferry_view *view, int64_t low,
                                   int64_t high);
/* NaN passes. */
void ferry_require_reals_within(ferry_call *call, const char *name, const ferry_view *view, double low, double high);

#endif
