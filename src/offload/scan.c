/* Running totals on a device, in one pass. A team takes a run: its lanes load it together, add up a piece each and
 * combine the pieces in groups. It posts the run's sum, and makes its start of what the runs before it posted. */
#include "kernels/scan.h"
#include "skeleton.h"

enum { PIECE = FERRY_SCAN_RUN / FERRY_LANES, GROUP = 16, GROUPS = FERRY_LANES / GROUP };

/* A run's start is that of the run this far back, plus the sums from there on: a term for each lane. That start is long
 * known, so no team waits for more than its neighbours' loads. */
enum { REACH = FERRY_LANES - 1 };
#define POSTED (UINT64_C(1) << 63)

/* A term from each lane, the sums of their groups, and the sum of all. */
typedef struct {
    uint64_t term[GROUPS][GROUP + 1], group[GROUPS], all; /* odd lengths keep lanes in different banks */
} team_sum;

typedef struct {
    uint64_t piece[FERRY_LANES][PIECE + 1];
    team_sum pieces, start;
    uint32_t run, ended_before;
} run_totals;

FERRY_INLINE uint64_t *term_of(team_sum *sum, int lane) { return &sum->term[lane / GROUP][lane % GROUP]; }

/* Returns the sum of the terms, and leaves in each the sum of those before it. */
FERRY_INLINE uint64_t accumulate(uint64_t *terms, int count)
{
    uint64_t sum = 0;
    FOR_EACH_TOOTH (i, ~0U, count) {
        const uint64_t term = terms[i];
        terms[i] = sum;
        sum += term;
    }
    return sum;
}

FERRY_INLINE void add_group(team_sum *sum, int group)
{
    if (group < GROUPS)
        sum->group[group] = accumulate(sum->term[group], GROUP);
}

/* Adds up the groups, and posts that if some run will wait for it. */
FERRY_INLINE void add_all(team_sum *sum, uint64_t *post)
{
    sum->all = accumulate(sum->group, GROUPS);
    if (post) {
#pragma omp atomic write
        *post = sum->all | POSTED;
    }
}

FERRY_INLINE uint64_t await(const uint64_t *post)
{
    uint64_t word;
    do {
#pragma omp atomic read
        word = *post;
    } while (word == 0);
    return word - POSTED;
}

FERRY_INLINE ferry_scan_tally *tally_of(const ferry_scan_job *job)
{
    return (ferry_scan_tally *)(job->board + job->runs);
}

FERRY_INLINE uint32_t take_number(uint32_t *counter)
{
    uint32_t number;
#pragma omp atomic capture
    number = (*counter)++;
    return number;
}

/* Neighbouring lanes take neighbouring elements. */
FERRY_INLINE void load_run(const ferry_scan_job *job, int64_t first, unsigned teeth, int lane, run_totals *t)
{
    int64_t lengths[PIECE] = {0};
    if (teeth)
        ferry_load_wide(lengths, FERRY_I64, job->lengths.data + first * job->lengths.step,
                        FERRY_LANES * job->lengths.step, job->lengths.type, teeth, PIECE);
    FOR_EACH_TOOTH (i, ~0U, PIECE)
        t->piece[i * (FERRY_LANES / PIECE) + lane / PIECE][lane % PIECE] = ferry_add_length(0, lengths[i]);
}

FERRY_INLINE void store_run(const ferry_scan_job *job, int64_t first, unsigned teeth, int lane, run_totals *t)
{
    unsigned too_high = 0;
    if (first == 0)
        ferry_set_integer(&job->totals, 0, 0);
    FOR_EACH_TOOTH (i, teeth, PIECE) {
        const int piece = i * (FERRY_LANES / PIECE) + lane / PIECE;
        const uint64_t total =
            t->start.all + t->pieces.group[piece / GROUP] + *term_of(&t->pieces, piece) + t->piece[piece][lane % PIECE];
        ferry_set_integer(&job->totals, first + 1 + i * FERRY_LANES, (int64_t)total);
        too_high |= (unsigned)(total > job->limit) << i;
    }
    if (FERRY_RARELY(too_high))
        ferry_raise(job->report, first + ferry_lowest_bit(too_high) * FERRY_LANES);
}

FERRY_INLINE void clear_board(const ferry_scan_job *job, int lane)
{
    if (lane == 0)
        *tally_of(job) = (ferry_scan_tally){0, 0};
    for (int64_t run = lane; run < job->runs; run += FERRY_LANES)
        job->board[run].sum = job->board[run].start = 0;
}

enum { BEGIN, LOAD, ADD_PIECES, ADD_GROUPS, LOOK_BACK, ADD_START_GROUPS, ADD_START, STORE, END };

/* Teams draw their runs as they begin, so each waits only for teams that are running already. */
FERRY_INLINE void scan_lane(const ferry_scan_job *job, int64_t team, int lane, run_totals *t, int phase)
{
    ferry_scan_post *board = job->board;
    if (phase == BEGIN) {
        if (lane == 0)
            t->run = board ? take_number(&tally_of(job)->begun) : (uint32_t)team;
        return;
    }
    const int64_t run = t->run, first = run * FERRY_SCAN_RUN + lane;
    const unsigned teeth = ferry_teeth_below(job->count - first, FERRY_LANE_BITS, PIECE);
    uint64_t sum = 0;
    switch (phase) {
    case LOAD:
        load_run(job, first, teeth, lane, t);
        break;
    case ADD_PIECES:
        FOR_EACH_TOOTH (i, ~0U, PIECE)
            t->piece[lane][i] = sum += t->piece[lane][i];
        *term_of(&t->pieces, lane) = sum;
        break;
    case ADD_GROUPS:
        add_group(&t->pieces, lane);
        break;
    case LOOK_BACK:
        if (lane == 0)
            add_all(&t->pieces, run + 1 < job->runs ? &board[run].sum : NULL);
        if (run >= ferry_min(lane + 1, REACH))
            sum = await(lane < REACH ? &board[run - 1 - lane].sum : &board[run - REACH].start);
        *term_of(&t->start, lane) = sum;
        break;
    case ADD_START_GROUPS:
        add_group(&t->start, lane);
        break;
    case ADD_START:
        if (lane == 0)
            add_all(&t->start, run + REACH < job->runs ? &board[run].start : NULL);
        break;
    case STORE:
        if (lane == 0)
            t->ended_before = board ? take_number(&tally_of(job)->ended) : 0;
        store_run(job, first, teeth, lane, t);
        break;
    default: /* every post has been read by now */
        if (board && t->ended_before == job->runs - 1)
            clear_board(job, lane);
    }
}

#define LAUNCH_NAME scan
#define LAUNCH_PARAMETERS ferry_scan_job
#define LAUNCH_SHARED run_totals
#define LAUNCH_PHASES (END + 1)
#include "launch.inc"

void FERRY_ON_TARGET(scan)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    scan_launch(channel->device, plan->count, job);
}
