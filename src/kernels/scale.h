/* The last stage of an FFT. Each part is one correctly rounded division or product. */
#ifndef FERRY_KERNELS_SCALE_H
#define FERRY_KERNELS_SCALE_H

#include "convert.h"

/* C's own complex types would be divided as complex numbers. */
typedef struct ferry_c64 {
    float real, imag;
} ferry_c64;

typedef struct ferry_c128 {
    double real, imag;
} ferry_c128;

typedef struct ferry_scale_job {
    double scale[2]; /* for each part: conjugating is scaling the imaginary part by the negative */
    float single[2];
    int multiplies;
} ferry_scale_job;

#pragma omp declare target

/* `part` is 1 for an imaginary part. Whole complex numbers are not passed, since x86 packs them in a way that stops the
 * vectoriser. */
FERRY_INLINE float ferry_scale_f32(const ferry_scale_job *job, float x, int part)
{
    return job->multiplies ? x * job->single[part] : x / job->single[part];
}

FERRY_INLINE double ferry_scale_f64(const ferry_scale_job *job, double x, int part)
{
    return job->multiplies ? x * job->scale[part] : x / job->scale[part];
}

#pragma omp end declare target

#endif
