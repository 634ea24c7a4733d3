/* The parameters of map.inc, the element-wise skeleton that each side has. Including it defines one loop.
 *
 *   MAP                    the loop's name, the output's C type, the input's C type
 *   MAP_APPLY(job, a, b)   the output element for the inputs a and b; job points to the loop's parameters
 * and if they apply:
 *   MAP_SECOND             the C type of a second input
 *   MAP_JOB                the type of the parameters
 *   MAP_WIDENS             the C types are double or int64_t, and narrower elements are converted to and from them
 *   MAP_FINDS              there is no output: MAP_APPLY gives a uint64_t score, for ferry_find
 *   MAP_REFUSES(a)         not 0 for a bad input, which raises the job's `report`
 *   MAP_NANOSECONDS        a core's time for an element, where that is far more than moving it takes
 */
#define MAP_FIRST_OF_(name, out, in) name
#define MAP_SECOND_OF_(name, out, in) out
#define MAP_THIRD_OF_(name, out, in) in
#define MAP_PICK_(picker, ...) picker(__VA_ARGS__)

#define MAP_NAME MAP_PICK_(MAP_FIRST_OF_, MAP)
#define MAP_OUT MAP_PICK_(MAP_SECOND_OF_, MAP)
#define MAP_IN MAP_PICK_(MAP_THIRD_OF_, MAP)
#define MAP_OWN(suffix) FERRY_JOIN(MAP_NAME, suffix) /* kernels with one name would be taken for one another */
#define MAP_WIDE_TYPE(type) ((type)0.5 > 0 ? FERRY_F64 : FERRY_I64)

#ifdef MAP_SECOND
#define MAP_INPUTS 2
#else
#define MAP_INPUTS 1
#define MAP_SECOND MAP_IN
#endif

#ifdef MAP_JOB
#define MAP_JOB_AT(pointer) (*(const MAP_JOB *)(pointer))
#else
#define MAP_JOB int
#define MAP_JOB_AT(pointer) ((void)(pointer), 0)
#endif

#ifndef MAP_NANOSECONDS
#define MAP_NANOSECONDS 0
#endif
