#include "status.h"

#include <stdio.h>
#include <stdlib.h>

static __thread char message[512];

const char *ferry_last_error(void) { return message; }

ferry_status ferry_fail_with(const char *function, ferry_status status, const char *format, va_list values)
{
    const int used = snprintf(message, sizeof message, "%s: ", function);
    vsnprintf(message + used, sizeof message - (size_t)used, format, values);
    return status;
}

ferry_status ferry_fail(const char *function, ferry_status status, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    ferry_fail_with(function, status, format, values);
    va_end(values);
    return status;
}

ferry_text ferry_list_text(const int64_t *values, int count)
{
    ferry_text list = {"["};
    size_t used = 1;
    for (int i = 0; i < count; i++)
        used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%" PRId64, i ? ", " : "", values[i]);
    list.text[used] = ']';
    return list;
}

ferry_text ferry_place_text(int device)
{
    ferry_text place = {"the host"};
    if (device != FERRY_HOST)
        snprintf(place.text, sizeof place.text, "device %d", device);
    return place;
}

ferry_text ferry_real_text(double x)
{
    ferry_text number;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, x);
        if (strtod(number.text, NULL) == x)
            break;
    }
    return number;
}
