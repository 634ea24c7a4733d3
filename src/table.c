/* The front door of prepared tables. */
#include "copy.h"
#include "device.h"
#include "rows.h"

#include <stdlib.h>

enum { MOST_COLUMNS = 1 << 20, MOST_SPARE_LINES = 2048 };

struct ferry_table {
    int device, descending;
    int64_t shape[2];  /* of the values as given: knots, columns */
    ferry_curve curve; /* with the table's own knots, and no values */
    ferry_rows_design design;
    void *block; /* holds the rows, the index and the knots */
    ferry_table_job job;
};

/* New values need the knots again, and a periodic table's order. */
static void keep_knots(ferry_call *call, ferry_curve *curve, void *memory)
{
    const ferry_knots *knots = &curve->knots;
    const ferry_dtype type = curve->order ? FERRY_C128 : knots->type; /* a numbered knot is as wide */
    const ferry_view kept = ferry_on_device(ferry_out(memory, type, knots->count), call->device);
    ferry_view given = kept;
    given.data = (void *)knots->data;
    given.stride[0] = knots->step / ferry_width(type);
    ferry_deliver(call, &kept, &given);
    curve->knots = (ferry_knots){memory, ferry_width(type), knots->count, knots->type};
    curve->order = curve->order ? memory : NULL;
}

static void build(ferry_call *call, ferry_table *table, const ferry_samples *samples)
{
    ferry_curve *curve = &table->curve;
    table->design = ferry_design_rows(curve, samples, INT64_MAX, table->device);
    const int64_t knot_width = curve->order ? (int64_t)sizeof *curve->order : ferry_width(curve->knots.type);
    const int64_t needed = table->design.bytes + curve->knots.count * knot_width;
    const int64_t spare_lines = ferry_min(needed / 16 / FERRY_LINE, MOST_SPARE_LINES);
    const size_t bytes = (size_t)(needed + spare_lines * FERRY_LINE);
    table->block = ferry_allocate(bytes, table->device);
    if (!table->block) {
        call->status = ferry_fail_to_allocate(call->function, bytes, table->device);
        return;
    }
    /* Large blocks are aligned alike, so one x in many similar tables would fall in one set of each cache. */
    const int64_t scrambled = (int64_t)((uintptr_t)table->block * UINT64_C(0x9E3779B97F4A7C15) >> 40);
    char *memory = (char *)table->block + scrambled % (spare_lines + 1) * FERRY_LINE;
    table->job = ferry_prepare_rows(&call->site, &table->design, curve, memory);
    keep_knots(call, curve, memory + table->design.bytes);
    curve->values = NULL;
}

/* A vector is one column. */
static int64_t columns_of(const ferry_view *values) { return values->rank == 2 ? values->shape[1] : 1; }

static void admit_values(ferry_call *call, ferry_view *values, unsigned types, int64_t knots, int64_t columns)
{
    if (ferry_admit(call, "values", values, FERRY_ANYWHERE, types))
        ferry_require_shape(call, "values", values, values->rank == 1 && columns == 1 ? 1 : 2,
                            (int64_t[]){knots, columns});
}

ferry_status ferry_table_create(ferry_table **table, ferry_view knots, ferry_view values,
                                const ferry_interp_options *options, int device)
{
    if (!table)
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "table is NULL");
    ferry_table *made = *table = calloc(1, sizeof *made);
    if (!made)
        return ferry_fail_to_allocate(__func__, sizeof *made, FERRY_HOST);
    *made = (ferry_table){.device = device, .shape = {knots.shape[0], columns_of(&values)}};

    ferry_call call;
    ferry_begin(&call, __func__);
    ferry_call_on(&call, "the table", device);
    ferry_admit(&call, "knots", &knots, FERRY_ANYWHERE, FERRY_IEEE_REALS);
    ferry_require_rank(&call, "knots", &knots, 1);
    admit_values(&call, &values, FERRY_VALUE_TYPES, made->shape[0], made->shape[1]);
    if (made->shape[0] < 1 || made->shape[0] > FERRY_MOST_INDEXED_KNOTS || made->shape[1] < 1 ||
        made->shape[1] > MOST_COLUMNS)
        ferry_reject(&call, FERRY_BAD_ARGUMENT,
                     "values has shape %s, but a table has 1 to %d knots and 1 to %d columns",
                     ferry_list_text(made->shape, 2).text, FERRY_MOST_INDEXED_KNOTS, MOST_COLUMNS);
    ferry_curve_set_options(&call, &made->curve, options);
    if (ferry_ready(&call)) {
        ferry_samples *samples = ferry_room_for_samples(&call.site);
        made->descending = ferry_curve_set_knots(&call, &made->curve, "knots", &knots, options, samples);
        ferry_curve_set_values(&made->curve, &values, made->descending);
        if (ferry_is_ok(&call))
            build(&call, made, samples);
    }
    if (ferry_end(&call) != FERRY_OK) {
        ferry_table_destroy(made);
        *table = NULL;
    }
    return call.status;
}

