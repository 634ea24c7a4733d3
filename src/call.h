/* What every front door does, in this order:
 *
 *     ferry_begin(&call, __func__);
 *     ferry_admit(&call, ...) for the output, then for each input; ferry_reject for what else is wrong
 *     if (ferry_ready(&call)) run loops at call.site
 *     return ferry_end(&call);
 *
 * The first failure sticks, and the later steps then do nothing. */
#ifndef FERRY_CALL_H
#define FERRY_CALL_H

#include "layout.h"
#include "site.h"

typedef enum ferry_role {
    FERRY_INPUT,    /* lives where the call runs */
    FERRY_OUTPUT,   /* so does this; it is protected from inputs that it overlaps */
    FERRY_PAIRED,   /* an input with the output's shape, of which each output element reads only its own */
    FERRY_SIDE,     /* a small input that may be on the host instead, and is then brought along */
    FERRY_ANYWHERE, /* an input that is brought along from wherever it is */
    FERRY_REMOTE    /* an input that may be anywhere, and stays there */
} ferry_role;

enum { FERRY_MOST_ARGUMENTS = 6, FERRY_MOST_SCRATCH = 12 };

typedef struct ferry_argument {
    const char *name;
    ferry_view *view;
    uintptr_t begin, end; /* its bytes lie between these */
    ferry_role role;
    int is_diverted;        /* an output whose view now shows a temporary */
    ferry_view destination; /* and what it showed before */
} ferry_argument;

typedef struct ferry_call {
    const char *function;
    ferry_status status;
    int device;            /* that of the first argument, unless ferry_call_on set it */
    const char *placed_by; /* the argument that chose the device */
    int rereads_inputs;    /* set before ferry_ready if inputs must outlast the first write, as when a loop can fail */
    int writes_in_part;    /* and this if some of the output keeps its contents */
    int needs_care;        /* an argument is elsewhere, or may overlap an output */
    int is_open, has_diverted, arguments, blocks;
    ferry_fp_mode callers_mode;
    ferry_argument argument[FERRY_MOST_ARGUMENTS];
    ferry_scratch block[FERRY_MOST_SCRATCH];
    ferry_site site;
} ferry_call;

FERRY_INLINE void ferry_begin(ferry_call *call, const char *function);
/* For a call whose place is not that of its first view. */
void ferry_call_on(ferry_call *call, const char *name, int device);
/* Checks a view, and remembers its address: ferry_ready may change it. `types` is a set. Returns ferry_is_ok. */
FERRY_INLINE int ferry_admit(ferry_call *call, const char *name, ferry_view *view, ferry_role role, unsigned types);
/* Opens the site, brings inputs to it, and diverts outputs that need it to temporaries. Returns ferry_is_ok. */
int ferry_ready(ferry_call *call);
/* Delivers diverted outputs, gives back all that the call borrowed and returns its status. */
ferry_status ferry_end(ferry_call *call);

static inline int ferry_is_ok(const ferry_call *call) { return call->status == FERRY_OK; }
void ferry_reject(ferry_call *call, ferry_status status, const char *format, ...) FERRY_PRINTF(3, 4);
/* These return ferry_is_ok. */
int ferry_require_rank(ferry_call *call, const char *name, const ferry_view *view, int rank);
int ferry_require_shape(ferry_call *call, const char *name, const ferry_view *view, int rank, const int64_t *shape);

/* Memory until ferry_end. With no room both return NULL, and the second fails the call. */
void *ferry_try_scratch(ferry_call *call, int64_t bytes, int device);
void *ferry_need_scratch(ferry_call *call, int64_t bytes, int device);
/* The same where the call runs, and all zeros. A device's loop must leave it so, and later calls then take no launch to
 * clear it. */
void *ferry_need_zeros(ferry_call *call, int64_t bytes);
/* Replaces a view by one of a packed copy on that device, until ferry_end. Returns ferry_is_ok. */
int ferry_bring(ferry_call *call, ferry_view *view, int device);

FERRY_INLINE void ferry_begin(ferry_call *call, const char *function)
{
    call->function = function;
    call->status = FERRY_OK;
    call->device = FERRY_HOST;
    call->placed_by = NULL;
    call->rereads_inputs = call->writes_in_part = call->needs_care = call->is_open = call->has_diverted = 0;
    call->arguments = call->blocks = 0;
    call->callers_mode = ferry_fp_enter();
}

static inline int ferry_share_range(const ferry_argument *a, const ferry_argument *b)
{
    return a->begin < b->end && b->begin < a->end;
}

FERRY_INLINE void ferry_enlist(ferry_call *call, const char *name, ferry_view *view, ferry_role role, ferry_reach reach)
{
    const uintptr_t data = (uintptr_t)view->data;
    const int device = view->device;
    ferry_argument *argument = &call->argument[call->arguments++];
    argument->name = name;
    argument->view = view;
    argument->begin = data + (uintptr_t)reach.begin;
    argument->end = data + (uintptr_t)reach.end;
    argument->role = role;
    argument->is_diverted = 0;
    if (!call->placed_by) {
        call->device = device;
        call->placed_by = name;
    } else if (device != call->device ||
               (argument != call->argument && (role == FERRY_OUTPUT || ferry_share_range(argument, call->argument)))) {
        call->needs_care = 1;
    }
}

int ferry_admit_any(ferry_call *call, const char *name, ferry_view *view, ferry_role role, unsigned types);

/* A small call is mostly checks, so vectors on the host pass them at a glance. */
FERRY_INLINE int ferry_admit(ferry_call *call, const char *name, ferry_view *view, ferry_role role, unsigned types)
{
    const int64_t span = FERRY_RARELY(view->rank != 1) ? 0 : ferry_span_at_a_glance(view);
    if (FERRY_RARELY(!span || !ferry_is_ok(call) || view->owner || view->device != FERRY_HOST ||
                     call->device != FERRY_HOST || !ferry_is_in(view->type, types) ||
                     (role == FERRY_OUTPUT && (!view->writable || view->stride[0] == 0)) ||
                     (role == FERRY_PAIRED && !ferry_has_shape(call->argument->view, 1, view->shape))))
        return ferry_admit_any(call, name, view, role, types);
    ferry_enlist(call, name, view, role, (ferry_reach){0, span});
    return 1;
}

#endif
