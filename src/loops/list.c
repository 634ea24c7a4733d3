/* This target's loops, by number. */
#include "loops.h"

#define ADDRESS(name) FERRY_ON_TARGET(name),

ferry_loop *const FERRY_ON_TARGET(loops)[FERRY_LOOP_COUNT] = {FERRY_LOOPS(ADDRESS)};
