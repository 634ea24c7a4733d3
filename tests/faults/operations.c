#include "operations.h"

#include <stdlib.h>

enum { ROW = 4, MOST_KNOTS = 200 };

static ferry_view part(ferry_view v, int64_t first, int64_t count)
{
    return ferry_slice(v, 0, first, first + count, 1);
}
static ferry_view reversed(ferry_view v) { return ferry_slice(v, 0, v.shape[0] - 1, -1, -1); }
static ferry_view as(ferry_view v, ferry_dtype type)
{
    return ferry_on_device(ferry_out(v.data, type, v.shape[0]), v.device);
}

static ferry_status upload(workbench *b) { return ferry_copy(as(b->out, FERRY_F32), reversed(b->host_x)); }
static ferry_status download(workbench *b) { return ferry_copy(b->host_x, reversed(b->x)); }
static ferry_status reverse_in_place(workbench *b) { return ferry_copy(b->x, reversed(b->x)); }
static ferry_status narrow(workbench *b) { return ferry_copy(as(b->out, FERRY_I32), b->indices); }
static ferry_status fill(workbench *b) { return ferry_fill(b->out, part(b->host_x, 0, 1)); }

/* A device is sent the axes beyond two. */
static ferry_status transpose_twins(workbench *b)
{
    const int64_t columns = b->size < 1024 ? 2 : 32, rows = b->size / 2 / columns;
    return ferry_copy(ferry_reshape(b->out, 3, (int64_t[]){2, rows, columns}),
                      ferry_permute(ferry_reshape(b->x, 3, (int64_t[]){2, columns, rows}), (int[]){0, 2, 1}));
}

static ferry_status allocate(workbench *b)
{
    ferry_free(b->new_memory, b->place);
    return ferry_alloc(&b->new_memory, (size_t)b->size, b->place);
}

static ferry_status interp(workbench *b) { return ferry_interp(b->out, b->x, b->host_knots, b->host_values, NULL); }
static ferry_status interp_periodic_in_place(workbench *b)
{
    return ferry_interp(b->x, reversed(b->x), b->knots, b->values, &(ferry_interp_options){.period = 0.7});
}
/* The end knots are fetched, to learn the direction. */
static ferry_status interp_unchecked(workbench *b)
{
    return ferry_interp(b->x, b->x, reversed(b->knots), b->values, &(ferry_interp_options){.assume_sorted = 1});
}
static ferry_status interp_at(workbench *b)
{
    return ferry_interp_at(b->out, b->x, b->indices, b->host_knots, b->values, NULL);
}
static ferry_status search(workbench *b) { return ferry_searchsorted(b->indices, b->x, b->host_knots, FERRY_LEFT); }

static ferry_status create_table(workbench *b)
{
    ferry_table_destroy(b->new_table);
    return ferry_table_create(&b->new_table, b->knots, b->host_values, &(ferry_interp_options){.period = 0.7},
                              b->place);
}
static ferry_status set_values(workbench *b) { return ferry_table_set_values(b->table, reversed(b->host_values)); }
static ferry_status evaluate(workbench *b) { return ferry_table_eval(b->x, reversed(b->x), b->table); }
static ferry_status evaluate_columns(workbench *b) { return ferry_table_eval_columns(b->out, b->x, b->table, 0, 1); }

static ferry_status spacing(workbench *b) { return ferry_spacing(b->x, reversed(b->x)); }
static ferry_status next_after(workbench *b) { return ferry_nextafter(b->x, b->x, reversed(b->x)); }
static ferry_status ulps(workbench *b) { return ferry_ulp_distance(as(b->x, FERRY_U64), reversed(b->x), b->out); }
static ferry_status most_ulps(workbench *b)
{
    return ferry_max_ulp_distance((uint64_t *)&b->scalars[0], &b->scalars[1], b->x, b->out);
}
static ferry_status scale(workbench *b) { return ferry_fft_scale(b->x, reversed(b->x), 3, 0); }
static ferry_status normalize(workbench *b)
{
    return ferry_fft_normalize(b->out, b->x, 1, &b->size, FERRY_NORM_ORTHO, FERRY_FFT_INVERSE, 0);
}