void ferry_table_destroy(ferry_table *table)
{
    if (table)
        ferry_free(table->block, table->device);
    free(table);
}

static int begin_with(ferry_call *call, const char *function, const ferry_table *table)
{
    ferry_begin(call, function);
    if (table)
        ferry_call_on(call, "the table", table->device);
    else
        ferry_reject(call, FERRY_BAD_ARGUMENT, "table is NULL");
    return table && ferry_is_ok(call);
}

ferry_status ferry_table_set_values(ferry_table *table, ferry_view values)
{
    ferry_call call;
    if (begin_with(&call, __func__, table)) {
        ferry_curve curve = table->curve;
        admit_values(&call, &values, ferry_result_types(curve.is_complex), table->shape[0], table->shape[1]);
        if (ferry_ready(&call)) {
            ferry_curve_set_values(&curve, &values, table->descending);
            ferry_refill_rows(&call.site, &table->design, &curve, &table->job);
        }
    }
    return ferry_end(&call);
}

static ferry_status evaluate(const char *function, ferry_view *out, ferry_view *x, const ferry_table *table,
                             int64_t first, int64_t count)
{
    ferry_call call;
    if (!begin_with(&call, function, table))
        return ferry_end(&call);
    if (first < 0 || count < 0 || first > table->shape[1] - count)
        ferry_reject(&call, FERRY_BAD_ARGUMENT,
                     "%" PRId64 " columns from %" PRId64 " on are not among the table's %" PRId64, count, first,
                     table->shape[1]);
    const int has_column_axis = count != 1 || out->rank != x->rank;
    ferry_admit(&call, "out", out, FERRY_OUTPUT, ferry_result_types(table->curve.is_complex));
    if (ferry_admit(&call, "x", x, has_column_axis ? FERRY_INPUT : FERRY_PAIRED, FERRY_IEEE_REALS) && has_column_axis) {
        int64_t shape[FERRY_MAX_RANK + 1];
        memcpy(shape, x->shape, sizeof x->shape);
        shape[x->rank] = count;
        ferry_require_shape(&call, "out", out, x->rank + 1, shape);
    }
    call.rereads_inputs = ferry_curve_can_fail(&table->curve);
    if (ferry_ready(&call) && count > 0) {
        ferry_view first_column = *out;
        first_column.rank = x->rank;
        ferry_evaluate_rows(&call.site, &table->job, &first_column, x, first, count,
                            has_column_axis ? out->stride[x->rank] : 0);
        if (ferry_take_report(&call.site) != FERRY_NOTHING)
            ferry_reject_outside(&call, &table->curve, x);
    }
    return ferry_end(&call);
}

ferry_status ferry_table_eval(ferry_view out, ferry_view x, const ferry_table *table)
{
    return evaluate(__func__, &out, &x, table, 0, table ? table->shape[1] : 0);
}

ferry_status ferry_table_eval_columns(ferry_view out, ferry_view x, const ferry_table *table, int64_t first,
                                      int64_t count)
{
    return evaluate(__func__, &out, &x, table, first, count);
}

ferry_status ferry_table_lookup(ferry_lookup *lookup, const ferry_table *table)
{
    if (!lookup || !table)
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "%s is NULL", lookup ? "table" : "lookup");
    *lookup = table->job.lookup;
    return FERRY_OK;
}
