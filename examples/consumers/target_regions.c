/* A program with target regions of its own, which hands Ferry the arrays that it has mapped:
 *     clang -O2 $(pkg-config --variable=offload_flags ferry) target_regions.c \
 *         $(pkg-config --cflags --libs ferry) */
#include <ferry.h>

#include <stdio.h>

enum { N = 4096 };

int main(void)
{
    static double x[N], y[N];
    const double xp[] = {0, N}, fp[] = {1, 3 * N + 1};
    const int device = ferry_default_device();
    int wrong = 0;

#pragma omp target data if (device != FERRY_HOST) device(device) map(alloc : x, y)
    {
#pragma omp target teams distribute parallel for if (target : device != FERRY_HOST) device(device)
        for (int i = 0; i < N; i++)
            x[i] = i;

        if (ferry_interp(ferry_mapped(ferry_out_f64(y, N), device), ferry_mapped(ferry_in_f64(x, N), device),
                         ferry_in_f64(xp, 2), ferry_in_f64(fp, 2), NULL) != FERRY_OK)
            fprintf(stderr, "%s\n", ferry_last_error());

#pragma omp target teams distribute parallel for if (target : device != FERRY_HOST) device(device) reduction(+ : wrong)
        for (int i = 0; i < N; i++)
            wrong += y[i] != 3 * i + 1;
    }
    printf("Target regions on %s: %d of %d wrong\n", device == FERRY_HOST ? "the host" : "a device", wrong, N);
    return wrong != 0;
}
