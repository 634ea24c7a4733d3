/* ferry_interp, ferry_interp_at and prepared tables. */
#include "../support/problem.h"
#include "cases.h"

#include <ferry/lookup.h>

#include <math.h>
#include <stdlib.h>

typedef struct curve {
    problem source; /* on the host: what the operands are filled from */
    const operand *knots, *values;
    ferry_interp_options options;
    int is_disordered; /* without being checked, so that the values are unspecified */
} curve;

static int64_t count_knots(const curve *c) { return c->knots->before.shape[0]; }
static unsigned result_types(const curve *c) { return has_complex_type(c->source.fp.host) ? COMPLEXES : IEEE_REALS; }

static curve choose_curve(int64_t columns)
{
    const int64_t share = columns ? columns : 1, knots = 1 + choose_count() / share / (1 + choose(64));
    recipe how = random_recipe(choose_noise(), FERRY_HOST, knots, choose_count() / share);
    how.columns = columns;
    if (one_in(2) && ONLY(how.out_type) & IEEE_REALS) /* so that a call can work in place */
        how.out_type = how.x_type;
    how.grid = (grid)choose(GRID_KINDS);
    curve c = {.source = problem_new(choose_noise(), &how), .options = how.options};
    if (one_in(8))
        c.options = (ferry_interp_options){.period = 0};
    c.options.left.mode = one_in(8) ? FERRY_FAIL : c.options.left.mode;
    c.options.right.mode = one_in(8) ? FERRY_FAIL : c.options.right.mode;
    while (one_in(8))
        set_real(&c.source.xp.host, choose(knots), one_in(2) ? NAN : random_special(choose_noise()));
    if (one_in(32))
        c.source.xp.host.shape[0] = c.source.fp.host.shape[0] = 0;
    return c;
}

/* The end of the shortest run from the start that is unsound; -1 if there is none. */
static int64_t first_bad_knot(const ferry_view *knots, int is_periodic)
{
    int rises = 0, falls = 0;
    for (int64_t i = 0; i < knots->shape[0]; i++) {
        const double knot = get_real(knots, i), previous = get_real(knots, i > 0 ? i - 1 : 0);
        rises |= knot > previous;
        falls |= knot < previous;
        if (is_periodic ? !isfinite(knot) : isnan(knot) || (rises && falls))
            return i;
    }
    return -1;
}

/* Sometimes spoils them, and expects what they and the knots call for. */
static const ferry_interp_options *options_for(curve *c)
{
    ferry_interp_options *o = &c->options;
    if (plants("period", "finite"))
        o->period = one_in(2) ? NAN : -INFINITY;
    if (plants("mode", "ferry_edge_mode"))
        (one_in(2) ? &o->left : &o->right)->mode = (ferry_edge_mode)choose_unknown(FERRY_FAIL);
    o->assume_sorted &= o->period == 0;
    const int64_t bad = first_bad_knot(&c->knots->before, o->period != 0);
    c->is_disordered = bad >= 0;
    if (bad >= 0 && !o->assume_sorted)
        expect_bad_element(c->knots->name, &c->knots->before, bad);
    for (int side = 0; bad >= 0 && side < 2; side++) { /* such knots have no outside */
        ferry_edge *edge = side ? &o->right : &o->left;
        edge->mode = edge->mode == FERRY_FAIL ? FERRY_CLAMP : edge->mode;
    }
    return o->left.mode || o->right.mode || o->period != 0 || o->assume_sorted || one_in(2) ? o : NULL;
}

static void expect_inside(const curve *c, const ferry_view *x)
{
    if (c->options.period != 0 || count_knots(c) == 0)
        return;
    const double first = get_real(&c->knots->before, 0), last = get_real(&c->knots->before, count_knots(c) - 1);
    const double low = c->options.left.mode == FERRY_FAIL ? fmin(first, last) : -INFINITY;
    const double high = c->options.right.mode == FERRY_FAIL ? fmax(first, last) : INFINITY;
    for (int64_t i = 0, count = ferry_size(*x); i < count; i++)
        if (get_real(x, i) < low || get_real(x, i) > high) {
            expect_bad_element("x", x, i);
            return;
        }
}

