/* Every public operation that computes or allocates, as one call on a common workbench. A test disturbs the call and
 * compares the bench with that of an undisturbed one; whether that result is right is for the other suites to say. */
#ifndef FAULTS_OPERATIONS_H
#define FAULTS_OPERATIONS_H

#include "../support/support.h"

typedef struct workbench {
    int place, elsewhere;
    int64_t size, rows;
    ferry_view x, out, indices, splits, lengths, knots, values; /* in `place` */
    ferry_view host_x, host_knots, host_values;
    ferry_table *table, *new_table;
    ferry_buffer *buffer, *new_buffer;
    void *new_memory;
    int64_t scalars[2];
} workbench;

typedef struct operation {
    const char *name;
    ferry_status (*run)(workbench *);
} operation;

extern const operation operations[];
enum { OPERATION_COUNT = 31, SIZE_SENSITIVE = 4 }; /* on a device, the first ones allocate more for large arrays */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared */
#define for_each_operation(op) for (const operation *op = operations; op < operations + OPERATION_COUNT; op++)
/* The host, and one device if there is any. */
#define for_each_side(place) for (int place = FERRY_HOST; place < device_count() && place < 1; place++)
/* NOLINTEND(bugprone-macro-parentheses) */

enum { THREADED = 1 << 16 }; /* a size at which host calls take several threads */

/* The same contents every time, whatever the place. `size` is a multiple of 16. */
workbench open_bench(int place, int64_t size);
void close_bench(workbench *b);
/* A hash of the arrays, of the buffers' contents and of what the tables evaluate to. */
uint64_t digest(const workbench *b);
/* The digest of a new bench after that operation, which must succeed. */
uint64_t outcome(const operation *op, int place, int64_t size);

#endif
