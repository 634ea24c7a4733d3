/* FFT scaling. */
#include "kernels/scale.h"
#include "skeleton.h"

#define MAP scale_f16, uint16_t, uint16_t
#define MAP_JOB ferry_scale_job
#define MAP_APPLY(job, a, b) ferry_f16_from_f32(ferry_scale_f32(job, ferry_f32_from_f16(a), 0))
#include "map.inc"

#define MAP scale_f32, float, float
#define MAP_JOB ferry_scale_job
#define MAP_APPLY(job, a, b) ferry_scale_f32(job, a, 0)
#include "map.inc"

#define MAP scale_f64, double, double
#define MAP_JOB ferry_scale_job
#define MAP_APPLY(job, a, b) ferry_scale_f64(job, a, 0)
#include "map.inc"

#define MAP scale_c64, ferry_c64, ferry_c64
#define MAP_JOB ferry_scale_job
#define MAP_APPLY(job, a, b) \
    (ferry_c64) { ferry_scale_f32(job, (a).real, 0), ferry_scale_f32(job, (a).imag, 1) }
#include "map.inc"

#define MAP scale_c128, ferry_c128, ferry_c128
#define MAP_JOB ferry_scale_job
#define MAP_APPLY(job, a, b) \
    (ferry_c128) { ferry_scale_f64(job, (a).real, 0), ferry_scale_f64(job, (a).imag, 1) }
#include "map.inc"

#define MAP scale_real_of_c64, float, ferry_c64
#define MAP_JOB ferry_scale_job
#define MAP_APPLY(job, a, b) ferry_scale_f32(job, (a).real, 0)
#include "map.inc"

#define MAP scale_real_of_c128, double, ferry_c128
#define MAP_JOB ferry_scale_job
#define MAP_APPLY(job, a, b) ferry_scale_f64(job, (a).real, 0)
#include "map.inc"
