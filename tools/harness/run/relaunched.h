// What the binary does when it was started by itself. relaunch.c says why it is.
#ifndef RELAUNCHED_H
#define RELAUNCHED_H

#include "base/base.h"

_Noreturn void obey_relaunch(char *const *arguments);

#endif
