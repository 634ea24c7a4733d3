#include "rows.h"

enum {
    SMALL_TABLE = 4096,
    LARGE_TABLE = 65536,      /* past a CPU's second cache, a miss costs more than an unsure probe */
    DEVICE_CACHE = 110 << 10, /* bytes of a GPU's first cache that streaming leaves alone */
    KNOTS_WITH_CELLS = 8192
};

static int64_t bytes_of_rows(const ferry_curve *curve)
{
    const int64_t pairs = (curve->knots.count + 2) * (curve->columns + 1);
    return ferry_divide_up(pairs, 2) * 2 * (int64_t)sizeof(ferry_pair);
}

/* A device's index takes what the rows leave of its cache, but lanes that share out columns all wait for one unsure
 * query. Rows, cells and index of one column stay within 128 bytes a knot. */
static int most_buckets_per_knot(const ferry_curve *curve, int on_device)
{
    const int64_t knots = curve->knots.count,
                  spare = (DEVICE_CACHE - bytes_of_rows(curve)) / knots / (int64_t)sizeof(uint32_t);
    if (!on_device)
        return knots <= SMALL_TABLE ? 16 : knots <= LARGE_TABLE ? 8 : 4;
    return (int)ferry_max(ferry_min(spare, 20), curve->columns > 1 && knots <= SMALL_TABLE ? 8 : 4);
}

ferry_rows_design ferry_design_rows(const ferry_curve *curve, const ferry_samples *samples, int64_t queries, int device)
{
    ferry_rows_design design = {.bytes = bytes_of_rows(curve)};
    if (!samples)
        return design;
    const int on_device = device != FERRY_HOST;
    design.index = ferry_design_index(&curve->knots, samples, queries, most_buckets_per_knot(curve, on_device));
    if (on_device && curve->knots.count >= KNOTS_WITH_CELLS && curve->columns == 1)
        design.cells = design.index.entries / 2;
    design.bytes += design.cells * 2 * (int64_t)sizeof(ferry_pair) + design.index.bytes;
    return design;
}

static void fill(ferry_site *site, const ferry_rows_design *design, ferry_rows_job *job, const ferry_table_job *table)
{
    const int64_t values = (job->curve.knots.count + 2) * job->curve.columns;
    const int64_t items = ferry_max(values, ferry_divide_up(job->entries, FERRY_ENTRY_RUN));
    job->rows = (ferry_pair *)table->lookup.rows;
    /* The host's threads take long runs of items, which must be alike. A device's take one each. */
    job->entries_per_item = site->channel.device == FERRY_HOST
                                ? ferry_min(ferry_divide_up(job->entries, values), FERRY_ENTRY_RUN)
                                : FERRY_ENTRY_RUN;
    ferry_each(site, FERRY_LOOP_build_rows, items, job);
    ferry_each(site, FERRY_LOOP_build_cells, design->cells, table);
}

void ferry_refill_rows(ferry_site *site, const ferry_rows_design *design, const ferry_curve *curve,
                       const ferry_table_job *table)
{
    fill(site, design, &(ferry_rows_job){.curve = *curve}, table);
}

ferry_table_job ferry_prepare_rows(ferry_site *site, const ferry_rows_design *design, const ferry_curve *curve,
                                   void *memory)
{
    ferry_pair *cells = (ferry_pair *)((char *)memory + bytes_of_rows(curve));
    ferry_table_job table = {.lookup = {.knots = (int32_t)curve->knots.count,
                                        .columns = curve->columns,
                                        .period = curve->period,
                                        .rows = memory,
                                        .is_complex = curve->is_complex},
                             .frequency = 1 / curve->period,
                             .cells = design->cells ? cells : NULL,
                             .fails = {curve->mode[0] == FERRY_FAIL, curve->mode[1] == FERRY_FAIL}};
    ferry_rows_job job = {.curve = *curve, .entries = design->index.entries};
    if (job.entries)
        job.index = ferry_begin_index(site, &design->index, cells + 2 * design->cells);
    table.lookup.index = job.index.index;
    fill(site, design, &job, &table);
    return table;
}

void ferry_evaluate_rows(ferry_site *site, const ferry_table_job *table, const ferry_view *out, const ferry_view *x,
                         int64_t first, int64_t count, int64_t column_stride)
{
    const uint32_t is_complex = table->lookup.is_complex;
    ferry_columns_job job = {*table, (int32_t)first << is_complex, (int32_t)count << is_complex,
                             column_stride * ferry_width(out->type)};
    job.table.report = site->channel.report;
    if (table->lookup.columns == 1) {
        ferry_map(site, FERRY_LOOP_interp_table, out, x, NULL, &job.table);
    } else {
        const ferry_view parts = is_complex ? ferry_real(*out) : *out;
        ferry_map(site, FERRY_LOOP_interp_columns, &parts, x, NULL, &job);
    }
}
