/* Steps between the floats of one width, on their bit patterns. STEPS_WIDTH is that width; `infinity` is the pattern
 * that tells f16 from bf16. */

#define STEPS_TYPE_(prefix, width) prefix##width##_t
#define STEPS_TYPE(prefix, width) STEPS_TYPE_(prefix, width)
#define BITS STEPS_TYPE(uint, STEPS_WIDTH)
#define SIGNED STEPS_TYPE(int, STEPS_WIDTH)
#define OWN(name) FERRY_JOIN(name, STEPS_WIDTH)
#define SIGN ((BITS)((BITS)1 << (STEPS_WIDTH - 1)))

FERRY_INLINE SIGNED OWN(ferry_magnitude)(BITS x) { return (SIGNED)(x & (BITS)~SIGN); }

/* Counts floats from zero. */
FERRY_INLINE SIGNED OWN(ferry_ordinal)(BITS x)
{
    return (SIGNED)(x & SIGN ? -OWN(ferry_magnitude)(x) : OWN(ferry_magnitude)(x));
}

FERRY_INLINE BITS OWN(ferry_nextafter)(BITS x, BITS toward, uint64_t infinity)
{
    const SIGNED from = OWN(ferry_ordinal)(x), to = OWN(ferry_ordinal)(toward);
    const BITS stepped = (BITS)(from == 0 ? (toward & SIGN) | 1 : (to > from) == (from > 0) ? x + 1 : x - 1);
    const BITS moved = from == to || OWN(ferry_magnitude)(toward) > (SIGNED)infinity ? toward : stepped;
    return OWN(ferry_magnitude)(x) > (SIGNED)infinity ? x : moved;
}

FERRY_INLINE uint64_t OWN(ferry_ulps)(BITS a, BITS b, uint64_t infinity)
{
    const SIGNED from = OWN(ferry_ordinal)(a), to = OWN(ferry_ordinal)(b);
    const BITS steps = (BITS)(to > from ? (BITS)to - (BITS)from : (BITS)from - (BITS)to);
    const int a_is_nan = OWN(ferry_magnitude)(a) > (SIGNED)infinity,
              b_is_nan = OWN(ferry_magnitude)(b) > (SIGNED)infinity;
    return a_is_nan != b_is_nan ? FERRY_ULP_NAN : a_is_nan ? 0 : steps;
}

#undef BITS
#undef SIGNED
#undef OWN
#undef SIGN
#undef STEPS_WIDTH
