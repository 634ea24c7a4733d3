/* Designs and builds the index of <ferry/index.h>, where the knots live. */
#ifndef FERRY_INDEXER_H
#define FERRY_INDEXER_H

#include "kernels/index.h"
#include "survey.h"

enum { FERRY_MOST_INDEXED_KNOTS = 1 << 27 };

typedef struct ferry_index_design {
    ferry_index_job job;
    int64_t entries, zones; /* how many of each there are */
    int64_t bytes;          /* a multiple of 32 */
} ferry_index_design;

/* Whether building an index and using it is faster than bisecting. */
int ferry_index_pays(int device, int64_t knots, int64_t queries);
/* Chooses the ruler that spreads the knots best. More buckets settle more queries
 * at once, but take longer to fill, so few queries get few. */
ferry_index_design ferry_design_index(const ferry_knots *knots, const ferry_samples *samples, int64_t queries,
                                      int most_buckets_per_knot);
/* Builds all but the entries, and returns the job for those. `memory` is at the site, and holds design->bytes. */
ferry_index_job ferry_begin_index(ferry_site *site, const ferry_index_design *design, void *memory);

#endif
