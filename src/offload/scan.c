/* Running totals on a device. A team takes a run: its lanes load it together, add up a piece each, combine the pieces
 * in groups, and store it together. */
#include "kernels/scan.h"
#include "skeleton.h"

enum { PIECE = FERRY_SCAN_RUN / FERRY_LANES, GROUP = 16, GROUPS = FERRY_LANES / GROUP };

typedef struct {
    uint64_t piece[FERRY_LANES][PIECE + 1];           /* the odd length keeps lanes in different banks */
    uint64_t in_group[FERRY_LANES];                   /* the sum before each piece: in its group, and then in all */
    uint64_t group[GROUPS];                           /* each group's sum */
    uint64_t start[FERRY_LANES], start_group[GROUPS]; /* shares of the sum before the run */
} run_totals;

enum { LOAD, ADD_PIECES, ADD_GROUPS, FINISH, STORE };

FERRY_INLINE void add_up(const ferry_scan_job *job, int64_t run, int lane, run_totals *t, int phase)
{
    uint64_t sum = 0;
    FERRY_UNROLL
    for (int i = 0; i < PIECE; i++) {
        const int at = i * FERRY_LANES + lane;
        const int64_t index = run * FERRY_SCAN_RUN + at;
        if (phase == LOAD)
            t->piece[at / PIECE][at % PIECE] =
                index < job->count ? (uint64_t)ferry_integer_at(&job->lengths, index) : 0;
        if (phase == ADD_PIECES)
            t->piece[lane][i] = sum = ferry_add_length(sum, t->piece[lane][i]);
    }
    if (phase == ADD_GROUPS && lane < GROUPS) {
        for (int i = lane * GROUP; i < (lane + 1) * GROUP; i++) {
            t->in_group[i] = sum;
            sum = ferry_add_length(sum, t->piece[i][PIECE - 1]);
        }
        t->group[lane] = sum;
    }
}

FERRY_INLINE uint64_t add_all(uint64_t sum, const uint64_t *terms, int count)
{
    for (int i = 0; i < count; i++)
        sum = ferry_add_length(sum, terms[i]);
    return sum;
}

FERRY_INLINE void sum_runs_lane(const ferry_scan_job *job, int64_t run, int lane, run_totals *t, int phase)
{
    add_up(job, run, lane, t, phase);
    if (phase == FINISH && lane == 0)
        job->sums[run] = add_all(0, t->group, GROUPS);
}

FERRY_INLINE void scan_runs_lane(const ferry_scan_job *job, int64_t run, int lane, run_totals *t, int phase)
{
    add_up(job, run, lane, t, phase);
    if (phase == LOAD)
        t->start[lane] = ferry_share_of_start(job, run, lane, FERRY_LANES);
    if (phase == ADD_PIECES && lane < GROUPS)
        t->start_group[lane] = add_all(0, &t->start[lane * GROUP], GROUP);
    if (phase == ADD_GROUPS && lane == FERRY_WARP)
        t->start[0] = add_all(0, t->start_group, GROUPS);
    if (phase == FINISH)
        t->in_group[lane] = add_all(ferry_add_length(t->start[0], t->in_group[lane]), t->group, lane / GROUP);
    if (phase == STORE && run == 0 && lane == 0)
        ferry_store_total(job, -1, 0);
    for (int at = lane; phase == STORE && at < FERRY_SCAN_RUN && run * FERRY_SCAN_RUN + at < job->count;
         at += FERRY_LANES)
        ferry_store_total(job, run * FERRY_SCAN_RUN + at,
                          ferry_add_length(t->in_group[at / PIECE], t->piece[at / PIECE][at % PIECE]));
}

#define LAUNCH_NAME sum_runs
#define LAUNCH_PARAMETERS ferry_scan_job
#define LAUNCH_SHARED run_totals
#define LAUNCH_PHASES (FINISH + 1)
#include "launch.inc"

#define LAUNCH_NAME scan_runs
#define LAUNCH_PARAMETERS ferry_scan_job
#define LAUNCH_SHARED run_totals
#define LAUNCH_PHASES (STORE + 1)
#include "launch.inc"

void FERRY_ON_TARGET(sum_runs)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    sum_runs_launch(channel->device, plan->count, job);
}

void FERRY_ON_TARGET(scan_runs)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    scan_runs_launch(channel->device, plan->count, job);
}
