/* Chooses how an element-wise loop walks its tiles. */
#include "skeleton.h"

enum {
    SHORT_ROW = 4, /* the rows are then the better inner loop */
    LONG_ROW = 32, /* such a row is worth a call of its own */
    FAR_TILE_BYTES = 1 << 20,
    STRANDS = 4,
    PAGE_BYTES = 4096,
    PIECE_BYTES = 512,
    SLOW_PIECE_BYTES = 1024 /* for loops that take longer to start */
};

typedef struct mapping {
    const ferry_host_loop *loop;
    const void *job;
    const ferry_dtype *working;
    ferry_channel *channel;
    int is_far; /* the arrays are too large to be in a cache */
} mapping;

/* Positions grow through a tile, so only the first of its best scores matters. */
static void report_best(const ferry_walk *walk, const ferry_tile *tile, const uint64_t *scores)
{
    const ferry_channel *channel = ((const mapping *)walk->context)->channel;
    const ferry_scoring *scoring = &channel->scoring;
    const ferry_axis *axis = walk->plan->axis;
    const int64_t count = tile->columns * tile->rows;
    uint64_t any = 0, best = 0;
    for (int64_t i = 0; i < count; i++)
        any |= scores[i];
    if (ferry_standing(scoring, any, tile->offset[0]) >= ferry_least_so_far(channel->report))
        return;
    for (int64_t i = 0; i < count; i++)
        best = scores[i] > best ? scores[i] : best;
    if (ferry_standing(scoring, best, tile->offset[0]) >= ferry_least_so_far(channel->report))
        return;
    int64_t at = 0;
    while (scores[at] != best)
        at++;
    const int64_t position =
        tile->offset[0] + at % tile->columns * axis[0].step[0] + at / tile->columns * axis[walk->plan->across].step[0];
    ferry_raise(channel->report, ferry_standing(scoring, best, position));
}

static void map_tile(const ferry_walk *walk, const ferry_tile *tile)
{
    const mapping *m = walk->context;
    const ferry_plan *plan = walk->plan;
    const int64_t count = tile->columns * tile->rows;
    ferry_host_buffer buffers[FERRY_OPERANDS];
    const void *in[FERRY_OPERANDS] = {NULL};
    for (int k = 1; k <= m->loop->inputs; k++) {
        const ferry_patch from = ferry_patch_of(plan, tile, k);
        in[k] = ferry_gather(&buffers[k], m->working[k], from, plan->type[k], tile);
        if (m->is_far && tile->rows == 1 && from.column_step == ferry_width(plan->type[k]))
            ferry_read_ahead(from.data, FERRY_BUFFER_BYTES, count * from.column_step);
    }
    if (m->loop->finds) {
        m->loop->run(m->job, count, buffers, in[1], in[2]);
        report_best(walk, tile, (const uint64_t *)buffers);
        return;
    }
    const ferry_patch out = ferry_patch_of(plan, tile, 0);
    const int is_direct =
        !walk->streams && m->working[0] == plan->type[0] && ferry_is_one_run(out, tile, ferry_width(plan->type[0]));
    m->loop->run(m->job, count, is_direct ? (void *)out.data : buffers, in[1], in[2]);
    if (!is_direct)
        ferry_scatter(out, plan->type[0], buffers, m->working[0], tile, walk->streams);
}

FERRY_INLINE char *address(const ferry_plan *plan, const ferry_tile *tile, int operand, int64_t row, int64_t column)
{
    return ferry_from_corner(ferry_patch_of(plan, tile, plan->data[operand] ? operand : 1), column, row).data;
}

/* For operands that need no gathering. */
static void map_rows(const ferry_walk *walk, const ferry_tile *tile)
{
    const mapping *m = walk->context;
    for (int64_t row = 0; row < tile->rows; row++)
        m->loop->run(m->job, tile->columns, address(walk->plan, tile, 0, row, 0), address(walk->plan, tile, 1, row, 0),
                     address(walk->plan, tile, 2, row, 0));
}

static void map_in_steps(const ferry_walk *walk, const ferry_tile *tile)
{
    const mapping *m = walk->context;
    const int is_turned = tile->columns < SHORT_ROW && tile->columns < tile->rows;
    ferry_patch patches[FERRY_OPERANDS];
    for (int k = 0; k <= m->loop->inputs; k++)
        patches[k] =
            is_turned ? ferry_transposed(ferry_patch_of(walk->plan, tile, k)) : ferry_patch_of(walk->plan, tile, k);
    m->loop->step(m->job, is_turned ? tile->rows : tile->columns, is_turned ? tile->columns : tile->rows, patches);
}

typedef struct strand {
    int64_t row, column, left;
} strand;

