/* A first look at knots: whether they are in order, and samples from which to design their index. */
#ifndef FERRY_KERNELS_SURVEY_H
#define FERRY_KERNELS_SURVEY_H

#include "knots.h"
#include "report.h"

enum { FERRY_SAMPLES = 64, FERRY_SAMPLE_GAPS = 4 };

/* Short runs of knots, spread from the first knot to the last: the two ends of each. */
typedef struct ferry_samples {
    double ends[2 * FERRY_SAMPLES];
} ferry_samples;

typedef enum ferry_order { FERRY_ASCENDING, FERRY_DESCENDING, FERRY_ASCENDING_TO_NAN } ferry_order;

/* Item i is the gap after knot i, and sample i. */
typedef struct ferry_survey_job {
    ferry_knots knots;
    ferry_report *report;   /* not NULL: hears of each gap that breaks the order */
    ferry_samples *samples; /* not NULL: takes them */
    ferry_order order;
} ferry_survey_job;

#pragma omp declare target

/* Whether one of the gaps from `begin` up to `end` goes the wrong way, or has NaN at an end. */
FERRY_INLINE int ferry_has_doubtful_gap(const ferry_knots *knots, int descending, int64_t begin, int64_t end)
{
    const char *lower = knots->data + (descending ? knots->step : 0),
               *upper = knots->data + (descending ? 0 : knots->step);
    const ferry_dtype type = knots->type;
    int64_t doubt = 0;
    for (int64_t i = begin; i < end; i++) {
        const char *a = lower + i * knots->step, *b = upper + i * knots->step;
        doubt |= -(int64_t)(type == FERRY_I32 || type == FERRY_I64
                                ? ferry_load_integer(a, type) > ferry_load_integer(b, type)
                                : !(ferry_load_real(a, type) <= ferry_load_real(b, type)));
    }
    return doubt != 0;
}

FERRY_INLINE void ferry_survey_knots(const ferry_survey_job *job, int64_t begin, int64_t end)
{
    const int64_t last = job->knots.count - 1, gaps = last < FERRY_SAMPLE_GAPS ? last : FERRY_SAMPLE_GAPS;
    for (int64_t sample = begin; job->samples && sample < end && sample < FERRY_SAMPLES; sample++) {
        const int64_t first = sample * (last - gaps) / (FERRY_SAMPLES - 1);
        job->samples->ends[2 * sample] = ferry_knot(&job->knots, first);
        job->samples->ends[2 * sample + 1] = ferry_knot(&job->knots, first + gaps);
    }
    const int descending = job->order == FERRY_DESCENDING;
    int doubt = 0;
    end = end < last ? end : last;
    if (job->report)
        FERRY_WITH_KNOTS(knots, &job->knots, doubt = ferry_has_doubtful_gap(&knots, descending, begin, end));
    for (int64_t gap = begin; doubt && gap < end; gap++)
        if (ferry_has_doubtful_gap(&job->knots, descending, gap, gap + 1) &&
            !(job->order == FERRY_ASCENDING_TO_NAN && ferry_is_nan(ferry_knot(&job->knots, gap + 1)))) {
            ferry_raise(job->report, gap);
            return;
        }
}

#pragma omp end declare target

#endif
