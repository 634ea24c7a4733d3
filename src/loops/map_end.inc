/* Clears the parameters of map.inc for its next use. */
#undef MAP
#undef MAP_APPLY
#undef MAP_SECOND
#undef MAP_JOB
#undef MAP_WIDENS
#undef MAP_FINDS
#undef MAP_REFUSES
#undef MAP_NANOSECONDS
#undef MAP_INPUTS
#undef MAP_JOB_AT
