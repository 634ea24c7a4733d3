#include "bands.h"

enum { BAND_BYTES = 1 << 25 };

ferry_view matrix_new(int place, ferry_dtype type, int64_t rows, int64_t columns)
{
    void *memory;
    require_ok(ferry_alloc(&memory, (size_t)(rows * columns * ferry_width(type)), place));
    return ferry_matrix(ferry_on_device(ferry_out(memory, type, rows * columns), place), rows, columns);
}

void matrix_free(ferry_view m) { ferry_free(m.data, m.device); }
ferry_view flattened(ferry_view m) { return ferry_reshape(m, 1, SHAPE(ferry_size(m))); }

static void draw(ferry_view band, int64_t first_row, pattern *bits)
{
    const int64_t width = ferry_width(band.type);
#pragma omp parallel for
    for (int64_t i = 0; i < band.shape[0]; i++)
        for (int64_t j = 0; j < band.shape[1]; j++)
            if (width == 1)
                FERRY_AT2(uint8_t, band, i, j) = (uint8_t)bits(first_row + i, j);
            else if (width == 2)
                FERRY_AT2(uint16_t, band, i, j) = (uint16_t)bits(first_row + i, j);
            else if (width == 4)
                FERRY_AT2(uint32_t, band, i, j) = (uint32_t)bits(first_row + i, j);
            else
                FERRY_AT2(uint64_t, band, i, j) = bits(first_row + i, j);
}

void in_bands(action what, ferry_view m, pattern *bits)
{
    const int64_t columns = m.shape[1], row_bytes = columns * ferry_width(m.type), most = BAND_BYTES / row_bytes;
    const ferry_view drawn = matrix_new(FERRY_HOST, m.type, most, columns);
    const ferry_view got = matrix_new(FERRY_HOST, m.type, most, columns);
    for (int64_t first = 0; first < m.shape[0]; first += most) {
        const int64_t rows = most < m.shape[0] - first ? most : m.shape[0] - first;
        const ferry_view band = ferry_block(m, first, 0, rows, columns), due = ferry_block(drawn, 0, 0, rows, columns);
        draw(due, first, bits);
        require_ok(what == WRITE ? ferry_copy(band, due) : ferry_copy(ferry_block(got, 0, 0, rows, columns), band));
        require(what == WRITE || memcmp(got.data, due.data, (size_t)(rows * row_bytes)) == 0,
                "the rows from %" PRId64 " on are wrong in %s", first, layout_of(&m).text);
    }
    matrix_free(drawn);
    matrix_free(got);
}
