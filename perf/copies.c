/* Copies in one place, and transfers between the host and a device.
 *   copy: to=TYPE;  or axes=102 (a permutation) with shape=*x3 (each * takes an equal share of the size)
 *   transfer: up or down */
#include "trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int read_shape(trial *t, int64_t *shape)
{
    int rank = 0, stars = 0;
    double rest = (double)t->size;
    for (const char *text = find_setting(t, "shape"); text; rank++) {
        shape[rank] = strtoll(text, NULL, 10);
        stars += shape[rank] == 0;
        rest /= shape[rank] ? (double)shape[rank] : 1;
        text += strcspn(text, "x ");
        text = *text == 'x' ? text + 1 : NULL;
    }
    t->size = 1;
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] =
            shape[axis] ? shape[axis] : (int64_t)fmax(1, pow(rest, 1.0 / stars) + 1e-6) - has_setting(t, "odd");
        t->size *= shape[axis];
    }
    return rank;
}

static void verify_bits(const trial *t, const ferry_view *out, const ferry_view *in)
{
    for (int check = 0; check < CHECKS; check++) {
        const int64_t at = check_position(check, ferry_size(*out));
        verify(t, memcmp(element(out, at), element(in, at), ferry_dtype_size(in->type)) == 0, at);
    }
}

/* Element by element on the host, which the tests check against exact values. */
static void verify_conversion(const trial *t, const ferry_view *out, const ferry_view *in)
{
    for (int check = 0; check < CHECKS; check++) {
        const int64_t at = check_position(check, ferry_size(*out));
        double expected[2];
        must(ferry_copy(ferry_out(expected, out->type, 1), ferry_in(element(in, at), in->type, 1)));
        verify(t, memcmp(element(out, at), expected, ferry_dtype_size(out->type)) == 0, at);
    }
}

void time_copy(trial *t)
{
    const char *digits = find_setting(t, "axes");
    int64_t shape[FERRY_MAX_RANK];
    const int rank = digits ? read_shape(t, shape) : 0;
    twin in = laid_out_twin(t, t->type, 0), out = laid_out_twin(t, type_setting(t, "to", t->type), 1);
    randomise(in, 1);
    if (digits) {
        int axes[FERRY_MAX_RANK];
        for (int axis = 0; axis < rank; axis++)
            axes[axis] = digits[axis] - '0';
        in.host = ferry_permute(ferry_reshape(in.host, rank, shape), axes);
        in.view = ferry_permute(ferry_reshape(in.view, rank, shape), axes);
        out = (twin){ferry_reshape(out.host, rank, in.host.shape), ferry_reshape(out.view, rank, in.host.shape)};
    }
    t->bytes = ferry_size(in.host) * (ferry_width(in.host.type) + ferry_width(out.host.type));
    TIME (t, "ferry")
        must(ferry_copy(out.view, in.view));
    download(out);
    (out.host.type == in.host.type ? verify_bits : verify_conversion)(t, &out.host, &in.host);
}

/* The host's end is memory from malloc. */
void time_transfer(trial *t)
{
    if (t->device == FERRY_HOST)
        return;
    const twin far = laid_out_twin(t, t->type, 0);
    randomise(far, 1);
    t->bytes = ferry_size(far.host) * ferry_width(t->type);
    void *memory = malloc((size_t)t->bytes);
    const ferry_view near =
        ferry_reshape(ferry_out(memory, t->type, ferry_size(far.host)), far.host.rank, far.host.shape);
    const int up = has_setting(t, "up");
    if (up) {
        must(ferry_copy(near, far.host));
        randomise(far, 2);
    }
    TIME (t, "ferry")
        must(up ? ferry_copy(far.view, near) : ferry_copy(near, far.view));
    download(far);
    verify_bits(t, &near, &far.host);
    free(memory);
}
