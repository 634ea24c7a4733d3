/* Memory that a call borrows. Drivers allocate slowly, so a bounded amount of it is kept for later calls. */
#ifndef FERRY_SCRATCH_H
#define FERRY_SCRATCH_H

#include <ferry.h>

typedef enum ferry_scratch_kind {
    FERRY_PLAIN,  /* on the device, or on the host for FERRY_HOST */
    FERRY_ZEROS,  /* the same, but given back as all zeros */
    FERRY_PINNED, /* on the host, where the device can reach it */
    FERRY_TWINNED /* one block of each, which stay together and keep their contents */
} ferry_scratch_kind;

typedef struct ferry_scratch {
    void *memory; /* NULL if there was no room */
    void *pinned_twin;
    size_t bytes;
    int device;
    ferry_scratch_kind kind;
    int is_fresh; /* never lent before */
} ferry_scratch;

ferry_scratch ferry_borrow(size_t bytes, int device, ferry_scratch_kind kind);
/* These two ignore a block with no memory. */
void ferry_give_back(ferry_scratch block);
void ferry_throw_away(ferry_scratch block);

#endif
