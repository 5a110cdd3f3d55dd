// The flags that every lab has, and --help.
#ifndef HELP_H
#define HELP_H

#include "base/base.h"

// Puts them on the menu, after those of the lab's hooks.
void offer_harness_flags(void);
void print_help(void);

// The flag of the lab's parameter, such as "--tile"; empty when it has none.
const char *parameter_flag(void);
// The size of a run that is given none, on this machine.
size_t default_size(void);

#endif
