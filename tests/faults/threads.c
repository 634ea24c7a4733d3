/* Many threads call at once, from the first call on. This is a plain program because Criterion cannot start under
 * ThreadSanitizer. Usage: ferry-threads pthreads|openmp|sharing */
#include "operations.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { CALLERS = 4 };

void fail_test(const char *file, int line, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, values);
    fprintf(stderr, "\n");
    va_end(values);
    _Exit(EXIT_FAILURE);
}

typedef struct caller {
    int number;
    uint64_t outcomes[OPERATION_COUNT];
} caller;

/* Each starts at a different operation, and with devices every second one uses the first. */
static void do_everything(caller *c)
{
    const int place = c->number % 2 && ferry_device_count() > 0 ? 0 : FERRY_HOST;
    for (int i = 0; i < OPERATION_COUNT; i++) {
        const int op = (i + 7 * c->number) % OPERATION_COUNT;
        c->outcomes[op] = outcome(&operations[op], place, THREADED);
    }
}

static void compare_with_a_lone_caller(const caller *callers)
{
    caller alone = {0};
    do_everything(&alone);
    for (int c = 0; c < CALLERS; c++)
        for (int op = 0; op < OPERATION_COUNT; op++)
            require(callers[c].outcomes[op] == alone.outcomes[op], "caller %d: %s differs", c, operations[op].name);
}

static pthread_barrier_t all_callers;

static void run_pthreads(void *(*function)(void *), caller *callers)
{
    pthread_t threads[CALLERS];
    pthread_barrier_init(&all_callers, NULL, CALLERS);
    for (int c = 0; c < CALLERS; c++) {
        callers[c].number = c;
        require(pthread_create(&threads[c], NULL, function, &callers[c]) == 0, "no thread");
    }
    for (int c = 0; c < CALLERS; c++)
        pthread_join(threads[c], NULL);
    pthread_barrier_destroy(&all_callers);
}

static void *start_together(void *c)
{
    pthread_barrier_wait(&all_callers);
    do_everything(c);
    return NULL;
}

static void call_from_pthreads(void)
{
    caller callers[CALLERS];
    run_pthreads(start_together, callers);
    compare_with_a_lone_caller(callers);
}

static void call_from_openmp(void)
{
    caller callers[CALLERS];
#pragma omp parallel for num_threads(CALLERS)
    for (int c = 0; c < CALLERS; c++) {
        callers[c].number = c;
        do_everything(&callers[c]);
    }
    compare_with_a_lone_caller(callers);
}

static workbench shared;

static void *share_and_meddle(void *context)
{
    caller *c = context;
    workbench own = open_bench(shared.place, shared.size);
    void *memory;
    pthread_barrier_wait(&all_callers);
    require_ok(ferry_set_placement(&(ferry_placement){.policy = (ferry_bind_policy)(c->number % 3)}));
    require_ok(ferry_alloc(&memory, 16 << 20, FERRY_HOST)); /* large enough to bind */
    ferry_free(memory, FERRY_HOST);
    require_ok(ferry_copy(own.host_x, ferry_buffer_read(shared.buffer, c->number % 2 ? shared.place : FERRY_HOST)));
    ferry_release_scratch();
    require_ok(ferry_table_eval(own.out, ferry_buffer_read(shared.buffer, shared.place), shared.table));
    c->outcomes[0] = digest(&own);
    close_bench(&own);

    const char *const messages[CALLERS] = {"device -2", "device -3", "device -4", "device -5"};
    const ferry_status status = ferry_alloc(&memory, 1, -2 - c->number);
    pthread_barrier_wait(&all_callers);
    require(status == FERRY_BAD_DEVICE && strstr(ferry_last_error(), messages[c->number]), "caller %d read \"%s\"",
            c->number, ferry_last_error());
    return NULL;
}

/* Threads share a table, a buffer and the settings, but not their error messages. */
static void share(void)
{
    caller callers[CALLERS];
    shared = open_bench(ferry_default_device(), THREADED);
    run_pthreads(share_and_meddle, callers);
    require_ok(ferry_copy(shared.host_x, shared.out));
    require_ok(ferry_table_eval(shared.out, shared.out, shared.table));
    for (int c = 0; c < CALLERS; c++)
        require(callers[c].outcomes[0] == digest(&shared), "caller %d differs", c);
    close_bench(&shared);
}

int main(int argc, char **argv)
{
    const char *name = argc == 2 ? argv[1] : "";
    if (strcmp(name, "pthreads") == 0)
        call_from_pthreads();
    else if (strcmp(name, "openmp") == 0)
        call_from_openmp();
    else if (strcmp(name, "sharing") == 0)
        share();
    else
        fail_test(__FILE__, __LINE__, "the argument is pthreads, openmp or sharing");
    printf("%s: passed\n", name);
    return EXIT_SUCCESS;
}
