// Prints where the time went. why.h prints the bounds.
#ifndef PROFILE_VIEW_H
#define PROFILE_VIEW_H

#include "profile/program.h"
#include "profile/shares.h"

// The table of functions, and the hottest lines.
void print_where(const struct program *program, const struct profile *profile,
                 const struct shares *shares);
void print_commands(const struct program *program);
void print_shares_csv(const struct shares *shares);

// At most so many characters, and none that could steer a terminal. The caller frees it.
char *fitted(const char *words, size_t most);

#endif
