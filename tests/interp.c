/* ferry_interp and ferry_interp_at on random problems, bit for bit against the oracle. */
#include "support/problem.h"

#include <math.h>
#include <stdlib.h>

static array output_for(rng *r, const problem *p, ferry_dtype type)
{
    return array_random_layout(r, p->recipe.place, type, p->x.view.rank, p->x.view.shape);
}

/* Those of ferry_searchsorted where the table has them, and then some that are in range but wrong. */
static array indices_for(rng *r, const problem *p)
{
    const recipe *how = &p->recipe;
    const array indices = output_for(r, p, random_below(r, 2) ? FERRY_I32 : FERRY_I64);
    const int searches = !how->descends && how->options.period == 0;
    if (searches) {
        double *x = new_doubles(how->queries), *xp = new_doubles(how->knots);
        const ferry_view wide_x = ferry_reshape(ferry_out_f64(x, how->queries), p->x.host.rank, p->x.host.shape);
        require_ok(ferry_copy(wide_x, p->x.host));
        require_ok(ferry_copy(ferry_out_f64(xp, how->knots), p->xp.host));
        require_ok(ferry_searchsorted(indices.host, wide_x, ferry_in_f64(xp, how->knots), FERRY_RIGHT));
        free(x);
        free(xp);
    }
    for (int64_t i = 0; i < how->queries; i++)
        if (!searches || random_below(r, 4) == 0)
            set_real(&indices.host, i, (double)random_below(r, how->knots + 1));
    array_upload(&indices);
    return indices;
}

static ferry_status interpolate(const problem *p, ferry_view out, ferry_view x, const array *indices)
{
    return indices ? ferry_interp_at(out, x, indices->view, p->xp.view, p->fp.view, &p->recipe.options)
                   : ferry_interp(out, x, p->xp.view, p->fp.view, &p->recipe.options);
}

static void check(rng *r, const recipe *how)
{
    problem p = problem_new(r, how);
    array indices = indices_for(r, &p);
    for (int with_indices = 0; with_indices < 2; with_indices++) {
        array out = output_for(r, &p, how->out_type);
        require_ok(interpolate(&p, out.view, p.x.view, with_indices ? &indices : NULL));
        array_download(&out);
        require_interpolated(p.label, out.host, p.x.host, p.xp.host, p.fp.host, &how->options);
        array_free(&out);
    }
    array_free(&indices);
    problem_free(&p);
}

Test(interp, every_mix_of_types)
{
    static const ferry_dtype reals[] = {FERRY_F16, FERRY_F32, FERRY_F64};
    static const ferry_dtype values[] = {FERRY_F16, FERRY_F32, FERRY_F64, FERRY_C64, FERRY_C128};
    rng r = {1};
    for_each_place (place)
        for (int mix = 0; mix < 3 * 3 * 5 * 5; mix++) {
            recipe how = random_recipe(&r, place, 9, mix % 2 ? 60 : 720);
            how.x_type = reals[mix % 3];
            how.xp_type = reals[mix / 3 % 3];
            how.fp_type = values[mix / 9 % 5];
            how.out_type = values[mix / 45];
            if ((how.fp_type >= FERRY_C64) == (how.out_type >= FERRY_C64))
                check(&r, &how);
        }
}

/* Few knots make every query meet an edge, an overflow or a special value. The host indexes the longer runs. */
Test(interp, tiny_tables_of_special_values)
{
    rng r = {2};
    for_each_place (place)
        for (int trial = 0; trial < (place == FERRY_HOST ? 1000 : 100); trial++) {
            recipe how = random_recipe(&r, place, 1 + random_below(&r, 5), trial % 2 ? 100 : 1000);
            how.x_type = how.xp_type = FERRY_F64;
            how.fp_type = how.out_type = trial % 3 ? FERRY_F64 : FERRY_C128;
            how.has_specials = 1;
            check(&r, &how);
        }
}

