/* What a side offers the front doors: one list of loops, which the host has for each instruction set and the devices
 * have once. A loop trusts its arguments. Those written once for both sides are in loops/. */
#ifndef FERRY_LOOPS_H
#define FERRY_LOOPS_H

#include "kernels/report.h"
#include "plan.h"

/* Where a family has a loop for each type, they are in the order of ferry_dtype. */
/* clang-format off */
#define FERRY_LOOPS(X) \
    X(copy) \
    X(f16_from_bf16) X(f16_from_f32) X(f16_from_f64) \
    X(bf16_from_f16) X(bf16_from_f32) X(bf16_from_f64) \
    X(f32_from_f16) X(f32_from_bf16) X(f32_from_f64) \
    X(f64_from_f16) X(f64_from_bf16) X(f64_from_f32) \
    X(i32_from_i64) X(i64_from_i32) \
    X(find_real_outside) X(find_integer_outside) \
    X(survey_knots) X(build_zones) X(build_entries) X(build_rows) X(build_cells) \
    X(bisect_reals) X(bisect_integers) X(search_reals) X(search_integers) \
    X(interp_curve) X(interp_curve_at) X(interp_table) X(interp_table_at) X(interp_columns) \
    X(spacing_f16) X(spacing_bf16) X(spacing_f32) X(spacing_f64) \
    X(nextafter_16) X(nextafter_32) X(nextafter_64) \
    X(ulps_16) X(ulps_32) X(ulps_64) X(most_ulps_16) X(most_ulps_32) X(most_ulps_64) \
    X(scale_f16) X(scale_f32) X(scale_f64) X(scale_c64) X(scale_c128) X(scale_real_of_c64) X(scale_real_of_c128) \
    X(pad_rows) X(unpad_rows) X(measure_rows) X(find_longest_row) X(scan)
/* clang-format on */

typedef enum ferry_loop_id {
#define FERRY_LOOP_ID(name) FERRY_LOOP_##name,
    FERRY_LOOPS(FERRY_LOOP_ID)
#undef FERRY_LOOP_ID
        FERRY_LOOP_COUNT
} ferry_loop_id;

enum { FERRY_ROOM_BYTES = 64 * FERRY_PLAN_RANK };

/* What a loop needs to run somewhere. */
typedef struct ferry_channel {
    int device;
    int failed; /* a transfer did */
    ferry_report *report;
    ferry_scoring scoring; /* during a search */
    void *room;            /* on a device: FERRY_ROOM_BYTES, for what does not fit among a kernel's arguments */
} ferry_channel;

/* `job` points to the loop's parameters, whose type is in kernels/. A loop over items reads only the plan's count. */
typedef void ferry_loop(ferry_channel *channel, const ferry_plan *plan, const void *job);

#define FERRY_JOIN_(a, b) a##_##b
#define FERRY_JOIN(a, b) FERRY_JOIN_(a, b)

#ifdef FERRY_TARGET /* baseline, avx2, avx512 or offload: set for each file that is compiled once per target */
#define FERRY_ON_TARGET(name) FERRY_JOIN(FERRY_JOIN(ferry, FERRY_TARGET), name)
#define FERRY_DECLARE_LOOP(name) ferry_loop FERRY_ON_TARGET(name);
FERRY_LOOPS(FERRY_DECLARE_LOOP)
#undef FERRY_DECLARE_LOOP
#endif

#endif
