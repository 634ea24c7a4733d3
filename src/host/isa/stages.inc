/* Takes groups of queries through the stages of a lookup. Each stage works a few groups behind the one before it, which
 * has by then fetched what it needs; so arithmetic, cache misses and the streams in and out all overlap. Including this
 * defines  NAME(&state, &index, is_far, total),  where `is_far` says that the index is not in a near cache.
 *
 *   STAGES_NAME, STAGES_STATE      NAME, and the type of the state
 *   NAME_take(&state, &group)      sets the group's x; or answers the group at once, and returns 0
 *   NAME_aim(&state, &group)       sees its probes
 *   NAME_finish(&state, &group)    answers it
 */
FERRY_INLINE void STAGES_NAME(STAGES_STATE *state, const ferry_index *index, int is_far, int64_t total)
{
    enum { LAG = 2, RING = 4 * LAG };
    ferry_group ring[RING];
    uint64_t taken = 0, probed = 0, finished = 0;
    for (int64_t first = 0; first < total || finished < taken; first += FERRY_GROUP) {
        const uint64_t lag = first < total ? LAG : 0;
        ferry_group *group = &ring[taken % RING];
        group->first = first;
        group->count = ferry_min(FERRY_GROUP, total - first);
        if (first < total && FERRY_JOIN(STAGES_NAME, take)(state, group)) {
            ferry_measure_group(group, index, is_far);
            taken++;
        }
        if (probed + lag < taken) {
            group = &ring[probed++ % RING];
            ferry_probe_group(group, index);
            FERRY_JOIN(STAGES_NAME, aim)(state, group);
        }
        if (finished + lag < probed)
            FERRY_JOIN(STAGES_NAME, finish)(state, &ring[finished++ % RING]);
    }
}

#undef STAGES_NAME
#undef STAGES_STATE
