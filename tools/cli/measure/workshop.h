// A folder under the course's bin/ for what `measure` builds, so that nothing is left among the
// user's files. It goes when the program ends; one that a killed run left goes at the next.
#ifndef WORKSHOP_H
#define WORKSHOP_H

#include "base/base.h"

// The path of a file there, for the caller to free.
char *workshop_path(const char *name);
// The same, after writing `text` to it.
char *workshop_write(const char *name, const char *text);

#endif
