/* Mirrored buffers. */
#include "support/elements.h"

#include <pthread.h>

static ferry_buffer *buffer_of(ferry_dtype type, int64_t size)
{
    ferry_buffer *buffer;
    require_ok(ferry_buffer_create(&buffer, type, size));
    return buffer;
}

static void require_contents(ferry_view view, const int32_t *expected, int64_t size)
{
    array got = array_new(FERRY_HOST, FERRY_I32, 1, &size);
    require(ferry_size(view) == size, "the view has %" PRId64 " elements, not %" PRId64, ferry_size(view), size);
    require_ok(ferry_copy(got.host, view));
    require(memcmp(got.host.data, expected, (size_t)size * sizeof *expected) == 0, "wrong contents on %d", view.device);
    array_free(&got);
}

/* ---- A model: a plain array, the expected state, and a list of views that are each marked when they go stale ---- */

enum { MOST_ELEMENTS = 300, HELD_VIEWS = 8 };

typedef struct model {
    ferry_buffer *buffer;
    ferry_buffer_state state;
    int32_t contents[MOST_ELEMENTS];
    int64_t unspecified; /* this many elements at the start, since a discard */
    struct held {
        ferry_view view;
        int is_live;
    } held[HELD_VIEWS];
} model;

static int *currency(model *m, int on_host)
{
    return on_host ? &m->state.host_is_current : &m->state.device_is_current;
}
static int is_discarded(const model *m) { return !m->state.host_is_current && !m->state.device_is_current; }

static void outdate(model *m, int on_host, int writers_only)
{
    for (struct held *h = m->held; h < m->held + HELD_VIEWS; h++)
        if ((h->view.device == FERRY_HOST) == on_host && (h->view.writable || !writers_only))
            h->is_live = 0;
}

static void expect_current(model *m, int place)
{
    const int on_host = place == FERRY_HOST, migrates = !on_host && place != m->state.device;
    if ((migrates || !*currency(m, on_host)) && !is_discarded(m))
        m->state.bytes_moved += 4 * m->state.size;
    if (migrates) {
        outdate(m, 0, 0);
        m->state.device = place;
    }
    outdate(m, !on_host, 1);
    *currency(m, on_host) = 1;
}

static void expect_size(model *m, int64_t size)
{
    for (int on_host = 0; on_host < 2 && size != m->state.size; on_host++)
        outdate(m, on_host, 0);
    m->state.size = size;
    m->unspecified = is_discarded(m) || size < m->unspecified ? size : m->unspecified;
}

static void take_view(rng *r, model *m, int place, int writable)
{
    const ferry_view view = writable ? ferry_buffer_write(m->buffer, place) : ferry_buffer_read(m->buffer, place);
    require(view.device == place && view.writable == writable, "the view is not the one asked for");
    expect_current(m, place);
    if (writable) {
        *currency(m, place != FERRY_HOST) = 0;
        outdate(m, place != FERRY_HOST, 0);
    }
    RANDOM_ITEM(r, m->held) = (struct held){view, 1};
}

static void write_through(rng *r, model *m, const struct held *h)
{
    if (!h->is_live || !h->view.writable)
        return;
    const int64_t end = m->unspecified + random_below(r, m->state.size - m->unspecified + 1);
    for (int64_t i = 0; i < end; i++)
        m->contents[i] = (int32_t)random_bits(r);
    m->unspecified = 0;
    require_ok(ferry_copy(ferry_slice(h->view, 0, 0, end, 1), ferry_in_i32(m->contents, end)));
}

static void resize(model *m, int64_t size)
{
    require_ok(ferry_buffer_resize(m->buffer, size));
    for (int64_t i = m->state.size; i < size; i++)
        m->contents[i] = 0;
    expect_size(m, size);
}

/* `host` shows what `values` holds. */
static void append(model *m, ferry_view values, ferry_view host)
{
    const int64_t added = values.shape[0];
    if (m->state.size + added > MOST_ELEMENTS)
        return;
    require_ok(ferry_buffer_append(m->buffer, values));
    if (is_discarded(m))
        expect_current(m, values.device);
    for (int64_t i = 0; i < added; i++)
        m->contents[m->state.size + i] = (int32_t)get_bits(&host, i);
    m->state.bytes_moved += 4 * added * (m->state.host_is_current && values.device != FERRY_HOST);
    m->state.bytes_moved += 4 * added * (m->state.device_is_current && values.device != m->state.device);
    expect_size(m, m->state.size + added);
}

static void move(model *m, int place)
{
    require_ok(ferry_buffer_move(m->buffer, place));
    expect_current(m, place);
    if (place == FERRY_HOST) {
        outdate(m, 0, 0);
        m->state.device = FERRY_HOST;
        m->state.device_is_current = 0;
    }
}

