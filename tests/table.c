/* Prepared tables, evaluated in batches. */
#include "support/elements.h"
#include "support/problem.h"

#include <ferry/lookup.h>

#include <math.h>

static int random_place(rng *r) { return (int)random_below(r, device_count() + 1) - 1; }

/* The table's arrays may live anywhere. */
static recipe table_recipe(rng *r, int place, int64_t knots, int64_t columns, int64_t queries)
{
    recipe how = random_recipe(r, place, knots, queries);
    how.columns = columns;
    how.knot_place = random_place(r);
    how.value_place = random_place(r);
    return how;
}

/* Afterwards the given arrays hold rubbish, since a table must own its data. Their twins on the host remain. */
static ferry_table *prepare(const problem *p)
{
    const ferry_view rubbish = ferry_in_u8((const uint8_t *)"*", 1);
    ferry_table *table;
    require_ok(ferry_table_create(&table, p->xp.view, p->fp.view, &p->recipe.options, p->recipe.place));
    require_ok(ferry_fill(p->xp.whole, rubbish));
    require_ok(ferry_fill(p->fp.whole, rubbish));
    return table;
}

static void require_columns(const problem *p, ferry_view out, int64_t first, int64_t count)
{
    const ferry_view x = p->x.host, fp = p->fp.host;
    for (int64_t i = 0; i < count; i++)
        require_interpolated(p->label, out.rank > x.rank ? ferry_select(out, x.rank, i) : out, x, p->xp.host,
                             fp.rank == 2 ? ferry_column(fp, first + i) : fp, &p->recipe.options);
}

static void check_columns(rng *r, const problem *p, const ferry_table *table, int64_t first, int64_t count)
{
    const recipe *how = &p->recipe;
    int64_t shape[FERRY_MAX_RANK];
    memcpy(shape, p->x.view.shape, sizeof shape);
    shape[how->rank] = count;
    array out =
        array_random_layout(r, how->place, how->out_type, how->rank + (count != 1 || random_below(r, 2)), shape);
    require_ok(count == (how->columns ? how->columns : 1)
                   ? ferry_table_eval(out.view, p->x.view, table)
                   : ferry_table_eval_columns(out.view, p->x.view, table, first, count));
    array_download(&out);
    require_columns(p, out.host, first, count);
    array_free(&out);
}

/* All columns; then a range of them, with new values in another type, layout and place. */
static void check(rng *r, const recipe *how)
{
    const int64_t columns = how->columns ? how->columns : 1;
    problem p = problem_new(r, how);
    ferry_table *table = prepare(&p);
    check_columns(r, &p, table, 0, columns);

    const ferry_view old = p.fp.host;
    make_complex(r, &p.recipe, has_complex_type(old));
    array_free(&p.fp);
    p.fp = array_random_layout(r, random_place(r), p.recipe.fp_type, old.rank, old.shape);
    fill_values(r, how->has_specials, &p.fp);
    require_ok(ferry_table_set_values(table, p.fp.view));
    const int64_t first = random_below(r, columns);
    check_columns(r, &p, table, first, 1 + random_below(r, columns - first));
    ferry_table_destroy(table);
    problem_free(&p);
}

Test(table, tiny_tables_of_special_values)
{
    rng r = {21};
    for_each_place (place)
        for (int trial = 0; trial < (place == FERRY_HOST ? 600 : 60); trial++) {
            recipe how = table_recipe(&r, place, 1 + random_below(&r, 5), trial % 3, 120);
            how.x_type = how.xp_type = FERRY_F64;
            how.fp_type = how.out_type = trial % 4 ? FERRY_F64 : FERRY_C128;
            how.has_specials = 1;
            check(&r, &how);
        }
}

