#include "site.h"

#include "offload/runtime.h"

/* The device's copy holds the report and the room, and the host's the mailbox. */
typedef struct both_ends {
    ferry_report report;
    char room[FERRY_ROOM_BYTES];
    ferry_mailbox mailbox;
} both_ends;

static void transfer_report(ferry_site *site, ferry_report *to, int to_device, const ferry_report *from, int device)
{
    if (site->channel.device == FERRY_HOST)
        *to = *from;
    else if (!ferry_offload_transfer(to, to_device, from, device, sizeof *to))
        site->channel.failed = 1;
}

static void clear_report(ferry_site *site)
{
    const ferry_report clear = {FERRY_NOTHING, &site->mailbox->raised};
    site->mailbox->raised = 0;
    transfer_report(site, site->channel.report, site->channel.device, &clear, FERRY_HOST);
}

int ferry_open_device_site(ferry_site *site)
{
    const int device = site->channel.device;
    site->ends = ferry_borrow(sizeof(both_ends), device, FERRY_TWINNED);
    if (!site->ends.memory)
        return 0;
    both_ends *far = site->ends.memory, *near = site->ends.pinned_twin;
    site->channel.report = &far->report;
    site->channel.room = far->room;
    site->loops = ferry_offload_loops;
    site->mailbox = &near->mailbox;
    if (site->ends.is_fresh)
        clear_report(site);
    return 1;
}

/* The ends go back with a clear report, so that the next call need not transfer one. */
void ferry_close_device_site(ferry_site *site)
{
    if (site->channel.failed || site->mailbox->raised)
        ferry_throw_away(site->ends);
    else
        ferry_give_back(site->ends);
}

int64_t ferry_take_raised_report(ferry_site *site)
{
    ferry_report report = {FERRY_NOTHING, NULL};
    transfer_report(site, &report, FERRY_HOST, site->channel.report, site->channel.device);
    clear_report(site);
    return report.least;
}

void ferry_map(ferry_site *site, ferry_loop_id loop, const ferry_view *out, const ferry_view *a, const ferry_view *b,
               const void *job)
{
    ferry_plan plan;
    if (ferry_count(out) == 0)
        return;
    ferry_plan_map(&plan, out, a, b);
    ferry_run(site, loop, &plan, job);
}

void ferry_each(ferry_site *site, ferry_loop_id loop, int64_t items, const void *job)
{
    ferry_plan plan;
    plan.count = items;
    if (items > 0)
        ferry_run(site, loop, &plan, job);
}

/* Returns the lead of the best element, as ferry_standing counts it; 0 if there is none. */
static uint64_t compete(ferry_site *site, ferry_loop_id loop, const ferry_plan *plan, const void *job, uint64_t floor,
                        uint64_t positions)
{
    site->channel.scoring = (ferry_scoring){floor, UINT64_MAX / positions, positions};
    ferry_run(site, loop, plan, job);
    return (uint64_t)FERRY_NOTHING - (uint64_t)ferry_take_report(site);
}

int64_t ferry_find(ferry_site *site, ferry_loop_id loop, const ferry_view *a, const ferry_view *b, const void *job,
                   uint64_t *highest)
{
    const uint64_t count = (uint64_t)ferry_count(a);
    uint64_t lead = 0, score = 0;
    ferry_plan plan;
    if (count > 0) {
        ferry_plan_search(&plan, a, b);
        lead = compete(site, loop, &plan, job, 0, count);
        score = lead ? (lead - 1) / count + 1 : 0;
    }
    /* A score too high to share a report with its position gets one to itself, and then the position does. */
    if (lead && count > 1 && score == site->channel.scoring.cap) {
        score = compete(site, loop, &plan, job, 0, 1);
        lead = compete(site, loop, &plan, job, score - 1, count);
    }
    if (highest)
        *highest = score;
    return lead ? (int64_t)(count - 1 - (lead - 1) % count) : FERRY_NOTHING;
}
