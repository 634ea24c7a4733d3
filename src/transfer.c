/* Copies between places. They go in pieces, each packed into a staging block, sent whole and unpacked on arrival, so
 * that any layout crosses the bus in large runs. Several threads take turns, so that packing overlaps sending.
 *
 * What crosses has the type and axis order of the host's view (or of the source, between devices). A device therefore
 * does any converting, transposing and broadcasting. */
#include "copy.h"

#include "host/host.h"
#include "layout.h"
#include "offload/runtime.h"

enum {
    PIECE_BYTES = 4 << 20,
    PINNING_PAYS_BYTES = 2 * PIECE_BYTES, /* below this, the driver's own staging is as fast */
    MOST_LANES = 12
};

/* One thread's share of one end. */
typedef struct terminal {
    ferry_site site;
    ferry_scratch staging; /* no memory if the view's own will do */
    int is_open;
} terminal;

typedef struct transfer {
    ferry_view end[2]; /* the source, the destination */
    ferry_view wire;   /* a whole piece as it crosses */
    int64_t pieces;
    int lanes;
    terminal terminals[MOST_LANES][2];
} transfer;

/* Shrinks the slowest axes until a piece is small enough. */
static int64_t cut_into_pieces(transfer *t)
{
    int axes[FERRY_MAX_RANK];
    int64_t room = PIECE_BYTES / ferry_width(t->wire.type);
    t->pieces = 1;
    for (int i = 0, count = ferry_axes_by_stride(&t->wire, axes); i < count; i++) {
        int64_t *extent = &t->wire.shape[axes[i]];
        if (t->wire.stride[axes[i]] == 0)
            continue;
        t->pieces *= ferry_divide_up(*extent, ferry_min(*extent, room));
        *extent = ferry_min(*extent, room);
        room /= *extent;
    }
    return ferry_pack(&t->wire);
}

static ferry_view piece_of(const transfer *t, ferry_view whole, int64_t piece)
{
    for (int axis = 0; axis < whole.rank; axis++) {
        const int64_t full = t->wire.shape[axis], cuts = ferry_divide_up(whole.shape[axis], full);
        const int64_t first = piece % cuts * full;
        whole.data = (char *)whole.data + first * whole.stride[axis] * ferry_width(whole.type);
        whole.shape[axis] = ferry_min(full, whole.shape[axis] - first);
        piece /= cuts;
    }
    return whole;
}

static ferry_view staged(ferry_view wire, const terminal *at, const ferry_view *piece)
{
    wire.device = piece->device;
    wire.data = at->staging.memory ? at->staging.memory : piece->data;
    return wire;
}

static void send_piece(const transfer *t, terminal *source, terminal *destination, int64_t piece)
{
    ferry_view in = piece_of(t, t->end[0], piece), wire = t->wire;
    const ferry_view out = piece_of(t, t->end[1], piece);
    memcpy(wire.shape, in.shape, sizeof wire.shape);
    const int64_t bytes = ferry_pack(&wire);
    ferry_view leaving = staged(wire, source, &in);
    const ferry_view arriving = staged(wire, destination, &out);
    if (source->staging.memory) {
        for (int axis = 0; axis < in.rank; axis++)
            if (wire.stride[axis] == 0)
                in.shape[axis] = leaving.shape[axis] = 1;
        ferry_copy_at(&source->site, &leaving, &in);
    }
    if (!ferry_offload_transfer(arriving.data, arriving.device, leaving.data, leaving.device, (size_t)bytes))
        source->site.channel.failed = 1;
    else if (destination->staging.memory)
        ferry_copy_at(&destination->site, &out, &arriving);
}

static void run_lanes(void *context, int64_t begin, int64_t end)
{
    transfer *t = context;
    for (int64_t lane = begin; lane < end; lane++)
        for (int64_t piece = lane; piece < t->pieces; piece += t->lanes)
            send_piece(t, &t->terminals[lane][0], &t->terminals[lane][1], piece);
}

static int open_terminal(const transfer *t, terminal *at, int side, int64_t bytes)
{
    const ferry_view *view = &t->end[side];
    const int pin = view->device == FERRY_HOST && t->pieces * bytes >= PINNING_PAYS_BYTES;
    const ferry_view piece = piece_of(t, *view, 0);
    at->staging = (ferry_scratch){.device = FERRY_HOST};
    at->is_open = ferry_open_site(&at->site, view->device);
    if (!at->is_open || (!pin && view->type == t->wire.type && ferry_same_steps(&piece, &t->wire)))
        return at->is_open;
    at->staging = pin ? ferry_borrow((size_t)bytes, t->end[!side].device, FERRY_PINNED)
                      : ferry_borrow((size_t)bytes, view->device, FERRY_PLAIN);
    return at->staging.memory != NULL;
}

/* Returns whether all its transfers went well. */
static int close_terminal(terminal *at)
{
    ferry_give_back(at->staging);
    if (at->is_open)
        ferry_close_site(&at->site);
    return !at->site.channel.failed;
}

void ferry_transfer(ferry_call *call, const ferry_view *out, const ferry_view *in)
{
    transfer t;
    t.end[0] = *in;
    t.end[1] = *out;
    t.wire = out->device == FERRY_HOST ? *out : *in;
    const int64_t bytes = cut_into_pieces(&t);

    /* Fewer lanes will do if memory runs short. */
    const int wanted = (int)ferry_min(ferry_min(t.pieces, MOST_LANES), ferry_host_threads());
    int tried = 0;
    for (t.lanes = 0; t.lanes == tried && tried < wanted; tried++) {
        const int source = open_terminal(&t, &t.terminals[tried][0], 0, bytes);
        t.lanes += open_terminal(&t, &t.terminals[tried][1], 1, bytes) && source;
    }
    if (t.lanes > 0)
        ferry_host_parallel(t.lanes, (double)bytes, run_lanes, &t);
    else
        ferry_reject(call, FERRY_NO_MEMORY, "no room to stage %" PRId64 " bytes between %s and %s", bytes,
                     ferry_place_text(in->device).text, ferry_place_text(out->device).text);
    for (int lane = 0; lane < tried; lane++)
        for (int side = 0; side < 2; side++)
            if (!close_terminal(&t.terminals[lane][side]))
                ferry_reject(call, FERRY_BAD_DEVICE, "a transfer from %s to %s failed",
                             ferry_place_text(in->device).text, ferry_place_text(out->device).text);
}
