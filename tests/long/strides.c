/* Short vectors whose elements lie more than 2^32 bytes apart give what close ones do. */
#include "bands.h"

enum { COUNT = 3, NEAR = 256, SLOT_BYTES = 8, MOST_RESULTS = 16 };

/* Vectors of 8-byte elements, side by side in one block. */
typedef struct rack {
    ferry_view block;
    int64_t step, vectors, results;
    uint64_t result[MOST_RESULTS][COUNT];
} rack;

static ferry_view vector_of(rack *r, ferry_dtype type, const void *elements)
{
    ferry_view base =
        ferry_on_device(ferry_out(r->block.data, type, ferry_size(r->block) / SLOT_BYTES), r->block.device);
    base = ferry_strided(base, r->vectors++, 1, SHAPE(COUNT), SHAPE(r->step / SLOT_BYTES));
    require_ok(ferry_copy(base, ferry_in(elements, type, COUNT)));
    return base;
}

static void keep(rack *r, ferry_status status, ferry_view out)
{
    require_ok(status);
    require_ok(ferry_copy(ferry_out(r->result[r->results++], out.type, COUNT), out));
}

static rack run_kernels(ferry_view block, int64_t step)
{
    rack r = {.block = block, .step = step};
    const ferry_view x = vector_of(&r, FERRY_F64, (double[]){0.5, 3, 1.25});
    const ferry_view xp = vector_of(&r, FERRY_F64, (double[]){0, 1, 4});
    const ferry_view fp = vector_of(&r, FERRY_F64, (double[]){7, -2, 9});
    const ferry_view out = vector_of(&r, FERRY_F64, (double[COUNT]){0});
    const ferry_view ulps = vector_of(&r, FERRY_U64, (uint64_t[COUNT]){0});
    const ferry_view found = vector_of(&r, FERRY_I64, (int64_t[COUNT]){0});
    const ferry_view splits = vector_of(&r, FERRY_I64, (int64_t[]){1, 1, 2});
    const ferry_view dense = ferry_matrix(last(out, 2), 2, 1);
    ferry_table *table;
    require_ok(ferry_table_create(&table, xp, fp, NULL, block.device));
    keep(&r, ferry_table_eval(out, x, table), out);
    ferry_table_destroy(table);
    keep(&r, ferry_spacing(out, x), out);
    keep(&r, ferry_interp(out, x, xp, fp, NULL), out);
    keep(&r, ferry_nextafter(out, x, fp), out);
    keep(&r, ferry_searchsorted(found, x, xp, FERRY_RIGHT), found);
    keep(&r, ferry_interp_at(out, x, found, xp, fp, NULL), out);
    keep(&r, ferry_ulp_distance(ulps, x, xp), ulps);
    keep(&r, ferry_fft_scale(out, x, 3, 0), out);
    keep(&r, ferry_ragged_to_dense(dense, x, splits, last(fp, 1), NULL), out);
    keep(&r, ferry_dense_to_ragged(fp, dense, splits, NULL), fp);
    keep(&r, ferry_lengths_to_splits(found, last(splits, 2)), found);
    uint64_t *scalars = r.result[r.results++];
    require_ok(ferry_longest_row((int64_t *)&scalars[0], found));
    require_ok(ferry_max_ulp_distance(&scalars[1], (int64_t *)&scalars[2], x, fp));
    return r;
}

Test(strides, beyond_32_bits)
{
    const int64_t far = (INT64_C(1) << 32) + NEAR;
    for_each_place (place) {
        const ferry_view block = matrix_new(place, FERRY_U8, 1, (COUNT - 1) * far + NEAR);
        const rack apart = run_kernels(block, far), close = run_kernels(block, NEAR);
        for (int64_t i = 0; i < close.results; i++)
            cr_assert_arr_eq(apart.result[i], close.result[i], sizeof close.result[i], "result %" PRId64 " on %d", i,
                             place);
        matrix_free(block);
    }
}
