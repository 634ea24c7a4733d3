/* A buffer of any type keeps its contents through any calls, sound or not. tests/buffer.c models what is current. */
#include "../support/arithmetic.h"
#include "cases.h"

#include <stdlib.h>

enum { STEPS = 8, MOST_ADDED = 500 };

typedef struct model {
    ferry_buffer *buffer;
    ferry_view contents; /* a plain array on the host, with room for every step */
} model;

static ferry_buffer *buffer_or_null(const model *m) { return plants("buffer", "NULL") ? NULL : m->buffer; }

static int place_or_missing(void)
{
    if (!wants_flaw())
        return choose_place();
    const int device = choose_missing_device();
    expect(FERRY_BAD_DEVICE, "buffer", "device %d", device);
    return device;
}

static int64_t size_or_impossible(void)
{
    return !plants("elements", "cannot hold") ? choose(MOST_ADDED) : one_in(2) ? -1 : INT64_MAX;
}

static ferry_view tail_of(const model *m, int64_t first)
{
    return ferry_slice(m->contents, 0, first, m->contents.shape[0], 1);
}

static void resize(model *m)
{
    const int64_t size = size_or_impossible(), old = m->contents.shape[0];
    if (!judge("ferry_buffer_resize", ferry_buffer_resize(buffer_or_null(m), size)))
        return;
    m->contents.shape[0] = size;
    if (size > old)
        memset(tail_of(m, old).data, 0, (size_t)(size - old) * ferry_dtype_size(m->contents.type));
}

static void append(model *m)
{
    const int64_t added = choose(one_in(2) ? MOST_ADDED : 4), old = m->contents.shape[0];
    const operand *values = convertible_input("values", form_of(m->contents.type, 1, &added), FIXED_RANK);
    stage();
    ferry_buffer *buffer = buffer_or_null(m);
    expect_to_fit(values, m->contents.type);
    if (!settle("ferry_buffer_append", ferry_buffer_append(buffer, values->view)))
        return;
    m->contents.shape[0] += added;
    require_ok(ferry_copy(tail_of(m, old), values->before));
}

static void move(model *m)
{
    const int place = place_or_missing();
    if (!judge("ferry_buffer_move", ferry_buffer_move(buffer_or_null(m), place)))
        return;
    const ferry_buffer_state state = ferry_buffer_query(m->buffer);
    require(state.device == place && (place == FERRY_HOST ? state.host_is_current : state.device_is_current),
            "the buffer did not move to %d", place);
}

static void overwrite(model *m)
{
    const int place = place_or_missing();
    const ferry_view view = ferry_buffer_write(buffer_or_null(m), place);
    if (!judge("ferry_view_status", ferry_view_status(view)))
        return;
    rng *r = choose_noise();
    for (int64_t i = 0; i < m->contents.shape[0] * ferry_width(view.type); i++)
        ((uint8_t *)m->contents.data)[i] = (uint8_t)random_bits(r);
    require_ok(ferry_copy(view, m->contents));
}

static void discard(model *m)
{
    if (judge("ferry_buffer_discard", ferry_buffer_discard(buffer_or_null(m))))
        require_ok(ferry_copy(ferry_buffer_write(m->buffer, choose_place()), m->contents));
}

static void require_contents(const model *m)
{
    const int place = place_or_missing();
    const ferry_view view = ferry_buffer_read(buffer_or_null(m), place);
    if (!judge("ferry_view_status", ferry_view_status(view)))
        return;
    const ferry_buffer_state state = ferry_buffer_query(m->buffer);
    require(state.size == m->contents.shape[0] && state.type == m->contents.type && ferry_size(view) == state.size &&
                view.type == state.type && view.device == place && !view.writable,
            "a buffer of %" PRId64 " elements has the view %s", m->contents.shape[0], layout_of(&view).text);
    array got = array_new(FERRY_HOST, view.type, 1, view.shape);
    require_ok(ferry_copy(got.host, view));
    require_converted(got.host, m->contents);
    array_free(&got);
}

void fuzz_buffer(void)
{
    static void (*const steps[])(model *) = {append, append, resize, move, overwrite, discard};
    const ferry_dtype type =
        plants("type", "element") ? (ferry_dtype)choose_unknown(FERRY_U64) : choose_type(ALL_TYPES);
    const int64_t size = size_or_impossible();
    model m = {.buffer = (ferry_buffer *)&m};
    ferry_buffer **result = plants("buffer", "NULL") ? NULL : &m.buffer;
    if (!judge("ferry_buffer_create", ferry_buffer_create(result, type, size))) {
        require(!result || !m.buffer, "a refused buffer is not NULL");
        require(ferry_buffer_query(NULL).size == 0, "no buffer has a size");
        return;
    }
    m.contents = ferry_out(calloc((size_t)(STEPS + 1) * MOST_ADDED, ferry_dtype_size(type)), type, size);
    for (int64_t left = choose(STEPS + 1); left > 0; left--) {
        CHOOSE_FROM(steps)(&m);
        if (one_in(2))
            require_contents(&m);
    }
    require_contents(&m);
    ferry_buffer_destroy(m.buffer);
    free(m.contents.data);
}
