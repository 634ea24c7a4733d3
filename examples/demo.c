/* Tabulates the cross section for Compton scattering from 1 keV to 1 GeV, and looks it up for millions of photons, on
 * the GPU if there is one. Usage: demo [photons] */
#include <ferry.h>

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { KNOTS = 2000, RUNS = 5, MOST_CHECKED = 1000000 };

/* In MeV, for t from 0 to 1. */
static double energy_at(double t) { return 1e-3 * pow(1e6, t); }

/* The Klein-Nishina formula, in barns for each electron. */
static double cross_section(double energy)
{
    const double k = energy / 0.51099895, q = 1 + 2 * k, thomson = 0.66524587, l = log1p(2 * k);
    return 0.75 * thomson * ((1 + k) / (k * k) * (2 * (1 + k) / q - l / k) + l / (2 * k) - (1 + 3 * k) / (q * q));
}

static void check(ferry_status status)
{
    if (status != FERRY_OK) {
        (void)fprintf(stderr, "%s\n", ferry_last_error());
        exit(EXIT_FAILURE);
    }
}

static ferry_view new_vector(int64_t count, int device)
{
    void *memory;
    check(ferry_alloc(&memory, (size_t)count * sizeof(double), device));
    return ferry_on_device(ferry_out_f64(memory, count), device);
}

int main(int argc, char **argv)
{
    const int64_t photons = argc > 1 ? strtoll(argv[1], NULL, 10) : 1000000;
    const int device = ferry_default_device();
    if (photons < 1) {
        (void)fprintf(stderr, "usage: %s [photons]\n", argv[0]);
        return EXIT_FAILURE;
    }

    double knots[KNOTS], values[KNOTS];
    for (int i = 0; i < KNOTS; i++) {
        knots[i] = energy_at(i / (KNOTS - 1.0));
        values[i] = cross_section(knots[i]);
    }

    /* Steps of the golden ratio scatter the photons evenly over the decades. */
    const ferry_view host_x = new_vector(photons, FERRY_HOST), host_y = new_vector(photons, FERRY_HOST);
    double *energies = host_x.data, *found = host_y.data;
#pragma omp parallel for
    for (int64_t i = 0; i < photons; i++) {
        const double turns = 0.6180339887498949 * (double)i;
        energies[i] = energy_at(turns - floor(turns));
    }

    const ferry_view x = new_vector(photons, device), y = new_vector(photons, device);
    check(ferry_copy(x, host_x));
    double seconds = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        const double start = omp_get_wtime();
        check(ferry_interp(y, x, ferry_in_f64(knots, KNOTS), ferry_in_f64(values, KNOTS), NULL));
        seconds = fmin(seconds, omp_get_wtime() - start);
    }
    check(ferry_copy(host_y, y));

    double worst = 0;
    for (int64_t i = 0; i < photons; i += 1 + photons / MOST_CHECKED) {
        const double error = fabs(found[i] / cross_section(energies[i]) - 1);
        worst = error > worst || isnan(error) ? error : worst;
    }

    printf("Compton cross sections of %lld photons, from a log-spaced table of %d knots\n", (long long)photons, KNOTS);
    if (device == FERRY_HOST)
        printf("  ran on  the host, with %s (%s)\n", ferry_host_isa(), ferry_why_no_device());
    else
        printf("  ran on  device %d\n", device);
    printf("  rate    %.0f million lookups a second (%.3f ms, the best of %d calls)\n",
           1e-6 * (double)photons / seconds, 1e3 * seconds, RUNS);
    printf("  error   %.1e at most, relative to the formula\n", worst);

    ferry_free(x.data, device);
    ferry_free(y.data, device);
    ferry_free(energies, FERRY_HOST);
    ferry_free(found, FERRY_HOST);
    /* Straight lines miss a curve like 1 / energy by a quarter of the square of their relative length. */
    return worst < pow(knots[1] / knots[0] - 1, 2) / 4 ? EXIT_SUCCESS : EXIT_FAILURE;
}
