/* The target regions. Including this defines  NAME_launch(device, teams, &parameters),  which has each team run
 * FERRY_LANES lanes. Every NAME must differ: the runtime takes kernels with one name for one another.
 *
 *   LAUNCH_NAME         NAME
 *   LAUNCH_PARAMETERS   their type
 * A lane runs  NAME_lane(&parameters, team, lane),  unless its team shares memory:
 *   LAUNCH_SHARED       the type of that memory
 *   LAUNCH_PHASES       each lane runs  NAME_lane(&parameters, team, lane, &shared, phase)  for that many phases, and
 *                       all finish one phase before any starts the next
 */

#define UNPACK(name)        \
    LAUNCH_PARAMETERS name; \
    FERRY_COPY_BYTES(&(name), ((const uint64_t[]){FERRY_WORDS}), sizeof(name))

static void FERRY_JOIN(LAUNCH_NAME, launch)(int device, int64_t teams, const LAUNCH_PARAMETERS *parameters)
{
    uint64_t words[sizeof *parameters <= FERRY_WORD_COUNT * sizeof(uint64_t) ? FERRY_WORD_COUNT : -1] = {0};
    memcpy(words, parameters, sizeof *parameters);
    const uint64_t FERRY_WORDS_FROM(words);

#if !defined(LAUNCH_SHARED) && defined(FERRY_LANE_PER_THREAD)
    /* A loop, even one that runs once, has the compiler hoist all it can into registers, and halves the threads that
     * fit on a GPU. So the loop is out here, where it almost never repeats. */
    const int64_t lanes = teams * FERRY_LANES;
    for (int64_t first = 0; first < lanes; first += ferry_offload_grant.teams * ferry_offload_grant.threads) {
        const int slice =
            (int)ferry_min(ferry_divide_up(lanes - first, ferry_offload_grant.threads), ferry_offload_grant.teams);
#pragma omp target teams device(device) num_teams(slice) thread_limit(FERRY_THREADS)
#pragma omp parallel
        {
            const uint64_t lane =
                (uint64_t)first + (uint32_t)(omp_get_team_num() * omp_get_num_threads() + omp_get_thread_num());
            UNPACK(own);
            if (lane < (uint64_t)lanes)
                FERRY_JOIN(LAUNCH_NAME, lane)(&own, (int64_t)(lane / FERRY_LANES), (int)(lane % FERRY_LANES));
        }
    }
#elif !defined(LAUNCH_SHARED)
    const int started = (int)ferry_min(teams, FERRY_MOST_TEAMS);
#pragma omp target teams distribute parallel for device(device) num_teams(started) thread_limit(FERRY_THREADS)
    for (uint64_t lane = 0; lane < (uint64_t)teams * FERRY_LANES; lane++) {
        UNPACK(own);
        FERRY_JOIN(LAUNCH_NAME, lane)(&own, (int64_t)(lane / FERRY_LANES), (int)(lane % FERRY_LANES));
    }
#else
    const int started = (int)ferry_min(teams, FERRY_MOST_TEAMS);
#pragma omp target teams device(device) num_teams(started) thread_limit(FERRY_THREADS)
    {
        LAUNCH_SHARED shared;
#pragma omp parallel firstprivate(teams, FERRY_WORDS)
        {
            UNPACK(own);
            for (int64_t team = omp_get_team_num(); team < teams; team += omp_get_num_teams()) {
                FERRY_UNROLL
                for (int phase = 0; phase < LAUNCH_PHASES; phase++) {
                    FERRY_NO_UNROLL
                    for (int lane = omp_get_thread_num(); lane < FERRY_LANES; lane += omp_get_num_threads())
                        FERRY_JOIN(LAUNCH_NAME, lane)(&own, team, lane, &shared, phase);
#pragma omp barrier
                }
            }
        }
    }
#endif
}

#undef UNPACK
#undef LAUNCH_NAME
#undef LAUNCH_PARAMETERS
#undef LAUNCH_SHARED
#undef LAUNCH_PHASES