static void require_column(const curve *c, ferry_view out, ferry_view x, int64_t column)
{
    const ferry_view values = c->values->before;
    if (!c->is_disordered && count_knots(c) > 0)
        require_interpolated(c->source.label, out, x, c->knots->before,
                             values.rank == 2 ? ferry_column(values, column) : values, &c->options);
}

/* Mostly those of a search, but any in range must do. */
static const operand *choose_indices(const curve *c, const operand *x)
{
    const operand *indices = input("indices", retyped(x->before, choose_type(INDICES)), INDICES, FIXED_SHAPE);
    const ferry_view *knots = &c->knots->before;
    const int64_t count = ferry_size(x->before), rarity = 1 + choose(64);
    rng *r = choose_noise();
    for (int64_t i = 0; i < count; i++) {
        int64_t below = 0;
        for (int64_t step = INT64_C(1) << 21; step > 0; step /= 2)
            if (below + step <= count_knots(c) && !sorts_before(&x->before, i, knots, below + step - 1))
                below += step;
        set_bits(&indices->before, i,
                 (uint64_t)(random_below(r, rarity) ? below : random_below(r, count_knots(c) + 1)));
    }
    while (count > 0 && one_in(8)) {
        const int64_t strangers[] = {-1, count_knots(c) + 1, choose_extreme()};
        set_bits(&indices->before, choose(count), (uint64_t)CHOOSE_FROM(strangers));
    }
    return indices;
}

void fuzz_interp(void)
{
    curve c = choose_curve(0);
    const operand *x = input("x", c.source.x.host, IEEE_REALS, FIXED_SHAPE);
    const operand *xp = c.knots = input("xp", c.source.xp.host, IEEE_REALS, MAY_BE_ON_HOST | FIXED_SHAPE);
    const operand *fp = c.values = input("fp", c.source.fp.host, result_types(&c), MAY_BE_ON_HOST | FIXED_SHAPE);
    const operand *indices = one_in(3) ? choose_indices(&c, x) : NULL;
    const operand *out =
        output("out", retyped(x->before, c.source.recipe.out_type), IEEE_REALS | COMPLEXES, FIXED_SHAPE);
    stage();
    if (count_knots(&c) == 0 && ferry_size(x->before) > 0)
        expect(FERRY_BAD_ARGUMENT, "xp", "empty");
    const ferry_interp_options *options = options_for(&c);
    expect_inside(&c, &x->before);
    if (indices)
        expect_integers_within("indices", &indices->before, 0, count_knots(&c));
    if (indices
            ? settle("ferry_interp_at", ferry_interp_at(out->view, x->view, indices->view, xp->view, fp->view, options))
            : settle("ferry_interp", ferry_interp(out->view, x->view, xp->view, fp->view, options)))
        require_column(&c, out->after, x->before, 0);
    problem_free(&c.source);
}

static int64_t count_columns(const curve *c) { return c->source.fp.host.rank == 2 ? c->source.fp.host.shape[1] : 1; }

static ferry_table *create_table(curve *c)
{
    c->knots = input("knots", c->source.xp.host, IEEE_REALS, ANYWHERE | FIXED_SHAPE);
    c->values = input("values", c->source.fp.host, IEEE_REALS | COMPLEXES, ANYWHERE);
    stage();
    ferry_table *table = (ferry_table *)c, **result = plants("table", "NULL") ? NULL : &table;
    const int device = wants_flaw() ? choose_missing_device() : home();
    if (device != home())
        expect(FERRY_BAD_DEVICE, "table", "device %d", device);
    if (count_knots(c) == 0)
        expect(FERRY_BAD_ARGUMENT, "knots", "shape");
    const ferry_interp_options *options = options_for(c);
    if (settle("ferry_table_create", ferry_table_create(result, c->knots->view, c->values->view, options, device)))
        return table;
    require(!result || !table, "a refused table is not NULL");
    return NULL;
}