static void discard(model *m)
{
    require_ok(ferry_buffer_discard(m->buffer));
    m->state.host_is_current = m->state.device_is_current = 0;
    m->unspecified = m->state.size;
    outdate(m, 0, 0);
    outdate(m, 1, 0);
}

static void take_step(rng *r, model *m)
{
    const int64_t choice = random_below(r, 20);
    const int place = any_place(r);
    const struct held *h = &RANDOM_ITEM(r, m->held);
    if (choice < 9) {
        take_view(r, m, place, choice < 4);
    } else if (choice < 14) {
        for (h = m->held; h < m->held + HELD_VIEWS; h++)
            write_through(r, m, h);
    } else if (choice == 14) {
        resize(m, random_below(r, 4) ? random_below(r, MOST_ELEMENTS / 2) : m->state.size * random_below(r, 2));
    } else if (choice == 15) {
        array values = scrambled(r, array_random_layout(r, place, FERRY_I32, 1, SHAPE(random_below(r, 12))));
        append(m, values.view, values.host);
        array_free(&values);
    } else if (choice == 16 && h->is_live && m->unspecified == 0) {
        append(m, h->view, ferry_in_i32(m->contents, m->state.size));
    } else if (choice < 19) {
        move(m, place);
    } else if (random_below(r, 2)) {
        discard(m);
    }
}

static void require_agreement(const model *m, int step)
{
    const ferry_buffer_state got = ferry_buffer_query(m->buffer), *expected = &m->state;
    require(got.size == expected->size && got.type == expected->type && got.device == expected->device &&
                got.host_is_current == expected->host_is_current &&
                got.device_is_current == expected->device_is_current,
            "the state is wrong after step %d", step);
    require(got.bytes_moved == expected->bytes_moved, "after step %d, %" PRId64 " bytes have moved, not %" PRId64, step,
            got.bytes_moved, expected->bytes_moved);
    for (const struct held *h = m->held; h < m->held + HELD_VIEWS && h->view.owner; h++) {
        require(ferry_view_status(h->view) == (h->is_live ? FERRY_OK : FERRY_STALE_VIEW),
                "after step %d, a view should be %s", step, h->is_live ? "live" : "stale");
        if (h->is_live)
            require_contents(ferry_slice(h->view, 0, m->unspecified, got.size, 1), m->contents + m->unspecified,
                             got.size - m->unspecified);
    }
}

Test(buffer, random_operations_agree_with_a_model)
{
    rng r = {1};
    for (int life = 0; life < 30; life++) {
        model m = {.buffer = buffer_of(FERRY_I32, life),
                   .state = {.size = life, .type = FERRY_I32, .device = FERRY_HOST, .host_is_current = 1}};
        for (int k = 0; k < HELD_VIEWS; k++)
            m.held[k] = (struct held){ferry_buffer_read(m.buffer, FERRY_HOST), 1};
        for (int step = 0; step < 300; step++) {
            take_step(&r, &m);
            require_agreement(&m, 1000 * life + step);
        }
        ferry_buffer_destroy(m.buffer);
    }
}

/* ---- Single promises ---- */

static void require_stale(ferry_view view, const char *cause)
{
    require_failure(ferry_view_status(view), FERRY_STALE_VIEW, cause);
    require_failure(ferry_view_status(ferry_transpose(ferry_matrix(view, 1, view.shape[0]))), FERRY_STALE_VIEW, cause);
}

Test(buffer, a_stale_view_says_what_made_it_so)
{
    ferry_buffer *buffer = buffer_of(FERRY_F64, 4);
    ferry_view view = ferry_buffer_read(buffer, FERRY_HOST);
    require_ok(ferry_buffer_resize(buffer, 3));
    require_stale(view, "v is a stale view: its buffer has been resized");
    view = ferry_buffer_write(buffer, FERRY_HOST);
    require_ok(ferry_buffer_discard(buffer));
    require_stale(view, "its buffer's contents have been discarded");
    for_each_device (device) {
        view = ferry_buffer_write(buffer, FERRY_HOST);
        const ferry_view reader = ferry_buffer_read(buffer, device);
        require_stale(view, "has since been viewed on a device, which would miss the write");
        require_ok(ferry_view_status(ferry_read_only(view)));
        view = ferry_buffer_write(buffer, FERRY_HOST);
        require_stale(reader, "has since been viewed for writing on the host");
        const ferry_view writer = ferry_buffer_write(buffer, device);
        require_stale(view, "has since been viewed for writing on a device");
        require_ok(ferry_view_status(ferry_buffer_read(buffer, FERRY_HOST)));
        require_stale(writer, "has since been viewed on the host, which would miss the write");
        view = ferry_buffer_read(buffer, device);
        require_failure(ferry_view_status(ferry_on_device(view, FERRY_HOST)), FERRY_BAD_ARGUMENT, "cannot move to -1");
        require_ok(ferry_buffer_move(buffer, device - 1));
        require_stale(view, device > 0 ? "has moved to another device" : "has moved to the host");
    }
    ferry_buffer_destroy(buffer);
}

