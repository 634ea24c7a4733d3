/* Mirrored buffers: a host copy and a device copy, which of them is current, and which views have gone stale.
 *
 * A view carries the tick of its buffer's clock at which it was taken. To outdate all of one kind of view, the buffer
 * notes the present tick, so it needs no list of them. */
#include "buffer.h"

#include "copy.h"
#include "device.h"

#include <pthread.h>
#include <stdlib.h>

typedef enum side { HOST, DEVICE, SIDES } side;

/* Views taken at or before that tick are stale. */
typedef struct expiry {
    uint64_t tick;
    const char *cause;
} expiry;

typedef struct mirror {
    void *memory; /* for the buffer's capacity; NULL until it is needed */
    int device;   /* FERRY_HOST also on a device side that is not in use */
    int is_current;
} mirror;

struct ferry_buffer {
    pthread_mutex_t lock; /* for what threads may do at once: take read views, use them, and query */
    ferry_dtype type;
    int64_t size, capacity, bytes_moved;
    mirror mirrors[SIDES]; /* after a discard neither is current */
    uint64_t clock;
    expiry readers[SIDES], writers[SIDES];
};

static side side_of(int device) { return device == FERRY_HOST ? HOST : DEVICE; }
static side opposite(side s) { return s == HOST ? DEVICE : HOST; }
static void lock(const ferry_buffer *buffer) { pthread_mutex_lock((pthread_mutex_t *)&buffer->lock); }
static void unlock(const ferry_buffer *buffer) { pthread_mutex_unlock((pthread_mutex_t *)&buffer->lock); }

static ferry_status fail_for_null(const char *function)
{
    return ferry_fail(function, FERRY_BAD_ARGUMENT, "buffer is NULL");
}

/* ---- Stale views ---- */

const char *ferry_why_stale(const ferry_view *view)
{
    const ferry_buffer *buffer = view->owner;
    lock(buffer);
    const expiry expired = (view->writable ? buffer->writers : buffer->readers)[side_of(view->device)];
    unlock(buffer);
    return view->taken <= expired.tick ? expired.cause : NULL;
}

static void expire_writers(ferry_buffer *buffer, side s, const char *cause)
{
    buffer->writers[s] = (expiry){buffer->clock, cause};
}

static void expire_side(ferry_buffer *buffer, side s, const char *cause)
{
    buffer->readers[s] = buffer->writers[s] = (expiry){buffer->clock, cause};
}

static void expire_all(ferry_buffer *buffer, const char *cause)
{
    expire_side(buffer, HOST, cause);
    expire_side(buffer, DEVICE, cause);
}

/* ---- Mirrors ----
 * A change is made on a draft of a mirror, so that a failure leaves the buffer as it was. */

static int64_t bytes_of(const ferry_buffer *buffer, int64_t count) { return count * ferry_width(buffer->type); }

static ferry_view elements(const ferry_buffer *buffer, const mirror *m, int64_t first, int64_t end)
{
    char *data = first < end ? (char *)m->memory + bytes_of(buffer, first) : NULL;
    return ferry_on_device(ferry_out(data, buffer->type, end - first), m->device);
}

static ferry_status copy(const char *function, ferry_view out, ferry_view values)
{
    return ferry_copy_for(function, &out, "values", &values);
}

/* Gives the draft memory if it has none, and then the contents of `source`, unless that is NULL. */
static ferry_status furnish(const char *function, const ferry_buffer *buffer, mirror *draft, int64_t capacity,
                            const mirror *source)
{
    const size_t bytes = (size_t)bytes_of(buffer, capacity);
    if (!draft->memory && bytes > 0) {
        draft->memory = ferry_allocate_array(bytes, draft->device);
        if (!draft->memory)
            return ferry_fail_to_allocate(function, bytes, draft->device);
    }
    if (!source)
        return FERRY_OK;
    return copy(function, elements(buffer, draft, 0, buffer->size), elements(buffer, source, 0, buffer->size));
}

/* Keeps the draft if all went well and else the original, and frees what only the other one had. */
static void settle(mirror *original, mirror draft, ferry_status status)
{
    const mirror loser = status == FERRY_OK ? *original : draft;
    if (draft.memory != original->memory)
        ferry_free(loser.memory, loser.device);
    if (status == FERRY_OK)
        *original = draft;
}

/* NULL after a discard. */
static const mirror *current_mirror(const ferry_buffer *buffer)
{
    const mirror *m = buffer->mirrors;
    return m[HOST].is_current ? &m[HOST] : m[DEVICE].is_current ? &m[DEVICE] : NULL;
}