/* The index and the way to the rows change at a few thousand knots, and the zones stop growing at 2^18. */
Test(table, every_grid_and_size)
{
    rng r = {22};
    for_each_place (place) {
        for (int kind = 0; kind < GRID_KINDS; kind++)
            for (int64_t least = 4; least <= 4096; least *= place == FERRY_HOST ? 4 : 32) {
                recipe how = table_recipe(&r, place, least + random_below(&r, 3 * least), random_below(&r, 3), 2520);
                how.grid = (grid)kind;
                how.xp_type = random_below(&r, 4) ? FERRY_F64 : how.xp_type;
                check(&r, &how);
            }
        if (place <= 0) {
            recipe how = table_recipe(&r, place, 300000, 0, 20000);
            how.grid = GRID_CLUSTERED;
            how.x_type = how.xp_type = how.fp_type = how.out_type = FERRY_F64;
            how.options.period = 0;
            check(&r, &how);
        }
    }
}

Test(table, any_number_of_columns)
{
    static const int64_t columns[] = {1, 2, 3, 4, 5, 7, 8, 9, 16, 17, 31, 32, 33, 64, 65, 257, 1100, 4100};
    rng r = {23};
    for_each_place (place)
        for (int trial = 0; trial < (place == FERRY_HOST ? 6 : 1) * COUNT_OF(columns); trial++) {
            const int64_t count = columns[trial % COUNT_OF(columns)], knots = random_size(&r, 20000 / count);
            const recipe how = table_recipe(&r, place, knots, count, 1 + random_below(&r, 12000 / count));
            check(&r, &how);
        }
}

/* Enough output for the host's streaming stores, with the columns innermost and outermost. */
Test(table, large_outputs)
{
    enum { COLUMNS = 5, QUERIES = 1031, ROWS = 900 };
    rng r = {24};
    for (int place = FERRY_HOST; place <= ferry_default_device(); place++) {
        recipe how = table_recipe(&r, place, 1000, COLUMNS, QUERIES);
        how.rank = 1;
        how.x_type = how.xp_type = how.fp_type = FERRY_F64;
        how.options.period = 0;
        problem p = problem_new(&r, &how);
        ferry_table *table = prepare(&p);
        array x = repeated_rows(p.x.view, ROWS),
              out = array_new(place, FERRY_F64, 2, (int64_t[]){ROWS, (int64_t)QUERIES * COLUMNS});
        require_ok(ferry_table_eval(ferry_reshape(out.view, 3, (int64_t[]){ROWS, QUERIES, COLUMNS}), x.view, table));
        for (int64_t row = 0; next_distinct_row(&out, &row); row++)
            require_columns(&p, ferry_matrix(ferry_row(out.host, row), QUERIES, COLUMNS), 0, COLUMNS);
        array_free(&out);

        out = array_new(place, FERRY_F64, 2, (int64_t[]){(int64_t)COLUMNS * ROWS, QUERIES});
        const ferry_view by_column = ferry_reshape(out.view, 3, (int64_t[]){COLUMNS, ROWS, QUERIES});
        require_ok(ferry_table_eval(ferry_permute(by_column, (int[]){1, 2, 0}), x.view, table));
        for (int64_t row = 0; next_distinct_row(&out, &row); row++)
            require_columns(&p, ferry_row(out.host, row), row / ROWS, 1);
        array_free(&out);
        array_free(&x);
        ferry_table_destroy(table);
        problem_free(&p);
    }
}

/* The host streams whole cache lines, and these rows begin and end anywhere in theirs. */
Test(table, one_large_column_in_padded_rows)
{
    enum { QUERIES = 2051, ROWS = STREAMED_BYTES / sizeof(double) / QUERIES + 1 };
    rng r = {27};
    for (int64_t knots = 50; knots <= 50000; knots *= 1000) {
        recipe how = table_recipe(&r, FERRY_HOST, knots, 0, QUERIES);
        how.rank = 1;
        how.x_type = how.xp_type = how.fp_type = FERRY_F64;
        problem p = problem_new(&r, &how);
        ferry_table *table = prepare(&p);
        array x = repeated_rows(p.x.view, ROWS), row = array_new(FERRY_HOST, FERRY_F64, 1, SHAPE(QUERIES));
        array out = array_strided(FERRY_HOST, FERRY_F64, 2, x.view.shape, SHAPE(QUERIES + 2, 1), 3);
        require_ok(ferry_table_eval(out.view, x.view, table));
        require_ok(ferry_table_eval(row.view, p.x.view, table));
        require_same_bytes(&out, &row);
        require_columns(&p, row.host, 0, 1);
        array_free(&out);
        array_free(&row);
        array_free(&x);
        ferry_table_destroy(table);
        problem_free(&p);
    }
}

