#include "verdict.h"

#include "../support/oracle.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

typedef struct failure {
    ferry_status status;
    const char *subject;
    char cause[200];
} failure;

static failure expected[8];
static int expected_count;

static int lateness(ferry_status status) { return status == FERRY_TRUNCATED ? 2 : status == FERRY_BAD_DATA; }

void expect(ferry_status status, const char *subject, const char *cause, ...)
{
    if (expected_count > 0 && lateness(status) > lateness(expected[0].status))
        return;
    require(expected_count < COUNT_OF(expected), "too many flaws in one call");
    failure *f = &expected[expected_count++];
    f->status = status;
    f->subject = subject;
    va_list values;
    va_start(values, cause);
    vsnprintf(f->cause, sizeof f->cause, cause, values);
    va_end(values);
}

void expect_bad_element(const char *name, const ferry_view *view, int64_t position)
{
    char index[FERRY_MAX_RANK * 22] = "";
    int64_t span = ferry_size(*view);
    for (int axis = 0, used = 0; axis < view->rank; axis++) {
        span /= view->shape[axis];
        used += sprintf(index + used, "%s%" PRId64, axis ? ", " : "", position / span % view->shape[axis]);
    }
    expect(FERRY_BAD_DATA, name, "%s[%s] = ", name, index);
}

void expect_integers_within(const char *name, const ferry_view *view, int64_t low, int64_t high)
{
    for (int64_t i = 0, count = ferry_size(*view); i < count; i++)
        if (get_integer(view, i) < low || get_integer(view, i) > high) {
            expect_bad_element(name, view, i);
            return;
        }
}

int wants_flaw(void) { return one_in(24) && expected_count == 0; }

int plants(const char *subject, const char *cause)
{
    if (!wants_flaw())
        return 0;
    expect(FERRY_BAD_ARGUMENT, subject, "%s", cause);
    return 1;
}

static int has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !isalpha((unsigned char)at[-1])) && !isalpha((unsigned char)at[strlen(word)]))
            return 1;
    return 0;
}

static int is_reported(const failure *f, const char *function, ferry_status status)
{
    const char *message = ferry_last_error();
    const size_t length = strlen(function);
    return status == f->status && strncmp(message, function, length) == 0 && message[length] == ':' &&
           strstr(message + length, f->cause) && (!f->subject || has_word(message + length, f->subject));
}

int judge(const char *function, ferry_status status)
{
    int is_right = expected_count == 0 && status == FERRY_OK;
    require(is_right || expected_count > 0, "%s refused a sound call with %d: %s", function, status,
            ferry_last_error());
    for (int i = 0; i < expected_count; i++)
        is_right |= is_reported(&expected[i], function, status);
    require(is_right, "%s should give %d and say \"%s\" of %s, but gave %d: %s", function, expected[0].status,
            expected[0].cause, expected[0].subject ? expected[0].subject : "anything", status,
            status == FERRY_OK ? "" : ferry_last_error());
    expected_count = 0;
    return status == FERRY_OK || status == FERRY_TRUNCATED;
}
