// What every file of the tools uses: C's standard library, memory, errors and strings. Each header
// includes this one, so no other file need name these. math.h is left out, as it is slow to read.
#ifndef COMMON_H
#define COMMON_H

#include "common/error.h"
#include "common/memory.h"
#include "common/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#endif
