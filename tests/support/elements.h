/* Random shapes, chosen layouts, and elements as bits. */
#ifndef SUPPORT_ELEMENTS_H
#define SUPPORT_ELEMENTS_H

#include "support.h"

/* The host and the first device, for sweeps that would learn nothing more from a second one. */
#define for_each_side(place) for (int(place) = FERRY_HOST; (place) < (device_count() > 0); (place)++)

#define SHAPE(...) ((const int64_t[]){__VA_ARGS__})
#define RANDOM_ITEM(r, list) ((list)[random_below(r, COUNT_OF(list))])

/* The host writes an output past its cache from this size on. */
enum { STREAMED_BYTES = 24 << 20 };

/* One type of each width. */
extern const ferry_dtype types_by_width[5];
extern const ferry_dtype real_types[4];

ferry_dtype any_type(rng *r);
/* The host half of the time, and else any device. */
int any_place(rng *r);
/* Returns the rank. Low ranks and small extents are the likeliest, and a few shapes are empty. */
int any_shape(rng *r, int most_rank, int64_t most_elements, int64_t *shape);

/* Those strides, with the lowest element `skew` elements past a multiple of 64 bytes. */
array array_strided(int place, ferry_dtype type, int rank, const int64_t *shape, const int64_t *stride, int64_t skew);
array array_skewed(int place, ferry_dtype type, int64_t count, int64_t skew);
/* Gives the elements random bits, uploads them, and returns the array. */
array scrambled(rng *r, array a);
/* What a view into the host's twin shows, in the array's own place. */
ferry_view in_place_of(const array *a, ferry_view part);

/* For elements of up to 8 bytes. */
uint64_t get_bits(const ferry_view *view, int64_t position);
void set_bits(const ferry_view *view, int64_t position, uint64_t bits);

typedef struct layout_text {
    char text[400];
} layout_text;

layout_text layout_of(const ferry_view *view);

/* Downloads both, and requires that `got` has the bytes of `expected`, which NumPy's rule may stretch. */
void require_same_bytes(const array *got, const array *expected);
/* Scrambles `in`, copies it to `out`, requires the same bytes there, and frees both. */
void check_copy(rng *r, array out, array in);

/* Makes every thread round upwards and, on x86-64, flush subnormals to zero; or undoes that. */
void use_unusual_arithmetic(int is_unusual);

#endif