/* Makes the buffer current there. A second device takes the place of the first. */
static ferry_status refresh(const char *function, ferry_buffer *buffer, int device)
{
    static const char *const missed_write[SIDES] = {
        "its buffer has since been viewed on the host, which would miss the write",
        "its buffer has since been viewed on a device, which would miss the write"};
    const side s = side_of(device);
    mirror *m = &buffer->mirrors[s];
    const int migrates = m->device != device;
    if (m->is_current && !migrates)
        return FERRY_OK;

    const mirror *source = current_mirror(buffer);
    mirror draft = {.memory = migrates ? NULL : m->memory, .device = device, .is_current = 1};
    const ferry_status status = furnish(function, buffer, &draft, buffer->capacity, source);
    settle(m, draft, status);
    if (status != FERRY_OK)
        return status;

    if (source)
        buffer->bytes_moved += bytes_of(buffer, buffer->size);
    if (migrates)
        expire_side(buffer, s, "its buffer has moved to another device");
    expire_writers(buffer, opposite(s), missed_write[s]);
    return FERRY_OK;
}

/* ---- Views ---- */

/* That side is current. */
static ferry_view lend(ferry_buffer *buffer, side s, int writable)
{
    static const char *const written[SIDES] = {"its buffer has since been viewed for writing on the host",
                                               "its buffer has since been viewed for writing on a device"};
    if (writable) {
        buffer->mirrors[opposite(s)].is_current = 0;
        expire_side(buffer, opposite(s), written[s]);
    }
    ferry_view view = elements(buffer, &buffer->mirrors[s], 0, buffer->size);
    view.writable = writable;
    view.owner = buffer;
    view.taken = ++buffer->clock;
    return view;
}

static ferry_view take_view(const char *function, ferry_buffer *buffer, int device, int writable)
{
    if (!buffer)
        return ferry_invalid_view(FERRY_BAD_ARGUMENT, "its buffer is NULL", 0, 0, 0);
    if (!ferry_device_exists(device))
        return ferry_invalid_view(FERRY_BAD_DEVICE, "its buffer was asked for device %" PRId64 ", which does not exist",
                                  device, 0, 0);
    lock(buffer);
    const ferry_status status = refresh(function, buffer, device);
    const char *fault = status == FERRY_NO_MEMORY ? "there was no room for its buffer's %" PRId64 " elements"
                                                  : "its buffer's %" PRId64 " elements could not be transferred";
    const ferry_view view = status == FERRY_OK ? lend(buffer, side_of(device), writable)
                                               : ferry_invalid_view(status, fault, buffer->size, 0, 0);
    unlock(buffer);
    return view;
}

ferry_view ferry_buffer_read(ferry_buffer *buffer, int device) { return take_view(__func__, buffer, device, 0); }
ferry_view ferry_buffer_write(ferry_buffer *buffer, int device) { return take_view(__func__, buffer, device, 1); }

ferry_status ferry_buffer_discard(ferry_buffer *buffer)
{
    if (!buffer)
        return fail_for_null(__func__);
    buffer->mirrors[HOST].is_current = buffer->mirrors[DEVICE].is_current = 0;
    expire_all(buffer, "its buffer's contents have been discarded");
    return FERRY_OK;
}

ferry_status ferry_buffer_move(ferry_buffer *buffer, int device)
{
    if (!buffer)
        return fail_for_null(__func__);
    ferry_status status = ferry_check_device(__func__, "the buffer", device);
    if (status == FERRY_OK)
        status = refresh(__func__, buffer, device);
    if (status == FERRY_OK && device == FERRY_HOST) {
        settle(&buffer->mirrors[DEVICE], (mirror){.device = FERRY_HOST}, FERRY_OK);
        expire_side(buffer, DEVICE, "its buffer has moved to the host");
    }
    return status;
}

/* ---- Changes of size ---- */

/* Broadcasts `tail` to the new elements of each current side. Old memory is freed last, since the tail may lie in it.
 */
