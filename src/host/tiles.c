#include "tiles.h"

enum { STREAMED_ROW_BYTES = 256 };

typedef struct tiling {
    const ferry_walk *walk;
    int64_t size[FERRY_PLAN_RANK], tiles[FERRY_PLAN_RANK]; /* along each axis */
    int64_t skew; /* the first tile of a row is this much shorter, so that the others start on a cache line */
} tiling;

int ferry_should_stream(const ferry_plan *plan)
{
    const int64_t width = ferry_width(plan->type[0]);
    return ferry_outgrows_cache(plan->count * width) && !plan->in_place && plan->axis[0].step[0] == width &&
           plan->axis[0].extent * width >= STREAMED_ROW_BYTES;
}

FERRY_INLINE void place_tile(ferry_tile *tile, const tiling *t, const int64_t *at)
{
    const ferry_plan *plan = t->walk->plan;
    *tile = (ferry_tile){.columns = 1, .rows = 1};
    for (int i = 0; i < plan->rank; i++) {
        const int64_t start = at[i] * t->size[i] - (i == 0 ? t->skew : 0), first = ferry_max(start, 0);
        const int64_t extent = ferry_min(start + t->size[i], plan->axis[i].extent) - first;
        tile->columns = i == 0 ? extent : tile->columns;
        tile->rows = i == plan->across ? extent : tile->rows;
        for (int k = 0; k < FERRY_OPERANDS; k++)
            tile->offset[k] += first * plan->axis[i].step[k];
    }
}

static void visit_tiles(void *context, int64_t begin, int64_t end)
{
    const tiling *t = context;
    const ferry_plan *plan = t->walk->plan;
    int64_t at[FERRY_PLAN_RANK] = {0};
    for (int64_t i = 0, rest = begin; i < plan->rank; rest /= t->tiles[i++])
        at[i] = rest % t->tiles[i];
    ferry_tile next;
    place_tile(&next, t, at);
    for (int64_t visited = begin; visited < end; visited++) {
        ferry_tile tile = next;
        tile.next = &next;
        for (int i = 0; i < plan->rank && ++at[i] == t->tiles[i]; i++)
            at[i] = 0;
        place_tile(&next, t, at);
        t->walk->visit(t->walk, &tile);
    }
    if (t->walk->streams)
        ferry_stream_fence();
}

/* A crossed tile is as square as the extents allow, so that both ways it spans whole cache lines. */
static int64_t tile_columns(const ferry_walk *walk)
{
    const ferry_plan *plan = walk->plan;
    const int64_t rows = plan->axis[plan->across].extent;
    int64_t columns = walk->elements;
    while (plan->crossed && columns * ferry_min(rows, columns) > walk->elements)
        columns /= 2;
    return ferry_min(columns, plan->axis[0].extent);
}

void ferry_walk_tiles(const ferry_walk *walk)
{
    const ferry_plan *plan = walk->plan;
    const int64_t columns = tile_columns(walk), width = ferry_width(plan->type[0]);
    tiling t = {.walk = walk};
    if (walk->streams && columns < plan->axis[0].extent)
        t.skew = (int64_t)((uintptr_t)plan->data[0] % FERRY_LINE) / width % columns;
    int64_t tiles = 1;
    for (int i = 0; i < plan->rank; i++) {
        t.size[i] = i == 0 ? columns : i == plan->across ? walk->elements / columns : 1;
        t.tiles[i] = ferry_divide_up(plan->axis[i].extent + (i == 0 ? t.skew : 0), t.size[i]);
        tiles *= t.tiles[i];
    }
    const double moving = (double)(width + ferry_width(plan->type[1])) / FERRY_BYTES_PER_NANOSECOND;
    ferry_host_parallel(tiles, (moving + walk->nanoseconds) * (double)plan->count / (double)tiles, visit_tiles, &t);
}
