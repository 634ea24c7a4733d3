#include "problem.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static ferry_dtype random_real_type(rng *r)
{
    static const ferry_dtype types[] = {FERRY_F16, FERRY_F32, FERRY_F32, FERRY_F64, FERRY_F64, FERRY_F64, FERRY_F64};
    return types[random_below(r, COUNT_OF(types))];
}

static ferry_dtype random_value_type(rng *r, int is_complex)
{
    return !is_complex ? random_real_type(r) : random_below(r, 3) ? FERRY_C128 : FERRY_C64;
}

void make_complex(rng *r, recipe *how, int is_complex)
{
    how->fp_type = random_value_type(r, is_complex);
    how->out_type = random_value_type(r, is_complex);
}

static ferry_edge random_edge(rng *r)
{
    double fill[2];
    make_values(r, 1, fill, 2);
    return (ferry_edge){(ferry_edge_mode)random_below(r, FERRY_FAIL), fill[0], fill[1]};
}

recipe random_recipe(rng *r, int place, int64_t knots, int64_t queries)
{
    static const double periods[] = {360, -360, 1, 0.1, 6.283185307179586, 1e-310, 1e300, 1.7e308};
    recipe how = {.place = place, .knots = knots, .queries = queries};
    how.knot_place = random_below(r, 3) ? place : FERRY_HOST;
    how.value_place = random_below(r, 3) ? place : FERRY_HOST;
    how.grid = (grid)random_below(r, GRID_KINDS);
    how.rank = random_below(r, 2) ? 1 : (queries != 1) + (int)random_below(r, FERRY_MAX_RANK - 1);
    how.x_type = random_real_type(r);
    how.xp_type = random_real_type(r);
    make_complex(r, &how, random_below(r, 4) == 0);
    how.descends = random_below(r, 4) == 0;
    how.has_specials = (int)random_below(r, 2);
    how.options.left = random_edge(r);
    how.options.right = random_edge(r);
    how.options.period = random_below(r, 6) ? 0 : periods[random_below(r, COUNT_OF(periods))];
    how.options.assume_sorted = random_below(r, 4) == 0;
    return how;
}

double *new_doubles(int64_t count)
{
    double *memory = calloc((size_t)count + 1, sizeof *memory);
    require(memory, "out of memory");
    return memory;
}

int64_t random_size(rng *r, int64_t most) { return (int64_t)pow((double)most + 1, random_unit(r)); }

void random_shape(rng *r, int64_t count, int rank, int64_t *shape)
{
    for (int axis = 0; axis < rank; axis++)
        shape[axis] = 1;
    for (int64_t factor = 2; count > 1; factor++)
        for (; count % factor == 0; count /= factor)
            shape[random_below(r, rank)] *= factor;
    if (count == 0)
        shape[random_below(r, rank)] = 0;
}

void fill_values(rng *r, int specials, const array *values)
{
    const int64_t count = ferry_size(values->host);
    double *numbers = new_doubles(count);
    for (int part = 0; part <= has_complex_type(values->host); part++) {
        const ferry_view by_column = ferry_transpose(part_of(values->host, part));
        make_values(r, specials, numbers, count);
        for (int64_t i = 0; i < count; i++)
            set_real(&by_column, i, numbers[i]);
    }
    array_upload(values);
    free(numbers);
}

/* Leaves `knots` as xp's type has rounded them. A periodic table has only finite ones, and may be shuffled. */
static void fill_knots(rng *r, const recipe *how, const array *xp, double *knots)
{
    const int is_periodic = how->options.period != 0, shuffles = is_periodic && random_below(r, 2);
    make_knots(r, how->grid, knots, how->knots);
    for (int64_t i = 0; shuffles && i < how->knots; i++) {
        const int64_t other = random_below(r, i + 1);
        const double moved = knots[other];
        knots[other] = knots[i];
        knots[i] = moved;
    }
    for (int64_t i = 0; i < how->knots; i++) {
        const int64_t at = how->descends ? how->knots - 1 - i : i;
        set_real(&xp->host, at, knots[i]);
        if (is_periodic && isinf(get_real(&xp->host, at)))
            set_real(&xp->host, at, (double)random_below(r, 1000));
        knots[i] = get_real(&xp->host, at);
    }
    array_upload(xp);
}

problem problem_new(rng *r, const recipe *how)
{
    problem p = {.recipe = *how};
    snprintf(p.label, sizeof p.label,
             "place %d, grid %d, %" PRId64 " knots, %" PRId64 " queries, types %d %d %d %d, edges %d %d, period %g",
             how->place, how->grid, how->knots, how->queries, how->out_type, how->x_type, how->xp_type, how->fp_type,
             how->options.left.mode, how->options.right.mode, how->options.period);
    int64_t shape[FERRY_MAX_RANK];
    random_shape(r, how->queries, how->rank, shape);
    p.x = array_random_layout(r, how->place, how->x_type, how->rank, shape);
    p.xp = array_random_layout(r, how->knot_place, how->xp_type, 1, &how->knots);
    p.fp = array_random_layout(r, how->value_place, how->fp_type, how->columns ? 2 : 1,
                               (int64_t[]){how->knots, how->columns});

    double *knots = new_doubles(how->knots), *queries = new_doubles(how->queries);
    fill_knots(r, how, &p.xp, knots);
    fill_values(r, how->has_specials, &p.fp);
    make_queries(r, knots, how->knots, queries, how->queries);
    for (int64_t i = 0; i < how->queries; i++)
        set_real(&p.x.host, i, queries[i]);
    array_upload(&p.x);
    free(knots);
    free(queries);
    return p;
}

void problem_free(problem *p)
{
    array_free(&p->x);
    array_free(&p->xp);
    array_free(&p->fp);
}

array repeated_rows(ferry_view vector, int64_t rows)
{
    const array matrix = array_new(vector.device, vector.type, 2, (int64_t[]){rows, vector.shape[0]});
    require_ok(ferry_copy(matrix.view, vector));
    return matrix;
}

int next_distinct_row(const array *matrix, int64_t *row)
{
    const int64_t rows = matrix->host.shape[0], bytes = matrix->host.shape[1] * ferry_width(matrix->host.type);
    const char *data = matrix->host.data;
    if (*row == 0)
        require_ok(ferry_copy(matrix->host, matrix->view));
    while (*row > 0 && *row < rows && memcmp(data + *row * bytes, data + (*row - 1) * bytes, (size_t)bytes) == 0)
        ++*row;
    return *row < rows;
}