static ferry_status grow(const char *function, ferry_buffer *buffer, int64_t size, int64_t capacity, ferry_view tail)
{
    const int reallocates = capacity != buffer->capacity;
    mirror drafts[SIDES];
    ferry_status status = FERRY_OK;
    for (side s = HOST; s < SIDES; s++) {
        const mirror *m = &buffer->mirrors[s];
        drafts[s] = (mirror){reallocates ? NULL : m->memory, m->device, m->is_current};
        if (status == FERRY_OK && m->is_current)
            status = furnish(function, buffer, &drafts[s], capacity, reallocates ? m : NULL);
        if (status == FERRY_OK && m->is_current)
            status = copy(function, elements(buffer, &drafts[s], buffer->size, size), tail);
    }
    for (side s = HOST; s < SIDES; s++)
        settle(&buffer->mirrors[s], drafts[s], status);
    if (status == FERRY_OK)
        buffer->capacity = capacity;
    return status;
}

/* If the buffer has to be reallocated, it gets room for at least `room` elements. */
static ferry_status resize(const char *function, ferry_buffer *buffer, int64_t size, int64_t room, ferry_view tail)
{
    const int fits_in_a_view = ferry_size(ferry_in(buffer, FERRY_U8, size)) >= 0;
    if (!fits_in_a_view)
        return ferry_fail(function, FERRY_BAD_ARGUMENT, "a buffer cannot hold %" PRId64 " elements", size);
    const int64_t capacity = size > buffer->capacity ? ferry_max(size, room) : buffer->capacity;
    const ferry_status status = size < buffer->size ? FERRY_OK : grow(function, buffer, size, capacity, tail);
    if (status == FERRY_OK && size != buffer->size) {
        buffer->size = size;
        expire_all(buffer, "its buffer has been resized");
    }
    return status;
}

static ferry_status resize_with_zeros(const char *function, ferry_buffer *buffer, int64_t size)
{
    static const double zero[2];
    return resize(function, buffer, size, 0, ferry_in(zero, buffer->type, 1));
}

ferry_status ferry_buffer_resize(ferry_buffer *buffer, int64_t size)
{
    return buffer ? resize_with_zeros(__func__, buffer, size) : fail_for_null(__func__);
}

ferry_status ferry_buffer_append(ferry_buffer *buffer, ferry_view values)
{
    if (!buffer)
        return fail_for_null(__func__);
    ferry_status status = ferry_check_view(__func__, "values", &values);
    if (status != FERRY_OK)
        return status;
    if (values.rank > 1)
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "values has shape %s, but needs rank 1",
                          ferry_shape_text(&values).text);

    const int64_t added = ferry_count(&values);
    if (!current_mirror(buffer))
        status = refresh(__func__, buffer, values.device);
    if (status == FERRY_OK)
        status = resize(__func__, buffer, buffer->size + added, buffer->capacity + buffer->capacity / 2, values);
    for (side s = HOST; s < SIDES && status == FERRY_OK; s++)
        if (buffer->mirrors[s].is_current && buffer->mirrors[s].device != values.device)
            buffer->bytes_moved += bytes_of(buffer, added);
    return status;
}

/* ---- The buffer as a whole ---- */

ferry_status ferry_buffer_create(ferry_buffer **buffer, ferry_dtype type, int64_t size)
{
    if (!buffer)
        return fail_for_null(__func__);
    *buffer = NULL;
    if (!ferry_is_dtype(type))
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "%d is not an element type", (int)type);
    ferry_buffer *made = malloc(sizeof *made);
    if (!made)
        return ferry_fail_to_allocate(__func__, sizeof *made, FERRY_HOST);
    *made = (ferry_buffer){.type = type, .mirrors = {{.device = FERRY_HOST, .is_current = 1}, {.device = FERRY_HOST}}};
    pthread_mutex_init(&made->lock, NULL);
    const ferry_status status = resize_with_zeros(__func__, made, size);
    if (status == FERRY_OK)
        *buffer = made;
    else
        ferry_buffer_destroy(made);
    return status;
}

void ferry_buffer_destroy(ferry_buffer *buffer)
{
    if (!buffer)
        return;
    for (side s = HOST; s < SIDES; s++)
        ferry_free(buffer->mirrors[s].memory, buffer->mirrors[s].device);
    pthread_mutex_destroy(&buffer->lock);
    free(buffer);
}

ferry_buffer_state ferry_buffer_query(const ferry_buffer *buffer)
{
    if (!buffer)
        return (ferry_buffer_state){.device = FERRY_HOST};
    lock(buffer);
    const ferry_buffer_state state = {.size = buffer->size,
                                      .bytes_moved = buffer->bytes_moved,
                                      .type = buffer->type,
                                      .device = buffer->mirrors[DEVICE].device,
                                      .host_is_current = buffer->mirrors[HOST].is_current,
                                      .device_is_current = buffer->mirrors[DEVICE].is_current};
    unlock(buffer);
    return state;
}
