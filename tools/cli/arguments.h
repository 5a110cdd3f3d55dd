// The command line that a student's commands share: at most one lab, and flags without values.
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "base/flags.h"

struct toggle {
    const char *name; // Such as "--watch". NULL ends a list.
    bool *given;
};

// Sets `*typed` to the lab as it was typed, or to NULL. A command that takes no lab passes NULL for
// `typed`, and one without flags for `toggles`. False after --help, which prints `help`.
bool read_arguments(struct flags flags, const char *help, const char **typed,
                    const struct toggle *toggles);

#endif
