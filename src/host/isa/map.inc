/* An element-wise loop on the host. loops/map_begin.inc lists the parameters. */
#include "loops/map_begin.inc"

FERRY_INLINE void MAP_OWN(inspect)(const MAP_JOB *job, int64_t count, const MAP_IN *a)
{
    (void)job, (void)count, (void)a;
#ifdef MAP_REFUSES
    uint64_t refused = 0;
    for (int64_t i = 0; i < count; i++)
        refused |= MAP_REFUSES(a[i]);
    if (FERRY_RARELY(refused))
        ferry_raise(job->report, 0);
#endif
}

FERRY_INLINE void MAP_OWN(apply)(const MAP_JOB *job, int64_t count, MAP_OUT *out, const MAP_IN *a, const MAP_SECOND *b)
{
    (void)b;
    MAP_OWN(inspect)(job, count, a);
#if MAP_NANOSECONDS == 0
#pragma omp simd
#endif
    for (int64_t i = 0; i < count; i++)
        out[i] = MAP_APPLY(job, a[i], b[i]);
}

static void MAP_OWN(run)(const void *parameters, int64_t count, void *out, const void *a, const void *b)
{
    const MAP_JOB job = MAP_JOB_AT(parameters);
    MAP_OWN(apply)(&job, count, out, a, MAP_INPUTS == 2 ? b : a);
}

#if MAP_NANOSECONDS == 0 && !defined(MAP_FINDS) && !defined(MAP_WIDENS)
static void MAP_OWN(stream)(const void *parameters, int64_t count, void *out, const void *first, const void *second)
{
    enum { PER_LINE = FERRY_LINE / sizeof(MAP_OUT) };
    const MAP_JOB job = MAP_JOB_AT(parameters);
    const MAP_IN *a = first;
    const MAP_SECOND *b = MAP_INPUTS == 2 ? second : first;
    /* Each line is stored after the next is loaded: a load waits for an earlier store at its place in another page. */
    FERRY_ALIGNED(FERRY_LINE) MAP_OUT line[PER_LINE], next[PER_LINE];
    MAP_OWN(apply)(&job, PER_LINE, line, a, b);
    for (int64_t at = PER_LINE;; at += PER_LINE) {
        ferry_read_ahead(a + at, FERRY_AHEAD_BYTES, PER_LINE * sizeof *a);
        ferry_read_ahead(b + at, FERRY_AHEAD_BYTES, MAP_INPUTS == 2 ? PER_LINE * sizeof *b : 0);
        if (at == count)
            break;
        MAP_OWN(apply)(&job, PER_LINE, next, a + at, b + at);
        ferry_stream_line((MAP_OUT *)out + at - PER_LINE, line);
        memcpy(line, next, sizeof line);
    }
    ferry_stream_line((MAP_OUT *)out + count - PER_LINE, line);
}

/* A change of width gains nothing from a vector here, and 16 bytes are one already. */
/* NOLINTNEXTLINE(misc-redundant-expression): for some loops the two types are one */
enum { MAP_OWN(FEW) = sizeof(MAP_IN) == sizeof(MAP_OUT) && sizeof(MAP_IN) < 16 ? 4 : 1 };

/* Moves a few elements of a row one by one, and computes them as one vector. A strided loop that is left to Clang
 * either stays scalar or gets gathers and scatters, which are slower still. */
FERRY_INLINE void MAP_OWN(step_by)(const MAP_JOB *job, int count, const ferry_patch *at, int64_t column, int64_t row)
{
    MAP_OUT out[MAP_OWN(FEW)];
    MAP_IN a[MAP_OWN(FEW)];
    MAP_SECOND b[MAP_OWN(FEW)];
    FERRY_UNROLL
    for (int i = 0; i < count; i++) {
        a[i] = *(const MAP_IN *)ferry_from_corner(at[1], column + i, row).data;
        b[i] = *(const MAP_SECOND *)ferry_from_corner(at[2], column + i, row).data;
    }
    MAP_OWN(inspect)(job, count, a);
    (void)b;
    FERRY_AS_ONE_VECTOR(MAP_OWN(FEW))
    for (int i = 0; i < count; i++)
        out[i] = MAP_APPLY(job, a[i], b[i]);
    FERRY_UNROLL
    for (int i = 0; i < count; i++)
        *(MAP_OUT *)ferry_from_corner(at[0], column + i, row).data = out[i];
}

static void MAP_OWN(step)(const void *parameters, int64_t columns, int64_t rows, const ferry_patch *patches)
{
    const MAP_JOB job = MAP_JOB_AT(parameters);
    const ferry_patch at[] = {patches[0], patches[1], patches[MAP_INPUTS]};
    for (int64_t row = 0; row < rows; row++) {
        int64_t column = 0;
        FERRY_NO_VECTORS
        for (; column + MAP_OWN(FEW) <= columns; column += MAP_OWN(FEW))
            MAP_OWN(step_by)(&job, MAP_OWN(FEW), at, column, row);
        FERRY_NO_VECTORS
        FERRY_NO_UNROLL
        for (; column < columns; column++)
            MAP_OWN(step_by)(&job, 1, at, column, row);
    }
}
#endif

void FERRY_ON_TARGET(MAP_NAME)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    static const ferry_host_loop loop = {
        .run = MAP_OWN(run),
        .inputs = MAP_INPUTS,
#ifdef MAP_WIDENS
        .widens = 1,
        .working = {MAP_WIDE_TYPE(MAP_OUT), MAP_WIDE_TYPE(MAP_IN), MAP_WIDE_TYPE(MAP_SECOND)},
#endif
#ifdef MAP_FINDS
        .finds = 1,
#elif MAP_NANOSECONDS == 0 && !defined(MAP_WIDENS)
        .stream = MAP_OWN(stream),
        /* Floats of 16 bits take many operations. */
        .step = sizeof(MAP_IN) > 2 && sizeof(MAP_OUT) >= 4 ? MAP_OWN(step) : NULL,
#endif
        .nanoseconds = MAP_NANOSECONDS,
    };
    ferry_host_map(&loop, channel, plan, job);
}

#include "loops/map_end.inc"