Test(buffer, every_kernel_refuses_a_stale_view)
{
    ferry_buffer *buffer = buffer_of(FERRY_F64, 2);
    const ferry_view stale = ferry_buffer_write(buffer, FERRY_HOST);
    require_ok(ferry_buffer_resize(buffer, 1000));
    double reals[2] = {0, 1};
    int64_t integers[2] = {0, 1}, longest;
    uint64_t ulps[2];
    const ferry_view x = ferry_out_f64(reals, 2), n = ferry_out_i64(integers, 2), one = ferry_select(x, 0, 0);
    ferry_table *table, *refused;
    require_ok(ferry_table_create(&table, x, x, NULL, FERRY_HOST));
    const ferry_status statuses[] = {
        ferry_copy(x, stale),
        ferry_fill(stale, one),
        ferry_buffer_append(buffer, stale),
        ferry_interp(x, x, x, stale, NULL),
        ferry_interp_at(x, x, n, stale, x, NULL),
        ferry_searchsorted(n, x, stale, FERRY_LEFT),
        ferry_table_create(&refused, x, stale, NULL, FERRY_HOST),
        ferry_table_set_values(table, stale),
        ferry_table_eval(x, stale, table),
        ferry_table_eval_columns(stale, x, table, 0, 1),
        ferry_spacing(x, stale),
        ferry_nextafter(x, x, stale),
        ferry_ulp_distance(ferry_out_u64(ulps, 2), x, stale),
        ferry_max_ulp_distance(ulps, NULL, stale, x),
        ferry_fft_scale(stale, x, 2, 0),
        ferry_fft_normalize(x, stale, 0, NULL, FERRY_NORM_ORTHO, FERRY_FFT_INVERSE, 0),
        ferry_ragged_to_dense(ferry_matrix(x, 1, 2), x, n, ferry_select(stale, 0, 0), NULL),
        ferry_dense_to_ragged(x, ferry_matrix(stale, 1, 2), n, NULL),
        ferry_lengths_to_splits(n, stale),
        ferry_longest_row(&longest, stale),
    };
    for (int k = 0; k < COUNT_OF(statuses); k++)
        require(statuses[k] == FERRY_STALE_VIEW, "call %d gave status %d", k, statuses[k]);
    ferry_table_destroy(table);
    ferry_buffer_destroy(buffer);
}

Test(buffer, failures_keep_the_contents_and_the_views)
{
    static const int32_t three[] = {1, 2, 3};
    static const int64_t wide[] = {1, 2, 3, INT64_MAX};
    const int64_t vast = INT64_C(1) << 50;
    for_each_place (place) {
        ferry_buffer *buffer = buffer_of(FERRY_I32, 0);
        require_ok(ferry_buffer_append(buffer, ferry_in_i64(wide, 3)));
        const ferry_view view = ferry_buffer_write(buffer, place), one = ferry_in_i32(three, 1);
        require_failure(ferry_buffer_resize(buffer, vast), FERRY_NO_MEMORY, "ferry_buffer_resize: no room for");
        require_failure(ferry_buffer_resize(buffer, -1), FERRY_BAD_ARGUMENT, "a buffer cannot hold -1 elements");
        require_failure(ferry_buffer_resize(buffer, INT64_MAX), FERRY_BAD_ARGUMENT, "a buffer cannot hold");
        require_failure(ferry_buffer_append(buffer, ferry_broadcast(one, 1, &vast)), FERRY_NO_MEMORY, "no room for");
        require_failure(ferry_buffer_append(buffer, ferry_in_i64(wide, 4)), FERRY_BAD_DATA,
                        "ferry_buffer_append: values[3] = 9223372036854775807 is outside the range");
        require_failure(ferry_buffer_append(buffer, ferry_in_f32(NULL, 0)), FERRY_BAD_ARGUMENT,
                        "values is f32, but needs to be i32 or i64");
        require_failure(ferry_buffer_append(buffer, ferry_matrix(one, 1, 1)), FERRY_BAD_ARGUMENT,
                        "values has shape [1, 1], but needs rank 1");
        require_failure(ferry_buffer_move(buffer, device_count()), FERRY_BAD_DEVICE,
                        "ferry_buffer_move: the buffer is on device");
        require_failure(ferry_view_status(ferry_buffer_write(buffer, -2)), FERRY_BAD_DEVICE,
                        "its buffer was asked for device -2, which does not exist");
        require_contents(view, three, 3);
        require_contents(ferry_buffer_read(buffer, FERRY_HOST), three, 3);

        require_ok(ferry_buffer_discard(buffer));
        require_ok(ferry_buffer_resize(buffer, vast));
        require_failure(ferry_view_status(ferry_buffer_read(buffer, place)), FERRY_NO_MEMORY,
                        "there was no room for its buffer's 1125899906842624 elements");
        ferry_buffer_destroy(buffer);
    }
}

