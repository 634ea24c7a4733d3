#include "peers.h"

#include <omp.h>
#include <string.h>

static void copy_on_host(char *to, const char *from, int64_t bytes)
{
    if (bytes < 1 << 18) {
        memcpy(to, from, (size_t)bytes);
        return;
    }
#pragma omp parallel
    {
        const int64_t begin = bytes * omp_get_thread_num() / omp_get_num_threads();
        const int64_t end = bytes * (omp_get_thread_num() + 1) / omp_get_num_threads();
        memcpy(to + begin, from + begin, (size_t)(end - begin));
    }
}

void time_ceiling(trial *t)
{
    const int64_t bytes = t->bytes / 2;
    const twin to = new_twin(t, FERRY_U8, bytes), from = new_twin(t, FERRY_U8, bytes);
    char *out = to.view.data, *in = from.view.data;
    if (t->device == FERRY_HOST) {
        randomise(from, 0);
        TIME (t, "ceiling")
            copy_on_host(out, in, bytes);
        return;
    }
#ifdef HAS_DEVICES
    TIME (t, "ceiling")
        omp_target_memcpy(out, in, (size_t)bytes, 0, 0, t->device, t->device);
    const int n = (int)bytes / 8;
    if (t->size <= 1000)
        TIME (t, "bare region") {
#pragma omp target teams distribute parallel for device(t->device) is_device_ptr(out, in)
            for (int i = 0; i < n; i++)
                out[i] = in[i];
        }
#endif
}
