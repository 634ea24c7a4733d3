/* Mirrored buffers: a host copy and a device copy, and which of them is current. */
#include "buffer.h"

#include "copy.h"
#include "device.h"
#include "layout.h"

#include <pthread.h>
#include <stdlib.h>

enum { HOST, DEVICE };

/* Views taken at or before that tick of the buffer's clock are stale. */
typedef struct expiry {
    uint64_t tick;
    const char *cause;
} expiry;

typedef struct mirror {
    void *memory; /* NULL until that side is first used */
    int device;
    int is_current;
    expiry expired[2]; /* of read-only views, and of writable ones */
} mirror;

struct ferry_buffer {
    pthread_mutex_t lock;
    ferry_dtype type;
    int64_t size, capacity, bytes_moved;
    uint64_t clock;
    mirror side[2]; /* after a discard neither is current */
};

static int side_of(int device) { return device == FERRY_HOST ? HOST : DEVICE; }
static void lock(const ferry_buffer *buffer) { pthread_mutex_lock((pthread_mutex_t *)&buffer->lock); }
static void unlock(const ferry_buffer *buffer) { pthread_mutex_unlock((pthread_mutex_t *)&buffer->lock); }

const char *ferry_why_stale(const ferry_view *view)
{
    lock(view->owner);
    const expiry expired = view->owner->side[side_of(view->device)].expired[view->writable != 0];
    unlock(view->owner);
    return view->taken <= expired.tick ? expired.cause : NULL;
}

static void expire(ferry_buffer *buffer, int side, const char *cause)
{
    buffer->side[side].expired[0] = buffer->side[side].expired[1] = (expiry){buffer->clock, cause};
}

static void expire_all(ferry_buffer *buffer, const char *cause)
{
    expire(buffer, HOST, cause);
    expire(buffer, DEVICE, cause);
}

static ferry_view elements(const ferry_buffer *buffer, const mirror *m, int64_t first, int64_t count)
{
    char *data = count ? (char *)m->memory + first * ferry_width(buffer->type) : NULL;
    return ferry_on_device(ferry_out(data, buffer->type, count), m->device);
}

static ferry_status copy(const char *function, ferry_view out, ferry_view in)
{
    return ferry_copy_for(function, &out, "values", &in);
}

/* Gives a mirror that has none its memory. */
static ferry_status allocate(const char *function, const ferry_buffer *buffer, mirror *m, int64_t capacity)
{
    const size_t bytes = (size_t)(capacity * ferry_width(buffer->type));
    if (!m->memory && bytes > 0 && !(m->memory = ferry_allocate_array(bytes, m->device)))
        return ferry_fail_to_allocate(function, bytes, m->device);
    return FERRY_OK;
}

/* Makes one side current. A device other than the present one takes that one's place. */
static ferry_status refresh(const char *function, ferry_buffer *buffer, int device)
{
    const int side = side_of(device);
    mirror *m = &buffer->side[side], fresh = *m;
    const mirror *other = &buffer->side[!side], *source = m->is_current ? m : other->is_current ? other : NULL;
    const int migrates = m->device != device;
    if (m->is_current && !migrates)
        return FERRY_OK;
    fresh.device = device;
    fresh.memory = migrates ? NULL : m->memory;
    ferry_status status = allocate(function, buffer, &fresh, buffer->capacity);
    if (status == FERRY_OK && source)
        status = copy(function, elements(buffer, &fresh, 0, buffer->size), elements(buffer, source, 0, buffer->size));
    if (fresh.memory != m->memory) {
        const mirror *unused = status == FERRY_OK ? m : &fresh;
        ferry_free(unused->memory, unused->device);
    }
    if (status != FERRY_OK)
        return status;
    buffer->bytes_moved += source ? buffer->size * ferry_width(buffer->type) : 0;
    fresh.is_current = 1;
    *m = fresh;
    if (migrates)
        expire(buffer, side, "its buffer has moved to another device");
    buffer->side[!side].expired[1] = (expiry){
        buffer->clock, side == HOST ? "its buffer has since been viewed on the host, which would miss the write"
                                    : "its buffer has since been viewed on a device, which would miss the write"};
    return FERRY_OK;
}

static ferry_view take_view(const char *function, ferry_buffer *buffer, int device, int writable)
{
    if (!buffer)
        return ferry_invalid_view(FERRY_BAD_ARGUMENT, "its buffer is NULL", 0, 0, 0);
    if (!ferry_device_exists(device))
        return ferry_invalid_view(FERRY_BAD_DEVICE, "its buffer was asked for device %" PRId64 ", which does not exist",
                                  device, 0, 0);
    const int side = side_of(device);
    lock(buffer);
    const ferry_status status = refresh(function, buffer, device);
    ferry_view view =
        ferry_invalid_view(status,
                           status == FERRY_NO_MEMORY ? "there was no room for its buffer's %" PRId64 " elements"
                                                     : "its buffer's %" PRId64 " elements could not be transferred",
                           buffer->size, 0, 0);
    if (status == FERRY_OK && writable) {
        buffer->side[!side].is_current = 0;
        expire(buffer, !side,
               side == HOST ? "its buffer has since been viewed for writing on the host"
                            : "its buffer has since been viewed for writing on a device");
    }
    if (status == FERRY_OK) {
        view = elements(buffer, &buffer->side[side], 0, buffer->size);
        view.writable = writable;
        view.owner = buffer;
        view.taken = ++buffer->clock;
    }
    unlock(buffer);
    return view;
}

ferry_view ferry_buffer_read(ferry_buffer *buffer, int device) { return take_view(__func__, buffer, device, 0); }
ferry_view ferry_buffer_write(ferry_buffer *buffer, int device) { return take_view(__func__, buffer, device, 1); }

