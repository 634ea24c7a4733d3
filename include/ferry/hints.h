/* Every compiler hint that Ferry uses, each with a plain C fallback. Not part of the interface. */
#ifndef FERRY_HINTS_H
#define FERRY_HINTS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __GNUC__
#define FERRY_INLINE static inline __attribute__((always_inline))
#define FERRY_APART static __attribute__((noinline, unused)) /* a rare path, which would slow its callers */
#define FERRY_ALIGNED(bytes) __attribute__((aligned(bytes)))
#define FERRY_ASSUME_ALIGNED(pointer, bytes) __builtin_assume_aligned(pointer, bytes)
#define FERRY_RARELY(condition) __builtin_expect(!!(condition), 0)
#define FERRY_PREFETCH(address) __builtin_prefetch(address)
#define FERRY_PREFETCH_FAR(address) __builtin_prefetch(address, 0, 2) /* not into the first cache */
#define FERRY_PREFETCH_TO_WRITE(address) __builtin_prefetch(address, 1)
#define FERRY_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define FERRY_COPY_BYTES __builtin_memcpy /* device code has no C library */
#else
#define FERRY_INLINE static inline
#define FERRY_APART static inline
#define FERRY_ALIGNED(bytes)
#define FERRY_ASSUME_ALIGNED(pointer, bytes) (pointer)
#define FERRY_RARELY(condition) (condition)
#define FERRY_PREFETCH(address) ((void)(address))
#define FERRY_PREFETCH_FAR(address) ((void)(address))
#define FERRY_PREFETCH_TO_WRITE(address) ((void)(address))
#define FERRY_PRINTF(format_at, first_at)
#define FERRY_COPY_BYTES memcpy
#endif

#if defined(__NVPTX__) || defined(__AMDGCN__) || defined(__SPIR__)
#define FERRY_PREFETCH_PAYS 0 /* a GPU hides latency with its threads */
typedef int32_t ferry_short;
typedef int32_t ferry_long;
#else
#define FERRY_PREFETCH_PAYS 1
typedef int16_t ferry_short; /* the fastest integer for 16 bits: a vector holds twice as many */
typedef int64_t ferry_long;  /* the widest that takes one instruction */
#endif

#ifdef __clang__
#define FERRY_UNPREDICTABLE(condition) __builtin_unpredictable(condition)
#define FERRY_UNROLL _Pragma("unroll")
#define FERRY_NO_UNROLL _Pragma("nounroll")
#define FERRY_NO_VECTORS _Pragma("clang loop vectorize(disable)")
/* For a loop of so many steps, which would otherwise be unrolled first and then vectorised only in parts. */
#define FERRY_AS_ONE_VECTOR(steps) \
    FERRY_PRAGMA(clang loop vectorize(assume_safety) vectorize_width(steps) unroll(disable))
#define FERRY_PRAGMA(words) _Pragma(#words)
#else
#define FERRY_UNPREDICTABLE(condition) (condition)
#if defined(__GNUC__) && __GNUC__ >= 8
#define FERRY_UNROLL _Pragma("GCC unroll 16")
#else
#define FERRY_UNROLL
#endif
#define FERRY_NO_UNROLL
#define FERRY_NO_VECTORS
#define FERRY_AS_ONE_VECTOR(steps)
#endif

#ifdef FERRY_LIBRARY

/* Of a word that is not 0. */
FERRY_INLINE int ferry_lowest_bit(unsigned word)
{
#ifdef __GNUC__
    return __builtin_ctz(word);
#else
    int bit = 0;
    while (!(word >> bit & 1))
        bit++;
    return bit;
#endif
}

/* Of a number that is not negative. */
FERRY_INLINE int ferry_bit_length(int64_t n)
{
#ifdef __GNUC__
    return 63 - __builtin_clzll((unsigned long long)n << 1 | 1);
#else
    int bits = 0;
    while (n >> bits)
        bits++;
    return bits;
#endif
}

/* Moves in one access. */
#ifdef __GNUC__
typedef uint32_t ferry_16_bytes __attribute__((vector_size(16)));
#else
typedef struct {
    uint64_t low, high;
} ferry_16_bytes;
#endif

/* Copies 4, 8 or 16 bytes, which are aligned to their number, in one access. */
FERRY_INLINE void ferry_move_packet(void *to, const void *from, size_t bytes)
{
    if (bytes == 16)
        *(ferry_16_bytes *)to = *(const ferry_16_bytes *)from;
    else if (bytes == 8)
        *(uint64_t *)to = *(const uint64_t *)from;
    else
        *(uint32_t *)to = *(const uint32_t *)from;
}

#endif

#if defined(FERRY_LIBRARY) && !defined(FERRY_OFFLOAD_TEXT) /* the library's CPU code alone */

/* Takes turns between the elements, `width` bytes wide, of two rows: their first halves make *low, and the rest *high.
 */
