/* A C program that knows nothing of OpenMP, and still runs on the GPU:
 *     gcc plain.c $(pkg-config --cflags --libs ferry) */
#include <ferry.h>

#include <stdio.h>

int main(void)
{
    const double xp[] = {0, 1, 2}, fp[] = {0, 10, 40}, x[] = {0.5, 1.5};
    double y[2] = {0};
    const int device = ferry_default_device();

    void *memory = NULL;
    int failed = ferry_alloc(&memory, sizeof x, device) != FERRY_OK;
    const ferry_view there = ferry_on_device(ferry_out_f64(memory, 2), device);
    failed = failed || ferry_copy(there, ferry_in_f64(x, 2)) ||
             ferry_interp(there, there, ferry_in_f64(xp, 3), ferry_in_f64(fp, 3), NULL) ||
             ferry_copy(ferry_out_f64(y, 2), there);
    ferry_free(memory, device);

    if (failed)
        fprintf(stderr, "%s\n", ferry_last_error());
    printf("C on %s: %g %g\n", device == FERRY_HOST ? "the host" : "a device", y[0], y[1]);
    return failed || y[0] != 5 || y[1] != 25;
}
