/* Runs the cases of some seeds. Usage: ferry-fuzz FIRST-SEED COUNT [LIST-OF-FUNCTIONS-THAT-MUST-BE-CALLED] */
#include "cases.h"
#include "tally.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static char last_words[64];

static void name_the_seed(int number)
{
    (void)number;
    _Exit(write(STDERR_FILENO, last_words, sizeof last_words) < 0 ? 2 : EXIT_FAILURE);
}

static void run_seed(uint64_t seed)
{
    rng r = {seed};
    uint64_t choices[128];
    for (int i = 0; i < COUNT_OF(choices); i++)
        choices[i] = random_bits(&r);
    snprintf(last_words, sizeof last_words, "That was seed %" PRIu64 ".\n", seed);
    LLVMFuzzerTestOneInput((const uint8_t *)choices, sizeof choices);
}

int main(int count, char **arguments)
{
    if (count < 3) {
        fprintf(stderr, "Usage: %s FIRST-SEED COUNT [LIST-OF-FUNCTIONS]\n", arguments[0]);
        return 2;
    }
    const uint64_t first = strtoull(arguments[1], NULL, 10), seeds = strtoull(arguments[2], NULL, 10);
    device_count(); /* the offload runtime sets handlers of its own */
    signal(SIGABRT, name_the_seed);
    for (uint64_t seed = first; seed < first + seeds; seed++)
        run_seed(seed);
    if (count > 3 && !were_all_called(arguments[3]))
        return EXIT_FAILURE;
    printf("%" PRIu64 " cases passed with %s, on the host and %d devices\n", seeds, ferry_host_isa(), device_count());
    return 0;
}