Test(interp, every_grid_and_size)
{
    static const int64_t edges_of_blocks[] = {0, 1, 2, 255, 256, 257, 511, 512, 513, 1023, 1024, 1025};
    rng r = {3};
    for_each_place (place) {
        for (int i = 0; i < COUNT_OF(edges_of_blocks); i++) {
            const recipe how = random_recipe(&r, place, 20, edges_of_blocks[i]);
            check(&r, &how);
        }
        for (int trial = 0; trial < (place == FERRY_HOST ? 20 : 3) * GRID_KINDS; trial++) {
            const int64_t knots = random_size(&r, 30000), queries = random_size(&r, place == FERRY_HOST ? 60000 : 4000);
            recipe how = random_recipe(&r, place, knots, queries);
            how.grid = (grid)(trial % GRID_KINDS);
            check(&r, &how);
        }
    }
}

static void check_repeated(rng *r, const recipe *how, int64_t rows)
{
    problem p = problem_new(r, how);
    array few_indices = indices_for(r, &p);
    array x = repeated_rows(p.x.view, rows), indices = repeated_rows(few_indices.view, rows);
    for (int with_indices = 0; with_indices < 2; with_indices++) {
        array out = array_new(how->place, how->out_type, 2, x.view.shape);
        require_ok(interpolate(&p, out.view, x.view, with_indices ? &indices : NULL));
        for (int64_t row = 0; next_distinct_row(&out, &row); row++)
            require_interpolated(p.label, ferry_row(out.host, row), p.x.host, p.xp.host, p.fp.host, &how->options);
        array_free(&out);
    }
    array_free(&x);
    array_free(&indices);
    array_free(&few_indices);
    problem_free(&p);
}

/* A device builds an index at two to five million queries, and the host's threads and streaming stores start on the
 * way.
 */
Test(interp, millions_of_queries)
{
    static const struct {
        int64_t knots, rows;
        ferry_dtype x, out;
    } sizes[] = {{100, 32, FERRY_F32, FERRY_F32},   {1000, 128, FERRY_F64, FERRY_F64},
                 {200, 1100, FERRY_F32, FERRY_F16}, {1000, 900, FERRY_F32, FERRY_F32},
                 {4000, 400, FERRY_F64, FERRY_C64}, {20000, 400, FERRY_F64, FERRY_F64}};
    rng r = {4};
    for_each_place (place)
        for (int i = 0; i < COUNT_OF(sizes); i++) {
            if (place != FERRY_HOST && i % device_count() != place)
                continue;
            recipe how = random_recipe(&r, place, sizes[i].knots, 4099);
            how.rank = 1;
            how.grid = (grid)i;
            how.x_type = sizes[i].x;
            how.xp_type = FERRY_F64;
            how.fp_type = how.out_type = sizes[i].out;
            how.options.period = 0;
            how.descends = 0;
            check_repeated(&r, &how, sizes[i].rows);
        }
}

Test(interp, inputs_may_have_zero_strides)
{
    const double knots[] = {0, 1, 3}, queries[] = {-1, 0.3, 1, 2.5, 4}, level = 7;
    for_each_place (place)
        for (int64_t rows = 1; rows <= 1000; rows *= 10) {
            array xp = array_of(place, FERRY_F64, 3, knots), x = array_of(place, FERRY_F64, 5, queries);
            array one = array_of(place, FERRY_F64, 1, &level);
            const int64_t shape[] = {rows, 5}, three = 3;
            array out = array_new(place, FERRY_F64, 2, shape);
            const ferry_view tables[] = {xp.view, ferry_broadcast(one.view, 1, &three)};
            const ferry_view host_tables[] = {xp.host, ferry_broadcast(one.host, 1, &three)};
            for (int mix = 0; mix < 3; mix++) {
                require_ok(
                    ferry_interp(out.view, ferry_broadcast(x.view, 2, shape), tables[mix / 2], tables[mix % 2], NULL));
                array_download(&out);
                require_interpolated("broadcast", out.host, ferry_broadcast(x.host, 2, shape), host_tables[mix / 2],
                                     host_tables[mix % 2], NULL);
            }
            array_free(&xp);
            array_free(&x);
            array_free(&one);
            array_free(&out);
        }
}

/* x, xp, fp and the indices, one after another in `pool`. */
static ferry_view input_in(ferry_view pool, const recipe *how, int which)
{
    const int64_t n = how->knots, m = how->queries, parts = how->fp_type == FERRY_C128 ? 2 : 1;
    const int64_t starts[] = {0, m, m + n, m + n + parts * n}, counts[] = {m, n, n, m};
    const ferry_dtype types[] = {FERRY_F64, FERRY_F64, how->fp_type, FERRY_I64};
    return ferry_on_device(ferry_out((double *)pool.data + starts[which], types[which], counts[which]), pool.device);
}

