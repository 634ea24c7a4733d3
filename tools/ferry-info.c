/* Prints how Ferry was built and where a call from this process would run. Fails if a setting is malformed. */
#include <ferry.h>

#include <stdio.h>
#include <stdlib.h>

#ifndef BUILD_TEXT
#define BUILD_TEXT "unknown"
#endif

static ferry_status print_settings(void)
{
    static const char *const policies[] = {"auto", "spread", "compact", "off"};
    ferry_placement p;
    const ferry_status status = ferry_get_placement(&p);
    printf("settings:        FERRY_BIND=%s FERRY_MAX_THREADS=%d FERRY_LOCAL_RANK=%d FERRY_LOCAL_RANKS=%d\n",
           policies[p.policy], p.max_threads, p.local_rank, p.local_ranks);
    if (status != FERRY_OK)
        printf("ignored:         %s\n", ferry_last_error());
    return status;
}

static void print_plan(void)
{
    enum { MOST_SHOWN = 4096 };
    int cpus[MOST_SHOWN];
    const int threads = ferry_thread_plan(cpus, MOST_SHOWN);
    printf("threads:         %d\n", threads);
    const char *why_not = ferry_why_no_binding();
    if (why_not) {
        printf("not bound:       %s\n", why_not);
        return;
    }
    printf("bound to CPUs:  ");
    for (int thread = 0; thread < threads && thread < MOST_SHOWN; thread++)
        printf(" %d", cpus[thread]);
    printf("\n");
}

static void print_devices(void)
{
    printf("devices:         %d\n", ferry_device_count());
    if (ferry_default_device() == FERRY_HOST)
        printf("default device:  the host, because %s\n", ferry_why_no_device());
    else
        printf("default device:  %d\n", ferry_default_device());
}

int main(void)
{
    printf("version:         %s\n", FERRY_VERSION);
    printf("build:           %s\n", BUILD_TEXT);
    printf("instruction set: %s\n", ferry_host_isa());
    const ferry_status status = print_settings();
    print_plan();
    print_devices();
    return status == FERRY_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
