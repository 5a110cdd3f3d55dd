// A flame graph: a box for each function, as wide as its share, standing on the box of its caller.
#ifndef PROFILE_FLAME_H
#define PROFILE_FLAME_H

#include "profile/shares.h"

// An SVG with no script. The top of each stack is coloured by its bound.
char *flame_graph(const struct profile *profile, const struct shares *shares, const char *title);

#endif
