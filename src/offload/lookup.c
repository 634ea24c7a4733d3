/* Lookups in an index or a prepared table on a device. A lane takes its queries through each stage together. */
#include "kernels/search.h"
#include "kernels/table.h"
#include "skeleton.h"

enum { QUERIES = 8 }; /* that a lane has */

/* Loads 32 aligned bytes. If every lane began with the first half, they would use only half of the cache's banks. */
FERRY_INLINE void load_halves(void *to, const void *from)
{
    const int is_odd = omp_get_thread_num() & 1;
    const ferry_16_bytes first = ((const ferry_16_bytes *)from)[is_odd],
                         second = ((const ferry_16_bytes *)from)[!is_odd];
    const ferry_16_bytes halves[2] = {is_odd ? second : first, is_odd ? first : second};
    FERRY_COPY_BYTES(to, halves, sizeof halves);
}

/* Loading zones' rulers together takes registers that other lookups need, so only a kernel that knows it has zones
 * does. */
FERRY_INLINE void find_keys(const ferry_index *index, int count, const double *x, uint32_t *keys, int knows_of_zones)
{
    FOR_EACH_TOOTH (i, ~0U, count) {
        ferry_ruler ruler;
        if (knows_of_zones)
            load_halves(&ruler, &index->zones[ferry_measure(&index->ruler, x[i])]);
        keys[i] = knows_of_zones ? ferry_measure(&ruler, x[i]) : ferry_key(index, x[i]);
    }
}

FERRY_INLINE unsigned search_quickly(const ferry_search_job *job, int count, const double *x, int64_t *out)
{
    uint32_t keys[QUERIES];
    unsigned left = 0;
    find_keys(&job->index, count, x, keys, 0);
    FOR_EACH_TOOTH (i, ~0U, count) {
        const uint32_t probe = ferry_probe(&job->index, keys[i]);
        out[i] = ferry_probe_count(&job->index, probe);
        left |= (unsigned)!ferry_probe_is_sure(&job->index, probe) << i;
    }
    return left;
}

FERRY_INLINE unsigned search_integers_quickly(const ferry_search_job *job, int count, const int64_t *x, int64_t *out)
{
    double reals[QUERIES];
    FOR_EACH_TOOTH (i, ~0U, count)
        reals[i] = (double)x[i];
    return search_quickly(job, count, reals, out);
}

/* A probe that is not sure is still a good guess, which the row itself then confirms. */
FERRY_INLINE unsigned interp_quickly(const ferry_table_job *job, int count, double *x, double *f, int knows_of_zones)
{
    const ferry_lookup *lookup = &job->lookup;
    uint32_t keys[QUERIES], rows[QUERIES];
    unsigned left = 0;
    if (lookup->period != 0)
        FOR_EACH_TOOTH (i, ~0U, count)
            x[i] = ferry_try_wrap(x[i], lookup->period, job->frequency);
    find_keys(&lookup->index, count, x, keys, knows_of_zones);
    if (job->cells) {
        FOR_EACH_TOOTH (i, ~0U, count)
            left |= (unsigned)!ferry_row_serves(ferry_nth_row(job->cells, keys[i] >> lookup->index.low_bits >> 1), x[i],
                                                &f[i])
                    << i;
        return left;
    }
    FOR_EACH_TOOTH (i, ~0U, count) {
        const uint32_t probe = ferry_probe(&lookup->index, keys[i]);
        ferry_pair row[2];
        rows[i] = (uint32_t)ferry_sure_interval(lookup, probe) + 1;
        load_halves(row, ferry_nth_row(lookup->rows, rows[i]));
        const int serves = ferry_row_serves(row, x[i], &f[i]);
        left |= (unsigned)!(serves | (ferry_probe_is_sure(&lookup->index, probe) & (f[i] == f[i]))) << i;
    }
    if (FERRY_RARELY(left))
        FOR_EACH_TOOTH (i, left, count)
            left -= (unsigned)ferry_near_row_serves(lookup, rows[i], 1, x[i], &f[i]) << i;
    return left;
}

FERRY_INLINE unsigned interp_at_quickly(const ferry_table_job *job, int count, const double *x, const int64_t *below,
                                        double *f)
{
    unsigned left = 0;
    FOR_EACH_TOOTH (i, ~0U, count) {
        const int is_row = (uint64_t)below[i] <= (uint64_t)job->lookup.knots;
        ferry_pair row[2];
        load_halves(row, ferry_nth_row(job->lookup.rows, is_row ? (uint32_t)below[i] : 0));
        left |= (unsigned)!(is_row & ferry_row_serves(row, x[i], &f[i])) << i;
    }
    return left;
}

#define MAP search_reals, int64_t, double
#define MAP_JOB ferry_search_job
#define MAP_WIDENS
#define MAP_DEPTH QUERIES
#define MAP_QUICK(job, count, x, b, out) search_quickly(job, count, x, out)
#define MAP_APPLY(job, x, b) ferry_search_real(job, x)
#include "map.inc"

#define MAP search_integers, int64_t, int64_t
#define MAP_JOB ferry_search_job
#define MAP_WIDENS
#define MAP_DEPTH QUERIES
#define MAP_QUICK(job, count, x, b, out) search_integers_quickly(job, count, x, out)
#define MAP_APPLY(job, x, b) ferry_search_integer(job, x)
#include "map.inc"

ferry_loop FERRY_ON_TARGET(interp_unzoned), FERRY_ON_TARGET(interp_zoned);

#define MAP interp_unzoned, double, double
#define MAP_JOB ferry_table_job
#define MAP_WIDENS
#define MAP_DEPTH QUERIES
#define MAP_QUICK(job, count, x, b, f) interp_quickly(job, count, x, f, 0)
#define MAP_APPLY(job, x, b) ferry_interp_table(job, x)
#include "map.inc"

#define MAP interp_zoned, double, double
#define MAP_JOB ferry_table_job
#define MAP_WIDENS
#define MAP_DEPTH QUERIES
#define MAP_QUICK(job, count, x, b, f) interp_quickly(job, count, x, f, 1)
#define MAP_APPLY(job, x, b) ferry_interp_table(job, x)
#include "map.inc"

void FERRY_ON_TARGET(interp_table)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    const int has_zones = ((const ferry_table_job *)job)->lookup.index.zone_count > 0;
    (has_zones ? FERRY_ON_TARGET(interp_zoned) : FERRY_ON_TARGET(interp_unzoned))(channel, plan, job);
}

#define MAP interp_table_at, double, double
#define MAP_SECOND int64_t
#define MAP_JOB ferry_table_job
#define MAP_WIDENS
#define MAP_DEPTH QUERIES
#define MAP_QUICK interp_at_quickly
#define MAP_APPLY ferry_interp_table_at
#include "map.inc"
