// What every file of the tools uses: C's standard library, memory, errors and strings. Each header
// includes this one, so no other file need name these.
#ifndef BASE_H
#define BASE_H

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/legacy.h"

#endif
