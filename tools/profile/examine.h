// The second half of `profile`: why the hot functions take the time that they do.
#ifndef PROFILE_EXAMINE_H
#define PROFILE_EXAMINE_H

#include "profile/program.h"
#include "profile/shares.h"

// Marks the hot shares as examined, and fills in their diagnoses. Once `seconds` have passed, it
// reads no more functions' code.
void examine(struct program *program, const struct profile *profile, struct shares *shares,
             double seconds);

#endif
