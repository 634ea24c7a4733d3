/* Makes the library's requests fail, and counts what it holds. The linker sends those requests to inject.c. */
#ifndef FAULTS_INJECT_H
#define FAULTS_INJECT_H

#include <stdint.h>

typedef enum request { ALLOCATION, TRANSFER, TOPOLOGY, BIND } request;

/* From now on, `count` requests of that kind are refused after `granted` have gone through. */
void start_refusing(request kind, int64_t granted, int64_t count);
/* Returns how many were refused. */
int64_t stop_refusing(void);

/* Blocks allocated and not yet freed, in all places together. */
int64_t blocks_held(void);
/* Since the program began, freed or not. */
int64_t bytes_granted(void);

#endif
