/* The flaws that any array argument can have. */
#ifndef FUZZ_FLAWS_H
#define FUZZ_FLAWS_H

#include "operands.h"

/* Gives the operand's view one flaw and expects the failure, unless its rules allow what was chosen. */
void spoil(operand *o);
/* After the call. */
void forget_flaws(void);

#endif
