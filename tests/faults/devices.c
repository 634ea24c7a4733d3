/* Devices that are missing, misnumbered or switched off. `make check` runs these under each OMP_TARGET_OFFLOAD. */
#include "operations.h"

#include <criterion/redirect.h>
#include <omp.h>
#include <stdlib.h>

enum { SIZE = 1 << 10 };

/* Whether the bench's arrays can be said to be on any device without the operation minding. */
static int takes_no_array(const operation *op)
{
    return strstr(op->name, "buffer") || strcmp(op->name, "append") == 0 || strcmp(op->name, "set_values") == 0;
}

static void ask_for_missing_device(int device, const char *text)
{
    workbench b = open_bench(FERRY_HOST, SIZE), lie = b;
    const uint64_t before = digest(&b);
    ferry_view *arrays[] = {&lie.x, &lie.out, &lie.indices, &lie.splits, &lie.lengths, &lie.knots, &lie.values};
    for (int64_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = ferry_on_device(*arrays[i], device);
    lie.place = device;
    for_each_operation (op)
        if (!takes_no_array(op))
            require_failure(op->run(&lie), FERRY_BAD_DEVICE, text);
    require_failure(ferry_buffer_move(b.buffer, device), FERRY_BAD_DEVICE, text);
    require_failure(ferry_view_status(ferry_buffer_read(b.buffer, device)), FERRY_BAD_DEVICE, "does not exist");
    require_failure(ferry_view_status(ferry_buffer_write(b.buffer, device)), FERRY_BAD_DEVICE, "does not exist");
    require_failure(ferry_view_status(ferry_mapped(b.x, device)), FERRY_BAD_DEVICE, "device");
    cr_assert_eq(digest(&b), before);
    close_bench(&b);
}

Test(devices, a_wrong_number_is_a_status, .init = cr_redirect_stderr)
{
    const int devices = ferry_device_count();
    const char *text = devices ? "the devices are numbered from 0" : ferry_why_no_device();
    const int wrong[] = {devices, devices + 1, -2, INT32_MAX, INT32_MIN};
    for (int64_t i = 0; i < COUNT_OF(wrong); i++)
        ask_for_missing_device(wrong[i], text);
    cr_assert_stderr_eq_str("");
}

Test(devices, the_default_device_always_works, .init = cr_redirect_stderr)
{
    const char *offload = getenv("OMP_TARGET_OFFLOAD");
    if (offload && strcmp(offload, "disabled") == 0)
        cr_assert(ferry_device_count() == 0 && ferry_why_no_device());
    for_each_operation (op)
        require(outcome(op, ferry_default_device(), SIZE) == outcome(op, FERRY_HOST, SIZE), "%s differs", op->name);
    cr_assert_stderr_eq_str("");
}

Test(devices, a_wrong_default_device_gives_the_host, .init = cr_redirect_stderr)
{
    omp_set_default_device(1000);
    cr_assert_eq(ferry_default_device(), FERRY_HOST);
    cr_assert(ferry_device_count() == 0 || strstr(ferry_why_no_device(), "OMP_DEFAULT_DEVICE"));
    cr_assert_eq(outcome(operations, ferry_device_count() - 1, SIZE), outcome(operations, FERRY_HOST, SIZE));
    cr_assert_stderr_eq_str("");
}
