// What the assembly of a user's measured functions shows.
#ifndef OWN_LOOPS_H
#define OWN_LOOPS_H

#include "cli/measure/own_code.h"

// These two pass over a variant that is not in `measured`.

// A table of each one's hot loop, with llvm-mca's cycles and bound.
void print_own_bounds(const struct own_code *code, const struct results *measured);
// On stderr, for each whose work the compiler seems to have removed.
void warn_of_emptied(const struct own_code *code, const struct results *measured);

#endif