FERRY_INLINE void ferry_zip(ferry_16_bytes *low, ferry_16_bytes *high, ferry_16_bytes a, ferry_16_bytes b, int width)
{
#if defined(__clang__) || __GNUC__ >= 12
    typedef uint8_t bytes __attribute__((vector_size(16)));
#define FERRY_PICK(at, w) ((at) / (w) / 2 * (w) + (at) / (w) % 2 * 16 + (at) % (w))
#define FERRY_PICK_4(at, w) FERRY_PICK(at, w), FERRY_PICK((at) + 1, w), FERRY_PICK((at) + 2, w), FERRY_PICK((at) + 3, w)
#define FERRY_ZIP(at, w)                                                                                         \
    (ferry_16_bytes) __builtin_shufflevector((bytes)a, (bytes)b, FERRY_PICK_4(at, w), FERRY_PICK_4((at) + 4, w), \
                                             FERRY_PICK_4((at) + 8, w), FERRY_PICK_4((at) + 12, w))
    *low = width == 1 ? FERRY_ZIP(0, 1) : width == 2 ? FERRY_ZIP(0, 2) : width == 4 ? FERRY_ZIP(0, 4) : FERRY_ZIP(0, 8);
    *high = width == 1   ? FERRY_ZIP(16, 1)
            : width == 2 ? FERRY_ZIP(16, 2)
            : width == 4 ? FERRY_ZIP(16, 4)
                         : FERRY_ZIP(16, 8);
#else
    for (int at = 0; at < 32; at += width)
        memcpy((char *)(at < 16 ? low : high) + at % 16, (char *)(at / width % 2 ? &b : &a) + at / width / 2 * width,
               (size_t)width);
#endif
}

/* Sets fields[j][i] to records[at[i] + j], for 16 records of 4 words. Loading whole records and turning them in
 * registers is faster than gathering each field. */
FERRY_INLINE void ferry_gather_records(double fields[4][16], const double *records, const uint32_t *at)
{
#if defined(__clang__) && defined(__AVX__)
    typedef double four __attribute__((vector_size(32), aligned(8)));
    typedef double eight __attribute__((vector_size(64), aligned(8)));
#define FERRY_BOTH(i, j) \
    __builtin_shufflevector(*(const four *)(records + at[i]), *(const four *)(records + at[j]), 0, 1, 2, 3, 4, 5, 6, 7)
#define FERRY_ONES(a, b, j) \
    __builtin_shufflevector(a, b, j, (j) + 8, (j) + 2, (j) + 10, (j) + 4, (j) + 12, (j) + 6, (j) + 14)
#define FERRY_TWOS(a, b, j) \
    __builtin_shufflevector(a, b, j, (j) + 1, (j) + 4, (j) + 5, (j) + 8, (j) + 9, (j) + 12, (j) + 13)
    FERRY_UNROLL
    for (int i = 0; i < 16; i += 8) {
        const eight a = FERRY_BOTH(i, i + 2), b = FERRY_BOTH(i + 1, i + 3);
        const eight c = FERRY_BOTH(i + 4, i + 6), d = FERRY_BOTH(i + 5, i + 7);
        *(eight *)&fields[0][i] = FERRY_TWOS(FERRY_ONES(a, b, 0), FERRY_ONES(c, d, 0), 0);
        *(eight *)&fields[1][i] = FERRY_TWOS(FERRY_ONES(a, b, 1), FERRY_ONES(c, d, 1), 0);
        *(eight *)&fields[2][i] = FERRY_TWOS(FERRY_ONES(a, b, 0), FERRY_ONES(c, d, 0), 2);
        *(eight *)&fields[3][i] = FERRY_TWOS(FERRY_ONES(a, b, 1), FERRY_ONES(c, d, 1), 2);
    }
#else
    for (int i = 0; i < 16; i++)
        for (int j = 0; j < 4; j++)
            memcpy(&fields[j][i], records + at[i] + j, sizeof *records);
#endif
}

/* Stores 64 aligned bytes past the cache. Other threads see them after ferry_stream_fence. */
#if defined(__clang__) && defined(__x86_64__)
#define FERRY_CAN_STREAM 1
FERRY_INLINE void ferry_stream_line(void *to, const void *from)
{
    int64_t __attribute__((vector_size(64))) bytes;
    memcpy(&bytes, from, sizeof bytes);
    __builtin_nontemporal_store(bytes, (__typeof__(bytes) *)to);
}
FERRY_INLINE void ferry_stream_fence(void) { __builtin_ia32_sfence(); }
#else
#define FERRY_CAN_STREAM 0
FERRY_INLINE void ferry_stream_line(void *to, const void *from) { memcpy(to, from, 64); }
FERRY_INLINE void ferry_stream_fence(void) {}
#endif

/* Sets this thread's default floating-point mode and returns the caller's, exception flags included. */
#if defined(__GNUC__) && defined(__x86_64__)
typedef unsigned ferry_fp_mode;
FERRY_INLINE ferry_fp_mode ferry_fp_enter(void)
{
    const unsigned standard = 0x1F80, flags = 0x3F, callers = __builtin_ia32_stmxcsr();
    if ((callers & ~flags) != standard)
        __builtin_ia32_ldmxcsr(standard);
    return callers;
}
FERRY_INLINE void ferry_fp_leave(ferry_fp_mode callers)
{
    if (__builtin_ia32_stmxcsr() != callers)
        __builtin_ia32_ldmxcsr(callers);
}
#else
#include <fenv.h>
typedef fenv_t ferry_fp_mode;
FERRY_INLINE ferry_fp_mode ferry_fp_enter(void)
{
    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    return callers;
}
FERRY_INLINE void ferry_fp_leave(ferry_fp_mode callers) { fesetenv(&callers); }
#endif

#endif
#endif
