/* Copies for the library's own use. */
#ifndef FERRY_COPY_H
#define FERRY_COPY_H

#include "call.h"

/* ferry_copy with all its checks, on behalf of another function whose input has that name. */
ferry_status ferry_copy_for(const char *function, ferry_view *out, const char *name, ferry_view *in);

/* For the rest, the views are valid, have one shape and convertible types, and do not overlap. */

/* Both views are at the site, and not empty. */
void ferry_copy_at(ferry_site *site, const ferry_view *out, const ferry_view *in);
/* The views are in different places. */
void ferry_transfer(ferry_call *call, const ferry_view *out, const ferry_view *in);
/* Either of those. If the views share a place, it is the call's, or the host. Where `out` repeats, so does `in`. */
void ferry_deliver(ferry_call *call, const ferry_view *out, const ferry_view *in);

#endif
