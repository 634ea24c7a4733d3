/* A copy of one width. COPY_NAME names it, and COPY_UNIT is a type that wide. */

ferry_loop FERRY_ON_TARGET(COPY_NAME);
#define MAP COPY_NAME, COPY_UNIT, COPY_UNIT
#define MAP_APPLY(job, a, b) (a)
#include "map.inc"

#define TILE_NAME COPY_NAME
#define TILE_UNIT COPY_UNIT
#define TILE_LOAD(from, column_step) (*(const COPY_UNIT *)(from))
#define TILE_STORE(to, row_step, element) (*(COPY_UNIT *)(to) = (element))
#include "tiles.inc"

static void COPY_NAME(ferry_channel *channel, const ferry_plan *plan)
{
    if (!FERRY_JOIN(COPY_NAME, transpose)(channel, plan))
        FERRY_ON_TARGET(COPY_NAME)(channel, plan, NULL);
}

#undef COPY_NAME
#undef COPY_UNIT