static ferry_view output_in(ferry_view pool, const recipe *how, int64_t start, int reversed)
{
    const ferry_view out =
        ferry_on_device(ferry_out((double *)pool.data + start, how->out_type, how->queries), pool.device);
    return reversed ? ferry_slice(out, 0, how->queries - 1, -1, -1) : out;
}

static void check_overlap(rng *r, const recipe *how, int64_t start, int reversed, int with_indices)
{
    const int64_t size = 4 * how->queries + 3 * how->knots;
    problem p = problem_new(r, how);
    array indices = indices_for(r, &p), pool = array_new(how->place, FERRY_F64, 1, &size);
    const ferry_view given[] = {p.x.host, p.xp.host, p.fp.host, indices.host};
    ferry_view in[4];
    for (int i = 0; i < 4; i++) {
        in[i] = input_in(pool.view, how, i);
        require_ok(ferry_copy(in[i], given[i]));
    }
    const ferry_view out = output_in(pool.view, how, start, reversed);
    require_ok(with_indices ? ferry_interp_at(out, in[0], in[3], in[1], in[2], &how->options)
                            : ferry_interp(out, in[0], in[1], in[2], &how->options));
    array_download(&pool);
    require_interpolated(p.label, output_in(pool.host, how, start, reversed), p.x.host, p.xp.host, p.fp.host,
                         &how->options);
    array_free(&pool);
    array_free(&indices);
    problem_free(&p);
}

Test(interp, the_output_may_overlap_any_input)
{
    rng r = {5};
    for_each_place (place)
        for (int trial = 0; trial < (place == FERRY_HOST ? 240 : 48); trial++) {
            const int64_t knots = random_size(&r, 300), queries = random_size(&r, 6000);
            const int64_t starts[] = {0, 0, 1, queries, queries + knots, random_below(&r, 2 * queries + 3 * knots)};
            recipe how = random_recipe(&r, place, knots, queries);
            how.rank = 1;
            how.x_type = how.xp_type = FERRY_F64;
            how.fp_type = how.fp_type >= FERRY_C64 ? FERRY_C128 : FERRY_F64;
            check_overlap(&r, &how, starts[trial % 6], trial % 6 > 0 && random_below(&r, 2), trial / 6 % 2);
        }
}

/* The values are unspecified, but with level ones any that comes from inside the table is known. The guards round the
 * arrays would show as another, and a sanitizer sees the rest. */
Test(interp, an_unchecked_table_of_garbage_is_read_within_bounds)
{
    const ferry_interp_options unchecked = {.assume_sorted = 1};
    rng r = {6};
    for_each_place (place)
        for (int trial = 0; trial < (place == FERRY_HOST ? 120 : 12); trial++) {
            const int64_t knots = random_size(&r, 10000);
            recipe how = random_recipe(&r, place, knots, 1 + 4 * (trial % 2) * knots + 500);
            how.fp_type = how.out_type = FERRY_F64;
            how.options = unchecked;
            problem p = problem_new(&r, &how);
            array indices = indices_for(&r, &p), out = output_for(&r, &p, FERRY_F64);
            for (int64_t i = 0, odds = random_size(&r, knots); i < knots; i++) {
                if (random_below(&r, odds) == 0)
                    set_real(&p.xp.host, i, trial % 3 ? get_real(&p.x.host, i % how.queries) : random_special(&r));
                set_real(&p.fp.host, i, 7);
            }
            array_upload(&p.xp);
            array_upload(&p.fp);
            ferry_table *table;
            require_ok(ferry_table_create(&table, p.xp.view, p.fp.view, &unchecked, place));
            for (int way = 0; way < 3; way++) {
                require_ok(way == 2 ? ferry_table_eval(out.view, p.x.view, table)
                                    : interpolate(&p, out.view, p.x.view, way ? &indices : NULL));
                array_download(&out);
                for (int64_t i = 0; i < how.queries; i++)
                    require(get_real(&out.host, i) == 7 || isnan(get_real(&out.host, i)), "%s: way %d gives %a",
                            p.label, way, get_real(&out.host, i));
            }
            ferry_table_destroy(table);
            array_free(&out);
            array_free(&indices);
            problem_free(&p);
        }
}