static void set_values(curve *c, ferry_table *table)
{
    const ferry_view form = retyped(c->source.fp.host, choose_type(result_types(c)));
    array fresh = array_new(FERRY_HOST, form.type, form.rank, form.shape);
    fill_values(choose_noise(), one_in(2), &fresh);
    const operand *values = input("values", fresh.host, result_types(c), ANYWHERE | FIXED_SHAPE);
    array_free(&fresh);
    stage();
    if (settle("ferry_table_set_values", ferry_table_set_values(plants("table", "NULL") ? NULL : table, values->view)))
        c->values = values;
}

static void evaluate(const curve *c, const ferry_table *table)
{
    const int takes_all = one_in(2);
    const int64_t columns = count_columns(c), count = takes_all ? columns : choose(columns + 1);
    int64_t first = choose(columns - count + 1);
    const operand *x = input("x", c->source.x.host, IEEE_REALS, FIXED_SHAPE);
    ferry_view form = retyped(x->before, choose_type(result_types(c)));
    const int axis = form.rank, has_axis = count != 1 || one_in(2);
    if (has_axis)
        form.shape[form.rank++] = count;
    const operand *out = output("out", form, result_types(c), FIXED_SHAPE);
    stage();
    table = plants("table", "NULL") ? NULL : table;
    if (!takes_all && plants("columns", "not among"))
        first = one_in(2) ? columns - count + 1 : choose_extreme();
    if (count > 0)
        expect_inside(c, &x->before);
    if (takes_all
            ? settle("ferry_table_eval", ferry_table_eval(out->view, x->view, table))
            : settle("ferry_table_eval_columns", ferry_table_eval_columns(out->view, x->view, table, first, count)))
        for (int64_t i = 0; i < count; i++)
            require_column(c, has_axis ? ferry_select(out->after, axis, i) : out->after, x->before, first + i);
}

static void look_up(const curve *c, const ferry_table *table)
{
    ferry_lookup lookup;
    ferry_lookup *result = plants("lookup", "NULL") ? NULL : &lookup;
    if (!judge("ferry_table_lookup", ferry_table_lookup(result, plants("table", "NULL") ? NULL : table)) || !result)
        return;
    const int parts = 1 + has_complex_type(c->values->before);
    require(lookup.knots == count_knots(c) + 2 * (c->options.period != 0) &&
                lookup.columns == parts * count_columns(c) && lookup.period == fabs(c->options.period),
            "the lookup has %d knots, %d columns and period %g", lookup.knots, lookup.columns, lookup.period);
    if (home() != FERRY_HOST || c->options.left.mode == FERRY_FAIL || c->options.right.mode == FERRY_FAIL)
        return;
    const ferry_view x = c->source.x.host;
    const int64_t count = ferry_size(x), column = choose(count_columns(c));
    double *f = new_doubles(parts * count);
    for (int64_t i = 0; i < parts * count; i++) {
        const double query = get_real(&x, i / parts);
        ferry_prefetch(&lookup, query);
        f[i] = ferry_evaluate(&lookup, ferry_locate(&lookup, query), parts * column + i % parts);
    }
    require_column(c, ferry_in(f, parts == 2 ? FERRY_C128 : FERRY_F64, count), x, column);
    free(f);
}

void fuzz_table(void)
{
    curve c = choose_curve(one_in(4) ? choose(40) : choose(5));
    ferry_table *table = create_table(&c);
    if (table) {
        if (one_in(3))
            set_values(&c, table);
        evaluate(&c, table);
        if (one_in(3))
            look_up(&c, table);
    }
    ferry_table_destroy(table);
    problem_free(&c.source);
}
