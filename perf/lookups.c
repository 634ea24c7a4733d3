/* Interpolation, prepared tables and searchsorted.
 *   knots=K  grid=log|clustered (default: exponential gaps, with uniform queries)  sorted  indices  period
 *   columns=C  transposed (the output) */
#include "peers/peers.h"

#include <math.h>
#include <stdlib.h>

enum { CLUSTERS = 10 };

typedef struct problem {
    int64_t knots, columns;
    twin x, xp, fp;
    const double *wide_xp, *wide_fp; /* as the library sees them */
} problem;

/* Takes [0, 1] to where the knots and queries lie. */
static double warp(int is_log, int is_clustered, double u)
{
    const double cluster = floor(u * CLUSTERS * 0.999999);
    return is_log ? exp(40 * u - 20) : is_clustered ? cluster * cluster + (u * CLUSTERS - cluster) * 1e-4 : u;
}

/* Rounds `wide` through the trial's type, into a new twin of that type. */
static twin narrowed(const trial *t, ferry_view wide)
{
    const twin narrow = new_twin(t, t->type, ferry_size(wide));
    must(ferry_copy(narrow.host, wide));
    must(ferry_copy(wide, narrow.host));
    upload(narrow);
    return narrow;
}

static problem pose(const trial *t)
{
    const trial on_host = {.device = FERRY_HOST};
    const int is_log = has_setting(t, "grid=log"), is_clustered = has_setting(t, "grid=clustered");
    const int sorted = has_setting(t, "sorted");
    problem p = {.knots = number_setting(t, "knots", 1000), .columns = number_setting(t, "columns", 1)};
    const ferry_view knots = new_twin(&on_host, FERRY_F64, p.knots).host;
    const twin values = new_twin(&on_host, FERRY_F64, p.knots * p.columns);
    double *xp = knots.data;
    xp[0] = 0;
    for (int64_t i = 1; i < p.knots; i++)
        xp[i] = xp[i - 1] - log(1 - uniform_at(1, i)) + 1e-6;
    for (int64_t i = 0; i < p.knots; i++)
        xp[i] = warp(is_log, is_clustered, xp[i] / xp[p.knots - 1]);
    randomise(values, 2);
    p.xp = narrowed(t, knots);
    p.fp = narrowed(t, values.host);
    p.wide_xp = xp;
    p.wide_fp = values.host.data;

    p.x = laid_out_twin(t, t->type, 0);
#pragma omp parallel for
    for (int64_t i = 0; i < ferry_size(p.x.host); i += 4096) {
        for (int64_t j = i, end = ferry_size(p.x.host); j < i + 4096 && j < end; j++) {
            const double x = warp(is_log, is_clustered, sorted ? (double)j / (double)end : uniform_at(3, j));
            if (t->type == FERRY_F64)
                *(double *)element(&p.x.host, j) = x;
            else
                *(float *)element(&p.x.host, j) = (float)x;
        }
    }
    upload(p.x);
    return p;
}

static void verify_values(const trial *t, const problem *p, twin out)
{
    download(out);
    for (int check = 0; check < CHECKS; check++) {
        const int64_t at = check_position(check, ferry_size(out.host));
        const double x = real_at(&p->x.host, at / p->columns);
        const double f = plain_interp(p->wide_xp, p->wide_fp + at % p->columns, p->columns, p->knots, x);
        verify(t, real_at(&out.host, at) == (t->type == FERRY_F32 ? (float)f : f), at);
    }
}

void time_interp(trial *t)
{
    const problem p = pose(t);
    const twin out = laid_out_twin(t, t->type, 1);
    const ferry_interp_options options = {.period = has_setting(t, "period") ? 2 : 0};
    t->bytes = 2 * (t->size + p.knots) * ferry_width(t->type);
    if (has_setting(t, "indices")) {
        const twin indices = laid_out_twin(t, FERRY_I32, 0);
        t->bytes += t->size * 4;
        must(ferry_searchsorted(indices.view, p.x.view, p.xp.view, FERRY_RIGHT));
        TIME (t, "ferry")
            must(ferry_interp_at(out.view, p.x.view, indices.view, p.xp.view, p.fp.view, &options));
    } else {
        TIME (t, "ferry")
            must(ferry_interp(out.view, p.x.view, p.xp.view, p.fp.view, &options));
    }
    verify_values(t, &p, out);
    if (suits_plain_loop(t))
        time_interp_peers(t, out.host.data, p.x.host.data, p.wide_xp, p.wide_fp, p.knots);
}

static ferry_view as_rows(const trial *t, ferry_view v, int64_t columns)
{
    return has_setting(t, "transposed") ? ferry_matrix_column_major(v, t->size, columns)
                                        : ferry_matrix(v, t->size, columns);
}

void time_table(trial *t)
{
    t->size = (t->size - 1) / number_setting(t, "columns", 1) + 1;
    const problem p = pose(t);
    const twin flat = new_twin(t, t->type, t->size * p.columns);
    const twin out = {as_rows(t, flat.host, p.columns), as_rows(t, flat.view, p.columns)};
    ferry_table *table;
    must(ferry_table_create(&table, p.xp.view, ferry_matrix(p.fp.view, p.knots, p.columns), NULL, t->device));
    t->bytes = (t->size + p.knots) * (p.columns + 1) * ferry_width(t->type);
    TIME (t, "ferry")
        must(ferry_table_eval(out.view, p.x.view, table));
    ferry_table_destroy(table);
    verify_values(t, &p, out);
}

void time_searchsorted(trial *t)
{
    const problem p = pose(t);
    const twin out = laid_out_twin(t, FERRY_I64, 1);
    t->bytes = (t->size + p.knots) * ferry_width(t->type) + t->size * 8;
    TIME (t, "ferry")
        must(ferry_searchsorted(out.view, p.x.view, p.xp.view, FERRY_LEFT));
    download(out);
    for (int check = 0; check < CHECKS; check++) {
        const int64_t at = check_position(check, ferry_size(out.host));
        verify(t, real_at(&out.host, at) == (double)plain_search(p.wide_xp, p.knots, real_at(&p.x.host, at), 0), at);
    }
    if (suits_plain_loop(t))
        time_search_peers(t, out.host.data, p.x.host.data, p.wide_xp, p.knots);
}
