/* Everything in a case is chosen by a string of bytes. Past its end, every choice is the first and plainest. */
#ifndef FUZZ_CHOICES_H
#define FUZZ_CHOICES_H

#include "../support/elements.h"

#define CHOOSE_FROM(list) ((list)[choose(COUNT_OF(list))])

/* Sets of types. */
#define ONLY(type) (1U << (type))
enum {
    IEEE_REALS = ONLY(FERRY_F16) | ONLY(FERRY_F32) | ONLY(FERRY_F64),
    REALS = IEEE_REALS | ONLY(FERRY_BF16),
    COMPLEXES = ONLY(FERRY_C64) | ONLY(FERRY_C128),
    INDICES = ONLY(FERRY_I32) | ONLY(FERRY_I64),
    ALL_TYPES = 2 * ONLY(FERRY_U64) - 1
};

/* An extent that only an empty form has. */
#define VAST (INT64_C(1) << 32)

void start_choosing(const uint8_t *bytes, size_t count);
/* From 0 to n - 1. */
int64_t choose(int64_t n);
int one_in(int64_t n);
/* A newly seeded generator, for choices that are too many to spell out. */
rng *choose_noise(void);

/* Where this case's calls run. */
int home(void);
int choose_place(void);
int choose_missing_device(void);
ferry_dtype choose_type(unsigned types);
/* Outside an enumeration that ends with `last`. */
int choose_unknown(int last);
/* A number at which 32-bit or 64-bit arithmetic is likely to overflow. */
int64_t choose_extreme(void);

/* A number of elements: mostly few, but in some cases enough for vectors, indexes and threads. */
int64_t choose_count(void);
/* A form is a view with a type and a shape, and no data. */
ferry_view choose_form(ferry_dtype type);
ferry_view form_of(ferry_dtype type, int rank, const int64_t *shape);
ferry_view retyped(ferry_view v, ferry_dtype type);

#endif
