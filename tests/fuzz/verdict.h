/* A case says what is wrong with its next call. The call must fail for one of those reasons, and for no other. */
#ifndef FUZZ_VERDICT_H
#define FUZZ_VERDICT_H

#include "choices.h"

/* The message must hold the cause, and the subject as a word unless that is NULL. Bad arguments come first: they make
 * later word of bad data void, as that does word of truncation. */
void expect(ferry_status status, const char *subject, const char *cause, ...) __attribute__((format(printf, 3, 4)));
/* FERRY_BAD_DATA, with the index of that row-major position in the message. */
void expect_bad_element(const char *name, const ferry_view *view, int64_t position);
/* The same for the first integer outside a range, if there is any. */
void expect_integers_within(const char *name, const ferry_view *view, int64_t low, int64_t high);

/* True now and then, but never if the call has a flaw already. The caller must then plant one. */
int wants_flaw(void);
/* That, with the expectation of FERRY_BAD_ARGUMENT. */
int plants(const char *subject, const char *cause);

/* Fails the test unless the status and the message are as expected. Returns whether the output is complete. */
int judge(const char *function, ferry_status status);

#endif