/* Grows to `size` with the tail broadcast from `tail`, on each current side. Nothing changes until all has gone well,
 * so the tail may be a view of this very buffer. */
static ferry_status grow(const char *function, ferry_buffer *buffer, int64_t size, int64_t capacity, ferry_view tail)
{
    mirror grown[2] = {buffer->side[HOST], buffer->side[DEVICE]};
    const int64_t added = size - buffer->size;
    const int moves = capacity != buffer->capacity;
    ferry_status status = FERRY_OK;
    for (int side = HOST; side <= DEVICE; side++) {
        mirror *m = &grown[side];
        m->memory = moves ? NULL : m->memory;
        if (status == FERRY_OK && m->is_current)
            status = allocate(function, buffer, m, capacity);
        if (status == FERRY_OK && m->is_current && moves)
            status = copy(function, elements(buffer, m, 0, buffer->size),
                          elements(buffer, &buffer->side[side], 0, buffer->size));
        if (status == FERRY_OK && m->is_current)
            status = copy(function, elements(buffer, m, buffer->size, added), tail);
    }
    for (int side = HOST; side <= DEVICE && moves; side++) {
        ferry_free(status == FERRY_OK ? buffer->side[side].memory : grown[side].memory, grown[side].device);
        if (status == FERRY_OK)
            buffer->side[side].memory = grown[side].memory;
    }
    if (status == FERRY_OK)
        buffer->capacity = capacity;
    return status;
}

static ferry_status resize(const char *function, ferry_buffer *buffer, int64_t size, int64_t capacity, ferry_view tail)
{
    ferry_view whole = ferry_in(&buffer->size, FERRY_U8, size);
    if (!ferry_vet(&whole))
        return ferry_fail(function, FERRY_BAD_ARGUMENT, "a buffer cannot hold %" PRId64 " elements", size);
    const ferry_status status =
        size > buffer->size ? grow(function, buffer, size, size > buffer->capacity ? capacity : buffer->capacity, tail)
                            : FERRY_OK;
    if (status == FERRY_OK && size != buffer->size) {
        lock(buffer);
        buffer->size = size;
        expire_all(buffer, "its buffer has been resized");
        unlock(buffer);
    }
    return status;
}

static ferry_status resize_with_zeros(const char *function, ferry_buffer *buffer, int64_t size)
{
    static const double zero[2];
    return resize(function, buffer, size, size, ferry_in(zero, buffer->type, 1));
}

static ferry_status fail_for_null(const char *function)
{
    return ferry_fail(function, FERRY_BAD_ARGUMENT, "buffer is NULL");
}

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
    *made = (ferry_buffer){.type = type, .side = {{.device = FERRY_HOST, .is_current = 1}, {.device = FERRY_HOST}}};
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
    for (int side = HOST; side <= DEVICE; side++)
        ferry_free(buffer->side[side].memory, buffer->side[side].device);
    pthread_mutex_destroy(&buffer->lock);
    free(buffer);
}

ferry_status ferry_buffer_resize(ferry_buffer *buffer, int64_t size)
{
    return buffer ? resize_with_zeros(__func__, buffer, size) : fail_for_null(__func__);
}

ferry_status ferry_buffer_append(ferry_buffer *buffer, ferry_view values)
{
    ferry_status status = buffer ? ferry_check_view(__func__, "values", &values) : fail_for_null(__func__);
    if (!buffer || status != FERRY_OK)
        return status;
    if (values.rank > 1)
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "values has shape %s, but needs rank 1",
                          ferry_shape_text(&values).text);
    const int64_t size = buffer->size + ferry_count(&values),
                  added_bytes = ferry_count(&values) * ferry_width(buffer->type);
    if (!buffer->side[HOST].is_current && !buffer->side[DEVICE].is_current)
        status = refresh(__func__, buffer, FERRY_HOST);
    if (status == FERRY_OK)
        status = resize(__func__, buffer, size, ferry_max(size, buffer->capacity + buffer->capacity / 2), values);
    for (int side = HOST; side <= DEVICE && status == FERRY_OK; side++)
        if (buffer->side[side].is_current && buffer->side[side].device != values.device)
            buffer->bytes_moved += added_bytes;
    return status;
}

ferry_status ferry_buffer_discard(ferry_buffer *buffer)
{
    if (!buffer)
        return fail_for_null(__func__);
    lock(buffer);
    buffer->side[HOST].is_current = buffer->side[DEVICE].is_current = 0;
    expire_all(buffer, "its buffer's contents have been discarded");
    unlock(buffer);
    return FERRY_OK;
}

ferry_status ferry_buffer_move(ferry_buffer *buffer, int device)
{
    ferry_status status = buffer ? ferry_check_device(__func__, "the buffer", device) : fail_for_null(__func__);
    if (!buffer || status != FERRY_OK)
        return status;
    lock(buffer);
    status = refresh(__func__, buffer, device);
    mirror *far = &buffer->side[DEVICE];
    if (status == FERRY_OK && device == FERRY_HOST) {
        ferry_free(far->memory, far->device);
        *far = (mirror){.device = FERRY_HOST};
        expire(buffer, DEVICE, "its buffer has moved to the host");
    }
    unlock(buffer);
    return status;
}

ferry_buffer_state ferry_buffer_query(const ferry_buffer *buffer)
{
    if (!buffer)
        return (ferry_buffer_state){.device = FERRY_HOST};
    lock(buffer);
    const mirror *side = buffer->side;
    const ferry_buffer_state state = {buffer->size,        buffer->bytes_moved,   buffer->type,
                                      side[DEVICE].device, side[HOST].is_current, side[DEVICE].is_current};
    unlock(buffer);
    return state;
}
