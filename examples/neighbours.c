/* A molecular-dynamics neighbour list, padded for a GPU: slot-major, so that the threads of neighbouring atoms read
 * neighbouring words. The width is a guess, and grows when Ferry reports that some atom's neighbours did not fit. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 8, ATOMS = SIDE * SIDE * SIDE, MOST_PAIRS = ATOMS * ATOMS };
static const double cutoff = 1.5;
static const int32_t nobody = -1;

static double position[ATOMS][3];
static int32_t counts[ATOMS], pairs[MOST_PAIRS];

static void check(ferry_status status)
{
    if (status != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Lists each atom's neighbours in a shaken cubic lattice, and returns their total. */
static int64_t find_neighbours(void)
{
    for (int i = 0; i < ATOMS; i++)
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= SIDE)
            position[i][axis] = rest % SIDE + 0.2 * sin(3 * i + axis);
    int64_t total = 0;
    for (int i = 0; i < ATOMS; i++)
        for (int j = 0; j < ATOMS; j++) {
            const double *a = position[i], *b = position[j];
            if (i != j && hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]) < cutoff) {
                pairs[total++] = j;
                counts[i]++;
            }
        }
    return total;
}

static ferry_buffer *buffer_of(const int32_t *values, int64_t size)
{
    ferry_buffer *buffer;
    check(ferry_buffer_create(&buffer, FERRY_I32, 0));
    check(ferry_buffer_append(buffer, ferry_in_i32(values, size)));
    return buffer;
}

static ferry_view room_in(ferry_buffer *buffer, int64_t size, int device)
{
    check(ferry_buffer_discard(buffer));
    check(ferry_buffer_resize(buffer, size));
    return ferry_buffer_write(buffer, device);
}

static ferry_status pad(ferry_buffer *list, int64_t width, ferry_view neighbours, ferry_view splits)
{
    const ferry_view slot_major = ferry_matrix_column_major(room_in(list, ATOMS * width, splits.device), ATOMS, width);
    return ferry_ragged_to_dense(slot_major, neighbours, splits, ferry_in_i32(&nobody, 1), NULL);
}

static int count_errors(const int32_t *list, int64_t width)
{
    int wrong = 0;
    for (int i = 0, pair = 0; i < ATOMS; i++) {
        wrong += counts[i] > width;
        for (int64_t slot = 0; slot < width; slot++)
            wrong += list[slot * ATOMS + i] != (slot < counts[i] ? pairs[pair++] : nobody);
    }
    return wrong;
}

int main(void)
{
    const int device = ferry_default_device();
    ferry_buffer *found = buffer_of(pairs, find_neighbours()), *lengths = buffer_of(counts, ATOMS);
    ferry_buffer *starts = buffer_of(NULL, 0), *list = buffer_of(NULL, 0);
    const ferry_view neighbours = ferry_buffer_read(found, device), splits = room_in(starts, ATOMS + 1, device);
    check(ferry_lengths_to_splits(splits, ferry_buffer_read(lengths, device)));

    int64_t width = 12;
    ferry_status status = pad(list, width, neighbours, splits);
    if (status == FERRY_TRUNCATED) {
        printf("%s\n", ferry_last_error());
        check(ferry_longest_row(&width, splits));
        status = pad(list, width, neighbours, splits);
    }
    check(status);

    const ferry_view result = ferry_buffer_read(list, FERRY_HOST);
    check(ferry_view_status(result));
    const int wrong = count_errors(result.data, width);
    printf("%d atoms padded to %d neighbours, %d errors\n", ATOMS, (int)width, wrong);
    ferry_buffer_destroy(found);
    ferry_buffer_destroy(lengths);
    ferry_buffer_destroy(starts);
    ferry_buffer_destroy(list);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
