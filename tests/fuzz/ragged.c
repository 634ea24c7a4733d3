/* Ragged to dense and back, and splits. */
#include "../support/oracle.h"
#include "cases.h"

typedef struct ragged {
    ferry_view dense, values; /* forms at first, and then the host copies to compare */
    int64_t rows, width, units;
    const operand *splits, *lengths;
    ferry_ragged_options options;
} ragged;

static void corrupt(const ferry_view *integers)
{
    while (integers->shape[0] > 0 && one_in(6)) {
        const int64_t i = one_in(4) ? integers->shape[0] - 1 : choose(integers->shape[0]);
        set_bits(integers, i, one_in(2) ? (uint64_t)choose_extreme() : get_bits(integers, i) + (uint64_t)choose(9) - 4);
    }
}

/* Returns the last split, as it was before any was corrupted. */
static int64_t fill_splits(const ferry_view *splits, int64_t longest)
{
    const int64_t rarity = one_in(4) ? 20 : 1, shortest = one_in(8) ? longest : 0;
    int64_t total = choose(4);
    rng *r = choose_noise();
    for (int64_t i = 0; i < splits->shape[0]; i++) {
        if (i > 0 && random_below(r, rarity) == 0)
            total += shortest + random_below(r, longest - shortest + 1);
        set_bits(splits, i, (uint64_t)total);
    }
    corrupt(splits);
    return total;
}

/* Returns whether they are sound. */
static int expect_sound_splits(const ferry_view *splits, int64_t count)
{
    if (splits->shape[0] == 1)
        expect_integers_within("splits", splits, 0, count);
    for (int64_t row = 0; row + 1 < splits->shape[0]; row++) {
        const int64_t first = get_integer(splits, row), end = get_integer(splits, row + 1);
        if (first < 0 || end < first || end > count) {
            expect(FERRY_BAD_DATA, "splits", "row %" PRId64 " ", row);
            return 0;
        }
    }
    return 1;
}

static ragged choose_ragged(void)
{
    ragged c = {.dense = {.rank = 2, .type = choose_type(ALL_TYPES)}, .units = 1};
    while (c.dense.rank < FERRY_MAX_RANK && c.units < 64 && one_in(2))
        c.units *= c.dense.shape[c.dense.rank++] = one_in(32) ? 0 : 1 + choose(one_in(4) ? 20 : 4);
    const int64_t slots = 4 + choose_count() / (c.units + 1), most_width = one_in(4) ? slots : 40;
    c.dense.shape[1] = c.width = choose(most_width + 1);
    c.dense.shape[0] = c.rows = one_in(16) ? 0 : 1 + slots / (c.width + 1);
    c.splits = input("splits", form_of(choose_type(INDICES), 1, SHAPE(c.rows + 1)), INDICES, FIXED_SHAPE);
    c.values = form_of(c.dense.type, c.dense.rank - 1, c.dense.shape + 1);
    c.values.shape[0] = fill_splits(&c.splits->before, one_in(2) ? c.width : 2 * c.width + 1) + choose(3);
    c.options = (ferry_ragged_options){(int)choose(3) - 1, (ferry_truncation)choose(3), NULL};
    return c;
}

static int64_t length_of(const ferry_view *splits, int64_t row)
{
    return get_integer(splits, row + 1) - get_integer(splits, row);
}

static const ferry_ragged_options *stage_ragged(ragged *c, operand *values)
{
    if (one_in(2)) {
        c->lengths = output("lengths", form_of(choose_type(INDICES), 1, &c->rows), INDICES, FIXED_SHAPE);
        c->options.lengths = &c->lengths->view;
    }
    stage();
    if (plants("truncation", "ferry_truncation"))
        c->options.truncation = (ferry_truncation)choose_unknown(FERRY_KEEP_LAST);
    if (c->values.rank > 1 && c->units > 0 && plants("values", "shape"))
        values->view.shape[1 + choose(c->values.rank - 1)]--;
    const ferry_view *splits = &c->splits->before;
    if (expect_sound_splits(splits, c->values.shape[0]) && c->options.truncation == FERRY_REPORT_TRUNCATION)
        for (int64_t row = 0; row < c->rows; row++)
            if (length_of(splits, row) > c->width) {
                expect(FERRY_TRUNCATED, "width", "row %" PRId64 " has %" PRId64, row, length_of(splits, row));
                break;
            }
    return c->options.pad_left || c->options.truncation || c->lengths || one_in(2) ? &c->options : NULL;
}

/* The part of a row that both forms hold. */
typedef struct stretch {
    int64_t length, first_item, first_slot;
} stretch;

static stretch kept_of(const ragged *c, int64_t row)
{
    const int64_t length = length_of(&c->splits->before, row), kept = length < c->width ? length : c->width;
    const int64_t dropped = c->options.truncation == FERRY_KEEP_LAST ? length - kept : 0;
    return (stretch){kept, get_integer(&c->splits->before, row) + dropped, c->options.pad_left ? c->width - kept : 0};
}

static int same_element(const ferry_view *a, int64_t i, const ferry_view *b, int64_t j)
{
    return memcmp(element(a, i), element(b, j), (size_t)ferry_width(a->type)) == 0;
}

