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

static void FERRY_JOIN(LAUNCH_NAME, launch)(int device, int64_t teams, const LAUNCH_PARAMETERS *parameters)
{
    uint64_t words[sizeof *parameters <= FERRY_WORD_COUNT * sizeof(uint64_t) ? FERRY_WORD_COUNT : -1] = {0};
    memcpy(words, parameters, sizeof *parameters);
    const uint64_t FERRY_WORDS_FROM(words);
    const int started = (int)ferry_min(teams, FERRY_MOST_TEAMS);

#ifndef LAUNCH_SHARED
#pragma omp target teams distribute parallel for device(device) num_teams(started) thread_limit(FERRY_THREADS)
    for (uint64_t lane = 0; lane < (uint64_t)teams * FERRY_LANES; lane++) {
        const uint64_t arrived[] = {FERRY_WORDS};
        LAUNCH_PARAMETERS own;
        FERRY_COPY_BYTES(&own, arrived, sizeof own);
        FERRY_JOIN(LAUNCH_NAME, lane)(&own, (int64_t)(lane / FERRY_LANES), (int)(lane % FERRY_LANES));
    }
#else
#pragma omp target teams device(device) num_teams(started) thread_limit(FERRY_THREADS)
    {
        LAUNCH_SHARED shared;
#pragma omp parallel firstprivate(teams, FERRY_WORDS)
        {
            const uint64_t arrived[] = {FERRY_WORDS};
            LAUNCH_PARAMETERS own;
            FERRY_COPY_BYTES(&own, arrived, sizeof own);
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

#undef LAUNCH_NAME
#undef LAUNCH_PARAMETERS
#undef LAUNCH_SHARED
#undef LAUNCH_PHASES
