/* The front door of ferry_searchsorted. */
#include "indexer.h"
#include "kernels/search.h"

enum { KEY_TYPES = FERRY_ONLY(FERRY_F32) | FERRY_ONLY(FERRY_F64) | FERRY_INDICES, MOST_BUCKETS_PER_KNOT = 16 };
enum { FEW_KNOTS = 15 }; /* a device bisects these as fast as its memory runs */

/* Returns whether that settled the call. */
static int search_in_one_launch(ferry_call *call, const ferry_view *out, const ferry_view *x, ferry_search_job job)
{
    job.order_report = call->site.channel.report;
    ferry_map(&call->site, FERRY_LOOP_bisect_reals, out, x, NULL, &job);
    return ferry_take_report(&call->site) == FERRY_NOTHING;
}

static void search(ferry_call *call, const ferry_view *out, const ferry_view *x, const ferry_view *knots,
                   ferry_side side)
{
    const int integers = ferry_is_in(x->type, FERRY_INDICES) && ferry_is_in(knots->type, FERRY_INDICES);
    ferry_search_job job = {.knots = ferry_knots_of(knots, 0), .side = side};
    ferry_loop_id loop = integers ? FERRY_LOOP_bisect_integers : FERRY_LOOP_bisect_reals;
    const int pays = ferry_index_pays(call->device, job.knots.count, ferry_count(x)) &&
                     (call->device == FERRY_HOST || job.knots.count > FEW_KNOTS);
    if (!pays && ferry_can_check_in_passing(out, x, knots) && search_in_one_launch(call, out, x, job))
        return;
    ferry_samples *samples = pays ? ferry_room_for_samples(&call->site) : NULL;
    ferry_require_ascending(call, "knots", knots, samples);
    if (!ferry_is_ok(call))
        return;
    if (pays) {
        const ferry_index_design design =
            ferry_design_index(&job.knots, samples, ferry_count(x), MOST_BUCKETS_PER_KNOT);
        void *memory = ferry_try_scratch(call, design.bytes, call->device);
        if (memory) {
            const ferry_index_job entries = ferry_begin_index(&call->site, &design, memory);
            ferry_each(&call->site, FERRY_LOOP_build_entries, design.entries, &entries);
            job.index = entries.index;
            loop = integers ? FERRY_LOOP_search_integers : FERRY_LOOP_search_reals;
        }
    }
    ferry_map(&call->site, loop, out, x, NULL, &job);
}

ferry_status ferry_searchsorted(ferry_view out, ferry_view x, ferry_view knots, ferry_side side)
{
    ferry_call call;
    ferry_begin(&call, __func__);
    ferry_admit(&call, "out", &out, FERRY_OUTPUT, FERRY_INDICES);
    ferry_admit(&call, "x", &x, FERRY_PAIRED, KEY_TYPES);
    ferry_admit(&call, "knots", &knots, FERRY_SIDE, KEY_TYPES);
    if (ferry_require_rank(&call, "knots", &knots, 1) && out.type == FERRY_I32 && knots.shape[0] > INT32_MAX)
        ferry_reject(&call, FERRY_BAD_ARGUMENT, "out is i32, which cannot count %" PRId64 " knots", knots.shape[0]);
    if (side != FERRY_LEFT && side != FERRY_RIGHT)
        ferry_reject(&call, FERRY_BAD_ARGUMENT, "side is %d, but needs to be FERRY_LEFT or FERRY_RIGHT", (int)side);
    if (ferry_ready(&call))
        search(&call, &out, &x, &knots, side);
    return ferry_end(&call);
}
