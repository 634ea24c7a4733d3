/* What all suites share: the places to run in, and arrays there with guards round their elements. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "position.h"
#include "random.h"

#include <ferry.h>
#include <ferry/access.h>

#include <criterion/criterion.h>
#include <inttypes.h>
#include <string.h>

/* Fails the test if the build has devices and none of them works, so that no device test passes on the host. */
int device_count(void);

#define for_each_place(place) for (int place = FERRY_HOST; place < device_count(); place++)
#define for_each_device(device) for (int device = 0; device < device_count(); device++)

#define COUNT_OF(list) ((int64_t)(sizeof(list) / sizeof *(list)))

/* cr_assert is slow even when it holds, so loops over elements use this. */
#define require(condition, ...) ((condition) ? (void)0 : fail_test(__FILE__, __LINE__, __VA_ARGS__))
#define require_ok(call) require((call) == FERRY_OK, "%s", ferry_last_error())
/* The call must fail with that status, and with a message that holds `text`. */
#define require_failure(call, status, text) check_failure(__FILE__, __LINE__, call, status, text)

void fail_test(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4), noreturn));
void check_failure(const char *file, int line, ferry_status got, ferry_status expected, const char *text);

/* `view` is in some place, and `host` is its twin on the host. They are separate memory even if that place is the host.
 */
typedef struct array {
    ferry_view view, host;
    ferry_view whole, host_whole; /* as bytes, with the guards and gaps */
} array;

/* A layout without memory: its elements lie in `bytes` bytes, with index 0 at `origin`. */
typedef struct blueprint {
    ferry_view layout;
    int64_t origin, bytes;
} blueprint;

/* That of array_random_layout or, if r is NULL, of array_new. */
blueprint random_blueprint(rng *r, ferry_dtype type, int rank, const int64_t *shape);

/* Row-major, and aligned to 64 bytes. Every byte starts as a guard. */
array array_new(int place, ferry_dtype type, int rank, const int64_t *shape);
/* Axes in any order and direction, with gaps, and aligned only to the type. Some are simply contiguous. */
array array_random_layout(rng *r, int place, ferry_dtype type, int rank, const int64_t *shape);
/* A vector with those contents, uploaded. */
array array_of(int place, ferry_dtype type, int64_t count, const void *elements);
void array_free(array *a);

void array_upload(const array *a);
/* Fails the test if any byte outside the elements has changed. */
void array_download(const array *a);

/* Any NaN equals any NaN. */
int same_double(double a, double b);

/* A 16-bit float's value, and the pattern nearest to x, ties to even. They owe nothing to the library's conversions. */
double from_half(uint16_t bits, ferry_dtype type);
uint16_t to_half(double x, ferry_dtype type);
/* A real or integer element as a double, and the reverse, rounding once. */
double get_real(const ferry_view *view, int64_t position);
void set_real(const ferry_view *view, int64_t position, double x);

#endif
