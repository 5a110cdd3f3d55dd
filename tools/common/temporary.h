// Temporary files and folders. Files go in $TMPDIR, or in /tmp when that is not set.
#ifndef TEMPORARY_H
#define TEMPORARY_H

#include "common/common.h"

enum { TEMPORARY_LIMIT_GIB = 2 };

const char *temporary_folder(void);
// A new, empty file, open to read and write. It has no name, so it vanishes however the program
// ends. If it cannot be made, this ends the program.
FILE *temporary_file(void);
// The bytes that one such file may take: the least of TEMPORARY_LIMIT_GIB, half of the folder's
// free space, and what `ulimit -f` allows.
double temporary_room(void);

// Makes a new folder in `parent`, which is removed with all in it when this process exits. Those
// that killed processes left there are removed then too. NULL if it cannot be made. A program uses
// one `parent` throughout.
char *scratch_folder(const char *parent, const char **error);

#endif
