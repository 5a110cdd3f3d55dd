// Temporary files. They go in $TMPDIR, or in /tmp when that is not set.
#ifndef TEMPORARY_H
#define TEMPORARY_H

#include <stdio.h>

enum { TEMPORARY_LIMIT_GIB = 2 };

const char *temporary_folder(void);
// A new, empty file, open to read and write. It has no name, so it vanishes however the program
// ends. If it cannot be made, this ends the program.
FILE *temporary_file(void);
// The bytes that one such file may take: the least of TEMPORARY_LIMIT_GIB, half of the folder's
// free space, and what `ulimit -f` allows.
double temporary_room(void);

#endif
