/* <ferry/access.h> on the host. examples/columns.c uses it in a target region. */
#include "support/elements.h"

Test(access, every_form_finds_the_same_element)
{
    int16_t cube[2][3][4];
    const ferry_view whole = ferry_reshape(ferry_out_i16(&cube[0][0][0], 24), 3, SHAPE(2, 3, 4));
    const ferry_view v = ferry_slice(ferry_transpose(whole), 0, 3, -1, -1);
    for (int64_t n = 0; n < 24; n++) {
        const int64_t i = n / 6, j = n / 2 % 3, k = n % 2, index[FERRY_MAX_RANK] = {i, j, k};
        const ferry_view plane = ferry_select(v, 0, i), line = ferry_row(plane, j);
        const void *found[] = {&FERRY_AT3(int16_t, v, i, j, k), &FERRY_AT2(int16_t, plane, j, k),
                               &FERRY_AT1(const int16_t, line, k), ferry_at(&v, index),
                               ferry_at_checked(&v, FERRY_I16, 3, index)};
        for (int form = 0; form < COUNT_OF(found); form++)
            require(found[form] == &cube[k][j][3 - i], "form %d misses element %" PRId64, form, n);
    }
}

Test(access, the_checked_form_tests_each_index_and_the_view)
{
    double memory[6];
    const ferry_view m = ferry_matrix(ferry_out_f64(memory, 6), 2, 3), invalid = ferry_row(m, 2);
    const ferry_view scalar = ferry_select(ferry_row(m, 1), 0, 1);
    for (int64_t i = -1; i <= 2; i++)
        for (int64_t j = -1; j <= 3; j++) {
            const double *expected = i >= 0 && i < 2 && j >= 0 && j < 3 ? &memory[3 * i + j] : NULL;
            require(ferry_at_checked(&m, FERRY_F64, 2, SHAPE(i, j)) == expected, "[%" PRId64 ", %" PRId64 "]", i, j);
        }
    cr_assert_null(ferry_at_checked(&m, FERRY_I64, 2, SHAPE(0, 0)));
    cr_assert_null(ferry_at_checked(&m, FERRY_F64, 1, SHAPE(0)));
    cr_assert_null(ferry_at_checked(&invalid, invalid.type, invalid.rank, NULL));
    cr_assert_eq(ferry_at_checked(&scalar, FERRY_F64, 0, NULL), &memory[4]);
}

Test(access, the_checked_form_refuses_a_view_of_null)
{
    const ferry_view missing = ferry_in_f64(NULL, 5);
    cr_assert_null(ferry_at_checked(&missing, FERRY_F64, 1, (int64_t[]){3}));
}
