/* Running totals on a device. A team takes a run: its lanes load it together, add up a piece each, combine the pieces
 * in groups, and store it together. */
#include "kernels/scan.h"
#include "skeleton.h"

enum { PIECE = FERRY_SCAN_RUN / FERRY_LANES, GROUP = 16, GROUPS = FERRY_LANES / GROUP };

/* A term from each lane, the sums of their groups, and the sum of all. */
typedef struct {
    uint64_t term[GROUPS][GROUP + 1], group[GROUPS], all; /* odd lengths keep lanes in different banks */
} team_sum;

typedef struct {
    uint64_t piece[FERRY_LANES][PIECE + 1];
    team_sum pieces, start;
} run_totals;

FERRY_INLINE uint64_t *term_of(team_sum *sum, int lane) { return &sum->term[lane / GROUP][lane % GROUP]; }

/* Returns the sum of the terms, and leaves in each the sum of those before it. */
FERRY_INLINE uint64_t accumulate(uint64_t *terms, int count)
{
    uint64_t sum = 0;
    FOR_EACH_TOOTH (i, ~0U, count) {
        const uint64_t term = terms[i];
        terms[i] = sum;
        sum = ferry_add_length(sum, term);
    }
    return sum;
}

FERRY_INLINE void add_group(team_sum *sum, int group)
{
    if (group < GROUPS)
        sum->group[group] = accumulate(sum->term[group], GROUP);
}

/* Neighbouring lanes load neighbouring lengths. Those past the end are 0. */
FERRY_INLINE void load_lengths(uint64_t *lengths, const ferry_scan_job *job, int64_t run, int lane)
{
    const int64_t first = run * FERRY_SCAN_RUN + lane;
    FOR_EACH_TOOTH (i, ~0U, PIECE)
        lengths[i] = 0;
    if (first < job->count)
        ferry_load_wide(lengths, FERRY_I64, job->lengths.data + first * job->lengths.step,
                        FERRY_LANES * job->lengths.step, job->lengths.type,
                        ferry_teeth_below(job->count - first, FERRY_LANE_BITS, PIECE), PIECE);
}

FERRY_INLINE void sum_runs_lane(const ferry_scan_job *job, int64_t run, int lane, team_sum *sum, int phase)
{
    uint64_t lengths[PIECE];
    if (phase == 0) {
        load_lengths(lengths, job, run, lane);
        *term_of(sum, lane) = accumulate(lengths, PIECE);
    }
    if (phase == 1)
        add_group(sum, lane);
    if (phase == 2 && lane == 0)
        job->sums[run] = accumulate(sum->group, GROUPS);
}

enum { LOAD, ADD_PIECES, ADD_GROUPS, ADD_ALL, STORE };

FERRY_INLINE void scan_runs_lane(const ferry_scan_job *job, int64_t run, int lane, run_totals *t, int phase)
{
    uint64_t lengths[PIECE], sum = 0;
    if (phase == LOAD) {
        load_lengths(lengths, job, run, lane);
        *term_of(&t->start, lane) = ferry_share_of_start(job, run, lane, FERRY_LANES);
        FOR_EACH_TOOTH (i, ~0U, PIECE)
            t->piece[(i * FERRY_LANES + lane) / PIECE][lane % PIECE] = lengths[i];
    }
    if (phase == ADD_PIECES) {
        FOR_EACH_TOOTH (i, ~0U, PIECE)
            t->piece[lane][i] = sum = ferry_add_length(sum, t->piece[lane][i]);
        *term_of(&t->pieces, lane) = sum;
    }
    if (phase == ADD_GROUPS)
        add_group(lane < GROUPS ? &t->pieces : &t->start, lane < GROUPS ? lane : lane - GROUPS);
    if (phase == ADD_ALL && lane < 2) {
        team_sum *own = lane ? &t->start : &t->pieces;
        own->all = accumulate(own->group, GROUPS);
    }
    if (phase != STORE)
        return;
    if (run == 0 && lane == 0)
        ferry_store_total(job, -1, 0);
    FOR_EACH_TOOTH (i, ferry_teeth_below(job->count - run * FERRY_SCAN_RUN - lane, FERRY_LANE_BITS, PIECE), PIECE) {
        const int at = i * FERRY_LANES + lane, piece = at / PIECE;
        sum = ferry_add_length(t->start.all, t->pieces.group[piece / GROUP]);
        sum = ferry_add_length(sum, *term_of(&t->pieces, piece));
        ferry_store_total(job, run * FERRY_SCAN_RUN + at, ferry_add_length(sum, t->piece[piece][at % PIECE]));
    }
}

#define LAUNCH_NAME sum_runs
#define LAUNCH_PARAMETERS ferry_scan_job
#define LAUNCH_SHARED team_sum
#define LAUNCH_PHASES 3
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
