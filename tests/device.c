/* Device discovery and memory. */
#include "support/support.h"

Test(device, the_default_is_a_device_or_there_is_a_reason)
{
    if (device_count() > 0) {
        cr_assert_eq(ferry_default_device(), 0);
        cr_assert_null(ferry_why_no_device());
    } else {
        cr_assert_eq(ferry_default_device(), FERRY_HOST);
        cr_assert(strstr(ferry_why_no_device(), "OFFLOAD = none"));
    }
}

Test(device, memory_holds_what_is_copied_there)
{
    for_each_place (place) {
        const double sent[] = {1, 2, 3};
        array a = array_of(place, FERRY_F64, 3, sent);
        memset(a.host.data, 0, sizeof sent);
        array_download(&a);
        cr_assert_arr_eq(a.host.data, sent, sizeof sent);
        array_free(&a);
    }
}

Test(device, allocation_fails_cleanly)
{
    void *memory = &memory;
    require_failure(ferry_alloc(&memory, 8, device_count()), FERRY_BAD_DEVICE, "ferry_alloc: the memory is on device");
    cr_assert_null(memory);
    require_failure(ferry_alloc(&memory, 8, -2), FERRY_BAD_DEVICE, "device -2");
    require_failure(ferry_alloc(NULL, 8, FERRY_HOST), FERRY_BAD_ARGUMENT, "memory is NULL");
    for_each_place (place) {
        require_failure(ferry_alloc(&memory, SIZE_MAX, place), FERRY_NO_MEMORY, "no room for");
        require_ok(ferry_alloc(&memory, 0, place));
        cr_assert_null(memory);
    }
}
