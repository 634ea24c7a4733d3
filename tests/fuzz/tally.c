#include "tally.h"

#include <stdio.h>

enum { MOST_FUNCTIONS = 1024 };

static char was_called[MOST_FUNCTIONS];

void note_call(int line) { was_called[line] = 1; }

int were_all_called(const char *path)
{
    FILE *list = fopen(path, "r");
    if (!list) {
        perror(path);
        return 0;
    }
    char name[100];
    int line = 0, missed = 0;
    while (fscanf(list, "%99s", name) == 1)
        if (!was_called[++line]) {
            fprintf(stderr, "No case called %s\n", name);
            missed++;
        }
    fclose(list);
    return line > 0 && missed == 0;
}
