// What a lab binary tells programs about itself.
#ifndef DESCRIBE_H
#define DESCRIBE_H

#include "base/base.h"

// Into this run's report.
void record_description(void);
// --describe: the same as lines of `key: value`, for scripts.
void print_description(void);

#endif
