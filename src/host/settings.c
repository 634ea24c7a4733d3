#include "settings.h"

#include "status.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct settings {
    ferry_placement placement;
    ferry_text problem; /* empty unless the environment is malformed */
} settings;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static settings in_force;
static int are_known;

static void lock(void) { pthread_mutex_lock(&mutex); }
static void unlock(void) { pthread_mutex_unlock(&mutex); }

/* A child must not inherit the mutex from a thread that it does not have. */
__attribute__((constructor)) static void guard_forks(void) { pthread_atfork(lock, unlock, unlock); }

static const char *variable(const char *name)
{
    const char *text = getenv(name);
    return text && *text ? text : NULL;
}

static ferry_bind_policy read_policy(ferry_text *problem)
{
    static const char *const names[] = {"auto", "spread", "compact", "off"};
    const char *text = variable("FERRY_BIND");
    for (int policy = FERRY_BIND_AUTO; policy <= FERRY_BIND_OFF; policy++)
        if (!text || strcmp(text, names[policy]) == 0)
            return (ferry_bind_policy)policy;
    snprintf(problem->text, sizeof problem->text, "FERRY_BIND is \"%.80s\", not auto, spread, compact or off", text);
    return FERRY_BIND_AUTO;
}

static int read_number(const char *name, ferry_text *problem)
{
    const char *text = variable(name);
    if (!text)
        return 0;
    char *end;
    const long long number = strtoll(text, &end, 10);
    if (*end == '\0' && number >= 0 && number <= INT_MAX)
        return (int)number;
    snprintf(problem->text, sizeof problem->text, "%s is \"%.80s\", not a number from 0 up", name, text);
    return 0;
}

static int rank_fits(const ferry_placement *p) { return p->local_ranks == 0 || p->local_rank < p->local_ranks; }

/* One bad variable voids them all: a count of ranks without its rank would put every process on the same cores. */
static settings read_environment(void)
{
    settings read = {.problem = {""}};
    ferry_placement p = {.policy = read_policy(&read.problem)};
    p.max_threads = read_number("FERRY_MAX_THREADS", &read.problem);
    p.local_rank = read_number("FERRY_LOCAL_RANK", &read.problem);
    p.local_ranks = read_number("FERRY_LOCAL_RANKS", &read.problem);
    if (!rank_fits(&p))
        snprintf(read.problem.text, sizeof read.problem.text, "FERRY_LOCAL_RANK is %d, but FERRY_LOCAL_RANKS is %d",
                 p.local_rank, p.local_ranks);
    if (p.local_ranks > 1 && !variable("FERRY_LOCAL_RANK"))
        read.problem = (ferry_text){"FERRY_LOCAL_RANKS is set, but FERRY_LOCAL_RANK is not"};
    if (!*read.problem.text)
        read.placement = p;
    return read;
}

static settings current(void)
{
    lock();
    if (!are_known)
        in_force = read_environment();
    are_known = 1;
    const settings copy = in_force;
    unlock();
    return copy;
}

ferry_placement ferry_host_settings(void) { return current().placement; }

ferry_status ferry_get_placement(ferry_placement *placement)
{
    if (!placement)
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "placement is NULL");
    const settings now = current();
    *placement = now.placement;
    return *now.problem.text ? ferry_fail(__func__, FERRY_BAD_ARGUMENT, "%s", now.problem.text) : FERRY_OK;
}

ferry_status ferry_set_placement(const ferry_placement *placement)
{
    const ferry_placement p = placement ? *placement : (ferry_placement){0};
    if ((unsigned)p.policy > FERRY_BIND_OFF)
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "%d is not a policy", (int)p.policy);
    if (p.max_threads < 0)
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "max_threads is %d", p.max_threads);
    if (p.local_rank < 0 || !rank_fits(&p))
        return ferry_fail(__func__, FERRY_BAD_ARGUMENT, "local_rank is %d, and local_ranks is %d", p.local_rank,
                          p.local_ranks);
    lock();
    in_force = (settings){.placement = p};
    are_known = placement != NULL;
    unlock();
    return FERRY_OK;
}
