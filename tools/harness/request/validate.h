// Checks a lab's descriptor, and its parameter's range.
#ifndef VALIDATE_H
#define VALIDATE_H

#include "base/base.h"
#include "harness/lab.h"

// Ends the program at the first flaw, with what to write instead.
void validate_descriptor(void);

// Whether the lab's parameter may have this value.
bool parameter_allows(size_t value);
// Such as "a multiple of 8 from 8 to 4096". The caller frees it.
char *parameter_range(void);

#endif
