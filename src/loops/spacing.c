/* Spacing, nextafter and ULP distances. */
#include "kernels/spacing.h"
#include "skeleton.h"

#define MAP spacing_f16, uint16_t, uint16_t
#define MAP_APPLY(job, x, b) ferry_spacing_f16(x)
#include "map.inc"

#define MAP spacing_bf16, uint16_t, uint16_t
#define MAP_APPLY(job, x, b) ferry_spacing_bf16(x)
#include "map.inc"

#define MAP spacing_f32, float, float
#define MAP_APPLY(job, x, b) ferry_spacing_f32(x)
#include "map.inc"

#define MAP spacing_f64, double, double
#define MAP_APPLY(job, x, b) ferry_spacing_f64(x)
#include "map.inc"

#define STEPS_WIDTH 16
#define STEPS_BITS uint16_t
#include "steps.inc"

#define STEPS_WIDTH 32
#define STEPS_BITS uint32_t
#include "steps.inc"

#define STEPS_WIDTH 64
#define STEPS_BITS uint64_t
#include "steps.inc"
