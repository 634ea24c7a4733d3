/* A case is one call or a few, with all that they need. */
#ifndef FUZZ_CASES_H
#define FUZZ_CASES_H

#include "operands.h"

/* Aborts if the library breaks its contract. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

void fuzz_copy(void);
void fuzz_fill(void);
void fuzz_spacing(void);
void fuzz_distances(void);
void fuzz_fft_scale(void);
void fuzz_fft_normalize(void);
void fuzz_interp(void);
void fuzz_table(void);
void fuzz_searchsorted(void);
void fuzz_ragged_to_dense(void);
void fuzz_dense_to_ragged(void);
void fuzz_lengths_to_splits(void);
void fuzz_longest_row(void);
void fuzz_views(void);
void fuzz_buffer(void);
void fuzz_settings(void);

/* A source for ferry_copy to that type: sometimes another type, and rarely with a value that does not fit. */
operand *convertible_input(const char *name, ferry_view form, unsigned rules);
/* After stage(). */
void expect_to_fit(const operand *in, ferry_dtype type);

#endif
