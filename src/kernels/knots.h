/* Knots as the caller gave them. */
#ifndef FERRY_KERNELS_KNOTS_H
#define FERRY_KERNELS_KNOTS_H

#include "convert.h"

/* Ascending: a descending vector is read from its end. */
typedef struct ferry_knots {
    const char *data;
    int64_t step, count;
    ferry_dtype type;
} ferry_knots;

/* Runs a statement with a copy of the knots called `name`, whose type and step are constants if they are common ones.
 */
#define FERRY_WITH_KNOTS(name, given, statement)                                                 \
    do {                                                                                         \
        if ((given)->type == FERRY_F64 && (given)->step == sizeof(double)) {                     \
            const ferry_knots name = {(given)->data, sizeof(double), (given)->count, FERRY_F64}; \
            statement;                                                                           \
        } else if ((given)->type == FERRY_F32 && (given)->step == sizeof(float)) {               \
            const ferry_knots name = {(given)->data, sizeof(float), (given)->count, FERRY_F32};  \
            statement;                                                                           \
        } else {                                                                                 \
            const ferry_knots name = *(given);                                                   \
            statement;                                                                           \
        }                                                                                        \
    } while (0)

#pragma omp declare target

FERRY_INLINE double ferry_knot(const ferry_knots *knots, int64_t i)
{
    return ferry_load_real(knots->data + i * knots->step, knots->type);
}

#pragma omp end declare target

#endif
