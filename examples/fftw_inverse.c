/* An inverse FFT from a forward plan: conjugate, transform, and then scale and conjugate in one pass. */
#include <ferry.h>

#include <fftw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NX = 12, NY = 10, NZ = 49, POINTS = NX * NY * NZ };

static fftw_complex spectrum[POINTS], field[POINTS], unscaled[POINTS];

int main(void)
{
    for (int i = 0; i < POINTS; i++) {
        spectrum[i][0] = sin(0.1 * i * i);
        spectrum[i][1] = cos(3.0 * i);
    }
    fftw_plan forward = fftw_plan_dft_3d(NX, NY, NZ, field, field, FFTW_FORWARD, FFTW_ESTIMATE);
    fftw_plan backward = fftw_plan_dft_3d(NX, NY, NZ, spectrum, unscaled, FFTW_BACKWARD, FFTW_ESTIMATE);

    const ferry_view z = ferry_out_c128(field, POINTS);
    ferry_status status = ferry_fft_scale(z, ferry_in_c128(spectrum, POINTS), 1, FERRY_CONJUGATE);
    fftw_execute(forward);
    if (status == FERRY_OK)
        status = ferry_fft_scale(z, z, POINTS, FERRY_CONJUGATE);
    if (status != FERRY_OK)
        fprintf(stderr, "%s\n", ferry_last_error());

    fftw_execute(backward);
    int wrong = 0;
    for (int i = 0; i < POINTS; i++)
        wrong += !(hypot(field[i][0] - unscaled[i][0] / POINTS, field[i][1] - unscaled[i][1] / POINTS) < 1e-14);
    fftw_destroy_plan(forward);
    fftw_destroy_plan(backward);
    fftw_cleanup();
    printf("%d of %d points differ from FFTW's own inverse\n", wrong, POINTS);
    return status == FERRY_OK && !wrong ? EXIT_SUCCESS : EXIT_FAILURE;
}