Test(buffer, no_buffer_is_an_error)
{
    ferry_buffer *buffer = (ferry_buffer *)&buffer;
    require_failure(ferry_buffer_create(&buffer, (ferry_dtype)99, 1), FERRY_BAD_ARGUMENT, "99 is not an element type");
    cr_assert_null(buffer);
    require_failure(ferry_buffer_create(&buffer, FERRY_U8, -1), FERRY_BAD_ARGUMENT, "cannot hold -1 elements");
    require_failure(ferry_buffer_create(&buffer, FERRY_U8, INT64_C(1) << 55), FERRY_NO_MEMORY, "no room for");
    cr_assert_null(buffer);
    require_failure(ferry_buffer_create(NULL, FERRY_U8, 1), FERRY_BAD_ARGUMENT, "ferry_buffer_create: buffer is NULL");
    require_failure(ferry_buffer_resize(NULL, 1), FERRY_BAD_ARGUMENT, "buffer is NULL");
    require_failure(ferry_buffer_append(NULL, ferry_in_u8(NULL, 0)), FERRY_BAD_ARGUMENT, "buffer is NULL");
    require_failure(ferry_buffer_discard(NULL), FERRY_BAD_ARGUMENT, "buffer is NULL");
    require_failure(ferry_buffer_move(NULL, FERRY_HOST), FERRY_BAD_ARGUMENT, "buffer is NULL");
    require_failure(ferry_view_status(ferry_buffer_read(NULL, FERRY_HOST)), FERRY_BAD_ARGUMENT, "its buffer is NULL");
    cr_assert_eq(ferry_buffer_query(NULL).size, 0);
    ferry_buffer_destroy(NULL);
}

Test(buffer, appending_seldom_reallocates)
{
    enum { COUNT = 5000 };
    int32_t numbers[COUNT];
    int moves = 0;
    const void *memory = NULL;
    ferry_buffer *buffer = buffer_of(FERRY_I32, 0);
    for (int i = 0; i < COUNT; i++) {
        numbers[i] = i;
        require_ok(ferry_buffer_append(buffer, ferry_select(ferry_in_i32(numbers, COUNT), 0, i)));
        moves += ferry_buffer_read(buffer, FERRY_HOST).data != memory;
        memory = ferry_buffer_read(buffer, FERRY_HOST).data;
    }
    cr_assert_lt(moves, 30);
    require_contents(ferry_buffer_read(buffer, FERRY_HOST), numbers, COUNT);
    ferry_buffer_destroy(buffer);
}

enum { SHARED_SIZE = 100000, READERS = 4 };

typedef struct reader {
    pthread_t thread;
    pthread_barrier_t *start;
    ferry_buffer *buffer;
    int place;
    int32_t last;
    ferry_status status;
} reader;

static void *read_last(void *context)
{
    reader *self = context;
    pthread_barrier_wait(self->start);
    const ferry_view view = ferry_buffer_read(self->buffer, self->place);
    self->status = ferry_copy(ferry_out_i32(&self->last, 1), ferry_select(view, 0, SHARED_SIZE - 1));
    return NULL;
}

Test(buffer, threads_that_read_at_once_share_one_transfer)
{
    const int places[] = {FERRY_HOST, ferry_default_device()};
    ferry_buffer *buffer = buffer_of(FERRY_I32, SHARED_SIZE);
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, READERS);
    for (int32_t round = 1; round <= 20; round++) {
        reader readers[READERS];
        require_ok(ferry_fill(ferry_buffer_write(buffer, places[round % 2]), ferry_in_i32(&round, 1)));
        const int64_t moved = ferry_buffer_query(buffer).bytes_moved;
        for (int k = 0; k < READERS; k++) {
            readers[k] = (reader){.start = &start, .buffer = buffer, .place = places[k % 2]};
            require(pthread_create(&readers[k].thread, NULL, read_last, &readers[k]) == 0, "no thread");
        }
        for (int k = 0; k < READERS; k++) {
            pthread_join(readers[k].thread, NULL);
            require(readers[k].status == FERRY_OK && readers[k].last == round, "reader %d failed", k);
        }
        cr_assert_eq(ferry_buffer_query(buffer).bytes_moved - moved, device_count() > 0 ? 4 * SHARED_SIZE : 0);
    }
    pthread_barrier_destroy(&start);
    ferry_buffer_destroy(buffer);
}
