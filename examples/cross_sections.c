/* The inner loop of Monte Carlo neutron transport: each particle draws an energy and a material, and sums five cross
 * sections over that material's nuclides, each of which has its own energy grid. The loop runs with a hand-written
 * bisection and with <ferry/lookup.h>, on the host and on the default device.
 * Usage: cross_sections [particles [nuclides [nuclides in a material]]]. By default the material is depleted fuel,
 * which holds every nuclide; a reactor core is about `cross_sections 1000000 355`. */
#include <ferry.h>
#include <ferry/lookup.h>

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { KNOTS = 11303, REACTIONS = 5, RESONANCES = 60, BATCH = 16, RUNS = 3 };

typedef struct nuclide {
    double energy[KNOTS];
    double sigma[KNOTS][REACTIONS];
} nuclide;

/* Both arrays are on the device. */
typedef struct library {
    const nuclide *nuclides;
    const ferry_lookup *lookups;
    int count, in_material, device;
} library;

#pragma omp declare target

static inline uint64_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return *state >> 32;
}

static inline double next_unit(uint64_t *state) { return (double)next_random(state) * 0x1p-32; }

/* In eV: as likely in one octave as in another, from 2^-16 up to 2^24. */
static inline double next_energy(uint64_t *state)
{
    const double octave = (double)(INT64_C(1) << next_random(state) % 40);
    return 0x1p-16 * octave * (1 + next_unit(state));
}

/* Equal checksums need this file compiled with -ffp-contract=off. Ferry's lookups do not. */
static inline void add_by_bisection(double *total, double density, const nuclide *n, double energy)
{
    int low = 0, high = KNOTS - 1;
    while (high - low > 1) {
        const int middle = (low + high) / 2;
        if (n->energy[middle] <= energy)
            low = middle;
        else
            high = middle;
    }
    const double run = n->energy[high] - n->energy[low], offset = energy - n->energy[low];
    for (int r = 0; r < REACTIONS; r++)
        total[r] += density * ((n->sigma[high][r] - n->sigma[low][r]) / run * offset + n->sigma[low][r]);
}

static inline void add_by_lookup(double *total, double density, const ferry_lookup *lookup, double energy)
{
    double sigma[REACTIONS];
    ferry_evaluate_columns(sigma, lookup, ferry_locate(lookup, energy), 0, REACTIONS);
    for (int r = 0; r < REACTIONS; r++)
        total[r] += density * sigma[r];
}

/* Returns the sum of the totals' bit patterns, which does not depend on the order of the particles. */
static inline uint64_t follow(int64_t particle, const nuclide *nuclides, const ferry_lookup *lookups, int count,
                              int in_material)
{
    uint64_t state = (uint64_t)particle * UINT64_C(0x9E3779B97F4A7C15), checksum = 0;
    const double energy = next_energy(&state);
    double total[REACTIONS] = {0};
    /* A material is a run of the nuclides. */
    const int first = (int)((uint32_t)next_random(&state) % (uint32_t)(count - in_material + 1));
    for (int i = 0; i < in_material; i++) {
        if (lookups && i % BATCH == 0)
            ferry_prefetch_tables(&lookups[first + i], NULL, in_material - i < BATCH ? in_material - i : BATCH, energy);
        if (lookups)
            add_by_lookup(total, i + 0.5, &lookups[first + i], energy);
        else
            add_by_bisection(total, i + 0.5, &nuclides[first + i], energy);
    }
    for (int r = 0; r < REACTIONS; r++)
        checksum += ferry_bits(total[r]);
    return checksum;
}

#pragma omp end declare target

/* Two regions, so that neither pays for the other's registers. */
static uint64_t transport(library from, int64_t particles, int uses_ferry)
{
    const nuclide *nuclides = from.nuclides;
    const ferry_lookup *lookups = from.lookups;
    const int count = from.count, in_material = from.in_material, device = from.device;
    uint64_t checksum = 0;
    if (uses_ferry) {
#pragma omp target teams distribute parallel for if (target : device != FERRY_HOST) device(device) \
    is_device_ptr(lookups) reduction(+ : checksum)
        for (int64_t particle = 0; particle < particles; particle++)
            checksum += follow(particle, NULL, lookups, count, in_material);
    } else {
#pragma omp target teams distribute parallel for if (target : device != FERRY_HOST) device(device) \
    is_device_ptr(nuclides) reduction(+ : checksum)
        for (int64_t particle = 0; particle < particles; particle++)
            checksum += follow(particle, nuclides, NULL, count, in_material);
    }
    return checksum;
}

static void check(ferry_status status)
{
    if (status != FERRY_OK) {
        (void)fprintf(stderr, "%s\n", ferry_last_error());
        exit(EXIT_FAILURE);
    }
}

