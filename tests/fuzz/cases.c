#include "cases.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail_test(const char *file, int line, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s:%d: in place %d: ", file, line, home());
    vfprintf(stderr, format, values);
    fputc('\n', stderr);
    va_end(values);
    print_operands();
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    static void (*const cases[])(void) = {
        fuzz_copy,        fuzz_copy,          fuzz_fill,         fuzz_spacing,         fuzz_distances,
        fuzz_fft_scale,   fuzz_fft_normalize, fuzz_interp,       fuzz_interp,          fuzz_interp,
        fuzz_table,       fuzz_table,         fuzz_searchsorted, fuzz_ragged_to_dense, fuzz_dense_to_ragged,
        fuzz_longest_row, fuzz_views,         fuzz_buffer,       fuzz_settings,        fuzz_lengths_to_splits};
    start_choosing(bytes, count);
    require_ok(ferry_set_placement(&(ferry_placement){.max_threads = (int)choose(4)}));
    CHOOSE_FROM(cases)();
    free_operands();
    return 0;
}
