/* Normalises the output of cuFFT in place, in memory from cudaMalloc. A real transform in place has padded rows, which
 * a pitched view leaves alone. */
#include <ferry.h>

#include <cuda_runtime_api.h>
#include <cufft.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 48, COLUMNS = 100, PITCH = 2 * (COLUMNS / 2 + 1), POINTS = ROWS * COLUMNS, FLOATS = ROWS * PITCH };

static void require(int holds, const char *failure)
{
    if (!holds) {
        fprintf(stderr, "%s\n", failure);
        exit(EXIT_FAILURE);
    }
}

static void check(ferry_status status) { require(status == FERRY_OK, status == FERRY_OK ? "" : ferry_last_error()); }

int main(void)
{
    static float image[POINTS], round_trip[POINTS];
    for (int i = 0; i < POINTS; i++)
        image[i] = sinf(0.37F * (float)i);

    const int device = ferry_default_device();
    require(device != FERRY_HOST, ferry_why_no_device());
    void *memory = NULL;
    cufftHandle forward, inverse;
    require(cudaSetDevice(device) == cudaSuccess && cudaMalloc(&memory, FLOATS * sizeof(float)) == cudaSuccess,
            "no memory from CUDA");
    require(cufftPlan2d(&forward, ROWS, COLUMNS, CUFFT_R2C) == CUFFT_SUCCESS &&
                cufftPlan2d(&inverse, ROWS, COLUMNS, CUFFT_C2R) == CUFFT_SUCCESS,
            "no plan from cuFFT");

    const ferry_view padded =
        ferry_matrix_pitched(ferry_on_device(ferry_out_f32(memory, FLOATS), device), ROWS, COLUMNS, PITCH);
    check(ferry_copy(padded, ferry_matrix(ferry_in_f32(image, POINTS), ROWS, COLUMNS)));
    require(cufftExecR2C(forward, memory, memory) == CUFFT_SUCCESS &&
                cufftExecC2R(inverse, memory, memory) == CUFFT_SUCCESS,
            "cuFFT failed");
    /* Ferry's kernels do not wait for CUDA's streams. */
    require(cudaDeviceSynchronize() == cudaSuccess, "the transforms failed");
    check(ferry_fft_normalize(padded, padded, 2, padded.shape, FERRY_NORM_BACKWARD, FERRY_FFT_INVERSE, 0));
    check(ferry_copy(ferry_matrix(ferry_out_f32(round_trip, POINTS), ROWS, COLUMNS), padded));

    int wrong = 0;
    for (int i = 0; i < POINTS; i++)
        wrong += !(fabsf(round_trip[i] - image[i]) < 1e-5F);
    cufftDestroy(forward);
    cufftDestroy(inverse);
    cudaFree(memory);
    printf("%d of %d points differ after a round trip through cuFFT\n", wrong, POINTS);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
