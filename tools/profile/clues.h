// Gathers the evidence on one hot function from its samples and its code.
#ifndef PROFILE_CLUES_H
#define PROFILE_CLUES_H

#include "profile/bound.h"
#include "profile/code.h"

// Evidence with nothing in it but the kernel's part, which needs no code.
struct clues kernel_clues(const struct profile *profile, const struct function *function,
                          double kernel_seconds);
// Adds all that the function's hot stretch shows, but for the model's cycles.
void add_code_clues(struct clues *clues, const struct profile *profile,
                    const struct function *function, const struct code *code,
                    struct stretch stretch);

#endif
