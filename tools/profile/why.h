// Prints, for each examined share, its bound, the evidence, and the labs that teach the cure.
#ifndef PROFILE_WHY_H
#define PROFILE_WHY_H

#include "profile/program.h"
#include "profile/shares.h"

void print_why(const struct program *program, const struct shares *shares);

#endif