static void *allocate(size_t bytes, int device)
{
    void *memory;
    check(ferry_alloc(&memory, bytes, device));
    return memory;
}

static void *copy_to(int device, const void *data, size_t bytes)
{
    void *copy = allocate(bytes, device);
    check(ferry_copy(ferry_on_device(ferry_out_u8(copy, (int64_t)bytes), device), ferry_in_u8(data, (int64_t)bytes)));
    return copy;
}

static int compare_doubles(const void *first, const void *second)
{
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

/* Half of the knots are log-spaced, and half crowd round resonances between 1 eV and 100 keV. */
static void invent(nuclide *n, uint64_t *state)
{
    const int smooth = KNOTS / 2;
    double resonances[RESONANCES];
    for (int i = 0; i < RESONANCES; i++)
        resonances[i] = pow(1e5, next_unit(state));
    for (int i = 0; i < KNOTS; i++)
        n->energy[i] =
            i <= smooth ? exp2(40.0 * i / smooth - 16) : resonances[i % RESONANCES] * (1 + 0.01 * next_unit(state));
    qsort(n->energy, KNOTS, sizeof(double), compare_doubles);
    for (int i = 0; i < KNOTS; i++)
        for (int r = 0; r < REACTIONS; r++)
            n->sigma[i][r] = (1 + next_unit(state)) / sqrt(n->energy[i]);
}

/* Returns whether the two checksums are equal. */
static int race(const nuclide *nuclides, int count, int in_material, int64_t particles, int device)
{
    ferry_table **tables = (ferry_table **)allocate((size_t)count * sizeof(ferry_table *), FERRY_HOST);
    ferry_lookup *lookups = allocate((size_t)count * sizeof *lookups, FERRY_HOST);
    for (int i = 0; i < count; i++) {
        const ferry_view sigma = ferry_in(nuclides[i].sigma, FERRY_F64, (int64_t)KNOTS * REACTIONS);
        check(ferry_table_create(&tables[i], ferry_in_f64(nuclides[i].energy, KNOTS),
                                 ferry_matrix(sigma, KNOTS, REACTIONS), NULL, device));
        check(ferry_table_lookup(&lookups[i], tables[i]));
    }
    const library there = {copy_to(device, nuclides, (size_t)count * sizeof *nuclides),
                           copy_to(device, lookups, (size_t)count * sizeof *lookups), count, in_material, device};

    uint64_t checksum[2];
    double seconds[2] = {INFINITY, INFINITY};
    for (int uses_ferry = 0; uses_ferry < 2; uses_ferry++) {
        for (int run = 0; run < RUNS; run++) {
            const double start = omp_get_wtime();
            checksum[uses_ferry] = transport(there, particles, uses_ferry);
            seconds[uses_ferry] = fmin(seconds[uses_ferry], omp_get_wtime() - start);
        }
        printf("%-6s  %-9s  %9.1f million lookups a second  checksum %016" PRIx64 "\n",
               device == FERRY_HOST ? "host" : "device", uses_ferry ? "Ferry" : "bisection",
               1e-6 * (double)particles * in_material / seconds[uses_ferry], checksum[uses_ferry]);
    }
    printf("        Ferry is %.2f times as fast\n", seconds[0] / seconds[1]);

    for (int i = 0; i < count; i++)
        ferry_table_destroy(tables[i]);
    ferry_free((void *)there.nuclides, device);
    ferry_free((void *)there.lookups, device);
    ferry_free(lookups, FERRY_HOST);
    ferry_free((void *)tables, FERRY_HOST);
    return checksum[0] == checksum[1];
}

int main(int argc, char **argv)
{
    const int64_t particles = argc > 1 ? strtoll(argv[1], NULL, 10) : 20000;
    const int count = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 20, device = ferry_default_device();
    const int in_material = argc > 3 ? (int)strtol(argv[3], NULL, 10) : count;
    if (particles < 1 || in_material < 1 || in_material > count) {
        (void)fprintf(stderr, "usage: %s [particles [nuclides [nuclides in a material]]]\n", argv[0]);
        return EXIT_FAILURE;
    }
    nuclide *nuclides = allocate((size_t)count * sizeof *nuclides, FERRY_HOST);
    uint64_t state = 1;
    for (int i = 0; i < count; i++)
        invent(&nuclides[i], &state);

    printf("%" PRId64 " particles, %d nuclides of %d knots and %d reactions\n", particles, count, KNOTS, REACTIONS);
    int agree = race(nuclides, count, in_material, particles, FERRY_HOST);
    if (device != FERRY_HOST)
        agree &= race(nuclides, count, in_material, particles, device);
    ferry_free(nuclides, FERRY_HOST);
    return agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
