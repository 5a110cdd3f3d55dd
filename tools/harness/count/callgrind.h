// Reads the totals out of callgrind's output.
#ifndef CALLGRIND_H
#define CALLGRIND_H

#include "base/results.h"

struct dump {
    double counts[METRIC_COUNT]; // From instructions to branch misses.
};

// Fills up to `room` dumps in order, and returns how many. It stops at one that lacks an event.
size_t callgrind_read(const char *text, struct dump *dumps, size_t room);

#endif
