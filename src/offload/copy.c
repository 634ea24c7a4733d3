/* Copies on a device, by width. */
#include "skeleton.h"

#define COPY_NAME copy_1
#define COPY_UNIT uint8_t
#include "copy.inc"

#define COPY_NAME copy_2
#define COPY_UNIT uint16_t
#include "copy.inc"

#define COPY_NAME copy_4
#define COPY_UNIT uint32_t
#include "copy.inc"

#define COPY_NAME copy_8
#define COPY_UNIT uint64_t
#include "copy.inc"

#define COPY_NAME copy_16
#define COPY_UNIT ferry_16_bytes
#include "copy.inc"

void FERRY_ON_TARGET(copy)(ferry_channel *channel, const ferry_plan *plan, const void *job)
{
    const int64_t width = ferry_width(plan->type[0]);
    (void)job;
    (width == 1 ? copy_1 : width == 2 ? copy_2 : width == 4 ? copy_4 : width == 8 ? copy_8 : copy_16)(channel, plan);
}
