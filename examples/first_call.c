/* A first call: two points on a table of three. */
#include <ferry.h>

#include <stdio.h>

int main(void)
{
    const double xp[] = {0, 1, 2}, fp[] = {0, 10, 40}, x[] = {0.5, 1.5};
    double y[2];
    if (ferry_interp(ferry_out_f64(y, 2), ferry_in_f64(x, 2), ferry_in_f64(xp, 3), ferry_in_f64(fp, 3), NULL) !=
        FERRY_OK) {
        (void)fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }
    printf("%g %g\n", y[0], y[1]);
    return y[0] == 5 && y[1] == 25 ? 0 : 1;
}
