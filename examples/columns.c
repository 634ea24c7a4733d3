/* A model's predictions are a matrix with a row for each sample and a column for each class. This takes a view of each
 * column on the GPU, and uses it both in a target region and in a kernel. Only the results cross the bus. */
#include <ferry.h>
#include <ferry/access.h>

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 1000, CLASSES = 3 };

static void check(ferry_status status)
{
    if (status != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        exit(EXIT_FAILURE);
    }
}

static void predict(ferry_view scores, int device)
{
#pragma omp target teams distribute parallel for if (target : device != FERRY_HOST) device(device) firstprivate(scores)
    for (int64_t i = 0; i < scores.shape[0]; i++)
        for (int64_t k = 0; k < scores.shape[1]; k++)
            FERRY_AT2(float, scores, i, k) = (float)((i + 1) * (k + 1));
}

static double sum_of(ferry_view column, int device)
{
    double sum = 0;
#pragma omp target teams distribute parallel for if (target : device != FERRY_HOST) device(device) \
    firstprivate(column) reduction(+ : sum)
    for (int64_t i = 0; i < column.shape[0]; i++) {
        const float *score = ferry_at_checked(&column, FERRY_F32, 1, &i);
        sum += score ? *score : 0;
    }
    return sum;
}

int main(void)
{
    static float shares[CLASSES][SAMPLES];
    const int device = ferry_default_device();
    ferry_buffer *predictions;
    check(ferry_buffer_create(&predictions, FERRY_F32, (int64_t)SAMPLES * CLASSES));
    check(ferry_buffer_discard(predictions)); /* its zeros need not travel */
    const ferry_view scores = ferry_matrix(ferry_buffer_write(predictions, device), SAMPLES, CLASSES);
    check(ferry_view_status(scores));
    predict(scores, device);

    /* Each column is divided by its sum, into an array that this program has mapped itself. */
#pragma omp target data if (device != FERRY_HOST) device(device) map(from : shares)
    for (int k = 0; k < CLASSES; k++) {
        const ferry_view column = ferry_column(scores, k);
        const ferry_view out = ferry_mapped(ferry_out_f32(shares[k], SAMPLES), device);
        check(ferry_fft_scale(out, column, sum_of(column, device), 0));
    }

    int wrong = ferry_buffer_query(predictions).bytes_moved != 0;
    for (int k = 0; k < CLASSES; k++)
        for (int i = 0; i < SAMPLES; i++)
            wrong += shares[k][i] != (float)(2 * (i + 1)) / (SAMPLES * (SAMPLES + 1));
    ferry_buffer_destroy(predictions);
    printf("%d columns normalised on %s, %d errors\n", CLASSES, device == FERRY_HOST ? "the host" : "a device", wrong);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
