#include "choices.h"

#include "../support/problem.h"

#include <limits.h>

static const uint8_t *unread, *end;
static int home_place;
static int64_t most_elements;

void start_choosing(const uint8_t *bytes, size_t count)
{
    unread = bytes;
    end = bytes + count;
    home_place = choose_place();
    /* A device builds an index only for the largest. */
    most_elements = !one_in(4) ? 100 : !one_in(12) ? 4000 : !one_in(32) ? 100000 : 1200000;
}

int64_t choose(int64_t n)
{
    uint64_t number = 0;
    for (int64_t rest = n - 1; rest > 0 && unread < end; rest >>= 8)
        number = number << 8 | *unread++;
    return (int64_t)(number % (uint64_t)n);
}

int one_in(int64_t n) { return choose(n) == n - 1; }

rng *choose_noise(void)
{
    static rng noise;
    noise.state = (uint64_t)choose(1 << 24);
    return &noise;
}

int home(void) { return home_place; }
int choose_place(void) { return one_in(2) && device_count() > 0 ? (int)choose(device_count()) : FERRY_HOST; }

int choose_missing_device(void)
{
    const int devices[] = {device_count(), FERRY_HOST - 1, INT_MAX, INT_MIN};
    return CHOOSE_FROM(devices);
}

ferry_dtype choose_type(unsigned types)
{
    for (int64_t skipped = choose(__builtin_popcount(types)); skipped > 0; skipped--)
        types &= types - 1;
    return (ferry_dtype)__builtin_ctz(types);
}

int choose_unknown(int last)
{
    const int values[] = {last + 1, -1, 32, 256, INT_MAX, INT_MIN};
    return CHOOSE_FROM(values);
}

int64_t choose_extreme(void)
{
    static const int64_t extremes[] = {INT64_MAX,        INT64_MIN,        -INT64_MAX, INT64_C(1) << 62,
                                       INT64_C(1) << 32, INT64_C(1) << 31, INT32_MAX,  INT32_MIN - INT64_C(1)};
    return CHOOSE_FROM(extremes);
}

int64_t choose_count(void)
{
    return one_in(2) ? choose(most_elements + 1) : random_size(choose_noise(), most_elements + 1) - 1;
}

ferry_view form_of(ferry_dtype type, int rank, const int64_t *shape)
{
    ferry_view form = {.rank = rank, .type = type};
    for (int axis = 0; axis < rank; axis++)
        form.shape[axis] = shape[axis];
    return form;
}

ferry_view choose_form(ferry_dtype type)
{
    const int64_t count = choose_count();
    ferry_view form = {.rank = 1 + (int)choose(3), .type = type};
    if (one_in(2))
        form.rank = any_shape(choose_noise(), FERRY_MAX_RANK, count + 1, form.shape);
    else
        random_shape(choose_noise(), count, form.rank, form.shape);
    if (form.rank > 1 && count < 100 && one_in(32)) { /* vast, but empty */
        const int64_t axis = choose(form.rank);
        form.shape[axis] = 0;
        form.shape[(axis + 1) % form.rank] = VAST;
    }
    return form;
}

ferry_view retyped(ferry_view v, ferry_dtype type) { return form_of(type, v.rank, v.shape); }