Test(table, the_queries_may_lie_in_the_output)
{
    rng r = {25};
    for_each_place (place)
        for (int trial = 0; trial < 12; trial++) {
            recipe how = table_recipe(&r, place, 50, 1 + trial % 3, 1500);
            how.rank = 1;
            how.x_type = how.fp_type = FERRY_F64;
            problem p = problem_new(&r, &how);
            ferry_table *table = prepare(&p);
            array out = array_random_layout(&r, place, FERRY_F64, 2, (int64_t[]){how.queries, how.columns});
            const ferry_view x = ferry_column(out.view, random_below(&r, how.columns));
            require_ok(ferry_copy(x, p.x.view));
            require_ok(ferry_table_eval(trial % 6 ? out.view : x, x, table));
            array_download(&out);
            require_columns(&p, out.host, 0, how.columns);
            array_free(&out);
            ferry_table_destroy(table);
            problem_free(&p);
        }
}

/* One thread's queries fail, and no other thread may hear of it. */
Test(table, threads_share_one_table)
{
    enum { THREADS = 4, QUERIES = 600 };
    const double knots[] = {0, 1, 3, 7}, values[] = {1, 2, 3, 5, 8, 13, 21, 34};
    const ferry_view xp = ferry_in_f64(knots, 4), fp = ferry_matrix(ferry_in_f64(values, 8), 4, 2);
    const ferry_interp_options options = {.right.mode = FERRY_FAIL};
    for_each_place (place) {
        ferry_table *table;
        require_ok(ferry_table_create(&table, xp, fp, &options, place));
        array x = array_new(place, FERRY_F64, 2, (int64_t[]){THREADS, QUERIES});
        array out = array_new(place, FERRY_F64, 3, (int64_t[]){THREADS, QUERIES, 2});
        for (int i = 0; i < THREADS * QUERIES; i++)
            set_real(&x.host, i, i == 0 ? 8 : 7.0 * i / (THREADS * QUERIES));
        array_upload(&x);
        int surprises = 0;
#pragma omp parallel for num_threads(THREADS) reduction(+ : surprises)
        for (int thread = 0; thread < THREADS; thread++)
            for (int call = 0; call < 20; call++)
                surprises += ferry_table_eval(ferry_select(out.view, 0, thread), ferry_row(x.view, thread), table) !=
                             (thread == 0 ? FERRY_BAD_DATA : FERRY_OK);
        cr_assert_eq(surprises, 0);
        array_download(&out);
        for (int column = 0; column < 2; column++)
            require_interpolated("shared", ferry_select(ferry_slice(out.host, 0, 1, THREADS, 1), 2, column),
                                 ferry_slice(x.host, 0, 1, THREADS, 1), xp, ferry_column(fp, column), &options);
        array_free(&x);
        array_free(&out);
        ferry_table_destroy(table);
    }
}

static void require_no_table(ferry_view knots, ferry_view values, double period, int place, ferry_status status,
                             const char *message)
{
    ferry_table *table = (ferry_table *)&knots;
    require_failure(ferry_table_create(&table, knots, values, &(ferry_interp_options){.period = period}, place), status,
                    message);
    cr_assert_null(table);
}

