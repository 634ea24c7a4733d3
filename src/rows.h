/* The prepared form of a curve, which ferry_interp builds for one call and a ferry_table keeps. */
#ifndef FERRY_ROWS_H
#define FERRY_ROWS_H

#include "curve.h"
#include "indexer.h"
#include "kernels/rows.h"

typedef struct ferry_rows_design {
    ferry_index_design index; /* no entries if the caller brings the intervals */
    int64_t cells, bytes;
} ferry_rows_design;

/* For that many queries on that device. With no samples there is no index. */
ferry_rows_design ferry_design_rows(const ferry_curve *curve, const ferry_samples *samples, int64_t queries,
                                    int device);
/* `memory` is at the site, and holds design->bytes. */
ferry_table_job ferry_prepare_rows(ferry_site *site, const ferry_rows_design *design, const ferry_curve *curve,
                                   void *memory);
/* Rewrites what depends on the values. */
void ferry_refill_rows(ferry_site *site, const ferry_rows_design *design, const ferry_curve *curve,
                       const ferry_table_job *table);

/* `out` has the shape of x and holds column `first`; each further column lies `column_stride` elements on. */
void ferry_evaluate_rows(ferry_site *site, const ferry_table_job *table, const ferry_view *out, const ferry_view *x,
                         int64_t first, int64_t count, int64_t column_stride);

#endif
