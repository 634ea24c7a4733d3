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
#define LANE FERRY_JOIN(LAUNCH_NAME, lane)
#define TEAM_AND_LANE first + (uint32_t)omp_get_team_num(), omp_get_thread_num() & (FERRY_LANES - 1)

/* Runs the teams from `first` up to `end`. */
static void FERRY_JOIN(LAUNCH_NAME, region)(int device, int64_t first, int64_t end, const uint64_t *words)
{
    const uint64_t FERRY_WORDS_FROM(words);
    const int teams = (int)ferry_min(end - first, FERRY_MOST_TEAMS);

#if defined(FERRY_LANE_PER_THREAD)
#pragma omp target teams device(device) num_teams(teams) thread_limit(FERRY_THREADS)
#pragma omp parallel
    {
        UNPACK(own);
#ifdef LAUNCH_SHARED
        static LAUNCH_SHARED shared __attribute__((loader_uninitialized));
#pragma omp allocate(shared) allocator(omp_pteam_mem_alloc)
        FERRY_UNROLL
        for (int phase = 0; phase < LAUNCH_PHASES; phase++) {
            if (phase > 0) {
#pragma omp barrier
            }
            LANE(&own, TEAM_AND_LANE, &shared, phase);
        }
#else
        LANE(&own, TEAM_AND_LANE);
#endif
    }
#elif !defined(LAUNCH_SHARED)
#pragma omp target teams distribute parallel for device(device) num_teams(teams) thread_limit(FERRY_THREADS)
    for (int64_t lane = first * FERRY_LANES; lane < end * FERRY_LANES; lane++) {
        UNPACK(own);
        LANE(&own, lane / FERRY_LANES, (int)(lane % FERRY_LANES));
    }
#else
#pragma omp target teams device(device) num_teams(teams) thread_limit(FERRY_THREADS)
    {
        LAUNCH_SHARED shared;
#pragma omp parallel firstprivate(first, end, FERRY_WORDS)
        for (int64_t team = first + omp_get_team_num(); team < end; team += omp_get_num_teams())
            for (int phase = 0; phase < LAUNCH_PHASES; phase++) {
                UNPACK(own);
#pragma omp for schedule(static, 1)
                for (int lane = 0; lane < FERRY_LANES; lane++)
                    LANE(&own, team, lane, &shared, phase);
            }
    }
#endif
}

static void FERRY_JOIN(LAUNCH_NAME, launch)(int device, int64_t teams, const LAUNCH_PARAMETERS *parameters)
{
    uint64_t words[sizeof *parameters <= FERRY_WORD_COUNT * sizeof(uint64_t) ? FERRY_WORD_COUNT : -1] = {0};
    memcpy(words, parameters, sizeof *parameters);
    for (int64_t first = 0; first < teams; first += ferry_teams_per_region)
        FERRY_JOIN(LAUNCH_NAME, region)(device, first, ferry_min(teams, first + ferry_teams_per_region), words);
}

#undef UNPACK
#undef LANE
#undef TEAM_AND_LANE
#undef LAUNCH_NAME
#undef LAUNCH_PARAMETERS
#undef LAUNCH_SHARED
#undef LAUNCH_PHASES