/* Both forms agree on what is kept of each row. The other slots hold the fill, unless that is NULL. */
static void require_rows(const ragged *c, const ferry_view *fill)
{
    const int64_t fills = fill ? ferry_size(*fill) : 0;
    for (int64_t row = 0, at = 0; row < c->rows; row++) {
        const stretch kept = kept_of(c, row);
        require(!c->lengths || get_integer(&c->lengths->after, row) == kept.length, "length %" PRId64 " is wrong", row);
        for (int64_t nth = -kept.first_slot; nth < c->width - kept.first_slot; nth++)
            for (int64_t unit = 0; unit < c->units; unit++, at++)
                require(nth >= 0 && nth < kept.length
                            ? same_element(&c->dense, at, &c->values, (kept.first_item + nth) * c->units + unit)
                            : fills == 0 || same_element(&c->dense, at, fill, unit % fills),
                        "row %" PRId64 " is wrong in slot %" PRId64, row, nth + kept.first_slot);
    }
}

void fuzz_ragged_to_dense(void)
{
    ragged c = choose_ragged();
    const unsigned type = ONLY(c.dense.type);
    const ferry_view item = one_in(2) ? form_of(c.dense.type, c.dense.rank - 2, c.dense.shape + 2)
                                      : form_of(c.dense.type, (int)choose(3), SHAPE(1, 1));
    operand *values = input("values", c.values, type, FIXED_RANK);
    const operand *fill = input("fill", item, type, MAY_BE_ON_HOST);
    const operand *out = output("out", c.dense, ALL_TYPES, FIXED_RANK);
    const ferry_ragged_options *options = stage_ragged(&c, values);
    if (!settle("ferry_ragged_to_dense",
                ferry_ragged_to_dense(out->view, values->view, c.splits->view, fill->view, options)))
        return;
    c.dense = out->after;
    c.values = values->before;
    require_rows(&c, &fill->before);
}

static void require_rest_untouched(const ragged *c, const operand *values)
{
    for (int64_t row = 0, item = 0; row <= c->rows; row++) {
        const stretch kept = row < c->rows ? kept_of(c, row) : (stretch){0, c->values.shape[0], 0};
        for (int64_t i = item * c->units; i < kept.first_item * c->units; i++)
            require(same_element(&values->before, i, &values->after, i), "item %" PRId64 " has no slot, but changed",
                    i / c->units);
        item = kept.first_item + kept.length;
    }
}

void fuzz_dense_to_ragged(void)
{
    ragged c = choose_ragged();
    const operand *dense = input("dense", c.dense, ONLY(c.dense.type), FIXED_RANK);
    operand *values = output("values", c.values, ALL_TYPES, FIXED_RANK);
    const ferry_ragged_options *options = stage_ragged(&c, values);
    if (!settle("ferry_dense_to_ragged", ferry_dense_to_ragged(values->view, dense->view, c.splits->view, options)))
        return;
    c.dense = dense->before;
    c.values = values->after;
    require_rows(&c, NULL);
    require_rest_untouched(&c, values);
}

static void expect_total_within(const ferry_view *lengths, int64_t room)
{
    for (int64_t row = 0; row < lengths->shape[0]; room -= get_integer(lengths, row++))
        if (get_integer(lengths, row) < 0 || get_integer(lengths, row) > room) {
            expect_bad_element("lengths", lengths, row);
            return;
        }
}

void fuzz_lengths_to_splits(void)
{
    const int64_t rows = choose_count(), bound = INT64_C(1) << choose(one_in(4) ? 63 : 12);
    const operand *lengths = input("lengths", form_of(choose_type(INDICES), 1, &rows), INDICES, FIXED_SHAPE);
    rng *r = choose_noise();
    for (int64_t row = 0; row < rows; row++)
        set_bits(&lengths->before, row, (uint64_t)random_below(r, bound));
    corrupt(&lengths->before);
    const operand *splits = output("splits", form_of(choose_type(INDICES), 1, SHAPE(rows + 1)), INDICES, FIXED_SHAPE);
    stage();
    expect_total_within(&lengths->before, splits->before.type == FERRY_I32 ? INT32_MAX : INT64_MAX);
    if (!settle("ferry_lengths_to_splits", ferry_lengths_to_splits(splits->view, lengths->view)))
        return;
    for (int64_t row = 0, total = 0; row <= rows; row++) {
        require(get_integer(&splits->after, row) == total, "split %" PRId64 " is not %" PRId64, row, total);
        total += row < rows ? get_integer(&lengths->before, row) : 0;
    }
}

void fuzz_longest_row(void)
{
    enum { UNTOUCHED = -7 };
    const int64_t count = choose_count();
    const operand *splits = input("splits", form_of(choose_type(INDICES), 1, &count), INDICES, ANYWHERE | FIXED_RANK);
    fill_splits(&splits->before, choose(1000));
    stage();
    int64_t length = UNTOUCHED, longest = 0, *result = plants("length", "NULL") ? NULL : &length;
    if (count == 0)
        expect(FERRY_BAD_ARGUMENT, "splits", "empty");
    expect_sound_splits(&splits->before, INT64_MAX);
    const ferry_status status = ferry_longest_row(result, splits->view);
    if (!settle("ferry_longest_row", status)) {
        require(status == FERRY_BAD_DATA || length == UNTOUCHED, "a refused call wrote its result");
        return;
    }
    for (int64_t row = 0; row + 1 < count; row++)
        longest = length_of(&splits->before, row) > longest ? length_of(&splits->before, row) : longest;
    require(length == longest, "the longest row has %" PRId64 " items, not %" PRId64, longest, length);
}
