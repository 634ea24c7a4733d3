/* Arrays past 2^31 elements and 2^32 bytes. Each is a matrix, written and checked a band of rows at a time. */
#ifndef LONG_BANDS_H
#define LONG_BANDS_H

#include "../support/elements.h"

/* With COLUMNS, ROWS make just over 2^32 elements, and HALF_ROWS just over 2^31. */
enum { ROWS = 65539, HALF_ROWS = ROWS / 2 + 2, COLUMNS = 65537 };

/* The bits of an element. */
typedef uint64_t pattern(int64_t row, int64_t column);
typedef enum action { WRITE, REQUIRE } action;

ferry_view matrix_new(int place, ferry_dtype type, int64_t rows, int64_t columns);
void matrix_free(ferry_view m);
ferry_view flattened(ferry_view m);
void in_bands(action what, ferry_view m, pattern *bits);

/* A byte that depends on all the bits of a position. */
static inline uint64_t hashed(int64_t position) { return (uint64_t)position * UINT64_C(0x9E3779B97F4A7C15) >> 56; }
static inline uint64_t noise(int64_t row, int64_t column) { return hashed(row * COLUMNS + column); }

/* The last elements of a vector. */
static inline ferry_view last(ferry_view v, int64_t count)
{
    return ferry_slice(v, 0, v.shape[0] - count, v.shape[0], 1);
}

#endif
