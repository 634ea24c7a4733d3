/* Makes the calls that cases.py wrote to the file $NUMPY_CASES, and requires NumPy's bits in every place. */
#include "../support/oracle.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_INPUTS = 3, LINE = 64 };

typedef struct call {
    char kernel[LINE];
    int number, inputs;
    array answer, options, input[MOST_INPUTS];
} call;

/* A word and a number. */
static int64_t read_line(FILE *file, char word[LINE])
{
    char *space = fgets(word, LINE, file) ? strchr(word, ' ') : NULL;
    require(space, "the file of cases is damaged");
    *space = '\0';
    return strtoll(space + 1, NULL, 10);
}

static array read_array(FILE *file, int place)
{
    char type[LINE];
    const int64_t count = read_line(file, type);
    const array a = array_new(place, (ferry_dtype)strtol(type, NULL, 10), 1, &count);
    require(fread(a.host.data, ferry_dtype_size(a.host.type), (size_t)count, file) == (size_t)count,
            "the file of cases is cut short");
    array_upload(&a);
    return a;
}

static int read_call(FILE *file, int place, call *c)
{
    c->inputs = (int)read_line(file, c->kernel);
    if (c->inputs == 0)
        return 0;
    require(c->inputs > 0 && c->inputs <= MOST_INPUTS, "%s has %d inputs", c->kernel, c->inputs);
    c->answer = read_array(file, FERRY_HOST);
    c->options = read_array(file, FERRY_HOST);
    for (int i = 0; i < c->inputs; i++)
        c->input[i] = read_array(file, place);
    return 1;
}

static int is(const call *c, const char *kernel) { return strcmp(c->kernel, kernel) == 0; }

static ferry_edge edge_of(const double *option)
{
    return (ferry_edge){option[0] != 0 ? FERRY_FILL : FERRY_CLAMP, option[1], option[2]};
}

static ferry_status interpolate(const call *c, ferry_view out, int prepares)
{
    const double *option = c->options.host.data;
    const ferry_interp_options options = {edge_of(option + 1), edge_of(option + 4), option[0], 0};
    const ferry_view x = c->input[0].view, xp = c->input[1].view, fp = c->input[2].view;
    if (!prepares)
        return ferry_interp(out, x, xp, fp, &options);
    ferry_table *table;
    require_ok(ferry_table_create(&table, xp, fp, &options, out.device));
    const ferry_status status = ferry_table_eval(out, x, table);
    ferry_table_destroy(table);
    return status;
}

static ferry_status run(const call *c, ferry_view out, int prepares)
{
    const double *option = c->options.host.data;
    const ferry_view first = c->input[0].view;
    if (is(c, "interp"))
        return interpolate(c, out, prepares);
    if (is(c, "searchsorted"))
        return ferry_searchsorted(out, first, c->input[1].view, (ferry_side)option[0]);
    if (is(c, "spacing"))
        return ferry_spacing(out, first);
    if (is(c, "nextafter"))
        return ferry_nextafter(out, first, c->input[1].view);
    if (is(c, "fft_scale"))
        return ferry_fft_scale(out, first, option[0], (unsigned)option[1]);
    require(is(c, "copy"), "there is no kernel %s", c->kernel);
    return ferry_copy(out, first);
}

/* Bits that differ are forgiven only between two NaNs. */
static void require_answer(const call *c, const array *out)
{
    require_ok(ferry_copy(out->host, out->view));
    for (int part = 0; part <= has_complex_type(out->host); part++) {
        const ferry_view got = part_of(out->host, part), expected = part_of(c->answer.host, part);
        const ferry_view first = part_of(c->input[0].host, part);
        for (int64_t i = 0; i < got.shape[0]; i++)
            require(memcmp(ferry_at(&got, &i), ferry_at(&expected, &i), (size_t)ferry_width(got.type)) == 0 ||
                        (isnan(get_real(&got, i)) && isnan(get_real(&expected, i))),
                    "case %d, %s in place %d: element %" PRId64 " = %a gives %a, but NumPy gives %a", c->number,
                    c->kernel, out->view.device, i, get_real(&first, i), get_real(&got, i), get_real(&expected, i));
    }
}

static void replay(call *c, int place)
{
    for (int prepares = 0; prepares <= is(c, "interp"); prepares++) {
        array out = array_new(place, c->answer.host.type, 1, c->answer.host.shape);
        require_ok(run(c, out.view, prepares));
        require_answer(c, &out);
        array_free(&out);
    }
    array_free(&c->answer);
    array_free(&c->options);
    for (int i = 0; i < c->inputs; i++)
        array_free(&c->input[i]);
}

Test(numpy, gives_the_same_bits)
{
    const char *path = getenv("NUMPY_CASES");
    for_each_place (place) {
        FILE *file = path ? fopen(path, "rb") : NULL;
        require(file, "NUMPY_CASES must name a file that tests/numpy/cases.py wrote");
        call c = {.number = 0};
        for (; read_call(file, place, &c); c.number++)
            replay(&c, place);
        cr_assert_gt(c.number, 0);
        cr_assert_eq(fclose(file), 0);
    }
}
