/* A site is the host or a device, made ready to run loops and to hear what they find. It serves one thread. */
#ifndef FERRY_SITE_H
#define FERRY_SITE_H

#include "host/host.h"
#include "kernels/survey.h"
#include "scratch.h"

/* Host memory that the site's loops can write. */
typedef struct ferry_mailbox {
    ferry_samples samples;
    int raised;
} ferry_mailbox;

typedef struct ferry_site {
    ferry_channel channel;
    ferry_loop *const *loops;
    ferry_mailbox *mailbox;
    ferry_scratch ends;       /* a device's report, room and mailbox */
    ferry_report host_report; /* and the host's */
    ferry_mailbox host_mailbox;
} ferry_site;

int ferry_open_device_site(ferry_site *site);
void ferry_close_device_site(ferry_site *site);
int64_t ferry_take_raised_report(ferry_site *site);

/* Returns 0 if there is no memory. An open site must stay at its address. */
static inline int ferry_open_site(ferry_site *site, int device)
{
    site->channel = (ferry_channel){.device = device, .report = &site->host_report};
    if (device != FERRY_HOST)
        return ferry_open_device_site(site);
    site->loops = ferry_host_loops();
    site->mailbox = &site->host_mailbox;
    site->host_mailbox.raised = 0;
    site->host_report = (ferry_report){FERRY_NOTHING, &site->host_mailbox.raised};
    return 1;
}

static inline void ferry_close_site(ferry_site *site)
{
    if (site->channel.device != FERRY_HOST)
        ferry_close_device_site(site);
}

static inline void ferry_run(ferry_site *site, ferry_loop_id loop, const ferry_plan *plan, const void *job)
{
    site->loops[loop](&site->channel, plan, job);
}

/* These three do nothing for empty views or no items. b may be NULL. */
void ferry_map(ferry_site *site, ferry_loop_id loop, const ferry_view *out, const ferry_view *a, const ferry_view *b,
               const void *job);
void ferry_each(ferry_site *site, ferry_loop_id loop, int64_t items, const void *job);
/* The first row-major position with the loop's highest score, or FERRY_NOTHING if all are 0. `highest` may be NULL. */
int64_t ferry_find(ferry_site *site, ferry_loop_id loop, const ferry_view *a, const ferry_view *b, const void *job,
                   uint64_t *highest);

/* The least value raised since the last time, or FERRY_NOTHING. */
static inline int64_t ferry_take_report(ferry_site *site)
{
    return site->mailbox->raised ? ferry_take_raised_report(site) : FERRY_NOTHING;
}

#endif
