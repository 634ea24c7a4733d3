/* Conversions between element types. */
#include "kernels/convert.h"
#include "skeleton.h"

#define MAP f16_from_bf16, uint16_t, uint16_t
#define MAP_APPLY(job, a, b) ferry_f16_from_f32(ferry_f32_from_bf16(a))
#include "map.inc"

#define MAP f16_from_f32, uint16_t, float
#define MAP_APPLY(job, a, b) ferry_f16_from_f32(a)
#include "map.inc"

#define MAP f16_from_f64, uint16_t, double
#define MAP_APPLY(job, a, b) ferry_f16_from_f32(ferry_round_to_odd(a))
#include "map.inc"

#define MAP bf16_from_f16, uint16_t, uint16_t
#define MAP_APPLY(job, a, b) ferry_bf16_from_f32(ferry_f32_from_f16(a))
#include "map.inc"

#define MAP bf16_from_f32, uint16_t, float
#define MAP_APPLY(job, a, b) ferry_bf16_from_f32(a)
#include "map.inc"

#define MAP bf16_from_f64, uint16_t, double
#define MAP_APPLY(job, a, b) ferry_bf16_from_f32(ferry_round_to_odd(a))
#include "map.inc"

#define MAP f32_from_f16, float, uint16_t
#define MAP_APPLY(job, a, b) ferry_f32_from_f16(a)
#include "map.inc"

#define MAP f32_from_bf16, float, uint16_t
#define MAP_APPLY(job, a, b) ferry_f32_from_bf16(a)
#include "map.inc"

#define MAP f32_from_f64, float, double
#define MAP_APPLY(job, a, b) ((float)(a))
#include "map.inc"

#define MAP f64_from_f16, double, uint16_t
#define MAP_APPLY(job, a, b) ((double)ferry_f32_from_f16(a))
#include "map.inc"

#define MAP f64_from_bf16, double, uint16_t
#define MAP_APPLY(job, a, b) ((double)ferry_f32_from_bf16(a))
#include "map.inc"

#define MAP f64_from_f32, double, float
#define MAP_APPLY(job, a, b) ((double)(a))
#include "map.inc"

#define MAP i32_from_i64, int32_t, int64_t
#define MAP_JOB ferry_listener
#define MAP_REFUSES(a) (((uint64_t)(a) - (uint64_t)INT32_MIN) >> 32)
#define MAP_APPLY(job, a, b) ((int32_t)(a))
#include "map.inc"

#define MAP i64_from_i32, int64_t, int32_t
#define MAP_APPLY(job, a, b) ((int64_t)(a))
#include "map.inc"
