/* What there is to know about element types. */
#ifndef FERRY_DTYPE_H
#define FERRY_DTYPE_H

#include <ferry/access.h>

enum { FERRY_DTYPE_COUNT = FERRY_U64 + 1 };

/* Sets of types. */
#define FERRY_ONLY(type) (1U << (type))
enum {
    FERRY_IEEE_REALS = FERRY_ONLY(FERRY_F16) | FERRY_ONLY(FERRY_F32) | FERRY_ONLY(FERRY_F64),
    FERRY_REALS = FERRY_IEEE_REALS | FERRY_ONLY(FERRY_BF16),
    FERRY_COMPLEXES = FERRY_ONLY(FERRY_C64) | FERRY_ONLY(FERRY_C128),
    FERRY_INDICES = FERRY_ONLY(FERRY_I32) | FERRY_ONLY(FERRY_I64),
    FERRY_ANY_TYPE = FERRY_ONLY(FERRY_DTYPE_COUNT) - 1
};

static inline int ferry_is_dtype(ferry_dtype type) { return (unsigned)type < FERRY_DTYPE_COUNT; }
static inline int ferry_is_in(ferry_dtype type, unsigned set) { return (set & FERRY_ONLY(type)) != 0; }
static inline int ferry_is_complex(ferry_dtype type) { return ferry_is_in(type, FERRY_COMPLEXES); }

/* The type of a complex number's parts; any other type itself. */
static inline ferry_dtype ferry_part_type(ferry_dtype type)
{
    return type == FERRY_C64 ? FERRY_F32 : type == FERRY_C128 ? FERRY_F64 : type;
}

const char *ferry_dtype_name(ferry_dtype type);

#endif
