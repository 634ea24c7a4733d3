/* A trial is one line of cases.txt in one place: its settings, its memory and its timings. */
#ifndef PERF_TRIAL_H
#define PERF_TRIAL_H

#include "position.h"
#include "random.h"

#include <ferry.h>
#include <ferry/access.h>

#include <stdio.h>

typedef struct trial {
    const char *name; /* the family, then settings such as knots=1000 */
    int device;
    ferry_dtype type; /* of the main array */
    int64_t size;     /* and its elements */
    int64_t bytes;    /* that must be read and written */
    double seconds;   /* to spend on each timing */
    double ferry_seconds;
    FILE *csv;
    char rivals[256];
} trial;

int64_t number_setting(const trial *t, const char *key, int64_t otherwise);
ferry_dtype type_setting(const trial *t, const char *key, ferry_dtype otherwise);
/* Whether the name holds that word, such as "sorted" or "grid=log". */
int has_setting(const trial *t, const char *word);
/* The text after "key=", or NULL. */
const char *find_setting(const trial *t, const char *key);

/* One layout on the host, and where the trial runs: the same memory if that is the host. It lasts until release_twins.
 */
typedef struct twin {
    ferry_view host, view;
} twin;

twin new_twin(const trial *t, ferry_dtype type, int64_t count);
/* The trial's elements as its settings lay them out: unaligned, padded=ROW or stride=STEP. */
twin laid_out_twin(const trial *t, ferry_dtype type, int is_output);
void release_twins(void);
void upload(twin a);
void download(twin a);

/* The same number in [0, 1) for the same arguments. */
static inline double uniform_at(int seed, int64_t i) { return random_unit(&(rng){(uint64_t)i * 64 + (uint64_t)seed}); }
/* Random finite values of a floating type, or random bits of an integer one, on both sides. */
void randomise(twin a, int seed);
/* f16 is read as its bit pattern. */
double real_at(const ferry_view *host, int64_t position);

/* Results are verified at these positions, the first and the last among them. */
enum { CHECKS = 2000 };
static inline int64_t check_position(int check, int64_t count)
{
    return check < 2 ? check * (count - 1) : (int64_t)(uniform_at(63, check) * (double)count);
}
/* These end the program if they fail. */
void verify(const trial *t, int is_right, int64_t position);
void must(ferry_status status);

typedef struct stopwatch {
    trial *trial;
    const char *who;
    double share; /* of the trial's work that one call does */
    int64_t batch, left;
    int laps;
    double started, lap_started, lap[101];
} stopwatch;

int next_lap(stopwatch *watch);
static inline int keep_timing(stopwatch *watch) { return --watch->left > 0 || next_lap(watch); }

/* Repeats the statement that follows, and records its median time after a warm-up. */
#define TIME_SHARE(t, who, share) for (stopwatch watch = {t, who, share, 0, 0, 0, 0, 0, {0}}; keep_timing(&watch);)
#define TIME(t, who) TIME_SHARE (t, who, 1)

typedef void family(trial *t);
family time_interp, time_table, time_searchsorted, time_spacing, time_ulps, time_scale, time_copy, time_transfer,
    time_ragged, time_scan;

#endif
