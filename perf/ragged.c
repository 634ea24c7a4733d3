/* Ragged arrays. The size is that of the dense array.
 *   width=W  item=ELEMENTS  transposed  back (dense to ragged)
 *   rows=huge (four of them) | empty (but for one in a hundred); by default lengths are uniform from 0 to the width */
#include "peers/peers.h"

#include <string.h>

static twin random_splits(const trial *t, int64_t rows, int64_t width)
{
    const twin splits = new_twin(t, FERRY_I64, rows + 1);
    const int mostly_empty = has_setting(t, "rows=empty");
    int64_t *split = splits.host.data;
    split[0] = 0;
    for (int64_t row = 0; row < rows; row++) {
        const int64_t length = (int64_t)(uniform_at(1, row) * (double)(width + 1));
        split[row + 1] = split[row] + (mostly_empty && uniform_at(2, row) > 0.01 ? 0 : length);
    }
    upload(splits);
    return splits;
}

static ferry_view as_dense(const trial *t, ferry_view v, int64_t rows, int64_t width, int64_t item)
{
    if (has_setting(t, "transposed"))
        return ferry_permute(ferry_reshape(v, 3, (int64_t[]){width, rows, item}), (int[]){1, 0, 2});
    return ferry_reshape(v, 3, (int64_t[]){rows, width, item});
}

void time_ragged(trial *t)
{
    const int64_t item = number_setting(t, "item", 1), unit = ferry_width(t->type);
    const int64_t width = has_setting(t, "rows=huge") ? t->size / item / 4 : number_setting(t, "width", 64);
    const int64_t rows = (t->size - 1) / item / width + 1;
    const int back = has_setting(t, "back");
    const twin splits = random_splits(t, rows, width), flat = new_twin(t, t->type, t->size = rows * width * item);
    const int64_t *split = splits.host.data, count = split[rows];
    const twin values = new_twin(t, t->type, (count + 1) * item);
    const twin dense = {as_dense(t, flat.host, rows, width, item), as_dense(t, flat.view, rows, width, item)};
    const ferry_view items = ferry_matrix(values.view, count + 1, item);
    const double fill_bits[2] = {1.0 / 3, 1.0 / 7};
    randomise(back ? flat : values, 3);
    t->bytes = ((back ? count * item : t->size) + count * item) * unit + (rows + 1) * 8;
    TIME (t, "ferry")
        must(back ? ferry_dense_to_ragged(items, dense.view, splits.view, NULL)
                  : ferry_ragged_to_dense(dense.view, items, splits.view, ferry_in(fill_bits, t->type, 1), NULL));
    download(back ? values : flat);
    for (int check = 0; check < CHECKS; check++) {
        const int64_t at = check_position(check, t->size), row = at / item / width, slot = at / item % width;
        const int is_value = slot < split[row + 1] - split[row];
        const void *expected = is_value ? element(&values.host, (split[row] + slot) * item + at % item) : fill_bits;
        verify(t, (back && !is_value) || memcmp(element(&dense.host, at), expected, (size_t)unit) == 0, at);
    }
    if (suits_plain_loop(t) && !back && item == 1 && !has_setting(t, "transposed"))
        time_ragged_peers(t, flat.host.data, values.host.data, split, rows, width);
}

void time_scan(trial *t)
{
    const twin lengths = new_twin(t, FERRY_I64, t->size), splits = new_twin(t, FERRY_I64, t->size + 1);
    randomise(lengths, 1);
    t->bytes = 16 * t->size;
    TIME (t, "ferry")
        must(ferry_lengths_to_splits(splits.view, lengths.view));
    download(splits);
    const int64_t *length = lengths.host.data, *split = splits.host.data;
    for (int64_t i = 0; i < t->size; i++)
        if (split[i + 1] != split[i] + length[i] || split[0] != 0)
            verify(t, 0, i);
}