static ferry_status pad(workbench *b)
{
    return ferry_ragged_to_dense(ferry_matrix(b->x, b->rows, ROW), b->x, b->splits, part(b->host_x, 0, 1), NULL);
}
static ferry_status unpad(workbench *b)
{
    return ferry_dense_to_ragged(b->x, ferry_matrix(b->x, b->rows, ROW), b->splits, NULL);
}
static ferry_status scan(workbench *b)
{
    return ferry_lengths_to_splits(part(as(b->out, FERRY_I64), 0, b->rows + 1), b->lengths);
}
static ferry_status longest_row(workbench *b) { return ferry_longest_row(b->scalars, b->splits); }

static ferry_status create_buffer(workbench *b)
{
    ferry_buffer_destroy(b->new_buffer);
    return ferry_buffer_create(&b->new_buffer, FERRY_F64, b->size);
}
static ferry_status read_buffer(workbench *b)
{
    return ferry_copy(b->host_x, ferry_buffer_read(b->buffer, b->elsewhere));
}
static ferry_status move_buffer(workbench *b) { return ferry_buffer_move(b->buffer, b->elsewhere); }
static ferry_status resize_buffer(workbench *b) { return ferry_buffer_resize(b->buffer, 2 * b->size); }
static ferry_status append(workbench *b) { return ferry_buffer_append(b->buffer, reversed(b->host_x)); }

/* clang-format off */
#define NAMED(function) {#function, function}
const operation operations[OPERATION_COUNT] = {
    NAMED(upload), NAMED(download), NAMED(interp), NAMED(search),
    NAMED(reverse_in_place), NAMED(narrow), NAMED(fill), NAMED(transpose_twins), NAMED(allocate),
    NAMED(interp_periodic_in_place), NAMED(interp_unchecked), NAMED(interp_at),
    NAMED(create_table), NAMED(set_values), NAMED(evaluate), NAMED(evaluate_columns),
    NAMED(spacing), NAMED(next_after), NAMED(ulps), NAMED(most_ulps), NAMED(scale), NAMED(normalize),
    NAMED(pad), NAMED(unpad), NAMED(scan), NAMED(longest_row),
    NAMED(create_buffer), NAMED(read_buffer), NAMED(move_buffer), NAMED(resize_buffer), NAMED(append)};
/* clang-format on */

static ferry_view vector(int place, ferry_dtype type, int64_t size)
{
    void *memory;
    require_ok(ferry_alloc(&memory, (size_t)size * ferry_dtype_size(type), place));
    return ferry_on_device(ferry_out(memory, type, size), place);
}

static ferry_view copy_in(int place, ferry_view v)
{
    const ferry_view copy = vector(place, v.type, v.shape[0]);
    require_ok(ferry_copy(copy, v));
    return copy;
}

/* Every third number is subnormal, so that flush-to-zero would show. */
static ferry_view random_reals(rng *r, int64_t size)
{
    const ferry_view v = vector(FERRY_HOST, FERRY_F64, size);
    for (int64_t i = 0; i < size; i++)
        if (i % 3)
            ((double *)v.data)[i] = random_unit(r);
        else
            ((uint64_t *)v.data)[i] = random_bits(r) >> 12;
    return v;
}

static void add_rows(workbench *b, rng *r)
{
    const ferry_view splits = vector(FERRY_HOST, FERRY_I64, b->rows + 1);
    const ferry_view lengths = vector(FERRY_HOST, FERRY_I64, b->rows);
    int64_t *split = splits.data, *length = lengths.data;
    split[0] = 0;
    for (int64_t row = 0; row < b->rows; row++) {
        length[row] = random_below(r, ROW + 1);
        split[row + 1] = split[row] + length[row];
    }
    b->splits = copy_in(b->place, splits);
    b->lengths = copy_in(b->place, lengths);
    ferry_free(split, FERRY_HOST);
    ferry_free(length, FERRY_HOST);
}

