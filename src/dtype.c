#include "dtype.h"

size_t ferry_dtype_size(ferry_dtype type) { return ferry_is_dtype(type) ? (size_t)ferry_width(type) : 0; }

const char *ferry_dtype_name(ferry_dtype type)
{
    static const char *const names[FERRY_DTYPE_COUNT] = {"f16", "bf16", "f32", "f64", "c64", "c128", "i8",
                                                         "i16", "i32",  "i64", "u8",  "u16", "u32",  "u64"};
    return names[type];
}
