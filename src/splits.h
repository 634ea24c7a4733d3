/* What the front doors of ragged arrays share about splits. */
#ifndef FERRY_SPLITS_H
#define FERRY_SPLITS_H

#include "call.h"
#include "kernels/ragged.h"

static inline ferry_integers ferry_integers_of(const ferry_view *vector)
{
    return (ferry_integers){vector->data, vector->stride[0] * ferry_width(vector->type), vector->type};
}

/* Fails the call with what is wrong with that row of an array of `count` items. */
void ferry_reject_row(ferry_call *call, const ferry_view *splits, int64_t row, int64_t count);

#endif
