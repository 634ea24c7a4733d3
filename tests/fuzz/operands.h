/* The arrays of a call, in any layout and overlap. A case declares its inputs and fills them, declares its outputs,
 * stages them all, makes the call and settles it. */
#ifndef FUZZ_OPERANDS_H
#define FUZZ_OPERANDS_H

#include "verdict.h"

/* What ferry.h says of an argument. It lives where the call runs unless a rule says otherwise. */
enum rule {
    MAY_BE_ON_HOST = 1,
    ANYWHERE = 2,
    FIXED_RANK = 4,
    FIXED_EXTENTS = 8,
    FIXED_SHAPE = FIXED_RANK | FIXED_EXTENTS,
    WRITTEN = 16
};

typedef struct operand {
    const char *name;
    unsigned types, rules;    /* any other type is a flaw */
    ferry_view view;          /* for the call, from stage() until settle() */
    ferry_view before, after; /* host copies, which last until the case ends */

    /* The rest is private. */
    struct block *block;
    int64_t origin;
    ferry_view unfolded; /* the layout before any elements were made to coincide */
} operand;

/* With the type and shape of `like`, and its elements if it has data. Else they are random bits. Strides may be too
 * short to keep elements apart, so what counts is what `before` holds in the end. */
operand *input(const char *name, ferry_view like, unsigned types, unsigned rules);
/* Often in the memory of an input, and then mostly of the first. */
operand *output(const char *name, ferry_view form, unsigned types, unsigned rules);

/* Puts the operands declared since the last call in their places, and sometimes spoils one of their views. */
void stage(void);
/* judge(), and then fails the test if a byte has changed that the call had no right to change. */
int settle(const char *function, ferry_status status);

void print_operands(void);
void free_operands(void);

#endif