workbench open_bench(int place, int64_t size)
{
    rng r = {9};
    const int64_t knots = size / 2 < MOST_KNOTS ? size / 2 : MOST_KNOTS;
    workbench b = {.place = place, .elsewhere = FERRY_HOST, .size = size, .rows = size / ROW};
    if (place != FERRY_HOST && place + 1 < ferry_device_count())
        b.elsewhere = place + 1;
    b.host_x = random_reals(&r, size);
    b.host_values = random_reals(&r, knots);
    b.host_knots = vector(FERRY_HOST, FERRY_F64, knots);
    for (int64_t i = 0; i < knots; i++)
        ((double *)b.host_knots.data)[i] = ((double)i + random_unit(&r)) / (double)knots;
    b.x = copy_in(place, b.host_x);
    b.out = copy_in(place, reversed(b.host_x));
    b.knots = copy_in(place, b.host_knots);
    b.values = copy_in(place, b.host_values);
    b.indices = vector(place, FERRY_I64, size);
    require_ok(ferry_fill(b.indices, ferry_in_i64((const int64_t[]){1}, 1)));
    add_rows(&b, &r);
    require_ok(ferry_table_create(&b.table, b.knots, b.values, NULL, place));
    require_ok(ferry_buffer_create(&b.buffer, FERRY_F64, size));
    require_ok(ferry_copy(ferry_buffer_write(b.buffer, place), b.out));
    return b;
}

void close_bench(workbench *b)
{
    const ferry_view owned[] = {b->x,     b->out,    b->indices, b->splits,     b->lengths,
                                b->knots, b->values, b->host_x,  b->host_knots, b->host_values};
    for (int64_t i = 0; i < COUNT_OF(owned); i++)
        ferry_free(owned[i].data, owned[i].device);
    ferry_free(b->new_memory, b->place);
    ferry_table_destroy(b->table);
    ferry_table_destroy(b->new_table);
    ferry_buffer_destroy(b->buffer);
    ferry_buffer_destroy(b->new_buffer);
}

static uint64_t mix(uint64_t hash, uint64_t word) { return random_bits(&(rng){hash ^ word}); }

/* For vectors of 8-byte elements. */
static uint64_t mix_vector(uint64_t hash, ferry_view v)
{
    require_ok(ferry_view_status(v));
    const ferry_view copy = copy_in(FERRY_HOST, v);
    uint64_t sum = 0;
    for (int64_t i = 0; i < v.shape[0]; i++)
        sum += mix((uint64_t)i, ((const uint64_t *)copy.data)[i]);
    ferry_free(copy.data, FERRY_HOST);
    return mix(hash, sum);
}

static uint64_t mix_table(uint64_t hash, const ferry_table *table, ferry_view x)
{
    const ferry_view y = vector(x.device, FERRY_F64, x.shape[0]);
    require_ok(ferry_table_eval(y, x, table));
    hash = mix_vector(hash, y);
    ferry_free(y.data, y.device);
    return hash;
}

uint64_t digest(const workbench *b)
{
    const ferry_view written[] = {b->x, b->out, b->indices, b->host_x, ferry_buffer_read(b->buffer, FERRY_HOST)};
    uint64_t hash = mix(mix(b->new_memory != NULL, (uint64_t)b->scalars[0]), (uint64_t)b->scalars[1]);
    for (int64_t i = 0; i < COUNT_OF(written); i++)
        hash = mix_vector(hash, written[i]);
    hash = mix_table(hash, b->table, b->knots);
    if (b->new_table)
        hash = mix_table(hash, b->new_table, b->knots);
    if (b->new_buffer)
        hash = mix_vector(hash, ferry_buffer_read(b->new_buffer, FERRY_HOST));
    return hash;
}

uint64_t outcome(const operation *op, int place, int64_t size)
{
    workbench b = open_bench(place, size);
    require(op->run(&b) == FERRY_OK, "%s: %s", op->name, ferry_last_error());
    const uint64_t hash = digest(&b);
    close_bench(&b);
    return hash;
}
