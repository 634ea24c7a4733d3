/* Between an operand as it is stored and a contiguous run of a loop's working type. */
#include "kernels/convert.h"
#include "skeleton.h"

FERRY_INLINE void widen_reals(double *restrict to, const char *restrict from, int64_t count, ferry_dtype type)
{
    for (int64_t i = 0; i < count; i++)
        to[i] = ferry_load_real(from + i * ferry_width(type), type);
}

static void widen(void *restrict to, ferry_dtype working, const void *restrict from, ferry_dtype stored, int64_t count)
{
    if (working == FERRY_I64)
        for (int64_t i = 0; i < count; i++)
            ((int64_t *)to)[i] = ((const int32_t *)from)[i];
    else if (stored == FERRY_F32)
        widen_reals(to, from, count, FERRY_F32);
    else if (stored == FERRY_F16)
        widen_reals(to, from, count, FERRY_F16);
    else
        widen_reals(to, from, count, stored);
}

static void narrow(void *restrict to, ferry_dtype stored, const void *restrict from, int64_t count)
{
    if (stored == FERRY_I32)
        for (int64_t i = 0; i < count; i++)
            ((int32_t *)to)[i] = (int32_t)((const int64_t *)from)[i];
    else if (stored == FERRY_F32)
        for (int64_t i = 0; i < count; i++)
            ((float *)to)[i] = (float)((const double *)from)[i];
    else
        for (int64_t i = 0; i < count; i++)
            ((uint16_t *)to)[i] = (uint16_t)ferry_narrow_real(((const double *)from)[i], FERRY_F16);
}

static ferry_patch as_run(const void *data, const ferry_tile *tile, int64_t width)
{
    return (ferry_patch){(char *)data, width, tile->columns * width};
}

const void *ferry_gather(ferry_host_buffer *buffer, ferry_dtype working, ferry_patch from, ferry_dtype stored,
                         const ferry_tile *tile)
{
    const int64_t width = ferry_width(stored);
    const int is_run = ferry_is_one_run(from, tile, width);
    if (working == stored && is_run)
        return from.data;
    ferry_host_buffer narrow_run;
    if (!is_run)
        ferry_move(as_run(working == stored ? buffer : &narrow_run, tile, width), from, tile->columns, tile->rows,
                   width);
    if (working != stored)
        widen(buffer, working, is_run ? (void *)from.data : &narrow_run, stored, tile->columns * tile->rows);
    return buffer;
}

void ferry_scatter(ferry_patch to, ferry_dtype stored, const void *run, ferry_dtype working, const ferry_tile *tile,
                   int streams)
{
    const int64_t width = ferry_width(stored), row_bytes = tile->columns * width;
    ferry_host_buffer narrow_run;
    if (working != stored) {
        const int is_direct = !streams && ferry_is_one_run(to, tile, width);
        narrow(is_direct ? (void *)to.data : &narrow_run, stored, run, tile->columns * tile->rows);
        if (is_direct)
            return;
        run = &narrow_run;
    }
    if (!streams)
        ferry_move(to, as_run(run, tile, width), tile->columns, tile->rows, width);
    for (int64_t row = 0; streams && row < tile->rows; row++)
        ferry_stream(to.data + row * to.row_step, (const char *)run + row * row_bytes, row_bytes);
}
