// Prints a profile: where the time went, and what bounds the hot functions.
#ifndef PROFILE_VIEW_H
#define PROFILE_VIEW_H

#include "profile/shares.h"

// The table of functions, and the hottest lines.
void print_where(const struct program *program, const struct profile *profile,
                 const struct shares *shares);
// For each examined share: its bound, the evidence, and the labs that teach the cure.
void print_bounds(const struct program *program, const struct shares *shares);
void print_commands(const struct program *program);
void print_shares_csv(const struct shares *shares);

#endif
