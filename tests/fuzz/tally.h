/* Which public functions the cases have called. mk/fuzz.mk makes each one a macro that tells note_call. */
#ifndef FUZZ_TALLY_H
#define FUZZ_TALLY_H

/* `line` is the function's in the list of public functions. */
void note_call(int line);
/* Prints those in that list that were not. */
int were_all_called(const char *path);

#endif
