#include "trial.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *after_word(const trial *t, const char *word, const char *followers)
{
    for (const char *at = t->name; (at = strchr(at, ' '));)
        if (strncmp(++at, word, strlen(word)) == 0 && strchr(followers, at[strlen(word)]))
            return at + strlen(word);
    return NULL;
}

int has_setting(const trial *t, const char *word) { return after_word(t, word, " ") != NULL; }

const char *find_setting(const trial *t, const char *key)
{
    const char *equals = after_word(t, key, "=");
    return equals && *equals ? equals + 1 : NULL;
}

int64_t number_setting(const trial *t, const char *key, int64_t otherwise)
{
    const char *text = find_setting(t, key);
    return text ? strtoll(text, NULL, 10) : otherwise;
}

ferry_dtype type_setting(const trial *t, const char *key, ferry_dtype otherwise)
{
    static const char *const names[] = {"f16", "bf16", "f32", "f64", "c64", "c128", "i8",
                                        "i16", "i32",  "i64", "u8",  "u16", "u32",  "u64"};
    const char *text = find_setting(t, key);
    for (int type = 0; text && type <= FERRY_U64; type++)
        if (strncmp(text, names[type], strlen(names[type])) == 0)
            return (ferry_dtype)type;
    return otherwise;
}

void must(ferry_status status)
{
    if (status != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        exit(EXIT_FAILURE);
    }
}

void verify(const trial *t, int is_right, int64_t position)
{
    if (!is_right) {
        fprintf(stderr, "%s: wrong result at position %lld\n", t->name, (long long)position);
        exit(EXIT_FAILURE);
    }
}

static ferry_view blocks[32];
static int block_count;

static ferry_view new_block(int device, ferry_dtype type, int64_t count)
{
    void *memory;
    must(ferry_alloc(&memory, (size_t)count * ferry_dtype_size(type), device));
    return blocks[block_count++] = ferry_on_device(ferry_out(memory, type, count), device);
}

void release_twins(void)
{
    for (; block_count > 0; block_count--)
        ferry_free(blocks[block_count - 1].data, blocks[block_count - 1].device);
}

twin new_twin(const trial *t, ferry_dtype type, int64_t count)
{
    const ferry_view host = new_block(FERRY_HOST, type, count);
    return (twin){host, t->device == FERRY_HOST ? host : new_block(t->device, type, count)};
}

twin laid_out_twin(const trial *t, ferry_dtype type, int is_output)
{
    const int64_t row = number_setting(t, "padded", t->size), step = number_setting(t, "stride", 1);
    const int64_t shape[] = {t->size / row, row}, stride[] = {row * step + 1 + is_output, step};
    const int64_t offset = has_setting(t, "unaligned") ? 1 + 2 * is_output * (ferry_dtype_size(type) < 8) : 0;
    const int rank = row == t->size ? 1 : 2;
    const twin base = new_twin(t, type, offset + shape[0] * stride[0]);
    return (twin){ferry_strided(base.host, offset, rank, shape + 2 - rank, stride + 2 - rank),
                  ferry_strided(base.view, offset, rank, shape + 2 - rank, stride + 2 - rank)};
}

void upload(twin a) { must(ferry_copy(a.view, a.host)); }
void download(twin a) { must(ferry_copy(a.host, a.view)); }

double real_at(const ferry_view *host, int64_t position)
{
    const void *at = element(host, position);
    return host->type == FERRY_F64   ? *(const double *)at
           : host->type == FERRY_F32 ? *(const float *)at
           : host->type == FERRY_I64 ? (double)*(const int64_t *)at
           : host->type == FERRY_I32 ? *(const int32_t *)at
                                     : *(const uint16_t *)at;
}

/* Fills the gaps too, a word at a time. Floats get exponents near 0, and i64 values that fit in i32. */
void randomise(twin a, int seed)
{
    static const uint64_t kept[] = {
        [FERRY_F16] = 0x8FFF8FFF8FFF8FFF, [FERRY_BF16] = 0x81FF81FF81FF81FF, [FERRY_F32] = 0x81FFFFFF81FFFFFF,
        [FERRY_F64] = 0x803FFFFFFFFFFFFF, [FERRY_C64] = 0x81FFFFFF81FFFFFF,  [FERRY_C128] = 0x803FFFFFFFFFFFFF};
    const ferry_dtype type = a.host.type;
    const uint64_t mask = type <= FERRY_C128 ? kept[type] : type == FERRY_I64 ? INT32_MAX : UINT64_MAX;
    const uint64_t exponents = type <= FERRY_C128 ? ~mask & ~mask >> 1 : 0; /* 011...1 above the random bits */
    char *first = a.host.data;
    const int64_t bytes = (char *)element(&a.host, ferry_size(a.host) - 1) + ferry_dtype_size(type) - first;
#pragma omp parallel for
    for (int64_t at = 0; at < bytes; at += 8) {
        const uint64_t word = (random_bits(&(rng){(uint64_t)at * 8 + (uint64_t)seed}) & mask) | exponents;
        if (at + 8 <= bytes)
            memcpy(first + at, &word, 8);
        else
            memcpy(first + at, &word, (size_t)(bytes - at));
    }
    upload(a);
}

/* Finer than omp_get_wtime. */
static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void record(stopwatch *watch)
{
    trial *t = watch->trial;
    qsort(watch->lap, (size_t)watch->laps, sizeof *watch->lap, by_value);
    const double seconds = watch->lap[watch->laps / 2] / watch->share;
    const size_t used = strlen(t->rivals);
    if (strcmp(watch->who, "ferry") == 0)
        t->ferry_seconds = seconds;
    else if (strcmp(watch->who, "ceiling") == 0)
        snprintf(t->rivals + used, sizeof t->rivals - used, "  %.0f%% of ceiling", 100 * seconds / t->ferry_seconds);
    else
        snprintf(t->rivals + used, sizeof t->rivals - used, "  %.2fx %s", seconds / t->ferry_seconds, watch->who);
    if (t->csv)
        fprintf(t->csv, "%s,%d,%d,%lld,%lld,%s,%.4f,%.2f\n", t->name, t->device,
                t->device == FERRY_HOST ? omp_get_max_threads() : 0, (long long)t->size, (long long)t->bytes,
                watch->who, seconds * 1e6, (double)t->bytes / seconds / 1e9);
}

/* The first lap warms up. Laps too short for the clock are repeated with a larger batch. */
int next_lap(stopwatch *watch)
{
    const double now = seconds_now(), lap = now - watch->lap_started, budget = watch->trial->seconds;
    const int most_laps = sizeof watch->lap / sizeof *watch->lap;
    if (watch->batch == 0)
        watch->batch = 1;
    else if (watch->started == 0)
        watch->started = now;
    else if (lap < 20e-6 && watch->laps == 0 && budget > 0)
        watch->batch *= 2;
    else
        watch->lap[watch->laps++] = lap / (double)watch->batch;
    if (watch->laps == most_laps || (watch->laps >= (budget > 0 ? 3 : 1) && now - watch->started >= budget)) {
        record(watch);
        return 0;
    }
    watch->left = watch->batch;
    watch->lap_started = seconds_now();
    return 1;
}