Test(table, a_failed_creation_gives_no_table)
{
    const double numbers[] = {0, 1, 5, 2};
    const ferry_view all = ferry_in_f64(numbers, 4), two = ferry_in_f64(numbers, 2), none = ferry_in_f64(numbers, 0);
    const ferry_view too_many = ferry_broadcast(ferry_in_f64(numbers, 1), 1, (int64_t[]){(1 << 27) + 1});
    require_failure(ferry_table_create(NULL, two, two, NULL, FERRY_HOST), FERRY_BAD_ARGUMENT, "table is NULL");
    require_no_table(two, two, 0, device_count(), FERRY_BAD_DEVICE, "the table is on device");
    ferry_table_destroy(NULL);
    for_each_place (place) {
        require_no_table(all, all, 0, place, FERRY_BAD_DATA,
                         "ferry_table_create: knots is not monotonic: knots[3] = 2 follows knots[2] = 5");
        require_no_table(two, two, INFINITY, place, FERRY_BAD_ARGUMENT, "the period is inf");
        require_no_table(two, all, 0, place, FERRY_BAD_ARGUMENT, "values has shape [4], but needs [2]");
        require_no_table(two, ferry_matrix(all, 1, 4), 0, place, FERRY_BAD_ARGUMENT, "but needs [2, 4]");
        require_no_table(ferry_matrix(all, 2, 2), two, 0, place, FERRY_BAD_ARGUMENT, "but needs rank 1");
        require_no_table(two, ferry_in(numbers, FERRY_I64, 2), 0, place, FERRY_BAD_ARGUMENT, "values is i64");
        require_no_table(none, none, 0, place, FERRY_BAD_ARGUMENT, "values has shape [0, 1], but a table has 1 to");
        require_no_table(two, ferry_matrix(none, 2, 0), 0, place, FERRY_BAD_ARGUMENT, "values has shape [2, 0], but");
        require_no_table(too_many, too_many, 0, place, FERRY_BAD_ARGUMENT, "a table has 1 to 134217728 knots");
    }
}

Test(table, refused_calls_change_nothing)
{
    const double numbers[] = {0, 1, 5, 2}, marks[] = {-1, -2, -3, -4};
    const ferry_view two = ferry_in_f64(numbers, 2), square = ferry_matrix(ferry_in_f64(numbers, 4), 2, 2);
    for_each_place (place) {
        array queries = array_of(place, FERRY_F64, 2, numbers), output = array_of(place, FERRY_F64, 4, marks);
        const ferry_view x = queries.view, out = ferry_matrix(output.view, 2, 2), column = ferry_column(out, 0);
        const ferry_view no_columns = ferry_slice(out, 1, 0, 0, 1), no_rows = ferry_slice(out, 0, 0, 0, 1);
        ferry_table *table;
        ferry_lookup lookup;
        require_ok(ferry_table_create(&table, two, square, NULL, place));
        require_ok(ferry_table_eval_columns(no_columns, x, table, 2, 0));
        require_ok(ferry_table_eval(no_rows, ferry_slice(x, 0, 0, 0, 1), table));
        require_refusal(ferry_table_eval(out, x, NULL), "ferry_table_eval: table is NULL");
        require_refusal(ferry_table_eval(column, x, table), "out has shape [2], but needs [2, 2]");
        require_refusal(ferry_table_eval(ferry_read_only(out), x, table), "out is read-only");
        require_refusal(ferry_table_eval(ferry_on_device(ferry_out_c64(out.data, 4), place), x, table), "out is c64");
        require_refusal(ferry_table_eval_columns(out, x, table, 1, 2),
                        "2 columns from 1 on are not among the table's 2");
        require_refusal(ferry_table_eval_columns(column, x, table, -1, 1), "1 columns from -1 on");
        require_refusal(ferry_table_eval_columns(out, x, table, 0, -1), "-1 columns from 0 on");
        require_refusal(ferry_table_eval_columns(out, x, table, INT64_MAX, INT64_MAX), "are not among");
        require_refusal(ferry_table_set_values(NULL, square), "ferry_table_set_values: table is NULL");
        require_refusal(ferry_table_set_values(table, two), "values has shape [2], but needs [2, 2]");
        require_refusal(ferry_table_set_values(table, ferry_matrix(ferry_in_c64(marks, 4), 2, 2)), "values is c64");
        require_refusal(ferry_table_lookup(&lookup, NULL), "ferry_table_lookup: table is NULL");
        require_refusal(ferry_table_lookup(NULL, table), "lookup is NULL");
        if (place != FERRY_HOST)
            require_refusal(ferry_table_eval(ferry_matrix(output.host, 2, 2), queries.host, table),
                            "but out is on the host");
        array_download(&output);
        cr_assert_arr_eq(output.host.data, marks, sizeof marks);

        require_ok(ferry_table_eval(out, x, table));
        array_download(&output);
        cr_assert_arr_eq(output.host.data, numbers, sizeof numbers);
        ferry_table_destroy(table);
        array_free(&queries);
        array_free(&output);
    }
}
