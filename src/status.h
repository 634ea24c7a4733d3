/* Failure messages. */
#ifndef FERRY_STATUS_H
#define FERRY_STATUS_H

#include <ferry.h>
#include <ferry/hints.h>

#include <inttypes.h>
#include <stdarg.h>

/* Sets this thread's message to "function: ..." and returns the status. */
ferry_status ferry_fail(const char *function, ferry_status status, const char *format, ...) FERRY_PRINTF(3, 4);
ferry_status ferry_fail_with(const char *function, ferry_status status, const char *format, va_list values)
    FERRY_PRINTF(3, 0);

/* Pieces of messages, by value so that they need no buffer: ferry_list_text(...).text. */
typedef struct ferry_text {
    char text[200];
} ferry_text;

ferry_text ferry_list_text(const int64_t *values, int count);
ferry_text ferry_place_text(int device);
/* The shortest decimal that reads back as x. */
ferry_text ferry_real_text(double x);

#endif
