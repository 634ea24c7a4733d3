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

FERRY_INLINE float ferry_scale_single(float x, float by, int multiplies) { return multiplies ? x * by : x / by; }
FERRY_INLINE double ferry_scale_double(double x, double by, int multiplies) { return multiplies ? x * by : x / by; }

FERRY_INLINE float ferry_scale_f32(const ferry_scale_job *job, float x)
{
    return ferry_scale_single(x, job->single[0], job->multiplies);
}

FERRY_INLINE double ferry_scale_f64(const ferry_scale_job *job, double x)
{
    return ferry_scale_double(x, job->scale[0], job->multiplies);
}

FERRY_INLINE ferry_c64 ferry_scale_c64(const ferry_scale_job *job, ferry_c64 z)
{
    return (ferry_c64){ferry_scale_f32(job, z.real), ferry_scale_single(z.imag, job->single[1], job->multiplies)};
}

FERRY_INLINE ferry_c128 ferry_scale_c128(const ferry_scale_job *job, ferry_c128 z)
{
    return (ferry_c128){ferry_scale_f64(job, z.real), ferry_scale_double(z.imag, job->scale[1], job->multiplies)};
}

#pragma omp end declare target

#endif