/* Takes a strand a few cache lines further, and returns how many elements that was. */
FERRY_INLINE int64_t map_piece(const ferry_walk *walk, const ferry_tile *tile, const strand *s, int64_t piece)
{
    const mapping *m = walk->context;
    const int64_t *width = walk->plan->axis[0].step, rest = tile->columns - s->column;
    char *out = address(walk->plan, tile, 0, s->row, s->column);
    const char *a = address(walk->plan, tile, 1, s->row, s->column),
               *b = address(walk->plan, tile, 2, s->row, s->column);
    const int64_t into_line = (int64_t)((uintptr_t)out % FERRY_LINE), shift = ferry_lowest_bit((unsigned)width[0]);
    const int64_t count = ferry_min(piece - (into_line >> shift), ferry_min(rest, s->left));
    if (s->column == 0) {
        ferry_claim_shared_line(out, rest * width[0]);
        ferry_claim_shared_line(out, walk->plan->axis[walk->plan->across].step[0]);
    }
    const int64_t in_lines = (count << shift) / FERRY_LINE * FERRY_LINE >> shift;
    if (walk->streams && m->loop->stream && into_line == 0 && in_lines > 0) {
        m->loop->stream(m->job, in_lines, out, a, b);
        return in_lines;
    }
    if (walk->streams && m->loop->stream && (into_line & (width[0] - 1)) == 0) {
        const int64_t in_line = ferry_min(count, (FERRY_LINE - into_line) >> shift);
        ferry_read_ahead(a, FERRY_AHEAD_BYTES, 1);
        m->loop->run(m->job, in_line, out, a, b);
        return in_line;
    }
    ferry_host_buffer buffer;
    ferry_read_ahead(a, 2 * piece * width[1], count * width[1]);
    ferry_read_ahead(b, 2 * piece * width[2], count * width[2]);
    m->loop->run(m->job, count, walk->streams ? (void *)&buffer : out, a, b);
    if (walk->streams)
        ferry_stream(out, &buffer, count * width[0]);
    return count;
}

/* A slow loop that can stream reads ahead as it goes, and is best left to run. It takes long to start, so it
 * streams only long rows. */
static int paces_itself(const ferry_walk *walk)
{
    return walk->nanoseconds > 0 && ((const mapping *)walk->context)->loop->stream;
}

/* A core's prefetchers fetch only so much of one run at a time. So a tile that comes from memory is cut into strands,
 * which take turns. They start at different places in their pages, or loads would wait for stores that look alike. */
static void map_far_rows(const ferry_walk *walk, const ferry_tile *tile)
{
    const int64_t *width = walk->plan->axis[0].step, total = tile->rows * tile->columns;
    const int is_slow = walk->nanoseconds > 0; /* it leaves one strand time enough to arrive */
    const int64_t piece_bytes = !is_slow ? PIECE_BYTES : paces_itself(walk) ? FAR_TILE_BYTES : SLOW_PIECE_BYTES;
    const int64_t piece = piece_bytes / ferry_max(width[0], width[1]);
    const int64_t share =
        is_slow ? total : ferry_divide_up(total, STRANDS * piece) * piece + PAGE_BYTES / STRANDS / width[0];
    strand strands[STRANDS];
    for (int64_t i = 0, first = 0; i < STRANDS; i++, first += share)
        strands[i] = (strand){first / tile->columns, first % tile->columns, ferry_min(share, total - first)};
    for (int64_t turn = 0, left = total; left > 0; turn++) {
        strand *s = &strands[turn % STRANDS];
        const int64_t count = s->left > 0 ? map_piece(walk, tile, s, piece) : 0;
        const int ends_row = s->column + count == tile->columns;
        *s = (strand){s->row + ends_row, ends_row ? 0 : s->column + count, s->left - count};
        left -= count;
    }
}

/* `widest` is the width of the widest working type. */
static void choose_tiles(ferry_walk *walk, int64_t widest)
{
    const mapping *m = walk->context;
    const int64_t length = walk->plan->axis[0].extent;
    const int is_plain = ferry_has_plain_rows(m->loop, walk->plan);
    if (is_plain && (walk->plan->rank == 1 || length >= LONG_ROW)) {
        const int has_strands = paces_itself(walk) ? walk->streams && length * widest >= PAGE_BYTES
                                                   : m->is_far && length * widest >= PIECE_BYTES / 2;
        walk->visit = has_strands ? map_far_rows : map_rows;
        walk->elements = has_strands ? FAR_TILE_BYTES / widest : FERRY_TILE_ELEMENTS;
        return;
    }
    const int steps_well = walk->plan->type[0] == walk->plan->type[1] && widest >= 8; /* a few fill a vector */
    const int buffers_pay = walk->streams || walk->plan->crossed || (is_plain && length >= LONG_ROW / 3 && !steps_well);
    walk->visit = buffers_pay || !m->loop->step ? map_tile : map_in_steps;
    walk->elements = FERRY_BUFFER_BYTES >> ferry_lowest_bit((unsigned)widest);
}

void ferry_map_in_tiles(const ferry_host_loop *loop, ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    const int64_t stored = ferry_max(ferry_width(plan->type[0]), ferry_width(plan->type[1]));
    const mapping m = {loop, job, loop->widens ? loop->working : plan->type, channel,
                       ferry_outgrows_cache(plan->count * stored)};
    ferry_walk walk = {plan, .context = &m, .nanoseconds = loop->nanoseconds,
                       .streams = !loop->finds && ferry_should_stream(plan)};
    int64_t widest = loop->finds ? sizeof(uint64_t) : 1;
    for (int k = loop->finds; k <= loop->inputs; k++)
        widest = ferry_max(widest, ferry_width(m.working[k]));
    choose_tiles(&walk, widest);
    if (plan->rank <= 2 && plan->count <= walk.elements)
        walk.visit(&walk, &(ferry_tile){plan->axis[0].extent, plan->axis[1].extent, {0}, NULL});
    else
        ferry_walk_tiles(&walk);
}
